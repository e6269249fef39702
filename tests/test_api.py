"""judge.run, judge.stress and judge.grade, and the manual's page about them."""

import inspect
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click
import msgspec
import psutil
import pytest

import judge
from judge.cli.main import cli
from tests import classes
from tests.conftest import ADD, JUDGE, ROOT, as_json, heed_ctrl_c, write
from tests.conftest import judge as command

WRONG = classes.CLASS["wrong"][1]
MEASURED = re.compile(r"[\d,.]+ (ms|MB|s)\b|\s+|-")


@pytest.fixture(autouse=True)
def top():
    write(classes.PROBLEM | {"right.py": classes.RIGHT, "wrong.py": WRONG})


def script(text, **options):
    write({"script.py": text})
    return command(command=[sys.executable, "script.py"], **options)


def as_plain_data(result):
    return msgspec.json.decode(msgspec.json.encode(result))


def without(data, *keys):
    if isinstance(data, list):
        return [without(item, *keys) for item in data]
    if isinstance(data, dict):
        return {key: without(value, *keys) for key, value in data.items() if key not in keys}
    return data


def test_the_examples_in_the_manual_print_what_it_says(confined):
    page = (ROOT / "docs/python.md").read_text()
    blocks = re.findall(r"(?s)```(\w+)\n(.*?)```", page)
    examples = script("".join(text + "print('=====')\n" for language, text in blocks if language == "python"))
    assert (examples.returncode, examples.stderr) == (0, "")
    outputs = iter(examples.stdout.split("=====\n"))
    path = {"PATH": f"{Path(JUDGE).parent}:{os.environ['PATH']}"}
    compared = 0
    for language, text in blocks:
        if language == "python":
            output = next(outputs)
        elif language == "sh":
            lines = [line for line in text.splitlines() if not line.startswith("pip ")]
            output = re.sub(r" +\[ *\d+%\]", "", command("-ec", "\n".join(lines), command=["sh"], env=path).stdout)
        else:
            assert text in output
            compared += 1
    assert compared == 5


@pytest.mark.parametrize("name", ["run", "stress", "grade"])
def test_the_keywords_are_the_flags_and_are_in_the_manual(name):
    parameters = cli.get_command(click.Context(cli), name).params
    flags = {option.opts[0][2:].replace("-", "_") for option in parameters if isinstance(option, click.Option)}
    signature = inspect.signature(getattr(judge, name)).parameters.values()
    keywords = {parameter.name for parameter in signature if parameter.kind is parameter.KEYWORD_ONLY}
    assert keywords == flags - {"json", "report"}
    [section] = [text for text in (ROOT / "docs/python.md").read_text().split("\n## ") if f"`judge.{name}(" in text]
    assert [keyword for keyword in keywords if not re.search(rf"`{keyword}`|{keyword}=", section)] == []


def test_run_gives_the_fields_and_the_feedback_of_the_command():
    result = judge.run("top", "wrong.py", seed=3, time_limit=2, group=["examples", "secret"])
    assert (result.verdict, result.score, result.max_score, result.cases[0].verdict) == ("WA", 20, 50, "AC")
    flags = ["top", "wrong.py", "--seed", 3, "--time-limit", 2, "--group", "examples", "--group", "secret"]
    report = as_json("run", *flags)
    expected = report["results"][0] | {"seed": 3, "confinement": report["confinement"]}
    measured = ("cpu_ms", "wall_ms", "memory_kb")
    only_here = ("text", "notices", "score_range", "games", "wins", "interval")
    assert without(as_plain_data(result), *measured, *only_here) == without(expected, *measured)
    assert MEASURED.sub("", str(result)) == MEASURED.sub("", command("run", *flags).stdout)
    assert "top([1, 2])" not in str(result) and "call:     top([2, 1])" in str(result)
    assert repr(result) == "<RunResult of wrong.py on top: WA, 20.0 of 50.0>"


def test_a_game_has_wins_and_reports_are_written():
    guess = ROOT / "examples/extension/judge_extras/guess"
    result = judge.run(guess, "halving", html=Path("page.html"), junit="tests.xml")
    assert result.groups[0].wins == result.groups[0].games == len(result.cases)
    assert result.score_range[0] < result.score_range[1] == result.score
    assert "halving" in Path("page.html").read_text() and "<testsuites" in Path("tests.xml").read_text()


def test_stress_gives_the_shrunk_failure_or_none():
    result = judge.stress("top", "wrong.py", save=Path("kept"))
    assert (result.failure.arguments, result.failure.expected, result.failure.actual) == ({"values": [2, 1]}, 2, 1)
    expected = without(as_json("stress", "top", "wrong.py", "--save", "kept"), "format", "status")
    assert without(as_plain_data(result), "text", "notices") == expected
    assert judge.run("top", "wrong.py", case=Path(result.failure.file)).verdict == "WA"
    passed = judge.stress("top", "right.py", cases=30)
    assert (passed.failure, passed.cases_tried) == (None, 30)


