"""From a name or a folder to a checked Problem."""

import keyword
import re
from collections import Counter
from pathlib import Path
from typing import Any

from msgspec import UNSET
from msgspec.structs import replace

from judge.extensions import Extensions
from judge.model.errors import InputError, unknown
from judge.model.files import MB, existing, read_tree, shown
from judge.model.jobs import Call, Case, Definition, Limits
from judge.model.signature import RAW_TEXT, Signature, python_type
from judge.model.store import Store, key
from judge.specs import nodes, typed
from judge.specs.games import choose_options, games
from judge.specs.nodes import Node
from judge.specs.problem import Group, Problem, Solution
from judge.specs.schema import MAX_CASES, GameSpec, GroupSpec, SolutionSpec, Spec
from judge.specs.solutions import homes, solutions_in, store_solution
from judge.specs.textform import FLOAT

LANGUAGES = ("python",)
MAX_SECONDS, MAX_MB = 3600, 65536
_NAME = re.compile(r"\w[\w.+-]{0,59}")
_SECONDS = {"": 1, "s": 1, "sec": 1, "ms": 0.001}
_BYTES = {"": MB, "kb": 2**10, "kib": 2**10, "mb": MB, "mib": MB, "gb": 2**30, "gib": 2**30}
_NOT_CODE = frozenset({"solutions", "problem.yaml", "problem.yml", "statement.md"})


def installed_problems(extensions: Extensions) -> dict[str, Path]:
    return {folder.name: folder for folder in extensions.paths("judge_problems")}


def find_problem(wanted: str, extensions: Extensions, store: Store, seed: int = 0) -> Problem:
    """An installed problem's name wins, so that a stray folder of that name is never run."""
    installed = installed_problems(extensions)
    folder = next((path for name, path in installed.items() if name.casefold() == wanted.casefold()), None)
    if folder is None and wanted and (folder := existing(Path(wanted).expanduser())):
        if folder.suffix.lower() == ".py" and folder.is_file():
            raise InputError(
                "is a solution, not a problem", hint=f"Name the problem first: PROBLEM {wanted}", place=wanted
            )
        folder = folder.parent if folder.stem.lower() == "problem" and folder.is_file() else folder
    if folder is None:
        raise unknown("problem", wanted, installed)
    specs = extensions.collect("judge_load_spec", folder=folder) if folder.is_dir() else []
    if not specs:
        raise InputError(
            "is not a folder with a problem.yaml",
            hint="'judge new --problem DIR' makes one.",
            place=shown(folder),
        )
    root = specs[0] if isinstance(specs[0], Node) else nodes.from_data(specs[0], shown(folder))
    return _Loading(root, folder.resolve(), store, seed).problem()


