"""`pytest --judge PROBLEM`: one test for each of the problem's solutions, held to its expected verdict.

pytest loads this wherever the judge is installed, so without the flag it imports no more and does nothing.
"""

from pathlib import Path
from typing import Any

import pytest

from judge.model.errors import InputError, JudgeError


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("judge").addoption(
        "--judge",
        action="append",
        default=[],
        metavar="PROBLEM",
        help="Test that each solution of this problem, a name or a folder, gets its expected verdict. May be repeated.",
    )


def pytest_ignore_collect(collection_path: Path, config: pytest.Config) -> bool | None:
    """A problem's own unit tests import a solution that only the judge can supply."""
    if config.getoption("judge") and collection_path.name.endswith(".py"):
        for folder in collection_path.parents:
            if (folder / "problem.yaml").is_file():
                return collection_path.name in (folder / "problem.yaml").read_text("utf-8", "replace") or None
    return None


@pytest.hookimpl(tryfirst=True)  # so that -k and --deselect see these tests too
def pytest_collection_modifyitems(session: pytest.Session, config: pytest.Config, items: list[pytest.Item]) -> None:
    for problem in dict.fromkeys(config.getoption("judge")):
        collector = ProblemSolutions.from_parent(session, name=problem, nodeid=f"judge:{problem}")
        items.extend(session.genitems(collector))


def _call(config: pytest.Config, request: Any) -> Any:
    """Paths mean what they did on the command line, wherever an earlier test has left the current folder."""
    from judge.api.child_process import call_in_child

    return call_in_child(request, folder=config.invocation_params.dir)


class ProblemSolutions(pytest.Collector):
    def collect(self) -> list["SolutionTest"]:
        from judge.api.requests import SolutionsRequest

        try:
            solutions = _call(self.config, SolutionsRequest(problem=self.name))
        except (InputError, JudgeError) as error:
            raise self.CollectError(str(error)) from None
        tests = []
        for solution in solutions:
            test = SolutionTest.from_parent(self, name=solution.name, problem=self.name)
            if solution.why_skipped:
                test.add_marker(pytest.mark.skip(reason=solution.why_skipped))
            tests.append(test)
        return tests


class SolutionTest(pytest.Item):
    def __init__(self, *, problem: str, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.problem = problem

    def runtest(self) -> None:
        from judge.api.requests import RunRequest

        try:
            result = _call(self.config, RunRequest(problem=self.problem, solutions=(self.name,), as_listed=True))
        except (InputError, JudgeError) as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        if result.notices:
            self.add_report_section("call", "notices", "\n".join(result.notices))
        if not result.as_expected:
            pytest.fail(str(result), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.problem}: {self.name}"
