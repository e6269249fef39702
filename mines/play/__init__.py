"""Playing: what a player knows as a game goes on, and how to guess."""
