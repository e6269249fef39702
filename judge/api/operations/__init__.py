"""What each request does, in the process that it is made in. A command calls these directly."""
