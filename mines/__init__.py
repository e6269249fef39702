"""The Minesweeper library that the bundled problems, solutions and `judge explain` share.

cell        a position on the board, as one integer: see `rules.board.Board`
number      a revealed cell
constraint  a number, the mines that it still needs, and the unsettled cells around it
box         hidden cells that touch the same numbers, and so are interchangeable
region      boxes that numbers link together
frontier    the cells of all regions; other hidden cells are off the frontier
arrangement a placing of mines in one region; a layout is one on the whole board
"""
