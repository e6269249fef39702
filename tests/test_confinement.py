"""What a solution cannot do, tried on the test's own files, listener and processes; and what it can."""

import json
import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.conftest import ADD, JUDGE, ROOT, judge, new_context, run_case, run_cases, write

TWO_CASES = ADD + "      - {a: 4, b: 5, answer: 9}\n"
REFUSALS = (
    "PermissionError",
    "OSError: [Errno 18]",  # Landlock, of a link or a move between folders
    "ValueError: not allowed to raise maximum limit",  # how Python words EPERM from setrlimit
)
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can change its uid")


def error_from(statement):
    """The error that the statement raises in a solution, such as "PermissionError: ..."; or nothing."""
    imports = "import ctypes, fcntl, mmap, os, resource, signal, socket, subprocess, sys"
    result = run_case(f"{imports}\ndef add(a, b):\n    {statement}\n    return 9\n")
    assert result.verdict in ("AC", "RTE"), result
    return result.message


def refused(statement):
    """Only confinement's own answer counts. Any other error means that the statement tried nothing."""
    error = error_from(statement)
    assert not error or error.startswith(REFUSALS), error
    return bool(error)


@pytest.fixture
def canary():
    """A file that any user may read and write, so that only confinement protects it."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "canary")
        path.write_text("alive")
        path.chmod(0o666)
        os.chmod(folder, 0o777)
        yield path


def test_the_probe_can_tell_when_nothing_refuses(canary, monkeypatch):
    monkeypatch.setenv("JUDGE_WITHOUT", "landlock,seccomp")
    assert not refused(f"open('{canary}').read()")
    assert not refused("socket.socket()")


@pytest.mark.parametrize("statement", ["open('no-such-file')", "import no_such_module"])
def test_the_probe_takes_no_other_error_for_a_refusal(statement):
    with pytest.raises(AssertionError, match=r"no.such"):
        refused(statement)


@pytest.mark.parametrize(
    "statement",
    [
        "open(PATH).read()",
        "open(PATH, 'w')",
        "open(PATH + '.new', 'w')",
        "os.open(PATH, os.O_RDONLY | os.O_TRUNC)",
        "os.truncate(PATH, 0)",
        "os.remove(PATH)",
        "os.rename(PATH, 'stolen')",
        "os.link(PATH, 'linked')",
        "os.symlink(PATH, 'linked'); open('linked').read()",
        "os.chmod(PATH, 0)",
        "os.utime(PATH, (0, 0))",
        "os.listdir(os.path.dirname(PATH))",
    ],
)
def test_a_canary_is_out_of_reach(confined, canary, statement):
    before = canary.stat()
    assert refused(statement.replace("PATH", repr(str(canary))))
    assert canary.stat() == before
    assert os.listdir(canary.parent) == ["canary"]


def test_answers_cache_and_neighbours_are_out_of_reach(confined, cache, tmp_path):
    write({"classmate.py": "SECRET = 1"})
    assert run_case("def add(a, b): return 9").verdict == "AC"
    stored = next(path for path in cache.rglob("*") if path.is_file())
    for path in (stored, ROOT / "answers.txt", tmp_path / "problem/problem.yaml", tmp_path / "classmate.py"):
        assert path.exists()
        assert refused(f"open('{path}').read()")
    assert refused(f"os.listdir('{cache}')")
    assert refused("open(f'/proc/{os.getppid()}/environ').read()")


def test_the_reference_cannot_be_read(confined):
    assert refused(f"open('{ROOT}/solutions/landmines/dfs.py').read()")
    assert refused(f"open('{pytest.__file__}').read()")


@pytest.mark.parametrize(
    "statement",
    [
        f"import judge; judge.__path__ = ['{ROOT}/judge']; import judge.bundled.solutions.landmines.dfs",
        f"sys.path.append('{ROOT}/solutions/landmines'); import dfs",
    ],
    ids=["in the package", "on the path"],
)
def test_the_reference_cannot_be_imported(confined, monkeypatch, statement):
    # Python takes a folder that it may not list for an empty one, so the error alone proves nothing.
    assert error_from(statement).startswith(("PermissionError", "ModuleNotFoundError"))
    monkeypatch.setenv("JUDGE_WITHOUT", "landlock")
    monkeypatch.setattr("judge.execution.system._can_drop_uid", lambda: False)
    assert error_from(statement) == ""


def test_a_link_in_a_solutions_folder_brings_nothing_in(canary):
    write({"mine/plain": "its own"})
    os.symlink(canary, "mine/linked")
    source = "import os\ndef add(a, b): raise Exception(*sorted(os.listdir(os.path.dirname(__file__))))"
    assert run_case({"work.py": source}, name="mine").message.startswith("Exception: ('plain', 'work.py')")


@pytest.mark.parametrize("kind", ["SOCK_STREAM", "SOCK_DGRAM"])
def test_the_tests_own_listener_hears_nothing(confined, kind):
    with socket.socket(type=getattr(socket, kind)) as listener:
        listener.bind(("127.0.0.1", 0))
        listener.setblocking(False)
        if kind == "SOCK_STREAM":
            listener.listen()
        assert refused(f"s = socket.socket(type=socket.{kind}); s.connect({listener.getsockname()}); s.send(b'x')")
        with pytest.raises(BlockingIOError):
            listener.accept() if kind == "SOCK_STREAM" else listener.recv(1)


@pytest.mark.parametrize(
    "statement",
    [
        "os.fork() or os._exit(0)",
        "subprocess.run([sys.executable, '-c', ''])",
        "os.execv(sys.executable, ['python', '-c', ''])",
        "os.kill(PID, signal.SIGTERM)",
        "fcntl.fcntl(1, fcntl.F_SETOWN, PID)",
        "resource.prlimit(PID, resource.RLIMIT_NOFILE, (3, 3))",
        "resource.setrlimit(resource.RLIMIT_CPU, (-1, -1))",
        "mmap.mmap(-1, 4096)",
        "os.memfd_create('x')",
        "os.setsid()",
        "open(__file__, 'a')",
    ],
)
def test_other_processes_and_limits_are_out_of_reach(confined, statement):
    with subprocess.Popen(["sleep", "60"]) as bystander:
        try:
            assert refused(statement.replace("PID", str(bystander.pid)))
            assert bystander.poll() is None
        finally:
            bystander.kill()


def test_the_environment_is_clean(any_layers, monkeypatch):
    monkeypatch.setenv("COURSE_TOKEN", "secret")
    assert run_case("import os\ndef add(a, b): return 9 * ('COURSE_TOKEN' not in os.environ)").verdict == "AC"


def test_nothing_is_kept_between_cases(any_layers):
    source = """
        import builtins, os
        calls = []
        def add(a, b):
            fresh = not (calls or os.listdir() or hasattr(builtins, "mark") or "MARK" in os.environ)
            calls.append(1)
            builtins.mark = os.environ["MARK"] = "1"
            os.mkdir("closed", 0)
            open("note", "w").close()
            for _ in range(1200):
                os.mkdir("d")
                os.chdir("d")
            return 9 * fresh
    """
    deep = source if any_layers in ("", "landlock") else source.replace("1200", "3")  # as each user
    assert [result.verdict for result in run_cases(deep, TWO_CASES)] == ["AC", "AC"]


def test_randomness_and_hashing_repeat():
    source = "import random, numpy\ndef add(a, b): return hash((random.random(), numpy.random.rand(), 'text'))"
    messages = {result.message for _ in range(2) for result in run_cases(source, TWO_CASES)}
    assert len(messages) == 1
    assert messages.pop().startswith("expected 9, got")


@pytest.mark.parametrize(
    ("payload", "ending", "verdict"),
    [
        (b'{"verdict": "AC", "score": 1}', "os._exit(0)", "RTE"),
        (b'["Broken", "not my fault"]', "os._exit(0)", "RTE"),
        (b'["Ready", 0]', "os._exit(0)", "RTE"),
        (b"cos\nsystem\n(S'touch unpickled'\ntR.", "os._exit(0)", "RTE"),
        (b"[" * 50_000, "os._exit(0)", "RTE"),
        (b'["Value", 9]', "return 0", "RTE"),
        (b'["Value", 9]', "while True: pass", "TLE"),
        (b'["Value", 8]', "os._exit(0)", "WA"),
    ],
    ids=range(8),
)
def test_a_result_cannot_be_forged(payload, ending, verdict):
    frame = len(payload).to_bytes(4, "big") + payload
    source = f"""
        import contextlib, os
        def add(a, b):
            for descriptor in range(1, 64):
                with contextlib.suppress(OSError):
                    os.write(descriptor, {frame!r})
            {ending}
    """
    assert run_case(source, seconds=0.3).verdict == verdict
    assert not os.path.exists("unpickled")


ORDINARY = """
    from __future__ import annotations
    import asyncio, dataclasses, datetime, decimal, functools, hashlib, logging, pathlib, resource
    import shutil, sys, tempfile, threading, zlib
    from concurrent.futures import ThreadPoolExecutor
    import numpy as np

    @dataclasses.dataclass
    class Pair:
        a: int
        b: int

    @functools.cache
    def one():
        return int(decimal.Decimal("0.1") * 10)

    def depth(n):
        return n and 1 + depth(n - 1)

    def add(a, b):
        sys.setrecursionlimit(10**6)
        try:
            resource.setrlimit(resource.RLIMIT_STACK, (2**26, 2**26))
        except ValueError:
            assert sys.platform != "linux"
        assert depth(60_000) == 60_000
        with ThreadPoolExecutor(20) as threads:
            assert sum(threads.map(depth, [1000] * 40)) == 40_000
        with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as file:
            pathlib.Path(folder, "x").write_text("é")
            shutil.copyfile(f"{folder}/x", "copy")
            file.write(zlib.compress(hashlib.sha256(b"").digest()))
        asyncio.run(asyncio.sleep(0))
        logging.warning("%s", datetime.datetime.now())
        "é".encode("cp437")
        import sqlite3, unicodedata
        assert np.linalg.det(np.eye(50) @ np.eye(50)) == 1 and np.fft.fft([1, 1])[0] == 2
        np.random.default_rng().random()
        return sum(dataclasses.astuple(Pair(a, b))) * one()
