"""`judge explain`."""
