"""The results of `judge run`, as tables with feedback and as data."""

import itertools
import textwrap
from collections.abc import Callable
from typing import Any

import msgspec

from judge.judging.schedule import HOPELESS_GAMES
from judge.judging.scoring import GroupResult, SolutionResult
from judge.model.results import CaseResult, Details
from judge.model.text import printable
from judge.reports.terminal import MEANINGS, heading, labelled, number, table, verdict

Rerun = Callable[[SolutionResult, CaseResult], str]
"""The command that runs one case again."""

_NUMBERS = ("score", "passed", "time", "memory")


def as_text(results: list[SolutionResult], by_group: bool, rerun: Rerun) -> str:
    """A table per solution if `by_group`, or else one per problem; then each unexpected failure."""
    blocks, told = [], set[str]()
    for _, same_problem in itertools.groupby(results, key=lambda result: result.problem.digest):
        own = list(same_problem)
        if not by_group:
            blocks.append(_overview(own))
        for result in own:
            if by_group:
                blocks.append(_groups(result))
            # A fault of the problem's is the same for every solution, and is told once.
            if result.surprises and result.failure and result.verdict == "JE":
                if result.failure.message in told:
                    continue
                told.add(result.failure.message)
            if result.surprises:
                blocks.append(_feedback(result, rerun))
    seen = {group.verdict for result in results for group in result.groups}
    key = "; ".join(f"{name}: {meaning}" for name, meaning in MEANINGS.items() if name in seen)
    blocks.append(f"{key}.\nTime (CPU) and memory are the most that one case used.\n{summary(results)}")
    return "\n\n".join(blocks)


def _usage(cases: list[CaseResult]) -> list[str]:
    if not any(case.memory_kb for case in cases):
        return ["-", "-"]
    return [f"{max(c.cpu_ms for c in cases):,.0f} ms", f"{max(c.memory_kb for c in cases) / 1024:,.0f} MB"]


def _overview(results: list[SolutionResult]) -> str:
    rows = [
        [
            printable(result.solution.name),
            verdict(result.verdict),
            "NO" if result.surprises else "yes",
            f"{number(result.score)}/{number(result.max_score)}",
            *_usage(result.cases),
            *(
                _win_rate(g) if g.group.scoring == "games" and g.verdict == "AC" else verdict(g.verdict)
                for g in result.groups
            ),
        ]
        for result in results
    ]
    headers = ["solution", "verdict", "expected", "score", "time", "memory"]
    groups = [result.group.name for result in results[0].groups]
    return heading(results[0].problem.name) + "\n" + table([*headers, *groups], rows, _NUMBERS)


def _groups(result: SolutionResult) -> str:
    def row(name: str, outcome: str, score: float | None, points: float, cases: list[CaseResult]) -> list[str]:
        passed = f"{sum(case.verdict == 'AC' for case in cases):,}/{len(cases):,}"
        return [name, verdict(outcome), f"{number(score)}/{number(points)}", passed, *_usage(cases)]

    rows = [row(g.group.name, g.verdict, g.score, g.group.points, g.cases) for g in result.groups]
    rows.append(row(heading("total"), result.verdict, result.score, result.max_score, result.cases))
    title = heading(f"{result.problem.name}: {printable(result.solution.name)}")
    if result.problem.definition.move:
        return f"{title}\n{_games(result, rows)}"
    skipped = any(case.verdict == "SKIP" for case in result.cases)
    note = "\nA group's remaining cases are skipped once one fails." if skipped else ""
    note += "".join(
        f"\n{g.group.name} earns nothing without {', '.join(g.group.needs)}."
        for g in result.groups
        if g.barred and g.verdict == "AC"
    )
    return f"{title}\n{table(['group', 'verdict', *_NUMBERS], rows, _NUMBERS)}{note}"


def _win_rate(group: GroupResult) -> str:
    return f"{group.wins / len(group.cases):.1%}"


