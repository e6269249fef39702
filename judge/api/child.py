"""The child's side of a call: a request comes on stdin, and its result or its error goes to stdout."""

import os
import pickle
import signal
import sys
import traceback
from collections.abc import Callable
from typing import Any, TypeVar

import click
import msgspec

from judge.api.operations.base import FinishedRequest
from judge.api.requests import GradeRequest, Request, RunRequest, SolutionsRequest, StressRequest
from judge.api.results import FoundSolution, GradeResult, RunResult, StressResult
from judge.extensions import Extensions
from judge.judging.context import Context, Listener
from judge.judging.stored_solutions import discover_some, why_skipped
from judge.model.errors import InputError, JudgeError

_Result = TypeVar("_Result")


class _Listener(Listener):
    """It also notices a caller that was killed."""

    def __init__(self, caller_pid: int) -> None:
        super().__init__()
        self.caller_pid = caller_pid

    def heartbeat(self) -> None:
        if os.getppid() != self.caller_pid:
            raise KeyboardInterrupt


def main(caller_pid: int) -> None:
    # What the caller ignores or blocks is inherited.
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    # What an extension prints must not spoil the reply, and no worker may hold its pipe open.
    reply_descriptor = os.dup(1)
    os.dup2(2, 1)
    with open(reply_descriptor, "wb") as reply_pipe:
        os.register_at_fork(after_in_child=reply_pipe.close)
        request = pickle.load(sys.stdin.buffer)
        reply_pipe.write(pickle.dumps(_reply(request, _Listener(caller_pid))))


def _reply(request: Request, listener: Listener) -> object:
    try:
        with Context(Extensions(listener.notify), listener, request.jobs, request.cluster) as context:
            return _HANDLERS[type(request)](context, request)
    except InputError as error:
        return InputError(error.cause, hint=error.hint, place=error.place)  # its own class may be private
    except JudgeError as error:
        return JudgeError(str(error))
    except Exception as error:
        return JudgeError(
            traceback.format_exc() if os.environ.get("JUDGE_DEBUG") else f"{type(error).__name__}: {error}"
        )


def _run(context: Context, request: RunRequest) -> RunResult:
    from judge.api.operations import run  # each call needs only one of the operations

    outcome = run.perform(context, request)
    data = outcome.as_data()
    [only_result] = data.pop("results")
    return _as_result(RunResult, context, outcome, data | only_result)


def _stress(context: Context, request: StressRequest) -> StressResult:
    from judge.api.operations import stress

    outcome = stress.perform(context, request)
    return _as_result(StressResult, context, outcome, outcome.as_data())


def _grade(context: Context, request: GradeRequest) -> GradeResult:
    from judge.api.operations import grade

    outcome = grade.perform(context, request)
    return _as_result(GradeResult, context, outcome, outcome.as_data())


def _solutions(context: Context, request: SolutionsRequest) -> list[FoundSolution]:
    solutions = discover_some(context, context.load(request.problem))
    return [FoundSolution(solution.name, why_skipped(context, solution)) for solution in solutions]


def _as_result(result_type: type[_Result], context: Context, outcome: FinishedRequest, data: dict[str, Any]) -> _Result:
    outcome.write_reports()
    text = click.unstyle(outcome.as_text())
    return msgspec.convert(data | {"text": text, "notices": context.listener.notices}, result_type)


_HANDLERS: dict[type, Callable[[Context, Any], object]] = {
    RunRequest: _run,
    StressRequest: _stress,
    GradeRequest: _grade,
    SolutionsRequest: _solutions,
}