"""


def test_ordinary_code_runs(any_layers):
    result = run_case(ORDINARY)
    assert result.verdict == "AC", result


def test_without_seccomp_landlock_still_guards_files(confined, canary, monkeypatch):
    monkeypatch.setenv("JUDGE_WITHOUT", "seccomp")
    assert refused(f"open('{canary}').read()")


@as_root
def test_without_landlock_root_drops_its_uid(confined, canary, cache, monkeypatch):
    monkeypatch.setenv("JUDGE_WITHOUT", "landlock")
    canary.chmod(0o600)
    assert run_case("import os\ndef add(a, b): return 9 * (os.getuid() == os.getgid() == 65534)").verdict == "AC"
    assert refused(f"open('{canary}').read()")
    assert refused("open(__file__, 'a')")
    assert refused("socket.socket()")
    assert new_context().store.root.stat().st_mode & 0o777 == 0o700


def test_a_kernel_without_landlock_is_noticed_and_reported(confined):
    old_kernel = (
        "import errno, os, sys, pyseccomp as s\n"
        "f = s.SyscallFilter(s.ALLOW)\nf.add_rule(s.ERRNO(errno.ENOSYS), 444)\nf.load()\n"
        "os.execv(sys.argv[1], sys.argv[1:])"
    )
    write({"problem/problem.yaml": ADD, "mine.py": "def add(a, b): return a + b"})
    done = judge("run", "problem", "mine.py", "--json", command=[sys.executable, "-c", old_kernel, JUDGE])
    assert done.returncode == 0
    assert json.loads(done.stdout)["confinement"]["missing"] == ["landlock"]
    assert done.stderr.startswith("judge: running without landlock")
    assert done.stderr.count("\n") == 1


def test_doctor_reports_what_it_tried(confined, any_layers):
    can = json.loads(judge("doctor", "--json").stdout)["solution_can"]
    assert can["read outside its folders"] == (any_layers in ("landlock", "linux"))
    assert can["start a process"] == (any_layers in ("seccomp", "linux"))
    assert ("fully confined" in judge("doctor").stdout) == (not any_layers)
