"""The judge's own loaders and checkers, registered as an extension like any other."""

import re
from collections.abc import Callable
from pathlib import Path

from judge import hookimpl
from judge.model.files import existing, read_text, shown
from judge.specs import checkers, nodes


@hookimpl
def judge_load_spec(folder: Path) -> object:
    spec = existing(folder / "problem.yaml") or existing(folder / "problem.yml")
    text = read_text(spec) if spec else ""
    if any((folder / "data" / name).is_dir() for name in ("secret", "sample")) and not re.search(
        r"""(?im)(^|[{,]\s*)["']?judge["']?\s*:""", text
    ):
        from judge.specs.formats import kattis

        return kattis.load(folder)
    if spec:
        return nodes.parse(text, shown(spec))
    from judge.specs.formats import course, pairs

    return course.load(folder) or pairs.load(folder)


@hookimpl
def judge_checkers() -> dict[str, Callable[..., str | None]]:
    return {"exact": checkers.exact, "tokens": checkers.tokens, "float": checkers.floats, "kattis": checkers.kattis}
