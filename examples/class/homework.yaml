assignment: 1
title: Homework 3
problems:
  landmines: 50
languages: [python, cpp, java]
late:
  flat: 10%  # of the 50 points, where Canvas marks a file LATE
overrides:
  107: {score: 45, reason: shown working in the lab}