class _Loading:
    def __init__(self, root: Node, folder: Path, store: Store, seed: int) -> None:
        version = root.find("judge")
        if version is not root and version.value != "1":
            raise version.error("this judge reads only specs with 'judge: 1'", "Correct it, or upgrade plugjudge.")
        self.spec: Spec = typed.read(root, Spec, "the spec")
        self.root, self.folder, self.store, self.seed = root, folder, store, seed
        self.signature = self.spec.signature or RAW_TEXT
        self.case_count = 0
        self.homes = homes(self.spec.name, folder)
        self.own_solutions = {name: path for home in self.homes[::-1] for name, path in solutions_in(home).items()}

    def problem(self) -> Problem:
        spec = self.spec
        _check_name(spec.name, self.root.find("name"))
        if spec.signature:
            _check_signature(spec.signature, self.root.find("signature"), makes_bot=bool(spec.game))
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
        groups = [self.group(name, group, bool(references)) for name, group in spec.groups.items()]
        limits, by_language = self.limits()
        has_code = (self.folder / "problem.py").is_file()
        definition = Definition(
            name=spec.name,
            signature=self.signature,
            checker=self.checker(),
            imports=spec.imports,
            code=self.store.put(read_tree(self.folder, trusted=True, skip=_NOT_CODE)) if has_code else None,
            libraries=self.libraries(spec.libraries, self.root.find("libraries")),
            reference=store_solution(references[0], self.store) if references else None,
            limits=limits,
            move=spec.game.move if spec.game else None,
        )
        options = spec.game.options if spec.game else {}
        digest, title = self.store.put(definition), spec.title or spec.name
        return Problem(definition, digest, title, self.folder, groups, solutions, by_language, self.root, options)

    def limits(self) -> tuple[Limits, dict[str, Limits]]:
        given, node = self.spec.limits, self.root.find("limits")

        def seconds(value: float | str, at: Node) -> float:
            return _quantity(value, _SECONDS, MAX_SECONDS, at, f"1s or 500ms, up to {MAX_SECONDS}s")

        def size(value: float | str, at: Node) -> int:
            return int(_quantity(value, _BYTES, MAX_MB * MB, at, f"256MB, up to {MAX_MB // 1024}GB"))

        limits = Limits(
            seconds(given.time, node.find("time")),
            size(given.memory, node.find("memory")),
            size(given.output, node.find("output")),
            None if given.move is None else seconds(given.move, node.find("move")),
        )
        by_language = {}
        for language, own in given.languages.items():
            at = node.find("languages", language)
            if language.lower() not in LANGUAGES:
                raise unknown("language", language, LANGUAGES, at.place)
            by_language[language.lower()] = replace(limits, time=seconds(own.time, at.find("time")))
        return limits, by_language

    def checker(self) -> Call:
        usual = "float" if "float" in self.signature.returns else "exact" if self.spec.signature else "tokens"
        chosen = self.spec.checker or usual
        return Call(chosen) if isinstance(chosen, str) else _call(chosen, self.root.find("checker"))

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
            path = existing(self.folder / entry.path)
            if path is None:
                raise node.find("path").error(f"there is no {entry.path}", "The path is relative to the spec.")
        else:
            near, known = self.homes, self.own_solutions
            path = next((path for n, path in known.items() if n.casefold() == name.casefold()), None)
            if path is None and known:
                raise unknown("solution", name, known, node.place)
            if path is None:
                raise node.error(f"unknown solution {name!r}", f"Put {name}.py in {shown(near[0])}, or give its path.")
        for group in entry.expect if isinstance(entry.expect, dict) else ():
            if group not in self.spec.groups:
                raise unknown("group", group, self.spec.groups, node.find("expect", group).place)
        if entry.reference and entry.expect != "AC":
            raise node.error("the reference is expected to fail", "Remove its expect.")
        expect: Any = entry.expect
        libraries = self.libraries(entry.libraries, node.find("libraries"))
        return Solution(
            name, path.resolve(), listed=True, reference=entry.reference, expect=expect, libraries=libraries
        )

    def group(self, name: str, spec: GroupSpec, has_reference: bool) -> Group:
        node = self.root.find("groups", name)
        _check_name(name, node)
        for wrong in ("cases", "generate", "scoring") if self.spec.game else ("games", "options", "ladder"):
            if node.find(wrong) is not node:
                hint = "A game's groups have games, options and a ladder." if self.spec.game else "It needs a 'game'."
                raise node.find(wrong).error(f"'{wrong}' has no meaning in this problem", hint)
        if self.spec.game:
            return self.game_group(name, spec, self.spec.game, node)
        cases: list[Case] = []
        for index in range(len(spec.cases)):
            self.count(1, node)
            cases.append(self.listed_case(f"{name}/{index + 1}", name, node.find("cases", index)))
        uses: Counter[str] = Counter()
        for index, entry in enumerate(spec.generate):
            at = node.find("generate", index)
            times = typed.read(entry["count"], int, "count") if "count" in entry else 1
            self.count(times, at.find("count"))
            call = _call({key: value for key, value in entry.items() if key != "count"}, at)
            recipe = key(self.seed, self.spec.name, name, call)
            for _ in range(times):
                # The index counts uses of this recipe, so adding another entry changes no case.
                seed = int(key(recipe, uses[recipe])[:15], 16)
                uses[recipe] += 1
                cases.append(Case(f"{name}/{len(cases) + 1}", name, generator=call, seed=seed, place=at.place))
        if not cases:
            raise node.error(f"the group '{name}' has no cases", "Give it cases or generate.")
        unanswered = next((case for case in cases if case.answer is UNSET), None)
        if unanswered and not has_reference:
            hint = "List an answer, or add 'solutions: {NAME: reference}'."
            raise InputError("this case has no answer, and there is no reference", hint=hint, place=unanswered.place)
        return Group(name, spec.points, spec.public, spec.scoring, cases)

    def check_game(self, game: GameSpec) -> None:
        node = self.root.find("game")
        if not self.spec.signature:
            raise node.error("a game needs a signature", "It names the function that makes a bot.")
        _check_signature(game.move, node.find("move"), is_move=True)
        for name in game.options:
            if not (name.isidentifier() and name.islower()):
                raise node.find("options", name).error(f"{name!r} cannot be an option", "Use lower case and _.")
        choose_options(game.options, {}, node.find("options").place)

    def game_group(self, name: str, spec: GroupSpec, game: GameSpec, node: Node) -> Group:
        if not spec.games:
            raise node.error(f"the group '{name}' has no games", "Add 'games: 100'.")
        self.count(spec.games, node.find("games"))
        place, ladder = node.find("options").place, {}
        for rate, share in spec.ladder.items():
            if not (FLOAT.fullmatch(rate) and 0 <= float(rate) <= 1):
                raise node.find("ladder", rate).error(f"{rate!r} is not a win rate", "Write it like 0.4.")
            ladder[float(rate)] = share
        options = choose_options(game.options, spec.options, place)
        cases = games(self.seed, self.spec.name, name, options, range(1, spec.games + 1), place)
        return Group(name, spec.points, spec.public, "games", cases, dict(sorted(ladder.items())))

    def listed_case(self, name: str, group: str, node: Node) -> Case:
        wanted = self.signature.arguments
        given = typed.fields(node, "the case", [*wanted, "answer"], wanted)
        arguments = {name: typed.read(given[name], python_type(kind), name) for name, kind in wanted.items()}
        returns = python_type(self.signature.returns)
        answer = typed.read(given["answer"], returns, "answer") if "answer" in given else UNSET
        return Case(name, group, arguments, answer, place=node.place)

    def count(self, more: int, node: Node) -> None:
        self.case_count += more
        if more < 1:
            raise node.error(f"count must be at least 1, not {more}")
        if self.case_count > MAX_CASES:
            raise node.error(f"the problem has more than {MAX_CASES:,} cases", "Use fewer.")


