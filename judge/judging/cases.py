"""A case's input and expected answer: listed, or made once and then cached."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from msgspec import UNSET

import judge
from judge.judging.attempt import Attempt
from judge.model import longtext
from judge.model.errors import InputError, JudgeError
from judge.model.files import MB
from judge.model.jobs import Case, Limits
from judge.model.signature import Arguments
from judge.model.store import Store, digest, key
from judge.specs.hooks import Hooks

_REFERENCE_FACTOR = 10


def arguments_of(case: Case, hooks: Hooks, store: Store) -> Arguments:
    if case.generator is None:
        assert case.arguments is not None
        return {name: hooks.resolve(value) for name, value in case.arguments.items()}
    definition = hooks.definition
    made_by = definition.code, definition.libraries, definition.signature.arguments
    name = key("input", judge.__version__, made_by, case.generator, case.seed)
    if cached := store.recall(name):
        return dict(json.loads(cached))
    try:
        arguments = hooks.generate(case.generator, case.seed)
        hooks.validate(arguments)
    except InputError as error:
        cause = f"{case.generator} makes an invalid case: {error.cause}"
        raise InputError(cause, hint=error.hint, place=case.place) from None
    store.remember(name, _dumps(arguments))
    return arguments


def answer_to(
    case: Case, arguments: Arguments, hooks: Hooks, store: Store, run: Callable[[str, Limits], Attempt]
) -> Any:
    """`run` tries a solution on this case."""
    if case.answer is not UNSET:
        return hooks.resolve(case.answer)
    definition = hooks.definition
    assert definition.reference
    made_by = definition.reference, definition.signature, definition.code, definition.languages
    name = key("answer", judge.__version__, made_by, digest(_dumps(arguments)), case.args)
    if not (cached := store.recall(name)):
        own = definition.limits
        generous = Limits(max(10, _REFERENCE_FACTOR * own.time), max(1024 * MB, 4 * own.memory), 4 * own.output)
        result = run(definition.reference, generous)
        if result.fault:
            raise JudgeError(f"the reference gets {result.fault.verdict}: {result.fault.message}")
        is_long = isinstance(result.answer, Path)
        cached = _dumps(store.file(store.put_chunks(longtext.byte_chunks(result.answer))) if is_long else result.answer)
        store.remember(name, cached)
    answer = json.loads(cached)
    return store.file(answer["file"]) if isinstance(answer, dict) else answer


def _dumps(value: Any) -> bytes:
    """Not one of msgspec's formats, which have no infinity or no big integers."""
    return json.dumps(value, separators=(",", ":"), default=lambda stored: {"file": stored.name}).encode()
