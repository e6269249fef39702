"""A class as an LMS presents it: the assignment, the submissions and the gradebook. Nothing here runs a solution."""
