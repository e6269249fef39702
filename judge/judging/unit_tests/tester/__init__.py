"""The code that runs beside a setter's tests. It is trusted, and trusts nothing that comes from the solution."""
