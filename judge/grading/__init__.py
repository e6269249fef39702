"""All of grading. `submission.py` grades one submission, and `class_run.py` a class on top of it."""
