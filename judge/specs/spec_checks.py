"""The checks of a spec that need the problem's code. They run before any solution does."""

import inspect
from collections.abc import Callable, Iterator
from typing import Any

import msgspec

from judge.model.cases import Call
from judge.model.errors import InputError, unknown_name
from judge.specs.hooks import Hooks
from judge.specs.problem import Problem


def vet(problem: Problem, hooks: Hooks) -> None:
    """Raises InputError for what `vet_calls` does, and for an invalid listed case."""
    vet_calls(problem, hooks)
    vetted = set()
    for group in problem.groups:
        for index, case in enumerate(group.cases):
            if case.arguments is not None and id(case.arguments) not in vetted:
                vetted.add(id(case.arguments))
                try:
                    hooks.validate(case.arguments)
                except InputError as error:
                    node = problem.spec.find("groups", group.name, "cases", index, *error.path)
                    raise error.at(node.place) from None


def vet_calls(problem: Problem, hooks: Hooks) -> None:
    """Raises InputError for an unknown generator or checker, or a wrong parameter."""
    definition = problem.definition
    _vet_call(definition.checker, "checker", hooks.checkers, 3, problem.spec.find("checker").place)
    if definition.checker.name == "float" and definition.checker.parameters.get("tolerance", 0) < 0:
        raise problem.spec.find("checker").error("the tolerance is negative", "Write it like 1e-6.")
    if definition.move and not hooks.defines("judge_play"):
        raise problem.spec.find("game").error("the game has no referee", "Define judge_play in problem.py.")
    vetted = set()
    for case in problem.cases:
        if case.checker_args and not (definition.checker_program or definition.checker.name == "kattis"):
            raise InputError("checker_args need a checker_program, or the checker kattis", place=case.place)
        if case.generator and id(case.generator) not in vetted:
            vetted.add(id(case.generator))
            _vet_call(case.generator, "generator", hooks.generators, 1, case.place)


def doubtful_parameters(problem: Problem, hooks: Hooks) -> Iterator[str]:
    """Warnings of parameters that do not reach a generator or a checker as they were probably meant."""
    calls = {case.place: (case.generator, hooks.generators) for case in problem.cases if case.generator}
    calls[problem.spec.find("checker").place] = problem.definition.checker, hooks.checkers
    for place, (call, known) in calls.items():
        try:
            parameters = inspect.signature(known[call.name]).parameters
        except (TypeError, ValueError):
            continue
        if "count" in parameters and known is hooks.generators:
            yield f"{place}: 'count' is the number of cases, so {call.name}'s own count keeps its default. Rename it"
        for name, value in call.parameters.items():
            usual = type(parameters[name].default) if name in parameters else None
            if isinstance(value, str) and usual in (bool, int, float):
                example = "true or false" if usual is bool else "plain digits"
                yield f"{place}: {call.name} gets {name} as the text {value!r}. Write {example}"


def _vet_call(call: Call, kind: str, known: dict[str, Callable[..., Any]], fixed: int, place: str) -> None:
    if not known:
        hint = f"Define it in problem.py, beside the spec, and return it from judge_{kind}s."
        raise InputError(f"unknown {kind} {call.name!r}", hint=hint, place=place)
    if call.name not in known:
        raise unknown_name(kind, call.name, known, place)
    try:
        signature = inspect.signature(known[call.name], eval_str=True)
    except (TypeError, ValueError, NameError):
        return  # a mistake will show when it is called
    parameters = dict(list(signature.parameters.items())[fixed:])
    open_ended = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values())
    for name, value in call.parameters.items():
        if name not in parameters and not open_ended:
            choices = [*parameters, "count"] if kind == "generator" else parameters
            raise unknown_name(f"parameter of {call.name}:", name, choices, place)
        annotation = parameters[name].annotation if name in parameters else None
        if annotation in (int, float, str, bool):
            try:
                msgspec.convert(value, annotation)
            except msgspec.ValidationError:
                hint = "Put it in quotes." if annotation is str else "Write the value alone, without quotes or units."
                cause = f"{name} must be of type {annotation.__name__}, not {value!r}"
                raise InputError(cause, hint=hint, place=place) from None
    for name, parameter in parameters.items():
        variadic = parameter.kind in (parameter.VAR_KEYWORD, parameter.VAR_POSITIONAL)
        if parameter.default is parameter.empty and not variadic and name not in call.parameters:
            is_taken = name == "count" and kind == "generator"
            hint = "Rename it: in a spec, 'count' is the number of cases." if is_taken else f"Add '{name}: ...'."
            raise InputError(f"{call.name} needs the parameter '{name}'", hint=hint, place=place)
