judge: 1
name: minesweeper
title: A Minesweeper bot
signature:
  function: new_bot
  arguments: {rows: int, cols: int, total_mines: int | None}
  optional: {first_click: str}
  returns: MinesweeperBot
  aliases: [MinesweeperBot]
game:
  move:
    function: next_move
    arguments: {board: "list[list[str]]"}
    returns: "tuple[str, int, int]"
  options:
    board: {default: expert, help: "beginner, intermediate, expert, or ROWSxCOLSxMINES."}
    first_click: {default: safe, choices: [safe, zero, unsafe], help: What the first reveal is sure to be.}
    zeros: {default: open, choices: [open, closed], help: Whether a 0 opens its neighbours.}
    total: {default: shown, choices: [shown, hidden], help: Whether a bot is told the number of mines.}
limits: {time: 60s, move: 2s, memory: 512MB}
imports: [numpy]
libraries: [../../mines]

# Each rung lies well between the rates of two kinds of bot, so that luck seldom crosses it.
groups:
  beginner:
    points: 30
    public: true
    options: {board: beginner}
    games: 300
    ladder: {0.35: 0.5, 0.82: 1}
  intermediate:
    points: 30
    public: true
    options: {board: intermediate}
    games: 150
    ladder: {0.2: 0.5, 0.61: 1}
  expert:
    points: 40
    public: true
    options: {board: expert}
    games: 150
    ladder: {0.12: 0.5, 0.26: 1}

solutions:
  champion: {libraries: [../../mines]}
  safest: {libraries: [../../mines]}
  single-point: AC
  random: AC
  simple.cpp: AC
