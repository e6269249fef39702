"""What the drivers share: finding the function or the class that is wanted, and saying why it does not fit."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from judge.execution.compiling import Build
from judge.execution.drivers.call_code import CallWriter
from judge.execution.drivers.declarations import Declaration, Declared, DeclaredClass
from judge.execution.runners import Misfit
from judge.execution.source_layout import SourceLayout, Texts, decode_sources
from judge.model.errors import closest_name
from judge.model.files import Tree
from judge.model.language import Language
from judge.model.signature import Signature, spellings
from judge.model.sourcetext import functions_in, reads_input, types_in, without_comments
from judge.model.types.tree import NOTHING, Type

STARTER_MESSAGE = '"write your solution here"'
_NODE_FIELDS = {"ListNode": "val and next", "TreeNode": "val, left and right"}
Compile = Callable[[SourceLayout, str], Build]
"""Takes the flags too."""


class Callee(NamedTuple):
    """The function, the constructor or a method, as the signature has it."""

    name: str  # a constructor has its class's
    arguments: dict[str, Type]
    answer_type: Type


class Found(NamedTuple):
    """How a solution has what the signature asks for."""

    own_class: DeclaredClass | None  # of a class problem
    by_name: dict[str, Declaration]  # by the name of a Callee; a method or a constructor may be missing
    file: str


class SolutionCode(NamedTuple):
    texts: Texts  # its sources and headers
    other_files: Tree
    declared: Declared
    found: Found


class DrivenBuild(NamedTuple):
    build: Build
    arguments: list[str]  # for the driver's command line
    call_writer: CallWriter | None
    misfits: dict[str, Misfit]  # what to say if the driver finds, as it runs, that a Callee does not fit
    is_misfit: bool = False  # the build's error is one of those


def callees(signature: Signature) -> list[Callee]:
    """The function; or the constructor and then the methods."""
    answer_type = NOTHING if signature.methods or signature.changes else signature.function_answer_type
    methods = [Callee(name, method.argument_types, method.answer_type) for name, method in signature.methods.items()]
    return [Callee(signature.name, signature.argument_types, answer_type), *methods]


def library_files(*names: str) -> Texts:
    return {name: Path(__file__).with_name("library").joinpath(name).read_text(encoding="utf-8") for name in names}


class Driver(ABC):
    """For one signature in one language."""

    keywords: ClassVar[frozenset[str]]
    serving_types: ClassVar[str]  # a hint on which other types would fit

    def __init__(self, signature: Signature, language: Language) -> None:
        self.signature = signature
        self.language = language
        self.callees = callees(signature)

    @abstractmethod
    def starter(self) -> str: ...

    @abstractmethod
    def declaration(self, callee: Callee) -> str:
        """As the starter has it."""

    @abstractmethod
    def declared_in(self, texts: Texts) -> Declared: ...

    @abstractmethod
    def compile(self, code: SolutionCode, compile: Compile, flags: str) -> DrivenBuild:
        """The solution with its driver."""

    @abstractmethod
    def call_writer(self, code: SolutionCode) -> CallWriter: ...

    def usable(self, name: str) -> str:
        """A keyword, such as `delete` or `union`, gets an underscore."""
        return f"{name}_" if name in self.keywords else name

    def names_of(self, callee: Callee) -> list[str]:
        names = [callee.name]
        if callee is self.callees[0]:
            names += [alias.rpartition(".")[2] for alias in self.signature.aliases]
        if not self.is_constructor(callee):
            names = [spelling for name in names for spelling in spellings(name)]
        return list(dict.fromkeys(map(self.usable, names)))

    def is_constructor(self, callee: Callee) -> bool:
        return bool(self.signature.methods) and callee is self.callees[0]

    def is_mentioned_in(self, source: str) -> bool:
        names = "|".join(map(re.escape, self.names_of(self.callees[0])))
        return bool(re.search(rf"\b({names})\b", without_comments(source)))

    def applies_to(self, source: str) -> bool:
        """Whether the solution may be meant to be called. This only glances at it, so a whole program pays little."""
        if self.is_mentioned_in(source):
            return True
        code = without_comments(source)
        if not re.search(self.language.main or r"\b(console|stdout|writeSync)\b", code):
            return True
        defined = types_in(code) if self.signature.methods else functions_in(code)
        return not reads_input(source) and bool(closest_name(self.signature.name, defined, cutoff=0.8))

    def build(self, tree: Tree, compile: Compile, flags: str) -> DrivenBuild:
        code = self.read(tree)
        return refused(tree, code) if isinstance(code, Misfit) else self.compile(code, compile, flags)

    def read(self, tree: Tree) -> SolutionCode | Misfit:
        texts, other_files = decode_sources(self.language, tree)
        declared = self.declared_in(texts)
        found = self._find_class(declared) if self.signature.methods else self._find_function(declared)
        return SolutionCode(texts, other_files, declared, found) if found else self._absence(declared)

    def _find_function(self, declared: Declared) -> Found | None:
        [function] = self.callees
        favoured = ["", "Solution", *(alias.partition(".")[0] for alias in self.signature.aliases)]
        candidates = self._named(function, declared.functions)
        if not candidates:
            return None
        best = self._likeliest(function, candidates, favoured)
        return Found(None, {function.name: best}, _defining_file(best, candidates))

    def _find_class(self, declared: Declared) -> Found | None:
        constructor, *methods = self.callees
        own_class = next((each for each in declared.classes if each.name in self.names_of(constructor)), None)
        if own_class is None:
            return None
        members = [function for function in declared.functions if function.owner == own_class.name]
        by_name = {}
        for callee in [constructor, *methods]:
            inherited = [function for function in self._named(callee, declared.functions) if function.owner]
            if candidates := self._named(callee, members) or inherited:
                by_name[callee.name] = self._likeliest(callee, candidates, [own_class.name])
        files = [member.file for member in members if member.has_body and member.file.endswith(self.language.suffixes)]
        return Found(own_class, by_name, own_class.file if own_class.file in files or not files else files[0])

    def _named(self, callee: Callee, functions: Iterable[Declaration]) -> list[Declaration]:
        names = self.names_of(callee)
        return [function for function in functions if function.name in names]

    def _likeliest(self, callee: Callee, candidates: list[Declaration], favoured: list[str]) -> Declaration:
        """A declaration inside its class comes first, since only that says whether it is private, or has defaults."""

        def unlikeliness(function: Declaration) -> tuple[bool, ...]:
            is_declared_apart = any(
                other.path == function.path
                and not other.has_body
                and len(other.parameter_types) == len(function.parameter_types)
                for other in candidates
            )
            return (
                not function.takes(len(callee.arguments)),
                function.has_body and is_declared_apart,
                function.is_private,
                function.owner not in favoured,
            )

        return min(candidates, key=unlikeliness)

    def _absence(self, declared: Declared) -> Misfit:
        first = self.callees[0]
        name = self.declared_name(first)
        if self.signature.methods:
            cause = f"there is no class called {name}"
            near_miss = closest_name(name, [each.name for each in declared.classes])
        else:
            cause = f"there is no function called {name}"
            near_miss = closest_name(
                name, [function.name for function in declared.functions if function.name != "main"]
            )
        lines = [f"wanted: {self.declaration(callee)}" for callee in self.callees]
        if near_miss:
            lines += [f"yours:  {function.text}" for function in declared.functions if function.name == near_miss][:1]
            lines.append(f"Is {near_miss} meant to be {name}?")
        else:
            lines.append("Or write a whole program, which reads stdin and prints the answer.")
        return Misfit(cause, "\n".join(lines))

    def declared_name(self, callee: Callee) -> str:
        """As the starter has it."""
        return self.usable(callee.name)

    def misfit(self, callee: Callee, declared: Declared, found: Found) -> Misfit:
        own = found.by_name.get(callee.name)
        lines = [f"wanted: {self.declaration(callee)}"]
        if own is None:
            assert found.own_class
            name = self.declared_name(callee)
            lacking = "constructor that fits" if self.is_constructor(callee) else f"method called {name}"
            others = {each.name: each for each in declared.functions if each not in found.by_name.values()}
            if not self.is_constructor(callee) and (near_miss := closest_name(name, others)):
                lines += [f"yours:  {others[near_miss].text}", f"Is {near_miss} meant to be {name}?"]
            place = f"{found.own_class.file}:{found.own_class.line}"
            return Misfit(f"{place}: class {found.own_class.name} has no {lacking}", "\n".join(lines))
        lines += [f"yours:  {own.text}", self.advice(callee, own)]
        what = f"the constructor of {own.name}" if self.is_constructor(callee) else own.name
        return Misfit(f"{own.file}:{own.line}: {what} does not fit the signature", "\n".join(lines).rstrip())

    def advice(self, callee: Callee, own: Declaration) -> str:
        if not own.takes(len(callee.arguments)):
            return ""
        types = [*callee.arguments.values(), callee.answer_type]
        nodes = [name for name in _NODE_FIELDS if any(value_type.contains(name) for value_type in types)]
        lines = [f"A {name} class of your own must have the public fields {_NODE_FIELDS[name]}." for name in nodes]
        return "\n".join([*lines, self.serving_types])

    def plan(self, owner: str) -> str:
        """For a driver that reads the signature as it runs: its class, function or constructor, methods and change."""

        def type_plan(value_type: Type) -> list[Any]:
            return [value_type.name, *map(type_plan, value_type.parts)]

        def callee_plan(callee: Callee) -> list[Any]:
            answer = None if callee.answer_type is NOTHING else type_plan(callee.answer_type)
            return [callee.name, self.names_of(callee), list(map(type_plan, callee.arguments.values())), answer]

        first, *methods = map(callee_plan, self.callees)
        changes = self.signature.changes
        changed_index = list(self.signature.arguments).index(changes) if changes else None
        return json.dumps([owner, first, methods, changed_index], separators=(",", ":"), ensure_ascii=False)

    def misfits(self, declared: Declared, found: Found) -> dict[str, Misfit]:
        return {callee.name: self.misfit(callee, declared, found) for callee in self.callees}


def refused(sources: Tree, misfit: Misfit) -> DrivenBuild:
    return DrivenBuild(Build(sources, error=misfit.cause, log=misfit.comparison), [], None, {}, is_misfit=True)


def _defining_file(chosen: Declaration, candidates: list[Declaration]) -> str:
    definitions = [each.file for each in candidates if each.has_body and each.path == chosen.path]
    return chosen.file if chosen.has_body or not definitions else definitions[0]
