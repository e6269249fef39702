"""A student kit's problem.yaml, with the code and the data that it names."""

import math
from pathlib import Path
from typing import Any

import msgspec
import yaml

from judge.model import longtext
from judge.model.cases import Case
from judge.model.definition import Source
from judge.model.errors import InputError
from judge.model.files import MB, Tree
from judge.specs.importing import imported_from
from judge.specs.problem import Group, Problem
from judge.workflows.context import Context
from judge.workflows.export.wheel import check_self_contained

_NEEDED_BY_STUDENTS = "judge_read_input", "judge_write_input", "judge_play", "judge_write_turn"


def public_code(context: Context, problem: Problem) -> Tree:
    """kit.py with just the modules that it imports, under `code/`, and those of libraries under `lib/`."""
    definition, store = problem.definition, context.store
    needed = [hook for hook in _NEEDED_BY_STUDENTS if context.worker.open(problem.digest).defines(hook)]
    tree = store.get(definition.code, Tree) if definition.code else {}
    tree.pop("problem.py", None)
    code = store.put(tree) if "kit.py" in tree else None
    hooks = context.worker.open(problem.redefined(store, code=code).digest)
    check_self_contained(hooks)
    if missing := [hook for hook in needed if not hooks.defines(hook)]:
        hint = "Move it to kit.py, beside the spec: students get that file and what it imports."
        raise InputError(f"students need {' and '.join(missing)}, and problem.py stays private", hint=hint)
    if hooks.generators:
        raise InputError(
            "kit.py has generators, which would give the hidden cases away", hint="Move them to problem.py."
        )
    files = {}
    for path in filter(Path.exists, imported_from(store).values()) if code else ():
        top, *rest = path.relative_to(store.code_root).parts
        files["/".join(["code" if top == code else "lib", *rest])] = path.read_bytes()
    return files


def spec_files(context: Context, problem: Problem, groups: list[Group], code: Tree) -> Tree:
    definition = problem.definition
    limits = problem.limits(language="")  # of a language that has none of its own
    files = dict(code)
    spec: dict[str, Any] = {"judge": 1, "name": problem.name, "title": problem.title, "imports": definition.imports}
    spec["limits"] = {
        "time": limits.time,
        "memory": limits.memory / MB,
        "output": limits.output / MB,
        "move": limits.move,
    }
    if definition.signature.function:
        spec["signature"] = msgspec.to_builtins(definition.signature)
    if definition.move:
        spec["game"] = msgspec.to_builtins({"move": definition.move, "options": problem.options})
    elif program := definition.checker_program:
        source = context.store.get(program.source, Source)
        files |= {f"checker/{name}": data for name, data in context.store.get(source.files, Tree).items()}
        spec["checker_program"] = {
            "path": f"checker/{source.entry * (not source.package)}",
            "protocol": program.protocol,
            "flags": program.flags,
        }
    else:
        spec["checker"] = {"with": definition.checker.name, **definition.checker.parameters}
    if code:
        spec |= {
            "code": "code",
            "libraries": sorted({"/".join(n.split("/")[:2]) for n in code if n.startswith("lib/")}),
        }
    spec["languages"] = {}
    for name, setup in definition.languages.items():
        files |= {f"drivers/{name}/{file}": text.encode() for file, text in setup.driver.items()}
        own = problem.language_limits.get(name)
        driver = f"drivers/{name}/{next(iter(setup.driver))}" if setup.driver else None
        given = {"time": own and own.time, "flags": setup.flags, "driver": driver, "includes": setup.includes or None}
        spec["languages"][name] = {key: value for key, value in given.items() if value is not None}
    lines = [*(f"{key}: {_flow(value)}" for key, value in spec.items()), "groups:"]
    for group in groups:
        lines += [
            f"  {_flow(group.name)}:",
            *(f"    {key}: {_flow(value)}" for key, value in _settings(group, groups).items()),
        ]
        if not definition.move:
            cases = (_case(case, bool(definition.signature.function), files) for case in group.cases)
            lines += ["    cases:", *(f"      - {_flow(case)}" for case in cases)]
    return files | {"problem.yaml": "\n".join([*lines, ""]).encode()}


def _settings(group: Group, groups: list[Group]) -> dict[str, Any]:
    common = {"points": group.points, "public": True, "needs": [g.name for g in groups if g.name in group.needs]}
    if group.scoring == "games":
        return common | {"games": len(group.cases), "options": group.cases[0].arguments, "ladder": group.ladder}
    return common | {"scoring": group.scoring}


def _case(case: Case, typed: bool, files: Tree) -> dict[str, Any]:
    assert case.arguments is not None
    if typed:
        return case.arguments | {"answer": case.answer}
    number = sum(name.startswith("data/") for name in files) // 2 + 1
    written = {
        "name": case.name.partition("/")[2],
        "args": case.args,
        "checker_args": case.checker_args,
        "worth": case.worth,
    }
    for key, suffix, text in ("input_file", "in", case.arguments["input"]), ("answer_file", "ans", case.answer):
        data = longtext.as_bytes(text)
        written[key] = f"data/{number}.{suffix}"
        files[f"data/{number}.{suffix}"] = data.read_bytes() if isinstance(data, Path) else data
    return {key: value for key, value in written.items() if value}


class _Quoting(yaml.SafeDumper):
    """Quotes all text, so that none can be read as another type."""

    def ignore_aliases(self, data: Any) -> bool:
        return True


_Quoting.add_representer(str, lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", text, '"'))


def _flow(value: Any) -> str:
    return str(yaml.dump([value], None, _Quoting, default_flow_style=True, width=math.inf, sort_keys=False)).strip()[
        1:-1
    ]
