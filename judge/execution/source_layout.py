"""Lays a solution's files out for its compiler: which to compile and where it starts, alone or under a driver."""

import os
import re
from pathlib import PurePosixPath
from typing import NamedTuple

from judge.model.definition import LanguageSetup
from judge.model.files import HEADERS, Tree, file_suffix
from judge.model.language import Language
from judge.model.sourcetext import (
    NO_MAIN,
    functions_in,
    imported_names,
    offers_to,
    reads_input,
    types_in,
    without_comments,
)
from judge.model.text import decode, decode_python

DRIVER_PREFIX = "judge_"
_SOLUTION_PLACEHOLDER = "{solution}"
_PLACEHOLDER_INCLUDE_LINE = rf'(?m)^(\s*#\s*include\s*"{_SOLUTION_PLACEHOLDER}".*)$'
_INCLUDED_FILE = r'#\s*include\s*"(.+?)"'
_RUST_CRATE_HEADER_LINE = r"(?m)^[ \t]*(#!\[.*\]|//!.*)$"
# A compiler takes a leading - or @ for an option, and the rest cannot stand between quotes.
_UNSAFE_IN_FILE_NAME = r'^[-@]|["\\\x00-\x1f\ud800-\udfff]'

Texts = dict[str, str]
"""Source code by file name."""


class UnclearProgram(Exception):
    """The files do not make one program."""


class SourceLayout(NamedTuple):
    files: Tree  # sources and headers are UTF-8
    sources: list[str]  # the files that the compiler is given
    main: str


class _Program(NamedTuple):
    texts: Texts
    sources: list[str]
    main: str


def lay_out(language: Language, tree: Tree, entry: str = "", driver: LanguageSetup | None = None) -> SourceLayout:
    """`entry` is the solution's own file, if that is known. A `driver` takes the place of any main."""
    texts, other_files = decode_sources(language, tree)
    entry = _safe_file_name(entry)
    program = _under_driver(language, texts, entry, driver) if driver else _standalone(language, texts, entry)
    program = _as_the_language_demands(language, program)
    if not program.main:
        raise UnclearProgram(NO_MAIN)
    return _as_layout(program, other_files)


def lay_out_included(language: Language, texts: Texts, other_files: Tree, solution: str, driver: Texts) -> SourceLayout:
    """For a generated driver, whose first file includes the `solution`."""
    texts = _without_other_programs(language, texts, [solution])
    sources = _helpers_of(solution, _files_to_compile(language, texts), texts)
    texts = {name: _as_library(language, text) for name, text in texts.items()}
    driver_sources = [name for name in driver if name.endswith(language.suffixes)]
    program = _Program(texts | driver, [*driver_sources, *sources], driver_sources[0])
    return _as_layout(_as_the_language_demands(language, program), other_files)


def lay_out_alone(language: Language, texts: Texts, other_files: Tree, solution: str) -> SourceLayout:
    """For a generated driver that loads the `solution` as it runs. A script keeps all the files beside it."""
    if language.main:
        texts = {name: texts[name] for name in _with_dependencies([solution], texts)}
    program = _Program(texts, [name for name in texts if name.endswith(language.suffixes)], solution)
    return _as_layout(_as_the_language_demands(language, program), other_files)


def _as_layout(program: _Program, other_files: Tree) -> SourceLayout:
    source_files = {name: text.encode() for name, text in program.texts.items()}
    return SourceLayout(other_files | source_files, program.sources, program.main)


def decode_sources(language: Language, tree: Tree) -> tuple[Texts, Tree]:
    """The sources and headers as text, and all other files as they are."""
    texts: Texts = {}
    other_files: Tree = {}
    for name, data in tree.items():
        suffix = file_suffix(name)
        if suffix in language.suffixes + HEADERS:
            texts[_safe_file_name(name)] = decode_python(data) if suffix == ".py" else decode(data)
        else:
            other_files[name] = data
    return texts, other_files


def _as_the_language_demands(language: Language, program: _Program) -> _Program:
    if not language.arrange:
        return program
    source_texts = {name: program.texts[name] for name in program.sources}
    other_texts = {name: text for name, text in program.texts.items() if name not in source_texts}
    arranged_texts, main = language.arrange(source_texts, program.main)
    return _Program(other_texts | arranged_texts, list(arranged_texts), main)


def _standalone(language: Language, texts: Texts, entry: str) -> _Program:
    programs = [name for name in texts if name.endswith(language.suffixes) and _has_main(language, texts[name])]
    main = _likeliest(
        programs,
        [name for name in programs if entry in (name, PurePosixPath(name).stem)],
        [name for name in programs if PurePosixPath(name).stem.lower() in ("main", "__main__")],
        _not_imported(programs, texts),
        [name for name in programs if reads_input(texts[name])],
    )
    sources = _files_to_compile(language, texts)
    if main not in sources:
        sources.append(main)
    return _Program(texts, sources, main)


