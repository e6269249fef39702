"""Inputs and answers as JSON, for caching them and for telling equal ones."""

import json
from typing import Any

from judge.model.store import digest


def as_json(value: Any) -> bytes:
    """A path in the store becomes `{"file": NAME}`. msgspec's formats lack infinity or big integers."""
    return json.dumps(value, separators=(",", ":"), default=lambda path: {"file": path.name}).encode()


def fingerprint(value: Any) -> str:
    return digest(as_json(value))
