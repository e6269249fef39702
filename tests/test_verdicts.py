"""Each verdict, from a real process."""

import os
import subprocess
import sys

import pytest

from tests.conftest import ADD, run_case


def body(*lines):
    return "import os, sys, time, threading\ndef add(a, b):\n" + "".join(f"    {line}\n" for line in lines)


@pytest.mark.parametrize(
    ("source", "verdict", "message"),
    [
        (body("return a + b"), "AC", ""),
        (body("return a - b"), "WA", "expected 9, got 5"),
        (body("while True: pass"), "TLE", "more than 0.3 s of CPU"),
        (body("x = b'x' * (200 << 20)", "return 9"), "MLE", "128 MB"),
        (body("while True: print('x' * 1000)"), "OLE", "more than 1 MB"),
        (body("return a // 0"), "RTE", "ZeroDivisionError: integer division or modulo by zero (mine.py, line 3)"),
        ("def add(a, b)\n    return 9\n", "CE", "SyntaxError: expected ':' (mine.py, line 1)"),
    ],
    ids=lambda value: value if len(value) < 4 else "",
)
def test_verdict_with_any_layers(any_layers, source, verdict, message):
    result = run_case(source, seconds=0.3 if verdict == "TLE" else None)
    assert result.verdict == verdict
    assert message in result.message


@pytest.mark.parametrize("without", ["", "linux"])
def test_a_sleeper_is_told_so_and_where(monkeypatch, without):
    monkeypatch.setenv("JUDGE_WITHOUT", without)
    result = run_case(body("print('before')", "time.sleep(100)"), seconds=0.1)
    assert result.verdict == "TLE"
    assert "asleep or blocked" in result.message
    assert "time.sleep(100)" in result.details.traceback
    assert result.details.printed == "before"


