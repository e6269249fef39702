"""Feedback is true of this failure: each cause is named where it holds, and only there."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from tests.conftest import ADD, JUDGE, as_json, judge, results, run_case, write
from tests.test_languages import needs

TWICE = "judge: 1\nname: twice\nlimits: {time: 3s, memory: 512MB}\ngroups: {g: {cases: [{input: '21', answer: '42'}]}}"
C = "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n"
JAVA = "public class A {\npublic static void main(String[] a) throws Exception {\n%s\n}\n%s }"


def failure(name, source):
    if not name.endswith(".py") or "pypy" in source:
        needs(name.rpartition(".")[2])
    return run_case(source, TWICE, name=name)


@pytest.mark.parametrize(
    ("name", "source", "cause", "words"),
    [
        ("a.py", "print(2 * int(input('n: ')))", "prompt", "'n: ' is printed too"),
        ("a.py", 'print(3 * int(input(f"Number {1}? ")))', "prompt", "Call input() with no text."),
        ("a.c", C + 'int main() { printf("Enter n: "); puts("42"); }', "prompt", "Without it, the output is right"),
        ("a.py", "print(42)\nexit(1)", "exit status", "Its output is right, but any exit status"),
        ("a.py", "while True: print(2 * int(input()))", "exit status", "it crashes after printing it"),
        ("a.c", C + 'void main() { puts("42"); }', "exit status", "'void main' leaves the exit status undefined"),
        ("a.py", "open('out.txt', 'w').write('42')", "output file", "It wrote the file out.txt"),
        ("a.c", C + 'int main() { freopen("x.out", "w", stdout); puts("42"); }', "output file", "x.out"),
        ("a.py", "print(open('input.txt').read())", "input file", "The input comes on stdin"),
        ("a.py", "import multiprocessing\nmultiprocessing.Pool(2).map(abs, [1])", "denied call", "may not start"),
        ("a.py", "import os\nos.system('echo 42')", "denied call", "by way of system()"),
        ("a.c", C + 'int main() { if (fork() == 0) puts("42"); }', "denied call", "by way of fork()"),
        ("A.java", JAVA % ('new ProcessBuilder("true").start();', ""), "denied call", "may not start"),
        ("a.py", "print(2 * int(input()), file=open('x', 'w'))\nprint('Done')", "output file", "the file x,"),
        ("a.py", "ASK = 'Your number '\nprint(2 * int(input(ASK)))", "prompt", "Without it, the output is right"),
        ("a.py", "print(2 * int(input()))\ninput('Press Enter')", "prompt", "Without it, the output is right"),
    ],
    ids=range(16),
)
def test_a_cause_is_named(confined, name, source, cause, words):
    result = failure(name, source)
    assert (result.cause, words in result.details.hint) == (cause, True), result


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.py", "def ask(): return input('n: ')\nprint(int(input()))"),
        ("a.py", "print('Total:', int(input()))"),
        ("a.py", "print(41)\nexit(1)"),
        ("a.py", "open('log', 'w').write('x')\nprint(41)"),
        ("a.py", "import sys\nprint('Permission denied', file=sys.stderr)\nprint(41)"),
        ("a.c", C + 'int main(int n, char **a) { if (n > 5) fork(); puts("41"); }'),
        ("a.c", C + 'int main() { puts("41"); system("pause"); }'),
        ("a.c", C + 'int main() { system("color 0a"); puts("41"); } // a doubling system (part 1)'),
        ("a.py", "open('debug.log', 'w').write('x')\n1 / 0"),
        ("a.py", "raise PermissionError('the account is locked')"),
        ("a.py", "import sys\ntry: open('settings')\nexcept OSError as error: print(error, file=sys.stderr)\n1 / 0"),
    ],
    ids=range(11),
)
def test_no_cause_is_made_up(confined, name, source):
    result = failure(name, source)
    assert (result.verdict != "AC", result.cause, result.details.hint) == (True, "", "")


@pytest.mark.parametrize(
    ("name", "source", "message"),
    [
        (
            "A.java",
            JAVA % ("f(0);", "static int f(int n) { return 1 / n; }"),
            "ArithmeticException: / by zero (A.java, line 5)",
        ),
        (
            "A.java",
            JAVA % ('Integer.parseInt("x");', ""),
            'NumberFormatException: For input string: "x" (A.java, line 3)',
        ),
        (
            "A.java",
            JAVA % ("f(0);", "static int f(int n) { return 1 + f(n + 1); }"),
            "StackOverflowError (A.java, line 5)",
        ),
        (
            "A.java",
            JAVA % ("new Thread(() -> { throw new Error(); }).start();", ""),
            "Error (A.java, line 3), and then",
        ),
        ("a.js", "\nnull.x", "TypeError: Cannot read"),
        ("a.rs", 'fn main() {\npanic!("no") }', "panicked: no (a.rs, line 2)"),
        ("a.cpp", "#include <vector>\nint main() { return std::vector<int>().at(1); }", "std::out_of_range: vector"),
        ("a.c", "#include <assert.h>\nint main() { assert(1 > 2); }", "Assertion: `1 > 2' failed (a.c, line 2)"),
        ("a.py", "#!/usr/bin/env pypy3\n[][0]", "IndexError: list index out of range (a.py, line 2)"),
    ],
    ids=range(9),
)
def test_a_crash_leads_with_its_error(name, source, message):
    assert failure(name, source).message.startswith(message)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def f(n): return n and 1 + f(n - 1)\nf(3_000_000)", "deeper than the judge allows"),
        (
            "import sys\nsys.setrecursionlimit(999)\ndef f(n): return n and 1 + f(n - 1)\nf(5000)",
            "999 that it set itself",
        ),
        ("left = [0] * 3_000_000\ndef f(a): return a and f(a.pop() or a)\nf(left)", "deeper than the judge allows"),
    ],
    ids=range(3),
)
def test_finite_recursion_is_not_called_endless(source, words):
    result = run_case(source, TWICE.replace("3s", "20s").replace("512MB", "2GB"))
    assert (result.verdict, words in result.details.hint, "never" in result.details.hint) == ("RTE", True, False)


def test_endless_recursion_in_c_stays_a_crash():
    result = failure("a.c", "int f(volatile int n) { return f(n + 1) + n; }\nint main() { return f(0); }")
    assert (result.verdict, "SIGSEGV" in result.message) == ("RTE", True)


def test_grade_lists_the_causes_and_teaches_without_a_case(confined):
    students = {
        "prompt": ("print(2 * int(input('n: ')))", "a prompt"),
        "status": ("print(2 * int(input()))\nexit(3)", "exit status"),
        "file": ("print(2 * int(input()), file=open('o', 'w'))", "to a file"),
        "denied": ("import socket\ninput()\nsocket.socket()", "system call"),
        "imports": ("import pandas\ninput()", "No module named 'pandas'"),
    }
    write({"p/1.in": "987", "p/1.ans": "1974"} | {f"class/{name}.py": source for name, (source, _) in students.items()})
    for student in as_json("grade", "p", "class", "--out", "out")["students"]:
        words = students[student["id"]][1]
        told = Path("out", student["feedback"]).read_text()
        assert (words in student["review"][0], words in told) == (True, True), told
        assert not re.search("large|987|1974", told)


@pytest.mark.parametrize(
    ("source", "call"),
    [
        ("def add(a, b): return 0", "add([2, None], 'x y')"),
        ("class Adder:\n    def sum(self, a, b): return 0", "Adder().sum([2, None], 'x y')"),
    ],
    ids=["function", "method"],
)
def test_a_functions_input_is_shown_as_a_call(source, call):
    spec = ADD.replace("{a: int, b: int}", '{a: "list[int | None]", b: str}').replace(
        "a: 7, b: 2", "a: [2, null], b: x y"
    )
    write({"p/problem.yaml": spec, "a.py": source})
    printed = judge("run", "p", "a.py").stdout
    assert (f"  call:     {call}\n" in printed, "input" in printed) == (True, False)


def test_full_points_are_never_called_not_accepted():
    groups = (
        "{sample: {points: 0, cases: [{input: a, answer: b}]}, secret: {points: 20, cases: [{input: c, answer: c}]}}"
    )
    write({"p/problem.yaml": f"judge: 1\nname: p\ngroups: {groups}", "a.py": "print(input())"})
    assert judge("run", "p", "a.py").stdout.endswith(
        "Not accepted: it fails in sample, though that does not lower its score.\n"
    )


@pytest.mark.parametrize("typed", ["./-x.py", "./~x.py", "it's $HOME.py", "no\xa0break.py", "./right", "-named"])
def test_a_rerun_line_works_when_pasted(typed):
    wrong = "def add(a, b): return 0"
    write({"-p/problem.yaml": ADD, "-p/solutions/right.py": "def add(a, b): return 9", "-p/solutions/-named.py": wrong})
    if typed != "-named":
        write({f"{typed}/a.py" if typed == "./right" else typed: wrong})
    [line] = re.findall(r"rerun: +(.*)", judge("run", "--", "./-p", typed).stdout)
    environment = os.environ | {"PATH": f"{Path(JUDGE).parent}:{os.environ['PATH']}"}
    again = subprocess.run(["bash", "-c", line], capture_output=True, text=True, env=environment)
    assert (again.returncode, "expected 9, got 0" in again.stdout) == (1, True), line


def test_a_sanitizers_own_overflow_is_not_blamed_on_the_program():
    needs("c")
    deep = "int f(int n) { volatile char a[9], b[9], c[9]; a[0] = b[0] = c[0] = 0; return n ? f(n - 1) + a[0] : 0; }"
    write({"p/problem.yaml": TWICE, "a.c": f'{C}{deep}\nint main() {{ printf("%d", f(900000)); }}'})
    [found] = results("p", "a.c")
    assert (found["verdict"], found["failure"]["traceback"]) == ("WA", "")


def test_a_syntax_error_in_eval_is_a_crash():
    assert failure("a.py", "eval(input() + '+')").verdict == "RTE"


def test_a_file_that_needs_its_headers_gets_a_command_that_works():
    files = {
        "-my sum.c": '#include <stdio.h>\n#include "one.h"\nint main(void) { printf("%d", one()); }',
        "one.h": "int one(void);",
        "one.c": "int one(void) { return 1; }",
    }
    write({"p/1.in": "", "p/1.ans": "1", "unused.py": "print(2)"} | files)
    failed = judge("run", "./p", f"./{next(iter(files))}")
    assert "A file is judged alone" in failed.stdout
    [line] = re.findall(r"rerun: +(.*)", failed.stdout)
    pasted = judge("-c", line, command=["bash"], env={"PATH": f"{Path(JUDGE).parent}:{os.environ['PATH']}"})
    assert (pasted.returncode, "unused" in line) == (0, False), pasted.stdout + pasted.stderr


def test_a_missing_module_that_is_nowhere_gets_no_advice_on_folders():
    write({"p/1.in": "", "p/1.ans": "1", "sum.py": "import first"})
    assert "folder" not in judge("run", "./p", "sum.py").stdout
