"""From a name or a folder to a checked Problem."""

import os
import re
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from judge.extensions import Extensions
from judge.model.cases import Call
from judge.model.definition import CheckerProgram, Definition, LanguageSetup
from judge.model.errors import InputError, unknown_name
from judge.model.files import HEADERS, MB, display_path, find_ignoring_case, read_text, read_tree
from judge.model.limits import Limits
from judge.model.signature import RAW_TEXT
from judge.model.store import Store
from judge.specs import nodes, typed
from judge.specs.games import choose_options
from judge.specs.groups import Groups, read_call
from judge.specs.names import check_name, check_signature
from judge.specs.nodes import Node
from judge.specs.problem import Problem, Requirement, Solution
from judge.specs.schema import DerivedTime, GameSpec, SolutionSpec, Spec
from judge.specs.solutions import homes, solutions_in
from judge.specs.sources import store_solution, suffixes
from judge.specs.unused import without_effect

MAX_SECONDS, MAX_MB = 3600, 65536
UNTIMED_SECONDS = 60  # stands in for a time limit that has yet to be derived
_SECONDS = {"": 1, "s": 1, "sec": 1, "ms": 0.001}
_BYTES = {"": MB, "kb": 2**10, "kib": 2**10, "mb": MB, "mib": MB, "gb": 2**30, "gib": 2**30}
_NOT_CODE = frozenset({"solutions", "data", "problem.yaml", "problem.yml", "statement.md"})


def installed_problems(extensions: Extensions) -> dict[str, Path]:
    return {folder.name: folder for folder in extensions.paths("judge_problems")}


def find_problem(wanted: str, extensions: Extensions, store: Store, seed: int = 0) -> Problem:
    """An installed problem's name wins, so that a stray folder of that name is never run."""
    installed = installed_problems(extensions)
    folder = next((path for name, path in installed.items() if name.casefold() == wanted.casefold()), None)
    if folder is None and wanted and (folder := find_ignoring_case(Path(os.path.expanduser(wanted)))):
        if folder.suffix.lower() in suffixes(extensions) and folder.is_file():
            raise InputError(
                "is a solution, not a problem", hint=f"Name the problem first: PROBLEM {wanted}", place=wanted
            )
        folder = folder.parent if folder.stem.lower() == "problem" and folder.is_file() else folder
    if folder is None:
        raise unknown_name("problem", wanted, installed)
    spec = extensions.first("judge_load_spec", folder=folder) if folder.is_dir() else None
    if spec is None:
        cause = "is not a folder with a problem.yaml, a tests.sh, or .in files"
        raise InputError(cause, hint="'judge new --problem DIR' makes one.", place=display_path(folder))
    root = spec if isinstance(spec, Node) else nodes.from_data(spec, display_path(folder))
    return _Loading(root, folder.resolve(), store, extensions).problem(seed)


