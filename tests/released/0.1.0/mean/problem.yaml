judge: 1
name: mean
title: The mean
limits: {time: 2s, memory: 128MB, output: 1MB}
checker: {with: float, tolerance: 1e-4}
languages: {java: {time: 4s}}
notes: [answers may be off by 0.0001]
groups:
  sample: {points: 0, public: true, cases: [{name: two, input: "1 2", answer: "1.5"}]}
  whole: {points: 30, scoring: each, cases: [{input: "2 4", answer: "3"}, {input: "-1 -2", answer: "-1.5"}]}
  thirds: {points: 70, needs: [whole], cases: [{input_file: data/thirds.in}]}
solutions:
  exact: reference
  floored: {expect: {sample: WA, whole: WA, thirds: WA}}
  unsigned: {permitted: [WA], score: [10, 20]}
