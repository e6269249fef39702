judge: 1
name: landmines
title: LandMines
signature:
  function: num_clear
  arguments: {layout: "list[str]"}
  returns: int
  aliases: [LandMines.numClear, numClear]
limits: {time: 1s, memory: 256MB}
imports: [numpy]
# Compiled, even rescanning takes only about a second. Beyond what the generated drivers accept, these two take a
# numClear of any type that prints as the number, and C++ that includes only some of the headers that it uses.
languages:
  c: {time: 150ms}
  cpp: {time: 150ms, driver: drivers/main.cpp}
  rust: {time: 150ms}
  java: {driver: drivers/LandMinesDriver.java}

groups:
  examples:
    points: 5
    public: true
    cases:
      - {layout: ["--M", "---", "M--"], answer: 1}
      - {layout: ["-M-", "-M-", "--M"], answer: 3}
      - {layout: ["--M-", "-MM-", "----", "----"], answer: 12}
      - {layout: ["-----", "--M-M", "-----", "-M---", "---M-"], answer: 21}
  # In order of size, so that the first failure is an easy one to follow.
  small:
    points: 35
    public: true
    cases:
      - {layout: ["-"], answer: 1}
      - {layout: ["--"], answer: 2}
      - {layout: ["-", "-"], answer: 2}
      - {layout: ["-M"], answer: 1}
      - {layout: ["--M"], answer: 1}
      - {layout: ["-", "-", "M"], answer: 1}
      - {layout: ["--", "--"], answer: 4}
      - {layout: ["-M-", "---"], answer: 5}
      - {layout: ["--", "M-", "--"], answer: 5}
    generate:
      - {with: uniform, cells: 12, count: 6}
      - {with: corridors, cells: 30, count: 6}
      - {with: pockets, cells: 48, count: 3}
      - {with: staircase, cells: 64, count: 3}
      - {with: sparse, cells: 100, count: 3}
      - {with: corridors, cells: 900, count: 3}
      - {with: sparse, cells: 2500, rows: 50}
  # Each large group starts with a long, narrow grid, on which rescanning is far too slow.
  # On a square one it takes about the time limit, and its verdict would be a matter of luck.
  sparse:
    points: 10
    generate:
      - {with: sparse, cells: 50000, rows: 4}
      - {with: sparse, cells: 50000, rows: 200}
      - {with: sparse, cells: 50000, count: 2}
  corridors:
    points: 10
    generate:
      - {with: corridors, cells: 50000, rows: 4}
      - {with: corridors, cells: 50000, rows: 250}
      - {with: corridors, cells: 50000, count: 2}
  stairs:
    points: 10
    generate:
      - {with: staircase, cells: 50000, rows: 4}
      - {with: staircase, cells: 50000, rows: 223}
      - {with: staircase, cells: 50000}
  pockets:
    points: 10
    generate:
      - {with: pockets, cells: 50000, rows: 12500}
      - {with: pockets, cells: 50000, rows: 200}
      - {with: pockets, cells: 50000}
  deep:
    points: 10
    generate:
      - {with: deep, cells: 50000, rows: 4}
      - {with: deep, cells: 50000, rows: 200}
      - {with: deep, cells: 50000, rows: 5000}
  thin:
    points: 10
    generate:
      - {with: thin, cells: 50000, width: 1, upright: false}
      - {with: thin, cells: 50000, width: 1, upright: true}
      - {with: thin, cells: 50000, width: 1, upright: false, blocked: true}
      - {with: thin, cells: 50000, width: 2, upright: false}
      - {with: thin, cells: 50000, width: 2, upright: true}

solutions:
  dfs: reference
  recursive: AC
  vectorised: AC
  rescan: {expect: TLE}
  flood: {expect: WA}
  twoway: {expect: WA}
  dfs.cpp: AC
  LandMines.java: AC
  rescan.cpp: {expect: TLE}
