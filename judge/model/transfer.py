"""What a Job needs from the store, so that it can travel to a machine that has another."""

from collections.abc import Iterable

from judge.model.cases import Case, StoredText
from judge.model.definition import Definition, Source
from judge.model.errors import JudgeError
from judge.model.store import Store

_FILE = "file-"


def of_source(store: Store, solution: str) -> list[str]:
    source = store.get(solution, Source)
    return [solution, source.files, *source.libraries.values()]


def of_problem(store: Store, problem: str) -> list[str]:
    definition = store.get(problem, Definition)
    checker = definition.checker_program.source if definition.checker_program else None
    programs = filter(None, [definition.reference, definition.generator_program, checker])
    own = [problem, *filter(None, [definition.code]), *definition.libraries.values()]
    return own + [name for program in programs for name in of_source(store, program)]


def of_cases(cases: Iterable[Case]) -> list[str]:
    values = (value for case in cases for value in (case.answer, *(case.arguments or {}).values()))
    return [_FILE + value.digest for value in values if isinstance(value, StoredText)]


def load(store: Store, name: str) -> bytes:
    data = store.file(name.removeprefix(_FILE)).read_bytes() if name.startswith(_FILE) else store.recall(name)
    if data is None:
        raise JudgeError(f"a file has gone from the cache at {store.root}; run the command again")
    return data


def is_present(store: Store, name: str) -> bool:
    return store.has_file(name.removeprefix(_FILE)) if name.startswith(_FILE) else store.recall(name) is not None


def unload(store: Store, name: str, data: bytes) -> None:
    if name.startswith(_FILE):
        store.put_chunks([data])
    else:
        store.remember(name, data)
