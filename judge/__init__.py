"""The public API. Every solution imports it, so it stays small and cheap."""

from typing import TYPE_CHECKING

from judge.model.errors import InputError
from judge.model.language import Language
from judge.model.randomness import Random

if TYPE_CHECKING:
    import pluggy

__version__ = "0.2.0"
__all__ = ["InputError", "Language", "Random", "hookimpl"]

hookimpl: "pluggy.HookimplMarker"
"""Marks a solution's function, or a hook of an extension or a problem."""


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        # The supervisor of a compiled program does without pluggy, and so forks faster.
        if name != "hookimpl":
            raise AttributeError(f"module 'judge' has no attribute {name!r}")
        import pluggy

        return globals().setdefault(name, pluggy.HookimplMarker("judge"))
