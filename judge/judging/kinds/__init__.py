"""The kinds of group, one in each file. A file here that sets `KIND` adds a kind, and `base.Kind` says how."""

import functools
import importlib
import pkgutil

from judge.judging.kinds.base import Kind
from judge.specs.problem import Problem


@functools.cache
def all_kinds() -> dict[str, Kind]:
    """By name, in the order in which they are asked whether a spec is theirs."""
    modules = [importlib.import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__)]
    kinds: list[Kind] = [module.KIND for module in modules if hasattr(module, "KIND")]
    return {kind.name: kind for kind in sorted(kinds, key=lambda kind: -kind.precedence)}


def kind_of(problem: Problem) -> Kind:
    return all_kinds()[problem.definition.kind]
