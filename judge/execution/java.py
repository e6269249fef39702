"""What Java demands of a solution's files: their names, their package, and the class to start."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from judge.execution.arranging import DRIVER_PREFIX, Texts
from judge.model.sourcetext import offers_to, types_in, without_comments

MAIN = r"\bvoid\s+main\s*\("
_MODIFIERS = r"(?:(?:public|protected|private|static|final|abstract|sealed|non-sealed|strictfp|synchronized)\s+){0,9}"
_TOKEN = re.compile(
    rf"[{{}};]|(?<![\w.$])(?P<modifiers>{_MODIFIERS})"
    rf"(?:(?:class|enum|record|interface)\s+(?P<name>[\w$]+)|{MAIN}(?P<parameters>[^)]{{0,200}}))"
)


class _Declaration(NamedTuple):
    classes: list[str]  # from the outermost to the one that is declared, or that has the main
    modifiers: list[str]
    parameters: str | None  # of a main; None for a class


def arrange(files: Texts, entry: str) -> tuple[Texts, str]:
    """A file must be named after its public class. Returns the files, and the class to start."""
    if entry.startswith(DRIVER_PREFIX):
        others = [without_comments(text) for name, text in files.items() if name != entry]
        files = files | {entry: _fitted_driver(files[entry], others)}
    renamed = {name: _file_name(name, text) for name, text in files.items()}
    # Of two files with one public class, the entry is the one that was meant.
    arranged = {renamed[name]: text for name, text in files.items()} | {renamed[entry]: files[entry]}
    return arranged, _main_class(without_comments(files[entry]))


def _fitted_driver(driver: str, solution: list[str]) -> str:
    """The driver joins the package of the class that it tests, and gives up the names that the solution uses."""
    taken = {name for code in solution for name in types_in(code)}
    own = {each.classes[0] for each in _declarations(without_comments(driver)) if each.classes}
    tested = max(solution, key=lambda code: offers_to(driver, code), default="")
    for name in own & taken:
        driver = re.sub(rf"(?<![\w$]){re.escape(name)}(?![\w$])", f"Judge{name}", driver)
    package = _package(tested)
    return f"package {package}; {driver}" if package and not _package(without_comments(driver)) else driver


def _file_name(name: str, text: str) -> str:
    for declared in _declarations(without_comments(text)):
        if declared.parameters is None and len(declared.classes) == 1 and "public" in declared.modifiers:
            return f"{name[: name.rfind('/') + 1]}{declared.classes[0]}.java"
    return name


def _main_class(code: str) -> str:
    """Of several with a main, a public one or Main comes first, and then the outermost."""
    declarations = list(_declarations(code))
    favoured = [each.classes for each in declarations if each.parameters is None and "public" in each.modifiers]
    mains = [each for each in declarations if each.parameters is not None and each.classes]
    if not mains:
        return ""

    def unlikeliness(main: _Declaration) -> tuple[bool, int, bool]:
        is_usual = "static" in main.modifiers and "String" in (main.parameters or "")
        return not is_usual, len(main.classes), main.classes not in (*favoured, ["Main"])

    name = "$".join(min(mains, key=unlikeliness).classes)
    return f"{package}.{name}" if (package := _package(code)) else name


def _package(code: str) -> str:
    found = re.search(r"\bpackage\s+([\w.$]+)\s*;", code)
    return found[1] if found else ""


def _declarations(code: str) -> Iterator[_Declaration]:
    """The classes and the main methods."""
    blocks: list[str] = []  # for each open brace, the class that it opens, if any
    opening = ""
    for token in _TOKEN.finditer(code):
        if token[0] == "{":
            blocks.append(opening)
        elif token[0] == "}":
            del blocks[-1:]
        opening = token["name"] or ""
        if token["modifiers"] is not None and all(blocks):  # one inside a method cannot be named
            classes = [*blocks, opening] if opening else list(blocks)
            yield _Declaration(classes, token["modifiers"].split(), token["parameters"])
