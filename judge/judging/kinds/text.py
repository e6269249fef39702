"""Text: a program reads a text on stdin, and prints a text that is compared with the answer."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from msgspec import UNSET

from judge.execution.drivers.python import STARTER_BODY
from judge.judging.kinds.base import FileWriter, FoundFailure, Kind, SavedCase, Shrinking
from judge.judging.saved_inputs import read_saved_input, save_input
from judge.judging.trials.attempt import Attempt, CaseRun
from judge.judging.trials.programs import run_program
from judge.model.cases import Case
from judge.model.definition import Definition
from judge.model.longtext import Text
from judge.model.signature import Arguments, Signature
from judge.specs import typed
from judge.specs.groups import GroupReader
from judge.specs.hooks import Hooks
from judge.specs.nodes import Node
from judge.specs.problem import Group
from judge.specs.schema import OptionSpec, Spec

_CASE_KEYS = ("input", "input_file", "answer", "answer_file", "name", "args", "checker_args", "worth")


class TextKind(Kind):
    name = "text"
    precedence = 0

    def fits(self, spec: Spec) -> bool:
        return True

    def default_checker(self, signature: Signature) -> str:
        return "tokens"

    def read_group(self, reader: GroupReader, name: str) -> Group:
        return reader.group_of_cases(name, self.name, _read_case)

    def run(self, run: CaseRun) -> Attempt:
        return run_program(run, self.write_input(run.hooks, run.arguments), self.read_output)

    def write_input(self, hooks: Hooks, arguments: Arguments) -> Text:
        text: Text = arguments["input"]
        return text

    def read_input(self, hooks: Hooks, text: str) -> Arguments:
        return hooks.read_input(text) or {"input": text}

    def shrinking(self, signature: Signature, original: Arguments) -> Shrinking:
        from judge.judging.shrinking.text_passes import text_passes, text_rank  # only a failure needs them

        removing, simplifying = text_passes(original)
        return Shrinking(removing, simplifying, text_rank)

    def save_failure(self, hooks: Hooks, failure: FoundFailure, folder: Path) -> Path:
        return save_input(self, hooks, failure.evidence, folder)

    def read_saved(self, hooks: Hooks, path: Path, options: Mapping[str, OptionSpec]) -> SavedCase:
        return SavedCase(read_saved_input(self, hooks, path), notices=[])

    def python_starter(self, definition: Definition) -> str:
        return f"import sys\n\ntokens = sys.stdin.read().split()\n{STARTER_BODY}"

    def kit_group_keys(self, group: Group, write_files: FileWriter) -> dict[str, Any]:
        return {"scoring": group.scoring, "cases": [_write_case(case, write_files) for case in group.cases]}


def _read_case(reader: GroupReader, name: str, group: str, node: Node) -> Case:
    keys = typed.fields(node, "the case", _CASE_KEYS, ())

    def value(key: str, value_type: Any, default: Any) -> Any:
        return typed.read(keys[key], value_type, key) if key in keys else default

    def text_or_file(key: str) -> Any:
        if f"{key}_file" not in keys:
            return value(key, str, UNSET)
        if key in keys:
            raise keys[key].error(f"the case has both {key} and {key}_file", "Keep one.")
        return reader.read_file(keys[f"{key}_file"])

    stdin = text_or_file("input")
    if stdin is UNSET:
        raise node.error("the case lacks the key 'input'", "Add 'input' or 'input_file'.")
    if "name" in keys:
        name = f"{group}/{value('name', str, '')}"
    return Case(
        name,
        group,
        arguments={"input": stdin},
        answer=text_or_file("answer"),
        place=node.place,
        args=value("args", list[str], []),
        checker_args=value("checker_args", list[str], []),
        worth=value("worth", float, 0),
    )


def _write_case(case: Case, write_files: FileWriter) -> dict[str, Any]:
    assert case.arguments is not None
    input_file, answer_file = write_files(case.arguments["input"], case.answer)
    keys = {
        "name": case.name.partition("/")[2],
        "args": case.args,
        "checker_args": case.checker_args,
        "worth": case.worth,
        "input_file": input_file,
        "answer_file": answer_file,
    }
    return {key: value for key, value in keys.items() if value}


KIND = TextKind()