def _games(result: SolutionResult, plain_rows: list[list[str]]) -> str:
    """The table of groups with wins in place of passes, and how much of the score may be luck."""
    wins = [
        [
            f"{number(group.wins)}/{len(group.cases)}",
            _win_rate(group),
            "{:.0%} to {:.0%}".format(*group.interval),
            ", ".join(f"{rate:.0%}: {number(group.points_at(rate))}" for rate in group.group.ladder) or "pro rata",
        ]
        for group in result.groups
    ]
    rows = [[*row[:3], *won, *row[4:]] for row, won in zip(plain_rows, [*wins, [""] * 4], strict=True)]
    headers = ["group", "verdict", "score", "won", "rate", "95% interval", "ladder", "time", "memory"]
    lines = [table(headers, rows, [*_NUMBERS, "won", "rate"])]
    low, high = result.score_range
    if any(case.verdict == "SKIP" for case in result.cases):
        lines.append(f"After a fault in each of a group's first {HOPELESS_GAMES} games, the rest count as lost.")
    elif result.score is not None and low == high:
        lines.append("Luck: every win rate within these intervals earns the same score.")
    elif result.score is not None:
        lines.append(f"Luck: win rates within these intervals earn from {number(low)} to {number(high)} points.")
    return "\n".join(lines)


def _feedback(result: SolutionResult, rerun: Rerun) -> str:
    name, case = heading(printable(result.solution.name)), result.failure
    lines = [] if result.expect == "AC" else [f"{name}: {'; '.join(result.surprises)}"]
    if case:
        smallest = (
            ", the smallest case that failed" if case.details and case.details.size and len(result.cases) > 1 else ""
        )
        where = "" if case.verdict == "CE" else f" on {case.name}{smallest}"
        lines += [
            f"{name}: {verdict(case.verdict)}{where}",
            *explain(case),
            *labelled("rerun", rerun(result, case)),
        ]
    if result.shrunk:
        lines += ["", f"{name}: a smaller input that fails in the same way", *explain(result.shrunk)]
    return "\n".join(lines)


def explain(case: CaseResult, with_input: bool = True) -> list[str]:
    """Why a case failed."""
    details = case.details or Details()
    lines = [f"  {case.message}"]
    if with_input and case.verdict != "CE":
        for label, text in details.as_given():
            lines += labelled(label, text)
        lines += labelled("expected", details.expected) + labelled("actual", details.actual)
    if details.traceback:
        lines.append(textwrap.indent(details.traceback, "  "))
    return lines + labelled("printed", details.printed) + labelled("hint", details.hint)


def summary(results: list[SolutionResult]) -> str:
    off = [result for result in results if result.surprises]
    if len(results) == 1 and results[0].expect == "AC":
        only = results[0]
        if only.verdict == "JE":
            return "No score: the judge or the problem is at fault."
        points = f"{number(only.score)} of {number(only.max_score)} points"
        if only.problem.definition.move:
            return f"{'Some games were lost by a fault' if off else 'No faults'}: {points}."
        if off and number(only.score) == number(only.max_score):
            failed = ", ".join(group.group.name for group in only.groups if group.verdict != "AC")
            return f"Not accepted: it fails in {failed}, though that does not lower its score."
        return f"{'Not accepted' if off else 'Accepted'}{' on the chosen cases' * only.partial}: {points}."
    if off:
        names = ", ".join(printable(result.solution.name) for result in off)
        return f"{len(off)} of {len(results)} did not get the expected verdict: {names}."
    on_purpose = " (some are wrong on purpose, to prove the cases)" * any(r.expect != "AC" for r in results)
    return f"Every solution got its expected verdict{on_purpose}."


def as_data(results: list[SolutionResult]) -> list[dict[str, Any]]:
    return [
        {
            "problem": result.problem.name,
            "solution": result.solution.name,
            "verdict": result.verdict,
            "score": result.score,
            "max_score": result.max_score,
            **({"score_range": list(result.score_range)} if result.problem.definition.move else {}),
            "as_expected": not result.surprises,
            "groups": [_group_data(group) for group in result.groups],
            "cases": [_case_data(case) for case in result.cases],
            "failure": _failure_data(result.failure),
            "shrunk": _failure_data(result.shrunk),
        }
        for result in results
    ]


def _group_data(result: GroupResult) -> dict[str, Any]:
    data: dict[str, Any] = {
        "name": result.group.name,
        "verdict": result.verdict,
        "score": result.score,
        "max_score": result.group.points,
    }
    if result.group.scoring == "games":
        data |= {"games": len(result.cases), "wins": result.wins, "interval": list(result.interval)}
    return data


def _case_data(case: CaseResult) -> dict[str, Any]:
    fields = ("name", "group", "verdict", "score", "cpu_ms", "wall_ms", "memory_kb", "message")
    return {field: getattr(case, field) for field in fields}


def _failure_data(case: CaseResult | None) -> dict[str, Any] | None:
    if case is None:
        return None
    details = msgspec.structs.asdict(case.details or Details())
    del details["size"], details["evidence"]
    return {"case": case.name, "message": case.message, **details}
