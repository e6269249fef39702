import json
import os
import re
import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from judge.extensions import Extensions
from judge.judging.context import Context, Listener
from judge.judging.job_steps import run_job
from judge.model.jobs import JudgeJob
from judge.specs.problem import LimitOverrides
from judge.specs.solutions import find
from judge.specs.sources import store_solution
from tests.browsing import browser, visit  # noqa: F401
from tests.launcher import run_forked

ROOT = Path(__file__).parent.parent
JUDGE = str(Path(sys.executable).with_name("judge"))
ADD = """\
judge: 1
name: add
signature: {function: add, arguments: {a: int, b: int}, returns: int, aliases: [Adder.sum]}
limits: {time: 5s, memory: 128MB, output: 1MB}
imports: [numpy]
groups:
  all:
    scoring: each
    cases:
      - {a: 7, b: 2, answer: 9}
"""


def write(files, folder="."):
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).encode())


def judge(*arguments, stdin="", command=None, env=None, **options):
    """Run the judge in a process of its own: a new one with a `command`, `options` or a PYTHONPATH, or else a fork."""
    words, environment = [*(command or [JUDGE]), *map(str, arguments)], os.environ | (env or {})
    given = stdin if isinstance(stdin, bytes) else stdin.encode()
    if command or options or "PYTHONPATH" in (env or {}):
        done = subprocess.run(words, input=given, capture_output=True, env=environment, timeout=300, **options)
    else:
        done = run_forked(words, given, environment)
    done.stdout = done.stdout.decode()
    done.stderr, done.heartbeats = without_heartbeats(done.stderr.decode())
    return done


def without_heartbeats(stderr):
    """The text without its "still running" lines, which come and go with the machine's load; and those lines."""
    heartbeat = re.compile(r"(?m)^judge: still running after .*\n")
    return heartbeat.sub("", stderr), heartbeat.findall(stderr)


def results(*arguments, **options):
    done = judge("run", *arguments, "--json", **options)
    assert done.stdout, done.stderr
    return json.loads(done.stdout)["results"]


def as_json(*arguments, **options):
    """What a command prints with --json, and its exit status as `status`."""
    done = judge(*arguments, "--json", **options)
    assert done.stdout, done.stderr
    return json.loads(done.stdout) | {"status": done.returncode}


def new_context(jobs=None):
    return Context(Extensions(), Listener(), jobs)


def run_cases(source, spec=ADD, name="mine.py", seconds=None):
    """Judge a file, or a folder given as a dict, in real confined processes. Returns every case's result."""
    write({"problem/problem.yaml": spec})
    write(source, name) if isinstance(source, dict) else write({name: source})
    with new_context() as context:
        problem = context.load("problem")
        solution = store_solution(find(problem, name, context.extensions), context.store, context.extensions)
        target = problem.target(solution, problem.limits(overrides=LimitOverrides(seconds)))
        return context.run(run_job(JudgeJob(target, problem.cases)))


def run_case(source, *arguments, **options):
    [result] = run_cases(source, *arguments, **options)
    return result


def heed_ctrl_c():
    """For `preexec_fn`. A suite that was started in the background ignores SIGINT, and its children inherit that."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """A laptop may lack a toolchain or a layer of confinement. CI may not."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"CI skips nothing. {report.longrepr[-1]}"
    return report


@pytest.fixture(scope="session", autouse=True)
def cache(tmp_path_factory):
    for name in ("JUDGE_WITHOUT", "JUDGE_COMMAND", "LANDMINES", "DEDUCTION", "PROBABILITY", "PYTEST_ADDOPTS"):
        os.environ.pop(name, None)
    # The installs compile only what they import, and parallel tests share one cache, as parallel runs may.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "cache"
    folder.mkdir(exist_ok=True)
    os.environ.update(JUDGE_CACHE=str(folder), XDG_DATA_HOME=str(folder.parent / "data"), PIP_COMPILE="false")
    return folder


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(params=["", "landlock", "seccomp", "linux"], ids=lambda name: f"without-{name or 'nothing'}")
def any_layers(request, monkeypatch):
    monkeypatch.setenv("JUDGE_WITHOUT", request.param)
    return request.param


@pytest.fixture
def confined():
    missing = new_context().system.missing
    if missing:
        pytest.skip(f"this machine has no {' or '.join(missing)}")
