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
_PLACEHOLDER = "{solution}"

Texts = dict[str, str]


class Unclear(Exception):
    """The files do not make one program."""


class Arranged(NamedTuple):
    files: Tree  # sources and headers are UTF-8
    sources: list[str]
    main: str


class _Program(NamedTuple):
    texts: Texts
    sources: list[str]
    entry: str


def arrange(language: Language, tree: Tree, entry: str = "", driver: LanguageSetup | None = None) -> Arranged:
    """`entry` is the solution's own file, if that is known. A `driver` takes the place of any main."""
    texts, files = Texts(), Tree()
    for name, data in tree.items():
        if file_suffix(name) in language.suffixes + HEADERS:
            texts[_tame(name)] = decode_python(data) if file_suffix(name) == ".py" else decode(data)
        else:
            files[name] = data
    entry = _tame(entry)
    texts, sources, main = _driven(language, texts, entry, driver) if driver else _alone(language, texts, entry)
    if language.arrange:
        arranged, main = language.arrange({name: texts.pop(name) for name in sources}, main)
        texts |= arranged
        sources = list(arranged)
    if not main:
        raise Unclear(NO_MAIN)
    return Arranged(files | {name: text.encode() for name, text in texts.items()}, sources, main)


def _alone(language: Language, texts: Texts, entry: str) -> _Program:
    programs = [name for name in texts if name.endswith(language.suffixes) and _has_main(language, texts[name])]
    main = _likeliest(
        programs,
        [name for name in programs if entry in (name, PurePosixPath(name).stem)],
        [name for name in programs if PurePosixPath(name).stem.lower() in ("main", "__main__")],
        _not_imported(programs, texts),
        [name for name in programs if reads_input(texts[name])],
    )
    return _Program(texts, list(dict.fromkeys([*_compiled(language, texts), main])), main)


def _driven(language: Language, texts: Texts, entry: str, setup: LanguageSetup) -> _Program:
    """A driver either includes the solution's file, or is compiled beside the solution."""
    name, driver = next(iter(setup.driver.items()))
    offers = {own: offers_to(driver, without_comments(text)) for own, text in texts.items()}
    best = [own for own in texts if offers[own] == max(offers.values())]
    if language.main:
        # Any other file with a main is a scratch program, which may not even compile.
        needed = _with_helpers(best, texts)
        texts = {own: text for own, text in texts.items() if own in needed or not _has_main(language, text)}
    sources = _compiled(language, texts)
    if _PLACEHOLDER in driver or not language.main:
        solution = _likeliest(
            sources or list(texts),
            [own for own in texts if os.path.basename(own).casefold() == setup.includes.casefold()],
            [own for own in best if own in sources],
            [own for own in best if any(offers[own])],
            [own for own in texts if own == entry],
            _not_imported(sources, texts),
        )
        needed = _with_helpers([solution, *(own for own in texts if own.endswith(HEADERS))], texts)
        sources = [own for own in sources if own in needed and own != solution]
        driver = _including(driver, solution)
        if not language.main:  # a script imports it under a name that is known beforehand
            texts = {setup.includes or f"solution{file_suffix(solution)}": texts[solution]} | texts
    if ".java" not in language.suffixes:  # there, any class may have a main
        texts = {own: _as_a_part(language, text) for own, text in texts.items()}
    main = DRIVER_PREFIX + name
    return _Program(setup.driver | texts | {main: driver}, [main, *sources], main)


def _with_helpers(roots: list[str], texts: Texts) -> list[str]:
    """And the files that define what those use, at any remove. An old copy of one adds nothing, and is left out."""
    code = {name: without_comments(text) for name, text in texts.items()}
    defined = {name: types_in(text) | functions_in(text) for name, text in code.items()}
    needed = list(roots)
    for name in needed:
        lacking = set(re.findall(r"\w+", code[name])).difference(*(defined[own] for own in needed))
        for other in texts:
            if other not in needed and defined[other] & lacking:
                needed.append(other)
                lacking -= defined[other]
    return needed


def _including(driver: str, solution: str) -> str:
    """A contest template's `#define int long long` must not reach the driver's own main."""
    driver = re.sub(rf'(?m)^(\s*#\s*include\s*"{_PLACEHOLDER}".*)$', r"\1\n#undef int\n#undef double", driver)
    return driver.replace(_PLACEHOLDER, solution)


def _as_a_part(language: Language, text: str) -> str:
    """With its main renamed, and without what may only stand at the top of a Rust crate. Lines keep their numbers."""
    if ".rs" in language.suffixes:
        text = re.sub(r"(?m)^[ \t]*(#!\[.*\]|//!.*)$", "", text)
    if not (language.main and _has_main(language, text)):
        return text
    return re.sub(language.main, lambda found: found[0].replace("main", "unused_main"), text)


def _has_main(language: Language, text: str) -> bool:
    return bool(re.search(language.main, without_comments(text)))


def _compiled(language: Language, texts: Texts) -> list[str]:
    """The source files that no other includes."""
    included = {
        os.path.basename(name) for text in texts.values() for name in re.findall(r'#\s*include\s*"(.+?)"', text)
    }
    return [name for name in texts if name.endswith(language.suffixes) and os.path.basename(name) not in included]


def _not_imported(names: list[str], texts: Texts) -> list[str]:
    imports = {name: imported_names(texts[name]) for name in names}
    return [
        name
        for name in names
        if not any(PurePosixPath(name).stem.lower() in imports[other] for other in names if other != name)
    ]


def _likeliest(names: list[str], *shortlists: list[str]) -> str:
    """The first that stands alone on a shortlist."""
    for shortlist in (*shortlists, names):
        if len(shortlist) == 1:
            return shortlist[0]
    raise Unclear(f"any of these could be the solution: {', '.join(names)}" if names else NO_MAIN)


def _tame(name: str) -> str:
    """A name that no compiler can take for an option, and that can stand between quotes."""
    stem = os.path.splitext(name)[0]
    return re.sub(r'^[-@]|["\\\x00-\x1f\ud800-\udfff]', "_", stem) + file_suffix(name)
