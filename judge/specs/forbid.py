"""Reads a spec's `forbid`: the names, imports and headers that a solution may not use."""

import re

from judge.model.errors import unknown_name
from judge.specs.nodes import Node

_NAME = r"[^\W\d]\w*"
_HEADER = r"<[\w./+-]+>|[\w./+-]+\.h(pp)?"
_FORMS = {
    "python": (rf"\.?{_NAME}(\.{_NAME})*", "sorted, heapq, collections.OrderedDict or .sort"),
    "c": (rf"{_NAME}|{_HEADER}", "qsort or <string.h>"),
    "cpp": (rf"\.{_NAME}|{_NAME}(::{_NAME})*|{_HEADER}", "std::sort, <algorithm> or .sort"),
    "java": (rf"\.?{_NAME}(\.{_NAME})*(\.\*)?", "java.util.TreeMap, java.util.Arrays.sort or .sort"),
}


def read_forbid(written: dict[str, list[str]], node: Node) -> dict[str, list[str]]:
    """By language. The rules for Python hold for PyPy too."""
    rules: dict[str, list[str]] = {}
    for written_language, names in written.items():
        language = written_language.lower().replace("c++", "cpp")
        if language not in _FORMS:
            raise unknown_name("language for 'forbid':", written_language, _FORMS, node.find(written_language).place)
        pattern, examples = _FORMS[language]
        for index, name in enumerate(names):
            if not re.fullmatch(pattern, name):
                cause = f"{name[:80]!r} is no name that {language} could forbid"
                raise node.find(written_language, index).error(cause, f"Write it like {examples}.")
        if names:
            rules[language] = list(dict.fromkeys([*rules.get(language, []), *names]))
    return rules


def forbidden_in(rules: dict[str, list[str]], language: str) -> list[str]:
    return rules.get("python" if language == "pypy" else language, [])
