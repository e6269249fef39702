"""What Java demands of a solution's files: their names, their package, and the class to start."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from judge.execution.source_layout import DRIVER_PREFIX, Texts
from judge.model.sourcetext import offers_to, types_in, without_comments

MAIN_METHOD = r"\bvoid\s+main\s*\("
_MODIFIERS = r"(?:(?:public|protected|private|static|final|abstract|sealed|non-sealed|strictfp|synchronized)\s+){0,9}"
_CLASS_HEADER = r"(?:class|enum|record|interface)\s+(?P<name>[\w$]+)"
_MAIN_HEADER = MAIN_METHOD + r"(?P<parameters>[^)]{0,200})"
_DECLARATION = rf"(?<![\w.$])(?P<modifiers>{_MODIFIERS})(?:{_CLASS_HEADER}|{_MAIN_HEADER})"
_PUNCTUATION_OR_DECLARATION = re.compile("[{};]|" + _DECLARATION)
_PACKAGE_STATEMENT = r"\bpackage\s+([\w.$]+)\s*;"


class _Declaration(NamedTuple):
    """A class or a main method."""

    classes: list[str]  # from the outermost to the one that is declared, or that has the main
    modifiers: list[str]
    parameters: str | None  # of a main; None for a class

    @property
    def is_main(self) -> bool:
        return self.parameters is not None

    @property
    def is_public_class(self) -> bool:
        return not self.is_main and "public" in self.modifiers


def arrange(files: Texts, entry: str) -> tuple[Texts, str]:
    """Name each file after its public class. Returns the files, and the class to start."""
    if entry.startswith(DRIVER_PREFIX):
        solution_code = [without_comments(text) for name, text in files.items() if name != entry]
        files = files | {entry: _fit_driver(files[entry], solution_code)}
    renamed = {_required_file_name(name, text): text for name, text in files.items()}
    # Of two files with one public class, the entry is the one that was meant.
    renamed[_required_file_name(entry, files[entry])] = files[entry]
    return renamed, _main_class(without_comments(files[entry]))


def _fit_driver(driver: str, solution_code: list[str]) -> str:
    """The driver joins the package of the class that it tests, and gives up the names that the solution uses."""
    solution_classes = {name for code in solution_code for name in types_in(code)}
    declarations = _declarations(without_comments(driver))
    driver_classes = {declaration.classes[0] for declaration in declarations if declaration.classes}
    tested_code = max(solution_code, key=lambda code: offers_to(driver, code), default="")
    for name in driver_classes & solution_classes:
        whole_name = rf"(?<![\w$]){re.escape(name)}(?![\w$])"
        driver = re.sub(whole_name, f"Judge{name}", driver)
    package = _package(tested_code)
    if package and not _package(without_comments(driver)):
        return f"package {package}; {driver}"
    return driver


def _required_file_name(name: str, text: str) -> str:
    for declaration in _declarations(without_comments(text)):
        if declaration.is_public_class and len(declaration.classes) == 1:
            folder, slash, _ = name.rpartition("/")
            return f"{folder}{slash}{declaration.classes[0]}.java"
    return name


def _main_class(code: str) -> str:
    """Of several mains, one with the usual signature wins, then the outermost, then one in a public class or Main."""
    declarations = list(_declarations(code))
    mains = [declaration for declaration in declarations if declaration.is_main and declaration.classes]
    if not mains:
        return ""
    favoured_classes = [declaration.classes for declaration in declarations if declaration.is_public_class]
    favoured_classes.append(["Main"])

    def unlikeliness(main: _Declaration) -> tuple[bool, int, bool]:
        has_usual_signature = "static" in main.modifiers and "String" in (main.parameters or "")
        return not has_usual_signature, len(main.classes), main.classes not in favoured_classes

    name = "$".join(min(mains, key=unlikeliness).classes)
    package = _package(code)
    return f"{package}.{name}" if package else name


def _package(code: str) -> str:
    statement = re.search(_PACKAGE_STATEMENT, code)
    return statement[1] if statement else ""


def _declarations(code: str) -> Iterator[_Declaration]:
    """The classes and the main methods, except those inside a method, which cannot be named."""
    open_blocks: list[str] = []  # for each open brace, the class that it opens, or "" for any other block
    class_name = ""  # that the last token declared
    for token in _PUNCTUATION_OR_DECLARATION.finditer(code):
        if token[0] == "{":
            open_blocks.append(class_name)
        elif token[0] == "}" and open_blocks:
            open_blocks.pop()
        class_name = token["name"] or ""
        is_declaration = token["modifiers"] is not None
        if is_declaration and all(open_blocks):
            classes = [*open_blocks, class_name] if class_name else list(open_blocks)
            yield _Declaration(classes, token["modifiers"].split(), token["parameters"])
