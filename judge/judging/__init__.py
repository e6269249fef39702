"""The one unit of work, `run(Job) -> results`, and the workers that map it."""
