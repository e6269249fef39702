"""Runs a program that reads its input on stdin and prints its output."""

from collections.abc import Callable

from judge.execution.runners import Runner
from judge.judging.trials.attempt import Attempt, CaseRun, Reply
from judge.judging.trials.faults import diagnose
from judge.model import longtext
from judge.model.definition import Definition
from judge.model.errors import JudgeError
from judge.model.files import MAX_FILE_BYTES, MB
from judge.model.limits import Limits
from judge.model.longtext import Text
from judge.model.signature import Arguments, Signature
from judge.model.text import decode

_GENERATOR_LIMITS = Limits(time=10, memory=1024 * MB, output=MAX_FILE_BYTES, deep=True)


def run_program(run: CaseRun, stdin: Text, read_output: Callable[[Signature, Arguments, Text], Reply]) -> Attempt:
    runner = run.runner
    with runner.start(run.limits, longtext.as_bytes(stdin), run.case.args) as process:
        outcome = process.finish()
    if fault := diagnose(outcome, runner, run.definition, run.limits):
        return Attempt(fault=fault, outcome=outcome, printed=outcome.stdout + outcome.stderr)
    reply = read_output(run.definition.signature, run.arguments, outcome.output)
    return Attempt(
        fault=reply.fault,
        answer=reply.value,
        outcome=outcome,
        output=reply.text,
        printed=outcome.stderr,
        does_nothing=not (runner.language or runner.survey.reads_input or outcome.printed or run.case.args),
    )


def run_generator(runner: Runner, definition: Definition, seed: int, size: int) -> str:
    """What a generator program prints."""
    words = [str(seed % 2**31), str(size)]
    with runner.start(_GENERATOR_LIMITS, b"", words) as process:
        outcome = process.finish()
    if fault := diagnose(outcome, runner, definition, _GENERATOR_LIMITS):
        raise JudgeError(f"the generator gets {fault.verdict} on the arguments {' '.join(words)}: {fault.message}")
    return decode(outcome.stdout_file.read_bytes() if outcome.stdout_file else outcome.stdout)
