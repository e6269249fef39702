"""The judge's own loader and checkers, registered as an extension like any other."""

from collections.abc import Callable
from pathlib import Path

from judge import hookimpl
from judge.model.files import existing, read_text, shown
from judge.specs import checkers, nodes


@hookimpl
def judge_load_spec(folder: Path) -> nodes.Node | None:
    spec = existing(folder / "problem.yaml") or existing(folder / "problem.yml")
    return nodes.parse(read_text(spec), shown(spec)) if spec else None


@hookimpl
def judge_checkers() -> dict[str, Callable[..., str | None]]:
    return {"exact": checkers.exact, "tokens": checkers.tokens, "float": checkers.floats}
