judge: 1
name: deduction
title: Minesweeper deduction
signature:
  function: deduce
  arguments: {board: "list[str]", total_mines: int | None}
  returns: "list[str]"
limits: {time: 2s, memory: 256MB}
checker: cells
imports: [numpy]
libraries: [../../mines]

groups:
  examples:
    points: 5
    public: true
    cases:
      - {board: ["1#", "11"], total_mines: null, answer: ["1M", "11"]}
      - {board: ["#1F#", "#11#"], total_mines: null, answer: ["S1FS", "S11S"]}
      - {board: ["##", "11"], total_mines: 1, answer: ["##", "11"]}
  singles:
    points: 20
    public: true
    generate:
      - {with: singles, cells: 16, few: true, count: 4}
      - {with: singles, cells: 81, count: 4}
      - {with: singles, cells: 480, count: 2}
  pairs:
    points: 20
    public: true
    cases:
      - {board: ["#####", "11211", "00000"], total_mines: null, answer: ["SMSMS", "11211", "00000"]}
      - {board: ["#####", "11211", "00000"], total_mines: 2, answer: ["SMSMS", "11211", "00000"]}
    generate:
      - {with: pairs, cells: 20, few: true, count: 3}
      - {with: pairs, cells: 81, count: 3}
      - {with: pairs, cells: 480, count: 2}
  chains:
    points: 20
    generate:
      - {with: chains, cells: 25, few: true, count: 3}
      - {with: chains, cells: 81, count: 4}
      - {with: chains, cells: 480, count: 3}
  total:
    points: 20
    cases:
      - {board: ["1##", "###"], total_mines: 1, answer: ["1#S", "##S"]}
      - {board: ["1##", "###"], total_mines: 3, answer: ["1#M", "##M"]}
      - {board: ["#1#1#"], total_mines: 2, answer: ["M1S1M"]}
    generate:
      - {with: total, cells: 25, few: true, count: 3}
      - {with: pockets, count: 3}
      - {with: total, cells: 256, few: true, count: 2}
  large:
    points: 15
    generate:
      - {with: chains, cells: 50000, count: 2}
      - {with: strip, cells: 6000}

solutions:
  counting: {reference: true, libraries: [../../mines]}
  single-rules: {expect: {pairs: WA, chains: WA, total: WA, large: WA}}
  pair-rules: {libraries: [../../mines], expect: {chains: WA, total: WA, large: WA}}
  enumeration: {expect: {singles: TLE, pairs: TLE, chains: TLE, large: TLE}}