def test_grade_gives_the_students_and_writes_the_files(confined):
    classes.write_class()
    write({"book.csv": "Student,ID,SIS User ID,top (7)\nPoints Possible,,,100\nright,101,,\n"})
    result = judge.grade("top", Path("class.zip"), out="graded", gradebook="book.csv", similarity=True)
    assert {student.name: (student.verdict, student.score) for student in result.students} == classes.EXPECTED
    assert result.notices == ("10 students in the Canvas layout",)
    assert Path("graded", result.students[0].feedback).exists() and result.gradebook.written == 1
    report = as_json("grade", "top", "class.zip", "--out", "graded", "--gradebook", "book.csv", "--similarity")
    assert report["cases_judged"] == 0
    extra = ("text", "notices", "format", "status", "cases_judged")
    assert without(as_plain_data(result), *extra) == without(report, *extra)


def test_results_are_frozen():
    result = judge.run("top", "right.py", group="examples")
    assert isinstance(result, judge.RunResult) and isinstance(result.cases, tuple)
    for part in (result, result.cases[0], result.groups[0]):
        with pytest.raises(AttributeError):
            part.verdict = "WA"


@pytest.mark.parametrize(
    ("arguments", "keywords", "message"),
    [
        (("nothing", "right.py"), {}, "unknown problem 'nothing'"),
        (("top", "rihgt.py"), {}, "rihgt.py: there is no such file. Did you mean 'right.py'?"),
        (("top", None), {}, "solution: must be a name or a path, not NoneType"),
        ((Path("landmines"), "right.py"), {}, "unknown problem './landmines'"),
        (("top", "right.py"), {"group": "secrets"}, "unknown group 'secrets'"),
        (("top", "right.py"), {"group": 3}, "group: Expected str, got int"),
        (("top", "right.py"), {"time_limit": 0}, "time_limit: Expected float > 0"),
        (("top", "right.py"), {"time_limit": float("nan")}, "time_limit: Expected float"),
        (("top", "right.py"), {"time_limit": "1s"}, "time_limit: Expected float | None, got str"),
        (("top", "right.py"), {"jobs": 10**6}, "jobs: Expected int <= 256"),
        (("top", "right.py"), {"seed": 2**70}, "seed: Expected int <="),
        (("top", "right.py"), {"language": "cobol"}, "cobol is not a supported language"),
        (("top", "right.py"), {"html": "wrong.py"}, "wrong.py: exists, and is not a report"),
        (("top", "right.py"), {"cluster": ""}, "--cluster: it is empty"),
        (("top", "a\0b.py"), {}, "solution: has a NUL character"),
    ],
)
def test_bad_input_raises_an_input_error(arguments, keywords, message):
    with pytest.raises(judge.InputError) as raised:
        judge.run(*arguments, **keywords)
    assert message in str(raised.value)
    assert Path("wrong.py").read_text() == WRONG


def test_a_mistake_in_a_spec_has_its_place():
    write({"add/problem.yaml": ADD.replace("limits", "limts")})
    with pytest.raises(judge.InputError) as raised:
        judge.run("add", "right.py")
    assert (raised.value.place, raised.value.hint) == ("add/problem.yaml:4", "Did you mean 'limits'?")


def test_a_broken_problem_is_a_judge_error_and_never_a_zero():
    write({"top/problem.py": "raise KeyError('oops')"})
    result = judge.run("top", "right.py")
    assert (result.verdict, result.score) == ("JE", None)
    with pytest.raises(judge.JudgeError, match="oops"):
        judge.stress("top", "right.py")


MEDDLING = """
import os, signal, sys, sibling
print("from the problem")
os.write(1, b"raw")
os.write(2, b"raw")
os.environ["MEDDLED"] = "yes"
sys.setrecursionlimit(4321)
signal.signal(signal.SIGUSR1, print)
"""


def test_the_caller_is_left_as_it_was_and_needs_no_main_guard(confined):
    write({"top/sibling.py": "", "subs/ann.py": WRONG, "yaml.py": "raise SystemExit('hides the real one')"})
    Path("top/problem.py").write_text(MEDDLING + Path("top/problem.py").read_text())
    ran = script("""
        import os, signal, sys, threading
        import psutil
        import judge

        def state():
            handlers = [signal.getsignal(number) for number in signal.Signals]
            streams = sys.stdin, sys.stdout, sys.stderr
            limits = sys.getrecursionlimit(), signal.getitimer(signal.ITIMER_REAL)[1]
            process = psutil.Process().children(), psutil.Process().num_fds(), threading.active_count()
            return list(sys.path), set(sys.modules), dict(os.environ), os.getcwd(), handlers, streams, limits, process

        print("started", flush=True)
        signal.signal(signal.SIGALRM, lambda *_: None)
        signal.setitimer(signal.ITIMER_REAL, 0.05, 0.05)
        judge.run
        before = state()
        verdicts = [
            judge.run("top", "wrong.py").verdict,
            judge.stress("top", "wrong.py").failure.verdict,
            judge.grade("top", "subs", out="graded").students[0].verdict,
        ]
        print(verdicts, state() == before)
        signal.setitimer(signal.ITIMER_REAL, 0)
    """)
    assert (ran.stdout, ran.stderr) == ("started\n['WA', 'WA', 'WA'] True\n", "")


