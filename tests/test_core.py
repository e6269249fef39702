"""The seams of the core: grading one submission, the scheduler, and a kind that is added as one file."""

import dataclasses
import shutil
import sys
from pathlib import Path

import pytest

from judge.grading.assignment import load_assignment
from judge.grading.files.archives import in_folder
from judge.grading.files.unpacking import SubmittedFile
from judge.grading.loaded_assignment import load_problems
from judge.grading.policy import Adjustments
from judge.grading.session import GradingSession
from judge.grading.submission import grade_submission
from judge.judging.job_steps import Wait, run_job, run_jobs
from judge.judging.stored_solutions import store_named
from judge.model.jobs import AnswerJob
from tests import classes
from tests.conftest import ADD, ROOT, as_json, judge, new_context, write


def files_in(folder):
    return [SubmittedFile(entry.path, entry) for entry in in_folder(Path(folder), set())]


def test_a_submission_is_graded_with_no_student_and_no_database():
    write(classes.PROBLEM | {"a/top.py": classes.CLASS["wrong"][1], "a/notes.pdf": "%PDF"})
    before = sorted(Path().rglob("*"))
    with new_context() as context:
        assignment = load_problems(context, load_assignment("top", context.extensions), seed=1)
        steps = grade_submission(assignment, files_in("a"), GradingSession(context), Adjustments(late=True, penalty=5))
        grade = context.run(steps)
        nothing = context.run(grade_submission(assignment, [], GradingSession(context)))
    assert (grade.verdict, grade.subtotal, grade.score, grade.max_score) == ("WA", 20, 15, 100)
    assert grade.problems[0].example.details.call == "top([2, 1])"
    assert grade.fates == [("notes.pdf", "is not source code"), ("top.py", "judged for top")]
    assert (nothing.score, nothing.problems[0].judged, nothing.concerns()) == (0, None, ["nothing was handed in"])
    assert sorted(Path().rglob("*")) == before
    for part, field in [(grade, "problems"), (grade.problems[0], "points"), (grade.problems[0].judged, "example")]:
        with pytest.raises(dataclasses.FrozenInstanceError):
            setattr(part, field, None)


def test_equal_solutions_are_judged_once():
    write(classes.PROBLEM | {"a/top.py": classes.RIGHT})
    with new_context() as context:
        assignment = load_problems(context, load_assignment("top", context.extensions), seed=1)
        session = GradingSession(context)
        grades = context.run_side_by_side(grade_submission(assignment, files_in("a"), session) for _ in range(5))
    assert ([grade.score for grade in grades], session.cases_judged) == ([100] * 5, 4)


def test_a_class_run_loads_each_problem_once(confined):
    extension = """
        from judge import hookimpl

        @hookimpl
        def judge_load_spec(folder):
            with open("loads", "a") as file:
                print(folder.name, file=file)
    """
    metadata = {
        "METADATA": "Name: counter\nVersion: 1\n",
        "entry_points.txt": "[judge.extensions]\ncounter = counter\n",
    }
    write(metadata, "site/counter-1.dist-info")
    write(classes.PROBLEM | {"site/counter.py": extension, "subs/a.py": classes.RIGHT})
    for runs in (1, 2):
        assert as_json("grade", "top", "subs", "--out", "out", env={"PYTHONPATH": "site"})["status"] == 0
        assert Path("loads").read_text().split() == ["top"] * runs


CLOCK = """
    import time

    def add(a, b):
        started = time.time()
        time.sleep(0.1)
        return [started, time.time()]
"""


def test_the_scheduler_shares_workers_waits_and_runs_alone():
    write({"add/problem.yaml": ADD.replace("returns: int", "returns: 'list[float]'").replace("9}", "[]}")})
    write({"clock.py": CLOCK})
    finished = []
    with new_context(jobs=3) as context:
        problem = context.load("add")
        target = problem.target(store_named(context, problem, "clock.py").digest, problem.limits())
        job = AnswerJob(target, problem.cases)

        def alone():
            [answer] = yield from run_job(job, alone=True)
            finished.append("alone")
            return [answer.value]

        def together():
            answers = yield from run_jobs([job] * 12)
            finished.append("together")
            return [answer.value for [answer] in answers]

        def waiting():
            yield Wait(lambda: "alone" in finished)
            return list(finished)

        seen, [first_alone], [second_alone], spans = context.run_side_by_side([waiting(), alone(), alone(), together()])

    def overlap(one, other):
        return one is not other and one[0] < other[1] and other[0] < one[1]

    assert seen == ["together", "alone"]
    assert any(overlap(one, other) for one in spans for other in spans)
    assert not any(overlap(one, other) for one in (first_alone, second_alone) for other in [*spans, first_alone])


def test_a_kind_is_added_as_one_file():
    """With the example in the manual, in a copy of the package."""
    page = (ROOT / "docs/architecture.md").read_text()
    kind = page.split("```python\n")[1].split("```")[0]
    shutil.copytree(ROOT / "judge", "copy/judge", ignore=shutil.ignore_patterns("bundled", "__pycache__"))
    Path("copy/judge/bundled").symlink_to(ROOT / "judge/bundled")
    spec = "judge: 1\nname: twice\ncommand_line: true\ngroups: {all: {cases: [{input: '4 5', answer: '9'}]}}"
    write({"twice/problem.yaml": spec, "sum.py": "import sys\nprint(sum(map(int, sys.argv[1:])))"})
    words = ["-m", "judge", "run", "./twice", "sum.py"]
    refused = judge(*words, command=[sys.executable], env={"PYTHONPATH": "copy"})
    assert (refused.returncode, "unknown key 'command_line'" in refused.stderr) == (2, True)
    write({"copy/judge/judging/kinds/command_line.py": kind})

    def in_copy(*arguments):
        return judge(
            "-m", "judge", *arguments, command=[sys.executable], env={"PYTHONPATH": str(Path("copy").absolute())}
        )

    accepted = in_copy("run", "./twice", "sum.py")
    assert (accepted.returncode, accepted.stderr) == (0, "")
    assert "takes the input as its arguments" in in_copy("show", "./twice").stdout
    write({"twice/problem.yaml": spec.replace("all: {", "all: {public: true, ")})
    assert in_copy("export", "./twice", "kit").returncode == 0
    assert in_copy("run", "./kit", "sum.py").returncode == 0
    write({"twice/problem.yaml": spec.replace("line: true", "line: false")})
    assert "expected '9', got '0'" in in_copy("run", "./twice", "sum.py").stdout


def test_a_wait_that_nothing_can_end_is_an_error():
    def waiting():
        yield Wait(lambda: False)

    with new_context() as context, pytest.raises(RuntimeError, match="no other task"):
        context.run_side_by_side([waiting()])