def _under_driver(language: Language, texts: Texts, entry: str, setup: LanguageSetup) -> _Program:
    """A driver either includes the solution's file, or is compiled beside the solution."""
    driver_name, driver = next(iter(setup.driver.items()))
    is_script = not language.main
    offers = {name: offers_to(driver, without_comments(text)) for name, text in texts.items()}
    best_files = [name for name in texts if offers[name] == max(offers.values())]
    if not is_script:
        texts = _without_other_programs(language, texts, best_files)
    sources = _files_to_compile(language, texts)
    if is_script or _SOLUTION_PLACEHOLDER in driver:
        solution = _likeliest(
            sources or list(texts),
            [name for name in texts if os.path.basename(name).casefold() == setup.includes.casefold()],
            [name for name in best_files if name in sources],
            [name for name in best_files if any(offers[name])],
            [name for name in texts if name == entry],
            _not_imported(sources, texts),
        )
        sources = _helpers_of(solution, sources, texts)
        driver = _fill_placeholder(driver, solution)
        if is_script:
            # The driver imports the solution under a name that is known beforehand.
            import_name = setup.includes or f"solution{file_suffix(solution)}"
            texts = {import_name: texts[solution]} | texts
    texts = {name: _as_library(language, text) for name, text in texts.items()}
    main = DRIVER_PREFIX + driver_name
    return _Program(setup.driver | texts | {main: driver}, [main, *sources], main)


def _without_other_programs(language: Language, texts: Texts, solution_files: list[str]) -> Texts:
    """A file with a main that the solution does not need is a scratch program, which may not even compile."""
    needed = _with_dependencies(solution_files, texts)
    return {name: text for name, text in texts.items() if name in needed or not _has_main(language, text)}


def _helpers_of(solution: str, sources: list[str], texts: Texts) -> list[str]:
    """The other sources that the solution's file or any header needs."""
    headers = [name for name in texts if name.endswith(HEADERS)]
    needed = _with_dependencies([solution, *headers], texts)
    return [name for name in sources if name in needed and name != solution]


def _with_dependencies(roots: list[str], texts: Texts) -> list[str]:
    """The roots, and the files that define what they use, at any remove. An old copy adds nothing, and is left out."""
    code = {name: without_comments(text) for name, text in texts.items()}
    defined = {name: types_in(text) | functions_in(text) for name, text in code.items()}
    needed = list(roots)
    for name in needed:  # the list grows as the loop goes
        undefined_words = set(re.findall(r"\w+", code[name]))
        for needed_file in needed:
            undefined_words -= defined[needed_file]
        for other in texts:
            if other not in needed and defined[other] & undefined_words:
                needed.append(other)
                undefined_words -= defined[other]
    return needed


def _fill_placeholder(driver: str, solution: str) -> str:
    # A contest template's `#define int long long` must not reach the driver's own main.
    driver = re.sub(_PLACEHOLDER_INCLUDE_LINE, r"\1\n#undef int\n#undef double", driver)
    return driver.replace(_SOLUTION_PLACEHOLDER, solution)


def _as_library(language: Language, text: str) -> str:
    """A file without what only a whole program may have, such as a main. Its lines keep their numbers."""
    if ".java" in language.suffixes:  # any class may have a main
        return text
    if ".rs" in language.suffixes:
        text = re.sub(_RUST_CRATE_HEADER_LINE, "", text)
    if language.main and _has_main(language, text):
        return re.sub(language.main, lambda header: header[0].replace("main", "unused_main"), text)
    return text


def _has_main(language: Language, text: str) -> bool:
    """Every script has one, since its language's pattern is empty."""
    return bool(re.search(language.main, without_comments(text)))


def _files_to_compile(language: Language, texts: Texts) -> list[str]:
    """The source files that no other includes."""
    included = {os.path.basename(name) for text in texts.values() for name in re.findall(_INCLUDED_FILE, text)}
    return [name for name in texts if name.endswith(language.suffixes) and os.path.basename(name) not in included]


def _not_imported(names: list[str], texts: Texts) -> list[str]:
    """Those of the files that none of the others imports."""
    imports = {name: imported_names(texts[name]) for name in names}

    def is_imported(name: str) -> bool:
        module = PurePosixPath(name).stem.lower()
        return any(module in imports[other] for other in names if other != name)

    return [name for name in names if not is_imported(name)]


def _likeliest(candidates: list[str], *shortlists: list[str]) -> str:
    """The first file that stands alone on a shortlist, or else the only candidate."""
    for shortlist in (*shortlists, candidates):
        if len(shortlist) == 1:
            return shortlist[0]
    if not candidates:
        raise UnclearProgram(NO_MAIN)
    raise UnclearProgram(f"any of these could be the solution: {', '.join(candidates)}")


def _safe_file_name(name: str) -> str:
    stem = os.path.splitext(name)[0]
    return re.sub(_UNSAFE_IN_FILE_NAME, "_", stem) + file_suffix(name)
