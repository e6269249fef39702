"""`judge new`: a starter solution, or a working starter problem. Nothing is ever overwritten."""

import json
import re
from pathlib import Path

from judge.extensions import Extensions
from judge.model.errors import InputError
from judge.model.files import display_path, read_text
from judge.specs.names import as_name
from judge.specs.problem import Problem
from judge.specs.sources import suffixes

_TO_DO = 'raise NotImplementedError("write your solution here")'
_TEMPLATE = Path(__file__).with_name("starter_problem")


def new_solution(problem: Problem, path: Path, extensions: Extensions) -> None:
    suffix = path.suffix.lower()
    if suffix == ".py":
        _create(path, next(text for name, text in starters(problem).items() if name.endswith(".py")))
        return
    language = next((each for each in extensions.languages.values() if suffix in each.suffixes), None)
    if language is None:
        raise InputError(
            "its language is not known",
            hint=f"End it with one of {' '.join(suffixes(extensions))}.",
            place=display_path(path),
        )
    own = (text for name, text in starters(problem).items() if name.endswith(language.suffixes))
    _create(path, next(own, language.sample))


def starters(problem: Problem) -> dict[str, str]:
    """By file name: one for Python, and those in the problem's `starters` folder."""
    given = {path.name: read_text(path) for path in sorted((problem.folder / "starters").glob("[!.]*.*"))}
    return given if any(name.endswith(".py") for name in given) else {"starter.py": _python_starter(problem)} | given


def _python_starter(problem: Problem) -> str:
    signature = problem.definition.signature
    title = re.sub(r'["\\\s]+', " ", problem.title)
    if move := problem.definition.move:
        bot, names = signature.returns, ", ".join(signature.arguments)
        made = str(signature).replace(f"def {signature.function}(", "def __init__(self, ").rpartition(" -> ")[0]
        fields = "".join(f"        self.{name} = {name}\n" for name in signature.arguments) or "        pass\n"
        body = (
            f"from judge import hookimpl\n\n\nclass {bot}:\n    {made} -> None:\n{fields}\n    {move.as_method()}:\n"
            f"        {_TO_DO}\n\n\n@hookimpl\n{signature}:\n    return {bot}({names})"
        )
    elif signature.function:
        body = f"from judge import hookimpl\n\n\n@hookimpl\n{signature}:\n    {_TO_DO}"
    else:
        body = f"import sys\n\ntokens = sys.stdin.read().split()\n{_TO_DO}"
    return f'"""My solution to {title}."""\n\n{body}\n'


def new_problem(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError("exists already", hint="Choose a new or empty folder.", place=display_path(folder))
    name = as_name(folder.resolve().name)
    for template in sorted(_TEMPLATE.rglob("*.in")):
        text = template.read_text(encoding="utf-8").replace("$NAME", json.dumps(name, ensure_ascii=False))
        _create(folder / template.relative_to(_TEMPLATE).with_suffix(""), text)


def _create(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError as error:
        raise InputError("exists already", hint="Choose another name.", place=str(error.filename)) from None
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", place=display_path(path)) from None
