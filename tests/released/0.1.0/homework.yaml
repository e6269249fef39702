assignment: 1
title: Homework 1
problems:
  ./gaps: 60
  ./mean: {points: 40, file: part2}
languages: [python, cpp]
late:
  per_day: 10%
  most: 50%
  due: 2026-10-02 23:59
  timestamps: times.csv
  extensions: {103: 2 days}
overrides:
  103: {problems: {gaps: 20}, files: {mean: final.py}}
  104: {score: 80, reason: shown working in the lab}
