"""What every language's check gives."""

from typing import NamedTuple

Path = tuple[str, ...]
"""The parts of a qualified name, such as `("java", "util", "Arrays")`."""


class Violation(NamedTuple):
    """They sort by their place in the source."""

    file: str
    line: int
    name: str  # as it is shown to the student


def starts_with(path: Path, start: Path) -> bool:
    return path[: len(start)] == start


def contains(path: Path, part: Path) -> bool:
    return any(starts_with(path[index:], part) for index in range(len(path)))
