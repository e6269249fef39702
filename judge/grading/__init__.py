"""All of grading: one submission, and a class of them."""
