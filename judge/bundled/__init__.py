"""Private. Carries the bundled problems and solutions, which arrive as an ordinary extension."""
