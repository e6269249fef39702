"""One solution on one case, inside a worker: its runs, its verdict, and the words for a failure."""
