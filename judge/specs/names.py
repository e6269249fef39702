"""The names that a spec may use."""

import keyword
import re

from judge.specs.nodes import Node

_NAME = re.compile(r"\w[\w.+-]{0,59}")


def as_name(text: str) -> str:
    """The nearest name that is allowed."""
    return re.sub(r"[^\w.+-]+", "-", text).strip("-.+")[:60] or "problem"


def check_name(name: str, node: Node) -> None:
    if not _NAME.fullmatch(name):
        raise node.error(f"{name[:80]!r} cannot be a name", "Use up to 60 letters, digits, - and _.")


def check_python_name(name: str, node: Node) -> None:
    if not name.isidentifier() or keyword.iskeyword(name):
        raise node.error(f"{name!r} is not a Python name", "Use letters, digits and _.")
