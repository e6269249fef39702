"""The line between a unit test and a confined solution. Both ends use `peer`, and what that imports."""
