"""The results of `judge run`, as tables with feedback and as data."""

import itertools
from collections.abc import Callable
from typing import Any, NamedTuple

from judge.judging.expectations import SolutionResult
from judge.judging.scoring import HOPELESS_GAMES, GroupResult
from judge.model.results import CaseResult, Details
from judge.model.text import number, printable
from judge.reports import left_behind
from judge.reports.failures import explain
from judge.reports.tallies import WHY_SKIPPED, passed_cell, passed_of
from judge.reports.terminal import heading, labelled, meanings_of, table, verdict
from judge.specs.problem import Problem

Rerun = Callable[[Problem, str, CaseResult], str]
"""Gives the command that runs one case again, with the solution of that name."""

USAGE_NOTE = "Time (CPU) and memory are the most that one case used."
NUMERIC_COLUMNS = ("score", "passed", "won", "rate", "time", "memory")
_CASE_FIELDS = ("name", "group", "verdict", "score", "cpu_ms", "wall_ms", "memory_kb", "message")
_DETAIL_FIELDS = ("arguments", "input", "expected", "actual", "traceback", "printed", "hint", "call", "drawing")


class GroupTable(NamedTuple):
    headers: list[str]
    rows: list[list[str]]  # each starts with the group and its verdict; the last is the total
    notes: list[str]


class Rerunning(NamedTuple):
    advice: str  # may be empty
    command: str


def as_text(results: list[SolutionResult], by_group: bool, rerun: Rerun) -> str:
    """A table per solution if `by_group`, or else one per problem; then each unexpected failure."""
    blocks = []
    faults_told = set()
    for of_one_problem in _by_problem(results):
        if not by_group:
            blocks.append(_overview(of_one_problem))
        for result in of_one_problem:
            if by_group:
                blocks.append(_group_table(result))
            # A fault of the problem's is the same for every solution, and is told once.
            fault = result.failure.message if result.failure and result.verdict == "JE" else None
            if result.surprises and fault not in faults_told:
                blocks.append(_feedback(result, rerun))
                if fault is not None:
                    faults_told.add(fault)
    key = meanings_of({group.verdict for result in results for group in result.groups})
    blocks.append(f"{key}.\n{USAGE_NOTE}\n{summary(results)}")
    return "\n\n".join(blocks)


def _by_problem(results: list[SolutionResult]) -> list[list[SolutionResult]]:
    return [list(same) for _, same in itertools.groupby(results, key=lambda result: result.problem.digest)]


def usage_cells(cases: list[CaseResult]) -> list[str]:
    """The cells for time and memory."""
    memory_kb = max(case.memory_kb for case in cases)
    if not memory_kb:
        return ["-", "-"]
    cpu_ms = max(case.cpu_ms for case in cases)
    return [f"{cpu_ms:,.0f} ms", f"{memory_kb / 1024:,.0f} MB"]


def _out_of(score: float | None, points: float) -> str:
    return f"{number(score)}/{number(points)}"


def _win_rate(result: GroupResult) -> str:
    return f"{result.wins / len(result.cases):.1%}"


def _overview(results: list[SolutionResult]) -> str:
    rows = [
        [
            printable(result.solution.name),
            verdict(result.verdict),
            "NO" if result.surprises else "yes",
            _out_of(result.score, result.max_score),
            *usage_cells(result.cases),
            *map(_overview_cell, result.groups),
        ]
        for result in results
    ]
    headers = ["solution", "verdict", "expected", "score", "time", "memory"]
    headers += [result.group.name for result in results[0].groups]
    return f"{heading(results[0].problem.name)}\n{table(headers, rows, NUMERIC_COLUMNS)}"


def _overview_cell(result: GroupResult) -> str:
    if result.group.is_scored_by_wins and result.verdict == "AC":
        return _win_rate(result)
    return verdict(result.verdict)


def _group_table(result: SolutionResult) -> str:
    title = heading(f"{result.problem.name}: {printable(result.solution.name)}")
    headers, rows, notes = group_table(result)
    coloured = [[name, verdict(group_verdict), *cells] for name, group_verdict, *cells in rows]
    coloured[-1][0] = heading(coloured[-1][0])
    return "\n".join([title, table(headers, coloured, NUMERIC_COLUMNS), *notes])


def group_table(result: SolutionResult) -> GroupTable:
    return _table_of_wins(result) if _is_of_games(result) else _table_of_passes(result)


def _is_of_games(result: SolutionResult) -> bool:
    """By the problem's groups, since a saved game is judged in a group of its own."""
    return all(group.is_scored_by_wins for group in result.problem.groups)


def _group_cells(result: GroupResult) -> list[str]:
    return [result.group.name, result.verdict, _out_of(result.score, result.group.points)]


def _total_cells(result: SolutionResult) -> list[str]:
    return ["total", result.verdict, _out_of(result.score, result.max_score)]


def _has_skipped(result: SolutionResult) -> bool:
    return any(case.verdict == "SKIP" for case in result.cases)


def _table_of_passes(result: SolutionResult) -> GroupTable:
    rows = [[*_group_cells(group), passed_of(group.cases), *usage_cells(group.cases)] for group in result.groups]
    rows.append([*_total_cells(result), passed_of(result.cases), *usage_cells(result.cases)])
    notes = [WHY_SKIPPED] if _has_skipped(result) else []
    for group_result in result.groups:
        if group_result.barred and group_result.verdict == "AC":
            notes.append(f"{group_result.group.name} earns nothing without {', '.join(group_result.group.needs)}.")
    return GroupTable(["group", "verdict", "score", "passed", "time", "memory"], rows, notes)


