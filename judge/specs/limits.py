"""The limits that a spec writes, such as `500ms` and `256MB`."""

import re
from collections.abc import Mapping

from msgspec import structs

from judge.model.files import MB
from judge.model.limits import MAX_MB, MAX_SECONDS, Limits
from judge.specs.nodes import Node
from judge.specs.schema import DerivedTime, Spec

_UNTIMED_SECONDS = 60  # stands in for a time limit that has yet to be derived
_TIME_UNITS = {"": 1, "s": 1, "sec": 1, "ms": 0.001}
_SIZE_UNITS = {"": MB, "kb": 2**10, "kib": 2**10, "mb": MB, "mib": MB, "gb": 2**30, "gib": 2**30}
_QUANTITY = re.compile(r"(?P<number>\d+\.?\d*|\.\d+) ?(?P<unit>[a-z]*)")


def read_limits(spec: Spec, root: Node) -> Limits:
    written = spec.limits
    node = root.find("limits")
    return Limits(
        time=_UNTIMED_SECONDS if isinstance(written.time, DerivedTime) else _seconds(written.time, node.find("time")),
        memory=_bytes(written.memory, node.find("memory")),
        output=_bytes(written.output, node.find("output")),
        move=None if written.move is None else _seconds(written.move, node.find("move")),
    )


def read_language_limits(spec: Spec, root: Node, common: Limits) -> dict[str, Limits]:
    """For the languages that have a time limit of their own."""
    return {
        name.lower(): structs.replace(common, time=_seconds(language.time, root.find("languages", name, "time")))
        for name, language in spec.languages.items()
        if language.time is not None
    }


def _seconds(written: float | str, node: Node) -> float:
    return _quantity(written, _TIME_UNITS, MAX_SECONDS, node, f"1s or 500ms, up to {MAX_SECONDS}s")


def _bytes(written: float | str, node: Node) -> int:
    return int(_quantity(written, _SIZE_UNITS, MAX_MB * MB, node, f"256MB, up to {MAX_MB // 1024}GB"))


def _quantity(written: float | str, units: Mapping[str, float], most: float, node: Node, example: str) -> float:
    match = _QUANTITY.fullmatch(str(written).lower())
    if match and match["unit"] in units:
        amount = float(match["number"]) * units[match["unit"]]
        if 0 < amount <= most:
            return amount
    raise node.error(f"{node.value!r} is not a usable limit", f"Write it like {example}.")
