"""A solution and an interactor, joined by plain pipes, so that the judge adds no time to their dialogue."""

import contextlib
import fcntl
import os
import select
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from judge.execution.process import Process, step_together
from judge.execution.runners import Runner
from judge.execution.supervisor import Pipes
from judge.model.files import MB
from judge.model.limits import Limits

_PIPE_BYTES = MB
_TRANSCRIPT_BYTES = 4000
_SHOWN_LINES = 19
_CHATTY_WRITES = 200
_QUIET_SECONDS = 0.3


@dataclass(frozen=True)
class Party:
    runner: Runner
    limits: Limits
    arguments: Sequence[str]


class _Pipe:
    """The judge's own ends. While it holds them, neither child can tell that the other has gone."""

    def __init__(self) -> None:
        self.reading, self.writing = os.pipe()
        self.is_held = True
        with contextlib.suppress(AttributeError, OSError):
            fcntl.fcntl(self.writing, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)

    def release(self) -> None:
        """Let the reader see the end of its input, once the writer has closed its end too."""
        if self.is_held:
            self.is_held = False
            os.close(self.writing)

    @property
    def is_empty(self) -> bool:
        waiting = select.poll()
        waiting.register(self.reading, select.POLLIN)
        return not any(events & select.POLLIN for _, events in waiting.poll(0))

    def drain(self) -> int:
        """In place of a reader that has ended. Returns how many bytes there were."""
        return 0 if self.is_empty else len(os.read(self.reading, _PIPE_BYTES))

    def close(self) -> None:
        self.release()
        os.close(self.reading)


@dataclass(frozen=True)
class Dialogue:
    solution: Process
    interactor: Process
    rejected_first: bool  # the interactor ended, not accepting, before it could know that the solution had


@contextlib.contextmanager
def converse(solution: Party, interactor: Party, accepted: int) -> Iterator[Dialogue]:
    """`accepted` is the exit status by which the interactor accepts. Scratch folders last until the context ends."""
    with (
        contextlib.closing(_Pipe()) as questions,
        contextlib.closing(_Pipe()) as answers,
        interactor.runner.start(
            interactor.limits, Pipes(answers.reading, questions.writing), interactor.arguments
        ) as asking,
        solution.runner.start(
            solution.limits, Pipes(questions.reading, answers.writing), solution.arguments
        ) as answering,
    ):
        questions.release()
        with contextlib.closing(_Watch(answering, asking, questions, answers)) as watch:
            rejected_first = watch.until_the_end(accepted)
        yield Dialogue(answering, asking, rejected_first)


class _Watch:
    """Holds both to their limits, and decides when the interactor may see the end of its input."""

    def __init__(self, solution: Process, interactor: Process, questions: _Pipe, answers: _Pipe) -> None:
        self.solution = solution
        self.interactor = interactor
        self.questions = questions
        self.answers = answers
        self.system = solution.meter.system
        self.core: contextlib.ExitStack | None = None

    def close(self) -> None:
        if self.core:
            self.core.close()

    def until_the_end(self, accepted: int) -> bool:
        """Of both, unless one is dismissed. Returns whether the interactor rejected first."""
        solution, interactor = self.solution, self.interactor
        unread = 0
        while solution.report is None or interactor.report is None:
            step_together(solution, interactor)
            solution.excused = self._interactor_is_at_work()
            if interactor.report:
                if interactor.report[0] != accepted and (self.answers.is_held or solution.report is None):
                    solution.dismiss()
                    return not solution.breach
                unread += self.answers.drain()
            elif solution.report:
                self._after_the_solution(status=solution.report[0])
            elif solution.meter.stalled and not solution.excused:
                self.answers.release()  # each waits for the other, so the solution may have closed its output
            if solution.pid and not (solution.report or solution.breach):
                self._heed_its_writes(unread)
        return False

    def _interactor_is_at_work(self) -> bool:
        interactor = self.interactor
        return interactor.report is None and (not interactor.meter.stalled or self.system.is_napping(interactor.pid))

    def _after_the_solution(self, status: int) -> None:
        self.questions.drain()
        if self.solution.breach not in (None, "idle"):
            self.interactor.dismiss()
        # After a crash, the interactor first gets to judge what was said, so that the order is not a race.
        elif status == 0 or (self.interactor.meter.stalled and self.answers.is_empty):
            self.answers.release()

    def _heed_its_writes(self, unread: int) -> None:
        writes = self.system.writes(self.solution.pid)
        if max(unread, writes.size) > self.solution.limits.output:
            self.solution.stop("output")
        elif writes.calls > _CHATTY_WRITES and self.interactor.pid and not self.core:
            # Waking a process on another core can cost ten times as much, and is charged as the waker's CPU time.
            self.core = contextlib.ExitStack()
            self.core.enter_context(self.system.on_one_core(self.solution.pid, self.interactor.pid))


def transcribe(solution: Party, interactor: Party) -> str:
    """The start of the dialogue, from a run in which the judge carries each line. `>` marks the solution's."""
    said: list[tuple[str, bytes]] = []
    with (
        interactor.runner.start(interactor.limits, "dialogue", interactor.arguments) as asking,
        solution.runner.start(solution.limits, "dialogue", solution.arguments) as answering,
    ):
        while answering.report is None or asking.report is None:
            step_together(answering, asking)
            answering.excused = asking.report is None and not asking.meter.stalled
            for speaker, listener, mark in (answering, asking, "> "), (asking, answering, "< "):
                if speaker.stdout:
                    said.append((mark, bytes(speaker.stdout[:_TRANSCRIPT_BYTES])))
                    listener.feed(bytes(speaker.stdout))
                    speaker.stdout.clear()
                if speaker.has_closed_stdout or speaker.report:
                    listener.end_input()
            is_long = sum(len(data) for _, data in said) > _TRANSCRIPT_BYTES
            if is_long or asking.report or answering.breach or answering.meter.idle > _QUIET_SECONDS:
                break
        for process in answering, asking:
            process.dismiss()
            process.finish()
    return _as_lines(said)


def _as_lines(said: list[tuple[str, bytes]]) -> str:
    """A line may have come in several pieces."""
    turns = [(mark, b"".join(data for _, data in pieces)) for mark, pieces in groupby(said, lambda piece: piece[0])]
    lines = [mark + line for mark, data in turns for line in data.decode(errors="surrogateescape").splitlines()]
    if len(lines) > _SHOWN_LINES:  # how many more there were is not known
        lines[_SHOWN_LINES:] = ["..."]
    return "\n".join(lines)
