"""A LandMines solution that is installed with pip."""