@pytest.mark.parametrize(
    "words", [["run", "wrong.py"], ["stress", "wrong.py"], ["scale", "right.py"], ["solve"], ["verify"], ["show"]]
)
def test_a_command_runs_no_problem_code_in_its_own_process(words):
    recording = f"import os\nwith open({os.path.abspath('pids')!r}, 'a') as file:\n    print(os.getpid(), file=file)\n"
    Path("top/problem.py").write_text(recording + Path("top/problem.py").read_text())
    with subprocess.Popen([JUDGE, words[0], "top", *words[1:]], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as own:
        own.communicate(b"1 2")
    pids = Path("pids").read_text().split()
    assert own.returncode in (0, 1) and pids and str(own.pid) not in pids


def test_it_works_where_the_caller_ignores_its_children():
    write({"crash.py": "import os\ndef top(values): os.abort()"})
    ran = script("""
        import signal, judge
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
        print(judge.run("top", "right.py").verdict, judge.run("top", "crash.py").verdict)
    """)
    assert (ran.stdout, ran.stderr) == ("AC RTE\n", "")


def test_threads_may_call_at_once_and_a_hang_is_found_from_one(monkeypatch):
    monkeypatch.setenv("JUDGE_HOOK_SECONDS", "2")
    shutil.copytree("top", "hanging")
    write({"hanging/problem.py": "while True: pass"})
    with ThreadPoolExecutor(4) as threads:
        hanging = threads.submit(judge.run, "./hanging", "right.py", group="examples", jobs=1)
        others = threads.map(lambda name: judge.run("top", name).verdict, ["right.py", "wrong.py", "right.py"])
        assert list(others) == ["AC", "WA", "AC"]
        assert hanging.result().verdict == "JE"
        assert "problem.py" in hanging.result().failure.message


def test_a_changed_problem_is_seen():
    assert judge.run("top", "wrong.py", group="large").verdict == "WA"
    code = Path("top/problem.py")
    modified = code.stat().st_mtime_ns
    code.write_text(code.read_text().replace("randint(1, 10**5)", "randint(1, 10**0)"))
    os.utime(code, ns=(modified, modified))
    assert judge.run("top", "wrong.py", group="large").verdict == "AC"


def test_a_changed_toolchain_is_seen(monkeypatch):
    gcc = shutil.which("gcc") or pytest.skip("gcc is not installed")
    write({"p/1.in": "", "p/1.ans": "1", "one.c": '#include <stdio.h>\nint main(void) { printf("%d", N); }'})
    assert judge.run("./p", "one.c").verdict == "CE"
    write({"tools/bin/gcc": f'#!/bin/sh\nexec {gcc} -DN=1 "$@"\n'})
    Path("tools/bin/gcc").chmod(0o755)
    monkeypatch.setenv("PATH", f"{os.path.abspath('tools/bin')}:{os.environ['PATH']}")
    assert judge.run("./p", "one.c").verdict == "AC"


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_the_caller(ending):
    write({"loops.py": "def top(values):\n    while True: pass"})
    code = "import judge; judge.run('top', 'loops.py', time_limit=100, jobs=1)"
    with subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.PIPE, preexec_fn=heed_ctrl_c) as caller:
        family = []
        deadline = time.monotonic() + 60
        # The call's own process, a worker, a supervisor and the solution.
        while not (len(family) == 4 and sum(family[-1].cpu_times()[:2]) > 0.2) and time.monotonic() < deadline:
            time.sleep(0.05)
            family = psutil.Process(caller.pid).children(recursive=True)
        caller.send_signal(ending)
        said = caller.communicate()[1].decode()
    assert len(family) == 4
    assert said.endswith("KeyboardInterrupt\n") == (ending == signal.SIGINT)
    _, alive = psutil.wait_procs(family, timeout=15)
    assert [process for process in alive if process.status() != psutil.STATUS_ZOMBIE] == []


def test_importing_the_package_stays_cheap():
    code = "import sys, judge; print([name for name in sys.modules if name.startswith(('judge.api', 'msgspec'))])"
    assert command("-c", code, command=[sys.executable]).stdout == "[]\n"
    assert {"run", "stress", "grade"} <= set(dir(judge))


def test_a_solution_may_import_everything_from_the_package():
    write({"star.py": "from judge import *\n\n@hookimpl\ndef top(values): return max(values)"})
    assert judge.run("top", "star.py", group="examples").verdict == "AC"
