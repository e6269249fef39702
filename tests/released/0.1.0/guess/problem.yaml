judge: 1
name: guess
title: Guess the number
signature: {function: new_player, arguments: {highest: int}, returns: Player, aliases: [Player]}
game:
  move: {function: guess, arguments: {hint: str}, returns: int}
  options:
    highest: {default: "100", choices: ["100", "1000"], help: The secret lies from 1 to this.}
limits: {time: 2s, move: 500ms}
groups:
  hundred: {points: 10, games: 20, ladder: {0.5: 0.5, 1: 1}}
