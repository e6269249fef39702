"""Lays a solution's files out for its compiler: which to compile, where it starts, and whether it needs a driver."""

import os
import re
from pathlib import PurePosixPath
from typing import NamedTuple

from judge.model.files import HEADERS, Tree, ending
from judge.model.jobs import LanguageSetup
from judge.model.language import Language
from judge.model.text import decode, without_comments

_PLACEHOLDER = "{solution}"


class Unclear(Exception):
    """The files do not make one program."""


class Arranged(NamedTuple):
    files: Tree  # sources and headers are UTF-8
    sources: list[str]
    main: str


def arrange(language: Language, tree: Tree, setup: LanguageSetup, drive: bool = False) -> Arranged:
    """The driver is used if `drive` says so, if there is no main, or if a folder holds a copy of it."""
    texts = {_tame(name): decode(data) for name, data in tree.items() if ending(name) in language.suffixes + HEADERS}
    others = {name: data for name, data in tree.items() if _tame(name) not in texts}
    sources = [name for name in texts if name.endswith(language.suffixes)]
    included = {
        os.path.basename(name) for text in texts.values() for name in re.findall(r'#\s*include\s*"(.+?)"', text)
    }
    entries = [name for name in sources if re.search(language.main, without_comments(texts[name]))]
    named = [name for name in sources if os.path.basename(name).casefold() == setup.includes.casefold()]
    if setup.driver and (drive or not entries or (named and entries[0] not in named)):
        driver, text = next(iter(setup.driver.items()))
        driver = f"judge_{driver}"
        # A driver either includes the solution's file, or is compiled beside the solution.
        if _PLACEHOLDER in text:
            candidates = named or [name for name in sources if os.path.basename(name) not in included]
            text, sources = text.replace(_PLACEHOLDER, _only(candidates)), []
        texts, entries, sources = setup.driver | texts | {driver: text}, [driver], [driver, *sources]
    else:
        sources = [name for name in sources if name in entries or os.path.basename(name) not in included]
    main = _only([name for name in entries if PurePosixPath(name).stem.lower() == "main"] or entries)
    if language.arrange:
        arranged, main = language.arrange({name: texts.pop(name) for name in sources}, main)
        texts, sources = texts | arranged, list(arranged)
    return Arranged(
        others | {name: text.encode() for name, text in texts.items()}, sources, _only([main] if main else [])
    )


def _only(names: list[str]) -> str:
    if len(names) != 1:
        raise Unclear(
            f"any of these could be the solution: {', '.join(names)}" if names else "there is no main function"
        )
    return names[0]


def _tame(name: str) -> str:
    """A name that no compiler can take for an option."""
    return re.sub(r"^[-@]|[^\w./+ ()-]", "_", os.path.splitext(name)[0], flags=re.ASCII) + ending(name)