def _table_of_wins(result: SolutionResult) -> GroupTable:
    """It also says how much of the score may be luck."""
    rows = [[*_group_cells(group), *_win_cells(group), *usage_cells(group.cases)] for group in result.groups]
    rows.append([*_total_cells(result), "", "", "", "", *usage_cells(result.cases)])
    notes = []
    least, most = result.score_range
    if _has_skipped(result):
        notes.append(f"After a fault in each of a group's first {HOPELESS_GAMES} games, the rest count as lost.")
    elif result.score is not None and least == most:
        notes.append("Luck: every win rate within these intervals earns the same score.")
    elif result.score is not None:
        notes.append(f"Luck: win rates within these intervals earn from {number(least)} to {number(most)} points.")
    headers = ["group", "verdict", "score", "won", "rate", "95% interval", "ladder", "time", "memory"]
    return GroupTable(headers, rows, notes)


def _win_cells(result: GroupResult) -> list[str]:
    rungs = [f"{rate:.0%}: {number(result.points_at(rate))}" for rate in result.group.ladder]
    return [
        passed_cell(result),
        _win_rate(result),
        f"{result.interval.low:.0%} to {result.interval.high:.0%}",
        ", ".join(rungs) or "pro rata",
    ]


def _feedback(result: SolutionResult, rerun: Rerun) -> str:
    name = heading(printable(result.solution.name))
    lines = []
    if result.expect != "AC":
        lines.append(f"{name}: {'; '.join(result.surprises)}")
    if failure := result.failure:
        lines.append(f"{name}: {verdict(failure.verdict)}{where(result, failure)}")
        lines += explain(failure)
        advice, command = rerunning(result, failure, rerun)
        if advice:
            lines.append(f"  {advice}")
        lines += labelled("rerun", command)
    if result.shrunk:
        lines += ["", f"{name}: a smaller input that fails in the same way", *explain(result.shrunk)]
    return "\n".join(lines)


def rerunning(result: SolutionResult, failure: CaseResult, rerun: Rerun) -> Rerunning:
    solution = result.solution
    helpers = left_behind.files_left_behind(solution, failure)
    if not helpers:
        return Rerunning("", rerun(result.problem, solution.name, failure))
    folder = left_behind.free_folder_name(solution)
    gather = left_behind.gathering_command([solution.path, *helpers], folder)
    advice = (
        f"A file is judged alone. To judge it with {printable(helpers[0].name)}, put them in a folder of their own:"
    )
    return Rerunning(advice, f"{gather} && {rerun(result.problem, folder, failure)}")


def where(result: SolutionResult, failure: CaseResult) -> str:
    if failure.verdict == "CE":
        return ""
    if failure.details and failure.details.size and len(result.cases) > 1:
        return f" on {failure.name}, the smallest case that failed"
    return f" on {failure.name}"


def summary(results: list[SolutionResult]) -> str:
    if len(results) == 1 and results[0].expect == "AC":
        return _summary_of_one(results[0])
    if unexpected := [printable(result.solution.name) for result in results if result.surprises]:
        return f"{len(unexpected)} of {len(results)} did not get the expected verdict: {', '.join(unexpected)}."
    if any(result.expect != "AC" for result in results):
        return "Every solution got its expected verdict (some are wrong on purpose, to prove the cases)."
    return "Every solution got its expected verdict."


def _summary_of_one(result: SolutionResult) -> str:
    if result.verdict == "JE":
        return "No score: the judge or the problem is at fault."
    points = f"{number(result.score)} of {number(result.max_score)} points"
    if _is_of_games(result):
        return f"Some games were lost by a fault: {points}." if result.surprises else f"No faults: {points}."
    if result.surprises and number(result.score) == number(result.max_score):
        failed = ", ".join(group.group.name for group in result.groups if group.verdict != "AC")
        return f"Not accepted: it fails in {failed}, though that does not lower its score."
    outcome = "Not accepted" if result.surprises else "Accepted"
    if result.partial:
        outcome += " on the chosen cases"
    return f"{outcome}: {points}."


def as_data(results: list[SolutionResult]) -> list[dict[str, Any]]:
    return [_solution_data(result) for result in results]


def _solution_data(result: SolutionResult) -> dict[str, Any]:
    data: dict[str, Any] = {
        "problem": result.problem.name,
        "solution": result.solution.name,
        "verdict": result.verdict,
        "score": result.score,
        "max_score": result.max_score,
    }
    if _is_of_games(result):
        data["score_range"] = list(result.score_range)
    return data | {
        "as_expected": not result.surprises,
        "groups": [_group_data(group) for group in result.groups],
        "cases": [{field: getattr(case, field) for field in _CASE_FIELDS} for case in result.cases],
        "failure": _failure_data(result.failure),
        "shrunk": _failure_data(result.shrunk),
    }


def _group_data(result: GroupResult) -> dict[str, Any]:
    data: dict[str, Any] = {
        "name": result.group.name,
        "verdict": result.verdict,
        "score": result.score,
        "max_score": result.group.points,
    }
    if result.group.is_scored_by_wins:
        data |= {"games": len(result.cases), "wins": result.wins, "interval": list(result.interval)}
    return data


def _failure_data(case: CaseResult | None) -> dict[str, Any] | None:
    if case is None:
        return None
    details = case.details or Details()
    return {"case": case.name, "message": case.message} | {field: getattr(details, field) for field in _DETAIL_FIELDS}
