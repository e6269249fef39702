"""Which submissions resemble each other, or a solution that comes with the problem. None of this changes a grade."""

import hashlib
import io
import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from judge.grading.files.code import is_python, without_remarks
from judge.model.errors import InputError

MAX_PAIRS, LEAST_SHARE, MAX_CHARACTERS = 50, 0.5, 100_000
_GRAM = 25  # characters of tokenised code
_LEAST_SHARED = 40
_LEAST_TOKENS = 60
_MARKING = r"(?m)^from judge import hookimpl|^@hookimpl"


@dataclass(frozen=True)
class Work:
    id: str  # a student's; empty for a solution that comes with the problem
    name: str
    language: str
    text: str


@dataclass(frozen=True)
class Pair:
    problem: str
    works: tuple[Work, Work]
    shares: tuple[float, float]  # of each one's code that the other has too
    spans: tuple[list[tuple[int, int]], list[tuple[int, int]]]


def skeleton(text: str, language: str) -> str | None:
    """The same for code that differs only in comments, spacing and names. None for code too short to tell."""
    code = re.sub(_MARKING, " ", without_remarks(text[:MAX_CHARACTERS], language))
    names: dict[str, int] = {}
    tokens = [names.setdefault(t, len(names)) if t.isidentifier() else t for t in re.findall(r"\w+|\S", code)]
    return hashlib.sha256(repr(tokens).encode()).hexdigest() if len(tokens) >= _LEAST_TOKENS else None


def require_copydetect() -> Any:
    try:
        import copydetect
    except ImportError:
        hint = "Install the judge with the extra, as in: pip install '.[similarity]'"
        raise InputError("--similarity needs copydetect", hint=hint) from None
    return copydetect


def similar_pairs(problem: str, works: list[Work], starters: list[Work]) -> list[Pair]:
    """The most alike first. Code that a starter has does not count."""
    import numpy as np

    copydetect = require_copydetect()

    def fingerprint(work: Work, boilerplate: list[int]) -> Any:
        stream, lexer = io.StringIO(work.text[:MAX_CHARACTERS]), "python" if is_python(work.language) else work.language
        known = lexer in ("python", "c", "cpp", "java", "rust", "javascript")
        return copydetect.CodeFingerprint(
            work.name, _GRAM, 1, boilerplate, language=lexer if known else "text", fp=stream
        )

    given = [value for starter in starters for value in fingerprint(starter, []).hashes]
    holders, own = defaultdict(list), []
    for index, work in enumerate(works):
        own.append(np.array(list(fingerprint(work, given).hashes), dtype=np.int64))
        for value in own[-1].tolist():
            holders[value].append(index)
    arrays = {value: np.array(indexes, dtype=np.int32) for value, indexes in holders.items() if len(indexes) > 1}
    sizes, ranked = np.array([max(1, len(each)) for each in own]), list[tuple[float, int, int]]()
    for one, values in enumerate(own):
        if works[one].id and (lists := [arrays[value] for value in values.tolist() if value in arrays]):
            shared = np.bincount(np.concatenate(lists), minlength=len(works))
            # Mostly of the shorter one, so that padding does not hide a copy.
            score = 0.8 * shared / np.minimum(sizes, sizes[one]) + 0.2 * shared / np.maximum(sizes, sizes[one])
            alike = np.flatnonzero((score >= LEAST_SHARE) & (shared >= _LEAST_SHARED)).tolist()
            ranked += [(-float(score[other]), one, other) for other in alike if other > one or not works[other].id]
            ranked = sorted(ranked)[:MAX_PAIRS]
    pairs = []
    for _, one, other in ranked:
        _, shares, slices = copydetect.compare_files(*(fingerprint(works[index], given) for index in (one, other)))
        first, second = ([(int(start), int(end)) for start, end in zip(*each, strict=True)] for each in slices)
        rounded = round(min(1, float(shares[0])), 3), round(min(1, float(shares[1])), 3)
        pairs.append(Pair(problem, (works[one], works[other]), rounded, (first, second)))
    return pairs
