"""Runs one test in a tester, and meanwhile holds the solution to its limits and the test to the judge's patience."""

import dataclasses
import select
import socket
import time
from pathlib import Path

from msgspec import structs

from judge.execution.process import Process
from judge.execution.python_runner import PythonRunner
from judge.execution.supervisor import Pipes
from judge.judging.trials.attempt import Attempt, CaseRun
from judge.judging.unit_tests.host import Tester, has_data, patience_seconds, warm_host
from judge.judging.unit_tests.protocol import Order, Report, TestAddress
from judge.judging.unit_tests.verdicts import fault_of
from judge.model.errors import JudgeError

_ROOM_FOR_RELAY_SECONDS = 300  # added to the kernel's own limit, which cannot tell the relay from the solution
_LAST_WORDS_SECONDS = 1  # for a test to say where it was, once the solution has been stopped
_PATIENCE_FACTOR = (
    5  # a solution that dozes briefly in each of many calls is stopped after this many times the patience
)


def run_test(run: CaseRun) -> Attempt:
    """A case that names no test only imports the solution."""
    if cause := run.arguments.get("broken"):
        raise JudgeError(cause)
    runner = run.runner
    assert isinstance(runner, PythonRunner)
    suite: Path | None = run.arguments.get("suite")
    host = warm_host()
    roomy_limits = structs.replace(run.limits, time=run.limits.time + _ROOM_FOR_RELAY_SECONDS)
    testers_end, solutions_end = socket.socketpair()
    pipes = Pipes(solutions_end.fileno(), solutions_end.fileno())
    with testers_end, solutions_end, runner.start_for_tests(roomy_limits, pipes) as process:
        solutions_end.close()
        process.hold_to(run.limits)
        with host.start(_order(run), suite, testers_end) as tester:
            report = _Watch(process, tester, testers_end, patience_seconds()).until_report()
            process.meter.discount = tester.gauge.relay_seconds
        process.is_excused = False
        has_ended_by_itself = report.ending == "lost"
        if not (has_ended_by_itself or process.breach):
            process.dismiss()
        outcome = process.finish()
    if not has_ended_by_itself:
        outcome = dataclasses.replace(outcome, status=0)
    if report.raised:
        outcome = dataclasses.replace(outcome, unread=[*outcome.unread, report.raised])
    return Attempt(fault=fault_of(report, outcome, run), outcome=outcome, printed=outcome.stderr)


def _order(run: CaseRun) -> Order:
    arguments = run.arguments
    is_a_test = "suite" in arguments
    return Order(
        task="run" if is_a_test else "import",
        module=run.definition.module,
        file=arguments.get("file", ""),
        address=TestAddress(arguments["function"], arguments["position"]) if is_a_test else None,
        scratch=str(run.runner.scratch),
        output_limit=run.limits.output,
        imports=run.definition.imports,
    )


@dataclasses.dataclass
class _Watch:
    process: Process
    tester: Tester
    testers_end: socket.socket
    patience: float  # the seconds that a test may take by itself
    tests_seconds: float = 0
    crossings_when_measured: int = 0

    def until_report(self) -> Report:
        process = self.process
        started_at = checked_at = time.monotonic()
        while not (report := self.tester.report(0)):
            if process.breach and process.exit_report:
                return self.tester.report(_LAST_WORDS_SECONDS) or Report("lost")
            self._wait()
            now = time.monotonic()
            if not self.tester.gauge.is_waiting or process.exit_report:
                self.tests_seconds += now - checked_at
            checked_at = now
            if self.tests_seconds > self.patience:
                return Report("broken", f"it ran for more than {self.patience:g} s, apart from the solution's time")
            if now - started_at > _PATIENCE_FACTOR * self.patience + process.limits.idle and not process.breach:
                process.stop("idle")
            if not process.exit_report:
                self._step()
        return report

    def _wait(self) -> None:
        poller = select.poll()
        poller.register(self.tester.reports, select.POLLIN)
        if not self.process.exit_report:
            for stream, events in self.process.watched.items():
                poller.register(stream, events)
        poller.poll(self.process.meter.interval * 1000)

    def _step(self) -> None:
        """The solution counts as blocked only if the test has been waiting for one and the same reply."""
        gauge = self.tester.gauge
        meter = self.process.meter
        crossings = gauge.crossings
        has_replied = crossings != self.crossings_when_measured or has_data(self.testers_end)
        self.process.is_excused = has_replied or not gauge.is_waiting
        meter.discount = gauge.relay_seconds
        last_measured_at = meter.measured_at
        self.process.step(wait=False)
        if meter.measured_at != last_measured_at:
            self.crossings_when_measured = crossings
