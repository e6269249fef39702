"""`judge.run`, `judge.stress` and `judge.grade`. The commands of those names use the same `operations`."""
