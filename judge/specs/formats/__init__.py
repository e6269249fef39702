"""Loaders for problems in other formats. Each turns a folder into the plain data of a spec."""
