"""`judge export`: a student kit, or an autograder for Gradescope."""
