"""From an attempt to the result that leaves the worker."""

import json
import math
from pathlib import Path
from typing import Any

from msgspec import UNSET
from msgspec.structs import replace

from judge.judging import feedback
from judge.judging.attempt import Attempt
from judge.model import longtext
from judge.model.cases import Case
from judge.model.jobs import Job
from judge.model.longtext import Text
from judge.model.results import CaseResult, Details, Evidence
from judge.model.signature import Arguments, Signature
from judge.model.text import clip, printable
from judge.specs import textform
from judge.specs.hooks import Hooks

_NAMED_CHARACTERS = 100
_CALL_CHARACTERS = 1000


def result(job: Job, case: Case, tried: Attempt, details: Details | None) -> CaseResult:
    outcome, fault = tried.outcome, tried.fault
    answer = None if job.check or job.probe else tried.answer
    return CaseResult(
        case.name,
        case.group,
        verdict=fault.verdict if fault else "AC",
        score=0.0 if fault else float(tried.score),
        cpu_ms=round(outcome.cpu * 1000, 2) if outcome else 0.0,
        wall_ms=round(outcome.wall * 1000, 2) if outcome else 0.0,
        memory_kb=outcome.memory_kb if outcome else 0,
        message=_one_line(fault.message) if fault else "",
        details=details,
        answer=longtext.whole(answer) if isinstance(answer, Path) else answer,
        played=tried.played,
        cause=fault.cause if fault else "",
    )


def details(hooks: Hooks, case: Case, arguments: Arguments, expected: Any, tried: Attempt) -> Details:
    fault, is_game = tried.fault, bool(hooks.definition.move)
    text = "" if is_game else hooks.write_input(arguments)
    actual = tried.answer if fault and fault.verdict == "WA" and tried.answer is not None else UNSET
    return Details(
        size=longtext.size(text),
        call="" if tried.defined is None else _as_call(_called(hooks.signature, set(tried.defined)), arguments),
        arguments=printable(clip(" ".join(case.args), 200)) or ("" if is_game else _by_name(hooks, arguments, text)),
        input=longtext.preview(text),
        expected="" if expected is UNSET else _shown(expected),
        actual=longtext.preview(tried.output) or ("" if actual is UNSET else _shown(actual)),
        traceback=fault.traceback if fault else "",
        printed=feedback.printed(tried.printed),
        hint=printable(f"{fault.hint} {tried.note}".strip()) if fault else "",
        evidence=evidence(arguments, expected, actual) if fault else None,
    )


def _called(signature: Signature, defined: set[str]) -> str:
    """The signature's name or alias that the solution has, such as `LandMines().numClear`."""
    methods_first = sorted([signature.function, *signature.aliases], key=lambda name: "." not in name)
    name = next((name for name in methods_first if defined.issuperset(name.split("."))), signature.function)
    return name.replace(".", "().")


def _as_call(function: str, arguments: Arguments) -> str:
    """Code that the student can paste; or nothing, if it would be too long to read."""
    if len(json.dumps(arguments)) > 2 * _CALL_CHARACTERS:
        return ""
    call = f"{function}({', '.join(map(_as_python, arguments.values()))})"
    return call if len(call) <= _CALL_CHARACTERS else ""


def _as_python(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_as_python, value))}]"
    return f"float('{value}')" if isinstance(value, float) and not math.isfinite(value) else repr(value)


def _by_name(hooks: Hooks, arguments: Arguments, text: Text) -> str:
    """Short arguments as Python writes them, where the text form is hard to read."""
    kinds = list(hooks.signature.arguments.values())
    if not hooks.signature.function or longtext.size(text) > _NAMED_CHARACTERS:
        return ""
    obvious = len(kinds) == 1 and kinds[0].count("list") < 2 and longtext.whole(text).strip()
    return "" if obvious else printable(", ".join(f"{name}={value!r}" for name, value in arguments.items()))


def _shown(answer: Any) -> str:
    text = longtext.preview(as_text(answer))
    return text if text.strip() else printable(clip(repr(answer), 40))


def evidence(arguments: Arguments | None, expected: Any = UNSET, actual: Any = UNSET) -> Evidence | None:
    """There is none of a text that is too long to hold in memory."""
    if arguments is None or any(isinstance(value, Path) for value in (*arguments.values(), expected)):
        return None
    return Evidence(arguments, expected, UNSET if isinstance(actual, Path) else actual)


def judge_error(case: Case, message: str) -> CaseResult:
    return CaseResult(case.name, case.group, "JE", message=_one_line(message))


def smallest(results: list[CaseResult]) -> CaseResult | None:
    """The first of the results with the smallest input, among those that have details."""
    detailed = [(result.details.size, index) for index, result in enumerate(results) if result.details]
    return results[min(detailed)[1]] if detailed else None


def brief(result: CaseResult, keep_record: bool = False) -> CaseResult:
    """Without its details, and a game's record."""
    played = result.played if keep_record else result.played and replace(result.played, record={})
    return replace(result, details=None, played=played) if result.details or result.played else result


def as_text(answer: Any) -> Text:
    return answer if isinstance(answer, Path) else textform.write_answer(answer)


def _one_line(message: str) -> str:
    return printable(clip(message, 500).replace("\n", " "))