@pytest.mark.parametrize(
    ("source", "verdict", "message"),
    [
        (body("print(9)"), "WA", "returned None"),
        (body("return True"), "WA", "the bool True"),
        (body("return 9.0"), "WA", "the float 9.0"),
        (body("return '9'"), "WA", "the str '9'"),
        (body("return {9}"), "WA", "a set"),
        (body("x = []", "x.append(x)", "return x"), "WA", "a list"),
        (body("return 'x' * (2 << 20)"), "OLE", "1 MB"),
        (body("sys.exit()"), "RTE", "exit() (mine.py, line 3)"),
        (body("exit(3)"), "RTE", "exit(3) (mine.py, line 3)"),
        (body("os._exit(0)"), "RTE", "without returning"),
        (body("return int(input())"), "RTE", "EOFError"),
        (body("os.abort()"), "RTE", "SIGABRT"),
        (body("import ctypes", "ctypes.string_at(0)"), "RTE", "SIGSEGV"),
        (body("return [0] * 10**11"), "MLE", "asked for more"),
        (body("open('big', 'wb').write(bytes(2 << 20))"), "OLE", "a file"),
        (
            body("[threading.Thread(target=time.sleep, args=[9]).start() for _ in range(70)]", "time.sleep(9)"),
            "RTE",
            "thread",
        ),
        ("import sys\nsys.exit()\ndef add(a, b): return 9\n", "CE", "exit() (mine.py, line 2)"),
        ("n = input()\ndef add(a, b): return 9\n", "CE", "EOFError: EOF when reading a line (mine.py, line 1)"),
        ("import yaml\ndef add(a, b): return 9\n", "CE", "No module named 'yaml'"),
        ("x = " + "(" * 5000, "CE", "mine.py"),
        (b"\x7fELF\x02\x01\x00\xff" * 9, "CE", "mine.py"),
        ("input()\nprint('nine')", "WA", "must be a whole number, not 'nine'"),
        ("input()\nprint(9, 1, 0)", "WA", "'1' comes after"),
        ("input()", "WA", "printed nothing"),
        ("import sys\ninput()\nsys.stdout.buffer.write(b'\\xff9')", "WA", "\\xff9"),
        ("input()\nprint('9\\u200b')", "WA", "9\\u200b"),
        ("input()\nprint(9)\nexit(2)", "RTE", "exit(2)"),
        ("input(); input(); input()", "RTE", "EOFError"),
        ("import threading\ninput()\nthreading.Thread(target=lambda: 1 / 0).start()", "RTE", "ZeroDivisionError"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_fault_is_named(source, verdict, message):
    result = run_case(source)
    assert (result.verdict, message in result.message) == (verdict, True), result


def test_endless_recursion_is_a_crash_with_a_short_traceback():
    result = run_case(body("return add(a, b)"), ADD.replace("128MB", "256MB"))
    assert result.verdict == "RTE"
    assert "never ends" in result.details.hint
    assert len(result.details.traceback) < 500


@pytest.mark.parametrize("seconds", [0.03, 0.1, 0.3])
def test_endless_recursion_is_named_whenever_time_runs_out(seconds):
    result = run_case(body("return 1 + add(a, b) + add(b, a)"), ADD.replace("128MB", "256MB"), seconds=seconds)
    assert "recursion" in result.details.hint


def test_the_last_lines_printed_are_shown_too():
    printed = run_case(body("print(*range(5000), sep='\\n')", "1 / 0")).details.printed
    assert printed.startswith("0\n1\n") and printed.endswith("4998\n4999") and len(printed) < 200


def test_slow_endless_printing_is_ole_but_a_loop_after_much_printing_is_tle():
    roomy = ADD.replace("output: 1MB", "output: 500MB")
    assert run_case(body("while True: print(1)"), roomy, seconds=1).verdict == "OLE"
    assert run_case(body("print('x' * 500_000)", "while True: pass"), roomy, seconds=0.3).verdict == "TLE"


def test_ignoring_the_stop_signal_does_not_help():
    source = body("import signal", "signal.signal(signal.SIGXCPU, signal.SIG_IGN)", "while True: pass")
    assert run_case(source, seconds=0.2).verdict == "TLE"


def test_memory_is_seen_after_the_main_thread_ends(confined):
    source = """
        import ctypes, threading, time
        def hog():
            time.sleep(0.1)
            held = b"x" * (200 << 20)
            time.sleep(60)
        def add(a, b):
            threading.Thread(target=hog).start()
            ctypes.CDLL(None).pthread_exit(0)
    """
    assert run_case(source).verdict == "MLE"


def test_a_large_judge_does_not_show_in_the_solutions_memory():
    ballast = b"x" * (300 << 20)
    result = run_case(body("return 9"))
    assert result.verdict == "AC"
    assert result.memory_kb < len(ballast) // 1024 // 5


@pytest.mark.skipif(sys.platform != "linux", reason="pins processes to a core")
def test_waiting_for_a_core_is_not_held_against_a_solution():
    # The solution needs 0.15 s of CPU, and gets it only after the idle limit of 1.6 s has passed.
    cores, rivals = os.sched_getaffinity(0), []
    os.sched_setaffinity(0, [min(cores)])
    try:
        rivals += [subprocess.Popen(["sh", "-c", "while :; do :; done"], start_new_session=True) for _ in range(14)]
        result = run_case(body("while time.process_time() < 0.15: pass", "return 9"), seconds=0.3)
    finally:
        os.sched_setaffinity(0, cores)
        for rival in rivals:
            rival.kill()
            rival.wait()
    assert (result.verdict, result.wall_ms > 3 * result.cpu_ms) == ("AC", True)


def test_traceback_has_only_the_students_frames():
    result = run_case("import json\ndef helper():\n    json.loads('{')\ndef add(a, b):\n    helper()\n")
    assert result.details.traceback.split("\n")[:5] == [
        "Traceback (most recent call last):",
        '  File "mine.py", line 5, in add',
        "    helper()",
        '  File "mine.py", line 3, in helper',
        "    json.loads('{')",
    ]
    assert result.details.traceback.count("File") == 2


def test_what_a_solution_prints_cannot_drive_the_terminal():
    result = run_case(body("print('\\x1b[2J\\x07')", "raise ValueError('\\x1b]0;title')"))
    assert result.details.printed == "\\x1b[2J\\x07"
    assert "\x1b" not in result.message + result.details.traceback
