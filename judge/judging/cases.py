"""A case's input and expected answer: listed, or made once and then cached."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, Protocol

from msgspec import UNSET

import judge
from judge.judging.attempt import Attempt
from judge.model import longtext
from judge.model.cases import Case
from judge.model.errors import InputError, JudgeError
from judge.model.files import MB
from judge.model.limits import Limits
from judge.model.signature import Arguments
from judge.model.store import Store, cache_key, digest
from judge.specs.hooks import Hooks

_REFERENCE_FACTOR, _PROBE_FACTOR = 10, 2
_BRIEF_ENTRIES, _BRIEF_BYTES = 20_000, 500


class Unusable(JudgeError):
    """A case that can tell nothing about a solution."""

    def __init__(self, message: str, why: Literal["invalid", "too large"]) -> None:
        super().__init__(message)
        self.why = why


class Cache(Protocol):
    def recall(self, name: str) -> bytes | None: ...

    def remember(self, name: str, data: bytes) -> None: ...


class Brief:
    """A probe's cache. Its cases would fill a disk, and only the tiny ones come up again."""

    def __init__(self) -> None:
        self.entries: dict[str, bytes] = {}

    def recall(self, name: str) -> bytes | None:
        return self.entries.get(name)

    def remember(self, name: str, data: bytes) -> None:
        if len(self.entries) >= _BRIEF_ENTRIES:
            self.entries.clear()
        if len(data) <= _BRIEF_BYTES:
            self.entries[name] = data


def arguments_of(case: Case, hooks: Hooks, store: Store) -> Arguments:
    if case.generator is None:
        assert case.arguments is not None
        return {name: hooks.resolve(value) for name, value in case.arguments.items()}
    definition = hooks.definition
    made_by = definition.code, definition.libraries, definition.signature.arguments
    name = cache_key("input", judge.__version__, made_by, case.generator, case.seed)
    if cached := store.recall(name):
        return dict(json.loads(cached))
    try:
        arguments = hooks.generate(case.generator, case.seed)
        hooks.validate(arguments)
    except InputError as error:
        cause = f"{case.generator} makes an invalid case: {error.cause}"
        raise InputError(cause, hint=error.hint, place=case.place) from None
    store.remember(name, dumps(arguments))
    return arguments


def answer_to(
    case: Case, arguments: Arguments, hooks: Hooks, cache: Cache, run: Callable[[str, Limits], Attempt]
) -> Any:
    """`run` tries a solution on this case."""
    if case.answer is not UNSET:
        return hooks.resolve(case.answer)
    definition, store = hooks.definition, hooks.store
    assert definition.reference
    made_by = definition.reference, definition.signature, definition.code, definition.languages
    name = cache_key("answer", judge.__version__, made_by, fingerprint(arguments), case.args)
    cached = cache.recall(name)
    if not cached or (cached.startswith(b"{") and not store.has_file(json.loads(cached)["file"])):
        own = definition.limits
        seconds = _PROBE_FACTOR * own.time if isinstance(cache, Brief) else max(10, _REFERENCE_FACTOR * own.time)
        result = run(definition.reference, Limits(seconds, max(1024 * MB, 4 * own.memory), 4 * own.output))
        if not result.fault and result.does_nothing:
            raise JudgeError("the reference reads no input and prints nothing, so it cannot give the answers")
        if fault := result.fault:
            message = f"the reference gets {fault.verdict}: {fault.message}"
            raise Unusable(message, "too large") if fault.verdict in ("TLE", "MLE") else JudgeError(message)
        is_long = isinstance(result.answer, Path)
        cached = dumps(store.file(store.put_chunks(longtext.byte_chunks(result.answer))) if is_long else result.answer)
        cache.remember(name, cached)
    answer = json.loads(cached)
    return store.file(answer["file"]) if isinstance(answer, dict) else answer


def fingerprint(value: Any) -> str:
    return digest(dumps(value))


def dumps(value: Any) -> bytes:
    """Not one of msgspec's formats, which have no infinity or no big integers."""
    return json.dumps(value, separators=(",", ":"), default=lambda stored: {"file": stored.name}).encode()
