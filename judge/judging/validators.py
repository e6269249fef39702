"""Checkers that are programs: testlib's, and Kattis's output validators, interactive ones too."""

import re
import shutil
from pathlib import Path

from msgspec.structs import replace

from judge.execution.dialogue import Party, converse, transcribe
from judge.execution.messages import Raised
from judge.execution.process import Outcome
from judge.execution.runners import Runner
from judge.judging.attempt import Attempt
from judge.judging.faults import Fault, diagnose
from judge.model import longtext
from judge.model.cases import Case
from judge.model.definition import Definition
from judge.model.errors import JudgeError
from judge.model.files import MB
from judge.model.limits import Limits
from judge.model.longtext import Text
from judge.specs.textform import FLOAT

LIMITS = Limits(time=60, memory=2048 * MB, output=64 * MB, deep=True, free_scratch=True)
_ACCEPTED, _REJECTED = 42, 43
_TESTLIB_REJECTIONS, _TESTLIB_POINTS = (1, 2, 4, 8), 7
_TESTLIB_PARTIAL = rb"(?m)^partially correct \((\d{1,9})\)"
_TRANSCRIBING_SECONDS = 1

Judgement = tuple[str | None, float]
"""What is wrong, or None; and the share of the case's points."""


def by_testlib(checker: Runner, case: Case, given: Text, expected: Text, actual: Text) -> Judgement:
    files = _lay_out(checker, input=given, output=actual, answer=expected)
    with checker.start(LIMITS, args=[*files, *case.checker_args]) as process:
        outcome = process.finish()
    said = _tidy(outcome.stderr or outcome.stdout)
    # _pc(n) exits with n, or 50 + n, so only its words tell it from the other results.
    if not outcome.breach and outcome.status >= 0 and (partial := re.search(_TESTLIB_PARTIAL, outcome.stderr)):
        percent = int(partial[1])
        if percent > 100:
            raise JudgeError(f"a checker's _pc must be a percentage from 0 to 100, but it says: {said}")
        return None if percent else said, percent / 100
    if not outcome.breach and outcome.status in (0, *_TESTLIB_REJECTIONS):
        return (said or "the checker rejects it", 0) if outcome.status else (None, 1)
    if not outcome.breach and outcome.status == _TESTLIB_POINTS:
        points = FLOAT.search(said)
        if not (points and 0 <= float(points[0]) <= 1):
            raise JudgeError(f"a checker's points must be a share from 0 to 1, but it says: {said}")
        return None if float(points[0]) else said, float(points[0])
    raise _failure(outcome)


def by_kattis(validator: Runner, case: Case, given: Text, expected: Text, actual: Text) -> Judgement:
    with validator.start(
        LIMITS, longtext.as_bytes(actual), _kattis_arguments(validator, case, given, expected)
    ) as process:
        return _kattis_judgement(process.finish(), validator, case)


def interact(
    runner: Runner, validator: Runner, problem: Definition, case: Case, given: Text, expected: Text, limits: Limits
) -> Attempt:
    """A rejection that comes first gives WA, whatever the solution does next. Otherwise its own fault wins."""
    interactor = Party(validator, LIMITS, _kattis_arguments(validator, case, given, expected))
    with converse(Party(runner, limits, case.args), interactor, _ACCEPTED) as dialogue:
        outcome = dialogue.solution.finish()
        ending = dialogue.interactor.finish()
        fault = None if dialogue.rejected_first else diagnose(outcome, runner, problem, limits)
        if fault and outcome.breach and outcome.breach != "idle":
            difference, score = None, 0.0  # what the validator makes of a cut-off dialogue does not matter
        else:
            difference, score = _kattis_judgement(ending, validator, case)
    fault = fault or (Fault("WA", difference) if difference else None)
    tried = Attempt("", fault, outcome, printed=outcome.stderr, score=score, was_accepted=ending.status == _ACCEPTED)
    if fault:
        brief = replace(limits, time=min(limits.time, _TRANSCRIBING_SECONDS))
        interactor = Party(validator, LIMITS, _kattis_arguments(validator, case, given, expected))
        tried.output = transcribe(Party(runner, brief, case.args), interactor)
    return tried


def _lay_out(checker: Runner, **texts: Text) -> list[str]:
    for name, text in texts.items():
        data, path = longtext.as_bytes(text), checker.scratch / name
        shutil.copyfile(data, path) if isinstance(data, Path) else path.write_bytes(data)
        path.chmod(0o644)
    return [str(checker.scratch / name) for name in texts]


def _kattis_arguments(validator: Runner, case: Case, given: Text, expected: Text) -> list[str]:
    (feedback := validator.scratch / "feedback").mkdir()
    feedback.chmod(0o777)
    return [*_lay_out(validator, input=given, answer=expected), f"{feedback}/", *case.checker_args]


def _kattis_judgement(outcome: Outcome, validator: Runner, case: Case) -> Judgement:
    def note(name: str) -> str:
        path = validator.scratch / "feedback" / name
        return _tidy(next(longtext.byte_chunks(path), b"")) if path.is_file() and not path.is_symlink() else ""

    if outcome.breach or outcome.status not in (_ACCEPTED, _REJECTED):
        raise _failure(outcome, note("judgeerror.txt"))
    if outcome.status == _REJECTED:
        return note("judgemessage.txt") or note("teammessage.txt") or "the validator rejects it", 0
    for name, most in ("score_multiplier.txt", 1), ("score.txt", case.worth):
        if not case.unscored and (written := note(name)):
            if not (case.worth and FLOAT.fullmatch(written) and 0 <= float(written) <= most):
                allowed = f"from 0 to {most:g}" if case.worth else "none, in a pass-fail group"
                raise JudgeError(f"the validator wrote {written} in {name}; it may write {allowed}")
            return None, float(written) / most
    return None, 1


def _failure(outcome: Outcome, said: str = "") -> JudgeError:
    raised = [f"{message.kind}: {message.text}" for message in outcome.unread if isinstance(message, Raised)]
    how = f"passed its {outcome.breach} limit" if outcome.breach else f"ended with status {outcome.status}"
    return JudgeError(f"the checker {how}. {said or ' '.join(raised) or _tidy(outcome.stderr)}".strip())


def _tidy(said: bytes) -> str:
    return re.sub(r"\s+", " ", said[:2000].decode(errors="replace")).strip()
