"""A submission's files: opening archives, and finding the solution among them."""
