"""How the judge calls a solution's function or class in each language. All of it is made from the signature."""
