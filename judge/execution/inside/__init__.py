"""Code that runs in the supervisor and its children. It is forked per case, so it imports little."""
