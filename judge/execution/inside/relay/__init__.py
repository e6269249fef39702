"""The line between a unit test and a confined solution. Both ends use `peer`, `codec`, `plain` and `specials`."""
