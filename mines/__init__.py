"""The Minesweeper library that the bundled problems, solutions and `judge explain` share.

cell        a position on the board, as one integer: see `rules.board.Grid`
number      a revealed cell
settled     known to be a mine, or known to be safe
need        how many more mines a number must have among the unsettled cells around it
constraint  a number, its need, and the unsettled cells around it
box         hidden cells that touch the same numbers, and so are interchangeable
region      boxes that numbers link together
frontier    the cells of all regions; other unsettled cells are off the frontier, or outside
arrangement a placing of mines in one region; a layout is one on the whole board
tally       the mines in a box, summed over all arrangements by their weights
risk        a cell's chance of holding a mine
"""
