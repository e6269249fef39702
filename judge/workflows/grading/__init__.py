"""`judge grade`: from a download of submissions to a grade for each student."""
