"""Holds C to its rules. They are those of C++, in a language with no namespaces or methods."""

from collections.abc import Iterator

import tree_sitter_c

from judge.execution.source_layout import Texts
from judge.judging.rules import cpp
from judge.judging.rules.violation import Violation


def violations(texts: Texts, forbidden: list[str]) -> Iterator[Violation]:
    return cpp.Checker(texts, forbidden, tree_sitter_c.language()).violations()
