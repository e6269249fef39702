"""Learning management systems: their downloads and their gradebooks.

Each system is one file in this folder, with no list to edit. `system.py` says what such a file supplies.
"""
