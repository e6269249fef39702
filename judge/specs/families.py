"""A problem's generators as families of cases that can be made at any size."""

import inspect
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

from judge.model.cases import Call
from judge.model.errors import InputError
from judge.specs.hooks import Hooks
from judge.specs.problem import Problem

GAME_SIZE = 480


@dataclass(frozen=True)
class Family:
    """A generator with all its parameters but the size. One with no `parameter` has only one size."""

    call: Call
    parameter: str | None
    most: int

    @property
    def name(self) -> str:
        return str(self.call) if self.call.parameters else self.call.name

    def at(self, size: int) -> Call:
        return Call(self.call.name, {self.parameter: size, **self.call.parameters}) if self.parameter else self.call


def families(problem: Problem, hooks: Hooks, groups: Collection[str] = (), most: int | None = None) -> list[Family]:
    """Each way in which the groups call a generator, up to the largest size that they ask of it.

    `most` lowers every size; or if it is beyond them all, it raises those of the largest families.
    """
    found: dict[str, Family] = {}
    chosen = {name.casefold() for name in groups}
    for group in (group for group in problem.groups if not chosen or group.name.casefold() in chosen):
        for call in {id(case.generator): case.generator for case in group.cases if case.generator}.values():
            family = _family(call, problem.size_parameter)
            found[family.name] = max(family, found.get(family.name, family), key=lambda family: family.most)
    largest = max((family.most for family in found.values()), default=GAME_SIZE if problem.definition.move else 100)
    used = {family.call.name for family in found.values()}
    for name, generator in hooks.generators.items():
        if not chosen and name not in used and len(needed := _needed(generator)) <= 1:
            found[name] = Family(Call(name), next(iter(needed), None), largest if needed else 0)
    sized = [family for family in found.values() if family.parameter]
    if problem.size_parameter and found and not sized:
        raise problem.spec.find("size").error(f"no generator is given a whole number called {problem.size_parameter}")
    if not found:
        hint = "Add one to problem.py, or give stress a program with --generator."
        raise InputError(f"{problem.name} has no generators{' in those groups' * bool(chosen)}", hint=hint)
    return [
        replace(family, most=most)
        if most and family.parameter and (most < family.most or family.most == largest)
        else family
        for family in found.values()
    ]


def small_families(problem: Problem, hooks: Hooks, most: int) -> list[Family]:
    """All of them, held to a size; none if the problem has none."""
    try:
        return [replace(family, most=min(family.most, most)) for family in families(problem, hooks)]
    except InputError:
        return []


def _family(call: Call, declared: str | None) -> Family:
    numbers = [name for name, value in call.parameters.items() if type(value) is int and declared in (None, name)]
    if not numbers:
        return Family(call, None, 0)
    others = {name: value for name, value in call.parameters.items() if name != numbers[0]}
    return Family(Call(call.name, others), numbers[0], max(1, call.parameters[numbers[0]]))


def _needed(generator: Any) -> list[str]:
    """The parameters without a default, after the random source."""
    parameters = list(inspect.signature(generator).parameters.values())[1:]
    return [p.name for p in parameters if p.default is p.empty and p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)]
