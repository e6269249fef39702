"""Compiles a program in confinement, once: the result is cached by all that it depends on."""

import re
from pathlib import Path

import msgspec

import judge
from judge.execution.arranging import Arranged, Unclear, arrange
from judge.execution.supervisor import Supervisor
from judge.execution.system import System
from judge.execution.toolchain import Toolchain
from judge.model.definition import LanguageSetup, Source
from judge.model.errors import JudgeError
from judge.model.files import MB, Tree
from judge.model.language import Language
from judge.model.limits import Limits
from judge.model.sourcetext import NO_MAIN
from judge.model.store import Store, cache_key

LIMITS = Limits(time=30, memory=1024 * MB, output=64 * MB, free_scratch=True)
_LOG_BYTES = 16 * 1024


class Build(msgspec.Struct):
    """What a program needs to run; or an `error` and the compiler's `log`."""

    sources: Tree
    main: str = ""
    files: Tree = {}
    error: str = ""
    log: str = ""


def private_paths(store: Store) -> list[str]:
    """No grant may cover these."""
    package = Path(judge.__path__[0])
    return [str(path.resolve()) for path in (store.root, package, Path.cwd(), *package.glob("bundled/*"))]


def build(
    system: System, store: Store, toolchain: Toolchain, source: Source, driver: LanguageSetup | None, flags: str
) -> Build:
    tree = store.get(source.files, Tree)
    try:
        result = _build(system, store, toolchain, arrange(toolchain.language, tree, source.entry, driver), flags)
    except Unclear as error:
        return Build(tree, error=str(error))
    # A main under `#ifdef LOCAL` looks like one, until the linker finds none.
    if re.search(r"undefined reference to .main\b|\"_main\", referenced", result.log):
        return Build(result.sources, error=NO_MAIN, log=result.log)
    return result


def quick_start_flags(system: System, store: Store, toolchain: Toolchain) -> str:
    language = toolchain.language
    name = cache_key("quick start", toolchain.identity, language.quick_start)
    if language.quick_start and store.recall(name) is None:
        try:
            _build(system, store, toolchain, _sample(language), language.quick_start)
            store.remember(name, language.quick_start.encode())
        except JudgeError:
            store.remember(name, b"")
    return (store.recall(name) or b"").decode()


def _sample(language: Language) -> Arranged:
    return arrange(language, {f"sample{language.suffixes[0]}": language.sample.encode()})


def _build(system: System, store: Store, toolchain: Toolchain, arranged: Arranged, flags: str) -> Build:
    language, (files, sources, main) = toolchain.language, arranged
    name = cache_key(
        "build", judge.__version__, toolchain.identity, language.compile, flags, store.put(files), sources, main
    )
    with store.lock(name):
        if kept := store.recall(name):
            return msgspec.msgpack.decode(kept, type=Build)
        result, repeatable = _compile(system, store, toolchain, Build(files, main), sources, flags)
        if result.error:
            # The student is blamed only if the toolchain and the flags work on a program that is known to be right.
            files, sources, main = _sample(language)
            if error := _compile(system, store, toolchain, Build(files, main), sources, flags)[0].error:
                raise JudgeError(f"{language.tool} cannot compile even an empty program here: {error}")
        if repeatable:
            store.remember(name, msgspec.msgpack.encode(result))
        return result


def _compile(
    system: System, store: Store, toolchain: Toolchain, given: Build, sources: list[str], flags: str
) -> tuple[Build, bool]:
    """The build, and whether trying again would give the same."""
    language = toolchain.language
    if not language.compile:
        return Build(given.sources, given.main, given.sources), True
    reads = toolchain.readable(private_paths(store), compiling=True)
    supervisor = Supervisor(system, given.sources, "compiler", reads=reads, own_proc=True, path=toolchain.home)
    try:
        command = toolchain.command(language.compile, flags, sources, main=given.main, out=supervisor.scratch)
        with supervisor.start(LIMITS, command=command) as process:
            outcome = process.finish()
            made = (path for path in Path(supervisor.scratch).rglob("*") if path.is_file() and not path.is_symlink())
            files = (
                {}
                if outcome.status
                else {str(path.relative_to(supervisor.scratch)): path.read_bytes() for path in made}
            )
    finally:
        supervisor.close()
    log = (outcome.stdout + outcome.stderr)[:_LOG_BYTES].decode(errors="replace")
    log = log.replace(f"{supervisor.root}/", "").replace(supervisor.scratch, ".")
    if outcome.breach:
        limit = {"memory": f"{LIMITS.memory // MB} MB of memory", "output": f"{LIMITS.output // MB} MB of output"}
        return Build(
            given.sources, error=f"compiling it took more than {limit.get(outcome.breach, f'{LIMITS.time:g} s')}"
        ), False
    if outcome.status:
        lines = log.strip().splitlines() or [f"the compiler exited with status {outcome.status}"]
        first = next(
            (
                line
                for line in lines
                if re.search(r"error|undefined reference|multiple definition", line, re.IGNORECASE)
            ),
            lines[0],
        )
        return Build(given.sources, error=first.strip(), log=log), bool(log) and outcome.status > 0
    interpreted = "{out}/{main}" in language.run
    return Build(given.sources, given.main, files | given.sources if interpreted else files), True
