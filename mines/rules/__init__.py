"""Boards and the game. Nothing here imports the solver."""
