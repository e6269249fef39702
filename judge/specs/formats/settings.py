"""Reads a YAML file of another format, whose errors still name their line."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from judge.model.errors import InputError, closest_name, unknown_name
from judge.model.files import display_path, read_text
from judge.specs import nodes, typed


class Settings:
    """A file that is missing or empty has no keys."""

    def __init__(self, path: Path) -> None:
        text = read_text(path) if path.is_file() else ""
        has_content = any(
            line.strip() not in ("", "---") and not line.lstrip().startswith("#") for line in text.split("\n")
        )
        self.root = nodes.parse(text, display_path(path)) if has_content else nodes.Node({}, display_path(path))
        if not isinstance(self.root.value, dict):
            raise self.root.error("this must be a mapping")

    def node(self, *path: str) -> nodes.Node | None:
        node = self.root
        for key in path:
            if not isinstance(node.value, dict) or key not in node.value:
                return None
            node = node.value[key]
        return node if node.value or node.quoted else None

    def get(self, kind: Any, *path: str, default: Any = None) -> Any:
        node = self.node(*path)
        return default if node is None else typed.read(node, kind, path[-1])

    def words(self, *path: str) -> list[str]:
        """A list, or a text split at spaces."""
        value = self.get(str | list[str], *path, default=[])
        return value.split() if isinstance(value, str) else list(value)

    def keys(self, *path: str) -> list[str]:
        node = self.node(*path)
        return list(node.value) if node and isinstance(node.value, dict) else []

    def unknown_keys(self, known: Collection[str], *path: str) -> list[str]:
        """A note on each. One that looks like a slip is refused, since it may change verdicts."""
        notes = []
        for key in self.keys(*path):
            place = self.root.find(*path, key).place
            if key not in known and closest_name(key, known, cutoff=0.8):
                raise unknown_name("key", key, known, place)
            if key not in known:
                notes.append(f"{place}: the key '{key}' is not known, and has no effect")
        return notes

    def note(self, remark: str, *path: str) -> list[str]:
        """Nothing, unless the key is there."""
        return [f"{self.root.find(*path).place}: {path[-1]} {remark}"] if self.node(*path) else []

    def refuse(self, what: str, *path: str) -> InputError:
        return unsupported(what, self.root.find(*path).place)


def unsupported(what: str, place: str) -> InputError:
    return InputError(
        f"{what} is not supported", hint="The package is refused, so as not to judge it wrongly.", place=place
    )
