"""Tests: each test in a pytest or unittest file is a case. The work is done in `judge/judging/unit_tests/`."""

import textwrap
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar

from judge.execution.drivers.python import STARTER_BODY
from judge.judging.kinds.base import FailureDescription, FileWriter, FoundFailure, Kind, Refusal, SavedCase
from judge.judging.trials.attempt import Attempt, CaseRun
from judge.model.definition import Definition
from judge.model.errors import InputError
from judge.model.files import display_path
from judge.model.results import Evidence
from judge.model.signature import Arguments
from judge.specs.groups import GroupReader
from judge.specs.hooks import Hooks
from judge.specs.problem import Group
from judge.specs.schema import OptionSpec, Spec

_NO_INPUTS = "is judged only by unit tests, so it has no inputs"


class TestsKind(Kind):
    name = "tests"
    precedence = 1
    group_key = "tests"
    has_answers = False
    imports_solution = True
    refusals: ClassVar[Mapping[str, Refusal]] = {
        "solve": Refusal(f"{_NO_INPUTS} to solve", "Use run."),
        "stress": Refusal(f"{_NO_INPUTS} to generate", "Use run."),
        "scale": Refusal(f"{_NO_INPUTS} to grow", "Use run."),
    }

    def fits(self, spec: Spec) -> bool:
        return bool(spec.groups) and all(group.tests is not None for group in spec.groups.values())

    def read_group(self, reader: GroupReader, name: str) -> Group:
        from judge.specs.suites import read_test_group  # every kind is imported at start-up

        return read_test_group(reader, name, self.name)

    def run(self, run: CaseRun) -> Attempt:
        from judge.judging.unit_tests.running import run_test

        return run_test(run)

    def write_input(self, hooks: Hooks, arguments: Arguments) -> str:
        return ""

    def read_input(self, hooks: Hooks, text: str) -> Arguments:
        raise InputError(f"{hooks.definition.name} {_NO_INPUTS}")

    def describe(self, hooks: Hooks, evidence: Evidence, attempt: Attempt) -> FailureDescription:
        """The fault's traceback shows the test."""
        return FailureDescription(text="", expected="", actual="")

    def save_failure(self, hooks: Hooks, failure: FoundFailure, folder: Path) -> None:
        """A test is in its file already."""

    def read_saved(self, hooks: Hooks, path: Path, options: Mapping[str, OptionSpec]) -> SavedCase:
        cause = f"{hooks.definition.name} {_NO_INPUTS} in files"
        raise InputError(cause, hint="Give the name of a test.", place=display_path(path))

    def python_starter(self, definition: Definition) -> str:
        if not definition.tested_names:
            return f"# The tests import this file as {definition.module}. Define here what the statement asks for."
        return "\n" + "\n\n\n".join(map(_skeleton_of, definition.tested_names))

    def kit_group_keys(self, group: Group, write_files: FileWriter) -> dict[str, Any]:
        assert group.suite
        return {"scoring": group.scoring, "tests": group.suite.file}


def _skeleton_of(name: str) -> str:
    """The usual style of a name says what it is."""
    if name.isupper() and ("_" in name or len(name) > 4):
        return f"{name} = None"
    if name.endswith(("Error", "Exception")):
        return f"class {name}(Exception):\n    pass"
    body = textwrap.indent(STARTER_BODY.strip(), "    ")
    if name[0].isupper():
        # A raise in the body of the class would fail every test, also those of other names.
        constructor = f"def __init__(self, *arguments):\n{body}"
        return f"class {name}:\n{textwrap.indent(constructor, '    ')}"
    return f"def {name}(*arguments):\n{body}"


KIND = TestsKind()
