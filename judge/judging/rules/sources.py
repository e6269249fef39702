"""Chooses the files that are held to the rules."""

import re
from pathlib import PurePosixPath

from judge.execution.languages import c, cpp, java
from judge.execution.source_layout import Texts
from judge.model.files import HEADERS, Tree, file_suffix
from judge.model.sourcetext import imported_names, without_comments
from judge.model.text import decode, decode_python

_SUFFIXES = {
    "python": (".py",),
    "c": (*c.LANGUAGE.suffixes, *HEADERS),
    "cpp": (*cpp.LANGUAGE.suffixes, *c.LANGUAGE.suffixes, *HEADERS),
    "java": java.LANGUAGE.suffixes,
}
# A plain test.py is as likely to be the solution itself.
_TEST_FILE = re.compile(r"(^|/)(tests?/|test_|conftest\.py|Test[A-Z])|\w(_test|Test)s?\.\w+$")


def source_texts(language: str, files: Tree) -> Texts:
    read = decode_python if language == "python" else decode
    is_lone_file = len(files) == 1  # which may have any name
    names = [name for name in files if is_lone_file or file_suffix(name) in _SUFFIXES[language]]
    return _without_tests(language, {name: read(files[name]) for name in names})


def _without_tests(language: str, texts: Texts) -> Texts:
    """A student's own tests may well check their sort against the library's."""
    others = [text for name, text in texts.items() if not _TEST_FILE.search(name)]
    if len(others) in (0, len(texts)):
        return texts
    needed = {word for text in others for word in _needed_names(language, text)}
    return {
        name: text
        for name, text in texts.items()
        if not _TEST_FILE.search(name) or PurePosixPath(name).stem.lower() in needed
    }


def _needed_names(language: str, text: str) -> set[str]:
    if language == "java":  # a class needs no import
        return set(re.findall(r"\w+", without_comments(text).lower()))
    return imported_names(text)
