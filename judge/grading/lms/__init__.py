"""Learning management systems: their downloads and their gradebooks."""