class _Loading:
    def __init__(self, root: Node, folder: Path, store: Store, extensions: Extensions) -> None:
        version = root.find("judge")
        if version is not root and version.value != "1":
            raise version.error("this judge reads only specs with 'judge: 1'", "Correct it, or upgrade plugjudge.")
        self.spec: Spec = typed.read(root, Spec, "the spec")
        self.root, self.folder, self.store, self.extensions = root, folder, store, extensions
        self.signature = self.spec.signature or RAW_TEXT
        self.homes = homes(self.spec.name, folder)
        nearby = (solutions_in(home, suffixes(extensions)) for home in self.homes[::-1])
        self.own_solutions = {name: path for found in nearby for name, path in found.items()}

    def problem(self, seed: int) -> Problem:
        spec = self.spec
        check_name(spec.name, self.root.find("name"))
        if spec.signature:
            check_signature(spec.signature, self.root.find("signature"), makes_bot=bool(spec.game))
        if spec.game:
            self.check_game(spec.game)
        for index, name in enumerate(spec.imports):
            if not name.isidentifier() or name == "judge":
                raise self.root.find("imports", index).error(f"{name!r} cannot be allowed", "Name a top-level package.")
        if not spec.groups:
            raise self.root.find("groups").error("there are no groups", "Add one with cases or generate.")
        solutions = [self.solution(name, entry) for name, entry in spec.solutions.items()]
        references = [solution for solution in solutions if solution.reference]
        if len(references) > 1:
            raise self.root.find("solutions", references[1].name).error("this is a second reference", "Keep one.")
        reader = Groups(spec, self.root, self.folder, self.store, seed)
        groups = [reader.group(name, group, bool(references)) for name, group in spec.groups.items()]
        limits, by_language = self.limits()
        options = spec.game.options if spec.game else {}
        code = self.file(spec.code, self.root.find("code"))
        has_code = any((code / name).is_file() for name in ("problem.py", "kit.py"))
        definition = Definition(
            name=spec.name,
            signature=self.signature,
            checker=self.checker(),
            imports=spec.imports,
            code=self.store.put(read_tree(code, trusted=True, skip=_NOT_CODE)) if has_code else None,
            libraries=self.libraries(spec.libraries, self.root.find("libraries")),
            reference=store_solution(references[0], self.store, self.extensions) if references else None,
            limits=limits,
            move=spec.game.move if spec.game else None,
            languages=self.languages(),
            checker_program=self.checker_program(),
            options={name: option.default for name, option in options.items()},
        )
        digest, title = self.store.put(definition), spec.title or spec.name
        derived = spec.limits.time if isinstance(spec.limits.time, DerivedTime) else None
        warnings = list(without_effect(spec, self.root, self.folder, groups, solutions, self.extensions.languages))
        extras = options, derived, self.folder / spec.statement, spec.notes, spec.size, warnings
        return Problem(definition, digest, title, self.folder, groups, solutions, self.root, by_language, *extras)

    def limits(self) -> tuple[Limits, dict[str, Limits]]:
        given, node = self.spec.limits, self.root.find("limits")

        def seconds(value: float | str, at: Node) -> float:
            return _quantity(value, _SECONDS, MAX_SECONDS, at, f"1s or 500ms, up to {MAX_SECONDS}s")

        def size(value: float | str, at: Node) -> int:
            return int(_quantity(value, _BYTES, MAX_MB * MB, at, f"256MB, up to {MAX_MB // 1024}GB"))

        limits = Limits(
            UNTIMED_SECONDS if isinstance(given.time, DerivedTime) else seconds(given.time, node.find("time")),
            size(given.memory, node.find("memory")),
            size(given.output, node.find("output")),
            None if given.move is None else seconds(given.move, node.find("move")),
        )
        return limits, {
            name.lower(): replace(limits, time=seconds(own.time, self.root.find("languages", name, "time")))
            for name, own in self.spec.languages.items()
            if own.time is not None
        }

    def languages(self) -> dict[str, LanguageSetup]:
        setups = {}
        for name, own in self.spec.languages.items():
            node, driver = self.root.find("languages", name), {}
            self.check_language(name.lower(), node)
            if own.driver and not (name.lower() == "python" and self.spec.signature):
                path = self.file(own.driver, node.find("driver"))
                text = read_text(path).replace(f'"{own.includes}"', '"{solution}"') if own.includes else read_text(path)
                beside = (other for other in sorted(path.parent.iterdir()) if other.suffix in HEADERS)
                driver = {path.name: text} | {header.name: read_text(header) for header in beside}
            setups[name.lower()] = LanguageSetup(own.flags, driver, own.includes)
        if "python" in setups and setups["python"].driver and not setups.get("pypy", LanguageSetup()).driver:
            setups["pypy"] = replace(setups["python"], flags=setups.get("pypy", LanguageSetup()).flags)
        return setups

    def check_language(self, name: str, node: Node) -> None:
        if name != "python" and name not in self.extensions.languages:
            raise unknown_name("language", name, ["python", *self.extensions.languages], node.place)

    def file(self, written: str, node: Node) -> Path:
        path = find_ignoring_case(self.folder / written)
        if path is None:
            raise node.error(f"there is no {written}", "The path is relative to the spec.")
        return path.resolve()

    def checker_program(self) -> CheckerProgram | None:
        given, node = self.spec.checker_program, self.root.find("checker_program")
        if given is None:
            return None
        if self.spec.checker or self.spec.game or (self.spec.signature and given.protocol == "interactive"):
            raise node.error("this does not go with a checker, a game, or (if interactive) a signature", "Keep one.")
        program = Solution("checker", self.file(given.path, node.find("path")))
        return CheckerProgram(
            store_solution(program, self.store, self.extensions, trusted=True), given.protocol, given.flags
        )

    def checker(self) -> Call:
        usual = "float" if "float" in self.signature.returns else "exact" if self.spec.signature else "tokens"
        chosen = self.spec.checker or usual
        return Call(chosen) if isinstance(chosen, str) else read_call(chosen, self.root.find("checker"))

    def libraries(self, paths: list[str], node: Node) -> dict[str, str]:
        stored = {}
        for index, written in enumerate(paths):
            folder = (self.folder / written).resolve()
            if not (folder / "__init__.py").is_file():
                raise node.find(index).error(
                    f"{written} is not a Python package",
                    "Give a folder with an __init__.py, relative to the spec.",
                )
            files = read_tree(folder, trusted=True)
            stored[folder.name] = self.store.put({f"{folder.name}/{name}": data for name, data in files.items()})
        return stored

    def solution(self, name: str, entry: str | SolutionSpec) -> Solution:
        node = self.root.find("solutions", name)
        if isinstance(entry, str):
            entry = SolutionSpec(reference=True) if entry == "reference" else SolutionSpec(expect=entry)  # type: ignore[arg-type]
        if entry.path:
            path: Path | None = self.file(entry.path, node.find("path"))
        else:
            near, known = self.homes, self.own_solutions
            path = next((path for n, path in known.items() if n.casefold() == name.casefold()), None)
            if path is None and known:
                raise unknown_name("solution", name, known, node.place)
            if path is None:
                raise node.error(
                    f"unknown solution {name!r}", f"Put {name}.py in {display_path(near[0])}, or give its path."
                )
        for group in entry.expect if isinstance(entry.expect, dict) else ():
            if group not in self.spec.groups:
                raise unknown_name("group", group, self.spec.groups, node.find("expect", group).place)
        if entry.reference and entry.expect != "AC":
            raise node.error("the reference is expected to fail", "Remove its expect.")
        expect: Any = entry.expect
        if entry.permitted or entry.required or entry.score:
            if len(entry.score) not in (0, 2):
                raise node.find("score").error("a score is a range", "Write it as [least, most].")
            expect = Requirement(frozenset(entry.permitted), frozenset(entry.required), tuple(entry.score))
        libraries = self.libraries(entry.libraries, node.find("libraries"))
        assert path
        return Solution(
            name,
            path,
            module=entry.entry,
            language=entry.language,
            listed=True,
            reference=entry.reference,
            expect=expect,
            libraries=libraries,
            sets_time=expect == "AC" if entry.sets_time is None else entry.sets_time,
            home=self.folder,
        )

    def check_game(self, game: GameSpec) -> None:
        node = self.root.find("game")
        if not self.spec.signature:
            raise node.error("a game needs a signature", "It names the function that makes a bot.")
        check_signature(game.move, node.find("move"), is_move=True)
        for name in game.options:
            if not (name.isidentifier() and name.islower()):
                raise node.find("options", name).error(f"{name!r} cannot be an option", "Use lower case and _.")
        choose_options(game.options, {}, node.find("options").place)


def _quantity(value: float | str, units: dict[str, Any], most: float, node: Node, example: str) -> float:
    match = re.fullmatch(r"(\d+\.?\d*|\.\d+) ?([a-z]*)", str(value).lower())
    if not (match and match[2] in units and 0 < float(match[1]) * units[match[2]] <= most):
        raise node.error(f"{node.value!r} is not a usable limit", f"Write it like {example}.")
    return float(float(match[1]) * units[match[2]])
