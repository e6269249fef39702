"""The public API. Every solution imports it, so it stays small and cheap."""

import pluggy as _pluggy

from judge.model.errors import InputError
from judge.model.randomness import Random

__version__ = "0.1.0"
__all__ = ["InputError", "Random", "hookimpl"]

hookimpl = _pluggy.HookimplMarker("judge")
"""Marks a solution's function, or a hook of an extension or a problem."""
