"""The types of a signature. tree.py says what they are, and the other files derive from that."""
