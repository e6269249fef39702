"""The public API. Every solution imports it, so it stays small, and what is costly is imported when first used."""

from typing import TYPE_CHECKING

from judge.model.errors import InputError, JudgeError
from judge.model.language import Language
from judge.model.randomness import Random

if TYPE_CHECKING:
    import pluggy

    from judge.api.calls import grade, run, stress
    from judge.api.results import GradeResult, RunResult, StressResult

__version__ = "0.2.0"
__all__ = [
    "GradeResult",
    "InputError",
    "JudgeError",
    "Language",
    "Random",
    "RunResult",
    "StressResult",
    "grade",
    "hookimpl",
    "run",
    "stress",
]

hookimpl: "pluggy.HookimplMarker"
"""Marks a solution's function, or a hook of an extension or a problem."""


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name == "hookimpl":  # the supervisor of a compiled program does without pluggy, and so forks faster
            import pluggy

            return globals().setdefault(name, pluggy.HookimplMarker("judge"))
        if name not in __all__:
            raise AttributeError(f"module 'judge' has no attribute {name!r}")
        from judge.api import calls

        return getattr(calls, name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
