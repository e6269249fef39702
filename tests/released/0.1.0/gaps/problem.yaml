judge: 1
name: "gaps"
title: Largest gap
signature:
  function: largest_gap
  arguments: {numbers: "list[int]"}
  returns: int
limits: {time: 1s, memory: 256MB}

groups:
  examples:
    points: 20
    public: true
    cases:
      - {numbers: [1, 2, 7], answer: 5}
      - {numbers: [9, 1, 6], answer: 5}
  large:
    points: 80
    generate:  # `with` names a generator in problem.py; the reference gives the answers
      - {with: uniform, length: 10, count: 5}
      - {with: uniform, length: 50000, count: 2}

solutions:  # in solutions/
  by_sorting: reference
  forgets_to_sort: {expect: WA}
