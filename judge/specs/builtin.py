"""The judge's own loaders and checkers, registered as an extension like any other."""

import re
from collections.abc import Callable
from pathlib import Path

from judge import hookimpl
from judge.model.files import display_path, find_ignoring_case, read_text
from judge.specs import checkers, nodes

_KATTIS_FOLDERS = "generators", "submissions", "problem_statement", "statement", "input_validators"


@hookimpl
def judge_load_spec(folder: Path) -> object:
    spec = find_ignoring_case(folder / "problem.yaml") or find_ignoring_case(folder / "problem.yml")
    text = read_text(spec) if spec else ""
    if _is_kattis(folder, text):
        from judge.specs.formats import kattis

        return kattis.load(folder)
    if spec:
        return nodes.parse(text, display_path(spec))
    from judge.specs.formats import course, pairs

    return course.load(folder) or pairs.load(folder)


def _is_kattis(folder: Path, spec: str) -> bool:
    """Also one whose data has yet to be made."""

    def has_key(pattern: str) -> bool:
        return bool(re.search(rf"""(?im)(^|[{{,]\s*)["']?({pattern})["']?\s*:""", spec))

    if has_key("judge"):
        return False
    if any((folder / "data" / name).is_dir() for name in ("secret", "sample")) or has_key("problem_format_version"):
        return True
    return bool(spec) and not has_key("groups") and any((folder / name).is_dir() for name in _KATTIS_FOLDERS)


@hookimpl
def judge_checkers() -> dict[str, Callable[..., str | None]]:
    return {"exact": checkers.exact, "tokens": checkers.tokens, "float": checkers.floats, "kattis": checkers.kattis}
