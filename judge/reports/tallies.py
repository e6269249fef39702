"""How many cases passed, in the words that every report uses."""

from judge.judging.scoring import GroupResult
from judge.model.results import CaseResult
from judge.model.text import number

WHY_SKIPPED = "A group's remaining cases are skipped once one fails."


def passed_of(cases: list[CaseResult], word: str = "") -> str:
    """As "3/4, 30 skipped". A case that was skipped has not failed, so it is not among those that were tried."""
    skipped = sum(case.verdict == "SKIP" for case in cases)
    passed = sum(case.verdict == "AC" for case in cases)
    text = f"{passed:,}/{len(cases) - skipped:,} {word}".rstrip()
    return f"{text}, {skipped:,} skipped" if skipped else text


def passed_cell(result: GroupResult, with_word: bool = False) -> str:
    """For games it gives the wins. A game that was skipped does count, as a loss."""
    if not result.group.is_scored_by_wins:
        return passed_of(result.cases, "passed" if with_word else "")
    text = f"{number(result.wins)}/{len(result.cases)}{' won' if with_word else ''}"
    return f"{text}, {result.skipped:,} skipped" if result.skipped else text
