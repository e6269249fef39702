"""Exact counting of layouts. `analysis.analyse` is the way in."""
