judge: 1
name: probability
title: Minesweeper probabilities
signature:
  function: mine_probabilities
  arguments: {board: "list[str]", total_mines: int | None, density: float | None}
  returns: "list[list[float]]"
limits: {time: 2s, memory: 256MB}
checker: {with: cells, tolerance: 1.0e-9}
imports: [numpy]
libraries: [../../mines]

groups:
  examples:
    points: 5
    public: true
    cases:
      - {board: ["#1#"], total_mines: 1, density: null, answer: [[0.5, 0, 0.5]]}
      - {board: ["#1##F#"], total_mines: 3, density: null, answer: [[0.5, 0, 0.5, 0.5, 1, 0.5]]}
      - {board: ["#1##"], total_mines: null, density: 0.2, answer: [[0.5, 0, 0.5, 0.2]]}
    generate:
      - {with: lone, count: 2}
  region:
    points: 15
    public: true
    cases:
      - {board: ["#####", "11211", "00000"], total_mines: 2, density: null}
    generate:
      - {with: region, cells: 25, count: 4}
      - {with: region, cells: 81, count: 3}
  regions:
    points: 15
    public: true
    cases:
      - {board: ["#1#1#F#1#1#F#1#1#"], total_mines: 6, density: null}
    generate:
      - {with: regions, count: 6}
  outside:
    points: 20
    cases:
      - {board: ["#1#1####"], total_mines: 2, density: null}
      - board: ["##F#2102F##", "##F#F202F31", "FF56F301110", "####F422100", "F4FFF4FF321",
                "343323F#F##", "FF10013F###", "#310002####", "#100001####"]
        total_mines: 29
        density: null
    generate:
      - {with: midgame, cells: 81, count: 4}
      - {with: midgame, cells: 480, count: 3}
  density:
    points: 15
    cases:
      - {board: ["#1#1##"], total_mines: null, density: 0.2}
    generate:
      - {with: no_total, cells: 25, count: 6}
  long:
    points: 15
    generate:
      - {with: strip, cells: 300}
      - {with: strip, cells: 600, density: 0.2}
      - {with: strip, cells: 6000, step: 1}
  large:
    points: 15
    generate:
      - {with: midgame, cells: 50000, count: 2}

solutions:
  counting: {reference: true, libraries: [../../mines]}
  local: {expect: {region: WA, regions: WA, outside: WA, density: WA, long: WA, large: WA}}
  unweighted: {libraries: [../../mines], expect: {regions: WA, outside: WA, density: WA, long: WA, large: WA}}
  enumeration: {expect: {outside: TLE, long: TLE, large: TLE}}