def _call(entry: dict[str, Node], node: Node) -> Call:
    name = next((key for key in entry if key.lower() == "with"), None)
    if name is None:
        raise node.error("this lacks the key 'with'", "Write it as {with: NAME, ...}.")
    parameters = {key: typed.guess(value) for key, value in entry.items() if key != name}
    return Call(typed.read(entry[name], str, "with"), parameters)


def _quantity(value: float | str, units: dict[str, Any], most: float, node: Node, example: str) -> float:
    match = re.fullmatch(r"(\d+\.?\d*|\.\d+) ?([a-z]*)", str(value).lower())
    if not (match and match[2] in units and 0 < float(match[1]) * units[match[2]] <= most):
        raise node.error(f"{node.value!r} is not a usable limit", f"Write it like {example}.")
    return float(float(match[1]) * units[match[2]])


def _check_name(name: str, node: Node) -> None:
    if not _NAME.fullmatch(name):
        raise node.error(f"{name[:80]!r} cannot be a name", "Use up to 60 letters, digits, - and _.")


def _check_signature(signature: Signature, node: Node, makes_bot: bool = False, is_move: bool = False) -> None:
    names = [(signature.function, node.find("function"))]
    names += [(name, node.find("arguments", name)) for name in signature.arguments]
    names += [(name, node.find("optional", name)) for name in signature.optional]
    names += [(signature.returns, node.find("returns"))] * makes_bot
    if signature.optional and not makes_bot:
        raise node.find("optional").error("only the function that makes a bot can have optional arguments")
    for index, alias in enumerate(signature.aliases):
        names += [(part, node.find("aliases", index)) for part in alias.split(".", 1)]
    for name, at in names:
        if not name.isidentifier() or keyword.iskeyword(name):
            raise at.error(f"{name!r} is not a Python name", "Use letters, digits and _.")
    if "answer" in signature.arguments:
        raise node.find("arguments", "answer").error("cases use 'answer' for the answer", "Rename the argument.")
    kinds = [(kind, node.find("arguments", name)) for name, kind in signature.arguments.items()]
    kinds += [(kind, node.find("optional", name)) for name, kind in signature.optional.items()]
    for kind, at in kinds + [(signature.returns, node.find("returns"))] * (not makes_bot):
        if "tuple" in kind and not is_move:
            raise at.error("only a game's move can have a tuple", "Use a list.")
        try:
            python_type(kind)
        except InputError as error:
            raise error.at(at.place) from None
