"""A real scheduler and real workers on loopback, each with a cache of its own."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
import time

import psutil
import pytest

from tests.classes import EXPECTED, scores, write_class
from tests.conftest import JUDGE, as_json, heed_ctrl_c, judge, without_heartbeats, write

pytestmark = pytest.mark.usefixtures("confined")
TIMES = "cpu_ms", "wall_ms", "memory_kb", "cpu_ms_per_game", "slowest_move_ms"


class Dask:
    def __init__(self, folder):
        self.folder, self.processes = folder, []
        self.start("scheduler", "--port", "0", "--scheduler-file", "at.json", "--dashboard-address", "127.0.0.1:0")
        until(lambda: (folder / "at.json").exists() and (folder / "at.json").read_text().endswith("}"))
        self.address = json.loads((folder / "at.json").read_text())["address"]

    def start(self, *words, code="", **environment):
        name = f"{words[0]}{len(self.processes)}"
        command = [sys.executable, "-c", f"{code}\nfrom dask.__main__ import main; main()", *words]
        with (self.folder / f"{name}.log").open("w") as log:
            self.processes.append(
                subprocess.Popen(
                    [*command, "--host", "127.0.0.1", "--no-dashboard"],
                    cwd=self.folder,
                    env=os.environ | {"JUDGE_CACHE": str(self.folder / name), **environment},
                    stderr=log,
                )
            )
        return self.processes[-1], self.folder / name

    def workers(self, *settings):
        words = "worker", self.address, "--no-nanny", "--nthreads", "1", "--dashboard-address", "127.0.0.1:0"
        started = [self.start(*words, **each) for each in settings]
        until(lambda: all("Registered to" in cache.with_suffix(".log").read_text() for _, cache in started))
        return started

    def stop(self):
        for process in self.processes:
            process.kill()
            process.wait()


def until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, cache):
    dask = Dask(tmp_path_factory.mktemp("dask"))
    try:
        dask.pair = dask.workers({}, {})
        yield dask
    finally:
        dask.stop()


def timeless(value):
    if isinstance(value, dict):
        return {key: timeless(item) for key, item in value.items() if key not in TIMES}
    return list(map(timeless, value)) if isinstance(value, list) else value


@pytest.mark.parametrize(
    "words",
    ["run landmines twoway dfs.cpp --group examples --group small", "stress landmines twoway"],
    ids=["run", "stress"],
)
def test_results_equal_the_local_ones(cluster, words):
    assert timeless(as_json(*words.split(), "--cluster", cluster.address)) == timeless(as_json(*words.split()))


def test_a_class_is_graded(cluster):
    write_class()
    assert scores(as_json("grade", "top", "class.zip", "--out", "out", "--cluster", cluster.address)) == EXPECTED


def test_a_long_case_travels_once_and_again_if_it_is_lost(cluster):
    write({"p/1.in": "7 " * 9000, "p/1.ans": "9000", "p/2.in": "7 " * 900, "p/2.ans": "900"})
    write({f"{name}.py": f"print(len(input().split()))  # {name}" for name in "abcdef"})
    script = """
        import pathlib, sys
        from judge.extensions import Extensions
        from judge.judging.context import Context, Listener
        from judge.judging.stored_solutions import store_named
        from judge.model.jobs import JudgeJob

        def files():
            caches = map(pathlib.Path, sys.argv[2:])
            return {path: path.stat().st_ino for cache in caches for path in cache.glob("v1/files/*")}
        with Context(Extensions(), Listener(), cluster=sys.argv[1]) as context:
            problem = context.load("p")
            solutions = [store_named(context, problem, f"{name}.py").digest for name in "abcdef"]
            jobs = [(each, JudgeJob(problem.target(each, problem.limits()), problem.cases)) for each in solutions]
            def verdicts():
                return {result.verdict for _, results in context.pool.map(jobs) for result in results}
            first, sent = verdicts(), files()
            second, kept = verdicts(), files()
            for path in sent:
                path.unlink()
            print(first | second | verdicts(), len(sent), sent == kept)
    """
    write({"script.py": script})
    done = judge(cluster.address, *(cache for _, cache in cluster.pair), command=[sys.executable, "script.py"])
    assert done.stdout == "{'AC'} 2 True\n", done.stderr


def test_workers_that_differ_or_cannot_confine_are_refused(cluster):
    odd = cluster.workers({"code": "import judge; judge.__version__ = '0.0.1'"}, {"JUDGE_WITHOUT": "seccomp"})
    done = judge("run", "landmines", "dfs", "--group", "small", "--cluster", cluster.address)
    for process, _ in odd:
        process.kill()
    assert (done.returncode, "has plugjudge 0.0.1" in done.stderr, "having no seccomp" in done.stderr) == (
        0,
        True,
        True,
    )
    assert not any((cache / "v1/code").exists() for _, cache in odd)


def test_a_worker_is_killed_midway(cluster):
    words = "arena", "safest", "--board", "beginner", "--games", "1000", "--fresh"
    [(victim, cache)] = cluster.workers({})
    command = [JUDGE, *words, "--json", "--cluster", cluster.address]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as running:
        until((cache / "v1/code").exists)
        victim.kill()
        printed, said = running.communicate(timeout=200)
    assert "has left" in said
    assert timeless(json.loads(printed)["bots"]) == timeless(as_json(*words)["bots"])


def test_ctrl_c_ends_the_work_and_a_lost_scheduler_gives_one_message(cluster):
    def running():
        return [
            each
            for worker, _ in cluster.pair
            for each in psutil.Process(worker.pid).children(recursive=True)
            if is_alive(each)
        ]

    write({"a.py": "import time\ndef num_clear(layout): time.sleep(500)"})
    command = [
        JUDGE,
        "run",
        "landmines",
        "a.py",
        "--case",
        "small/1",
        "--time-limit",
        "300",
        "--cluster",
        cluster.address,
    ]
    for status in 130, 3:
        until(lambda: not running())
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=heed_ctrl_c) as client:
            until(lambda: len(running()) >= 4)
            left = running()
            client.send_signal(signal.SIGINT) if status == 130 else cluster.processes[0].kill()
            said = without_heartbeats(client.stderr.read())[0].strip()
        assert (client.returncode, said.count("\n")) == (status, 0), said
    for process in left:
        with contextlib.suppress(psutil.Error):
            process.kill()


def is_alive(process):
    with contextlib.suppress(psutil.Error):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def test_an_unreachable_scheduler_gives_one_message():
    with contextlib.closing(socket.socket()) as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        done = judge("run", "landmines", "dfs", "--cluster", address)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert done.stderr.startswith(f"judge: {address}: no scheduler answers")


@pytest.mark.parametrize("address", ["tcp://127.0.0.1", "foo://127.0.0.1:1", "tls://127.0.0.1:1"])
def test_a_malformed_address_gives_one_message(address):
    done = judge("run", "landmines", "dfs", "--cluster", address)
    assert (done.returncode, done.stderr.count("\n"), done.stderr.startswith(f"judge: {address}: ")) == (2, 1, True)
