"""Compiles a program in confinement, once: the result is cached by all that it depends on."""

import os
import re
from pathlib import Path

import msgspec

import judge
from judge.execution.supervisor import Supervisor
from judge.execution.system import System
from judge.execution.toolchain import Toolchain
from judge.model.errors import JudgeError
from judge.model.files import HEADERS, MB, Tree
from judge.model.jobs import LanguageSetup, Limits
from judge.model.store import Store, key
from judge.model.text import decode, without_comments

LIMITS = Limits(time=30, memory=1024 * MB, output=64 * MB)
_LOG_BYTES = 16 * 1024
_PLACEHOLDER = "{solution}"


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
    return [str(path.resolve()) for path in (store.root, package, Path.cwd(), *(package / "bundled").iterdir())]


def build(system: System, store: Store, toolchain: Toolchain, tree: Tree, setup: LanguageSetup, flags: str) -> Build:
    language = toolchain.language
    files, sources, main = _arrange(toolchain, tree, setup)
    if not main:
        cause = "there is no main function" if language.main else "it is not clear which file to run; name one main"
        return Build(files, error=cause)
    name = key("build", judge.__version__, toolchain.identity, language.compile, flags, store.put(files), sources, main)
    with store.lock(name):
        if kept := store.recall(name):
            return msgspec.msgpack.decode(kept, type=Build)
        result, repeatable = _compile(system, store, toolchain, Build(files, main), sources, flags)
        if result.error:
            # The student is blamed only if the toolchain and the flags work on a program that is known to be right.
            sample = {f"sample{language.suffixes[0]}": language.sample.encode()}
            files, sources, main = _arrange(toolchain, sample, LanguageSetup())
            if error := _compile(system, store, toolchain, Build(files, main), sources, flags)[0].error:
                raise JudgeError(f"{language.tool} cannot compile even an empty program here: {error}")
        if repeatable:
            store.remember(name, msgspec.msgpack.encode(result))
        return result


def _arrange(toolchain: Toolchain, tree: Tree, setup: LanguageSetup) -> tuple[Tree, list[str], str]:
    """The files as UTF-8 with any driver added; which of them to compile; and the entry, if there is one."""
    language = toolchain.language
    texts = {
        _tame(name): decode(data) for name, data in tree.items() if name.lower().endswith(language.suffixes + HEADERS)
    }
    others = {name: data for name, data in tree.items() if _tame(name) not in texts}
    sources = [name for name in texts if name.endswith(language.suffixes)]
    entries = [name for name in sources if re.search(language.main, without_comments(texts[name]))]
    if not entries and setup.driver:
        driver, text = next(iter(setup.driver.items()))
        driver = f"judge_{driver}"
        # A driver either includes the solution's file, or is compiled beside it.
        included = sources[:1] if _PLACEHOLDER in text else []
        texts = setup.driver | texts | {driver: text.replace(_PLACEHOLDER, "".join(included))}
        entries, sources = [driver], [driver, *(name for name in sources if name not in included)]
    main = next((name for name in entries if len(entries) == 1 or Path(name).stem.lower() == "main"), "")
    if main and language.arrange:
        arranged, main = language.arrange({name: texts.pop(name) for name in sources}, main)
        texts, sources = texts | arranged, list(arranged)
    elif language.main and not main:
        main = next(iter(entries), "")  # the linker will say that there are two
    return others | {name: text.encode() for name, text in texts.items()}, sources, main


def _tame(name: str) -> str:
    """A name that no compiler can take for an option, with its suffix in lower case."""
    stem, suffix = os.path.splitext(name)
    return re.sub(r"^[-@]|[^\w./+ ()-]", "_", stem, flags=re.ASCII) + suffix.lower()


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
        first = next((line for line in lines if re.search(r"error|undefined reference", line, re.IGNORECASE)), lines[0])
        return Build(given.sources, error=first.strip(), log=log), bool(log) and outcome.status > 0
    interpreted = "{out}/{main}" in language.run
    return Build(given.sources, given.main, files | given.sources if interpreted else files), True
