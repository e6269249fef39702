"""However the judge ends, it leaves no process and no folder behind."""

import os
import signal
import subprocess
import tempfile
import time

import psutil
import pytest

from tests.conftest import ADD, JUDGE, heed_ctrl_c, run_case, write

SPINNER = "def add(a, b):\n    open('started', 'w').close()\n    while True: pass\n"


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def alive(processes):
    def lives(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return [process for process in processes if lives(process)]


def end_and_watch(arguments, started, how, temporary):
    """Start the judge, end it once `started`, and wait for all of its processes to go."""
    pipe = subprocess.PIPE
    environment = os.environ | {"TMPDIR": temporary}
    with subprocess.Popen(
        [JUDGE, *arguments], stdin=pipe, stderr=pipe, env=environment, start_new_session=True, preexec_fn=heed_ctrl_c
    ) as judge:
        judge.stdin.write(b"1 2")
        judge.stdin.close()
        eventually(started)
        family = psutil.Process(judge.pid).children(recursive=True)
        try:
            assert len(family) >= 2
            if how == "ctrl-c":
                os.killpg(judge.pid, signal.SIGINT)
                assert judge.wait() == 130
                assert b"Traceback" not in judge.stderr.read()
            else:
                (os.killpg if how == "kill all" else os.kill)(judge.pid, signal.SIGKILL)
            eventually(lambda: not alive(family))
        finally:
            for process in alive(family):
                process.kill()


@pytest.mark.parametrize("without", ["", "linux"])
@pytest.mark.parametrize("how", ["ctrl-c", "kill", "kill all"])
@pytest.mark.parametrize("command", ["run", "solve"])
def test_an_ended_judge_takes_its_solutions_along(monkeypatch, without, how, command):
    monkeypatch.setenv("JUDGE_WITHOUT", without)
    write({"problem/problem.yaml": ADD + "      - {a: 1, b: 2, answer: 3}\n", "mine.py": SPINNER})
    with tempfile.TemporaryDirectory() as temporary:
        os.chmod(temporary, 0o755)

        def started():
            running = sum("started" in files for _, _, files in os.walk(temporary))
            return running == (2 if command == "run" else 1)

        jobs = ["--jobs", "2"] if command == "run" else []
        end_and_watch([command, "problem", "mine.py", "--time-limit", "300", *jobs], started, how, temporary)
        assert os.listdir(temporary) == []


@pytest.mark.parametrize("how", ["ctrl-c", "kill"])
def test_an_ended_check_takes_its_lines_along(tmp_path, how):
    write({"tests.sh": "sleep 200 & timeout 200 sh -c 'touch started; sleep 200'\n", "answers.txt": "1\n"})
    end_and_watch(["check", "--time-limit", "300"], lambda: os.path.exists("started"), how, str(tmp_path))


def test_what_a_solution_forks_on_the_portable_path_ends_with_it(monkeypatch):
    monkeypatch.setenv("JUDGE_WITHOUT", "linux")
    result = run_case("import os, time\ndef add(a, b):\n    return os.fork() or time.sleep(200)")
    pid = int(result.details.actual)
    eventually(lambda: not psutil.pid_exists(pid) or not alive([psutil.Process(pid)]))
