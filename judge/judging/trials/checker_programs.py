"""Checkers that are programs: testlib's, and Kattis's output validators."""

import re
import shutil
from pathlib import Path

from judge.execution.messages import Raised
from judge.execution.process import Outcome
from judge.execution.runners import Runner
from judge.model import longtext
from judge.model.cases import Case
from judge.model.errors import JudgeError
from judge.model.files import MB
from judge.model.limits import Limits
from judge.model.longtext import Text
from judge.model.results import FULL_MARKS, Judgement
from judge.specs.textform import FLOAT

CHECKER_LIMITS = Limits(time=60, memory=2048 * MB, output=64 * MB, deep=True, free_scratch=True)
KATTIS_ACCEPTED = 42
_KATTIS_REJECTED = 43
_TESTLIB_REJECTIONS = (1, 2, 4, 8)
_TESTLIB_POINTS = 7
_TESTLIB_PARTIAL = rb"(?m)^partially correct \((\d{1,9})\)"


def by_testlib(checker: Runner, case: Case, stdin: Text, expected: Text, actual: Text) -> Judgement:
    files = _write_files(checker, input=stdin, output=actual, answer=expected)
    with checker.start(CHECKER_LIMITS, args=[*files, *case.checker_args]) as process:
        outcome = process.finish()
    if outcome.breach or outcome.status < 0:
        raise _checker_failure(outcome)
    comment = _one_line(outcome.stderr or outcome.stdout)
    # _pc(n) exits with n, or 50 + n, so only its words tell it from the other results.
    if partial := re.search(_TESTLIB_PARTIAL, outcome.stderr):
        percent = int(partial[1])
        if percent > 100:
            raise JudgeError(f"a checker's _pc must be a percentage from 0 to 100, but it says: {comment}")
        return _partial_credit(percent / 100, comment)
    if outcome.status == 0:
        return FULL_MARKS
    if outcome.status in _TESTLIB_REJECTIONS:
        return Judgement(comment or "the checker rejects it", 0)
    if outcome.status == _TESTLIB_POINTS:
        points = FLOAT.search(comment)
        if not (points and 0 <= float(points[0]) <= 1):
            raise JudgeError(f"a checker's points must be a share from 0 to 1, but it says: {comment}")
        return _partial_credit(float(points[0]), comment)
    raise _checker_failure(outcome)


def _partial_credit(share: float, comment: str) -> Judgement:
    """An answer that earns nothing is a wrong one."""
    return Judgement(None if share else comment, share)


def by_kattis(validator: Runner, case: Case, stdin: Text, expected: Text, actual: Text) -> Judgement:
    arguments = prepare_kattis(validator, case, stdin, expected)
    with validator.start(CHECKER_LIMITS, longtext.as_bytes(actual), arguments) as process:
        return kattis_judgement(process.finish(), validator, case)


def prepare_kattis(validator: Runner, case: Case, stdin: Text, expected: Text) -> list[str]:
    """Writes the validator's files, and returns its command line."""
    feedback = validator.scratch / "feedback"
    feedback.mkdir()
    feedback.chmod(0o777)
    return [*_write_files(validator, input=stdin, answer=expected), f"{feedback}/", *case.checker_args]


def kattis_judgement(outcome: Outcome, validator: Runner, case: Case) -> Judgement:
    def feedback(name: str) -> str:
        path = validator.scratch / "feedback" / name
        if not path.is_file() or path.is_symlink():
            return ""
        return _one_line(next(longtext.byte_chunks(path), b""))

    if outcome.breach or outcome.status not in (KATTIS_ACCEPTED, _KATTIS_REJECTED):
        raise _checker_failure(outcome, feedback("judgeerror.txt"))
    if outcome.status == _KATTIS_REJECTED:
        return Judgement(feedback("judgemessage.txt") or feedback("teammessage.txt") or "the validator rejects it", 0)
    if case.unscored:
        return FULL_MARKS
    for name, most in {"score_multiplier.txt": 1, "score.txt": case.worth}.items():
        if written := feedback(name):
            if not (case.worth and FLOAT.fullmatch(written) and 0 <= float(written) <= most):
                allowed = f"from 0 to {most:g}" if case.worth else "none, in a pass-fail group"
                raise JudgeError(f"the validator wrote {written} in {name}; it may write {allowed}")
            return Judgement(None, float(written) / most)
    return FULL_MARKS


def _write_files(checker: Runner, **texts: Text) -> list[str]:
    """Into the checker's scratch folder. Returns their paths."""
    for name, text in texts.items():
        path = checker.scratch / name
        data = longtext.as_bytes(text)
        if isinstance(data, Path):
            shutil.copyfile(data, path)
        else:
            path.write_bytes(data)
        path.chmod(0o644)
    return [str(checker.scratch / name) for name in texts]


def _checker_failure(outcome: Outcome, comment: str = "") -> JudgeError:
    exceptions = [f"{message.kind}: {message.text}" for message in outcome.unread if isinstance(message, Raised)]
    how = f"passed its {outcome.breach} limit" if outcome.breach else f"ended with status {outcome.status}"
    why = comment or " ".join(exceptions) or _one_line(outcome.stderr)
    return JudgeError(f"the checker {how}. {why}".strip())


def _one_line(data: bytes) -> str:
    return re.sub(r"\s+", " ", data[:2000].decode(errors="replace")).strip()
