"""Every form in which students hand in a Python solution."""

import pytest

from tests.conftest import ADD, run_case

# Not symmetric, so that swapped arguments are caught.
SPEC = ADD.replace("answer: 9", "answer: 5")
PLAIN = "def add(a, b):\n    return a - b\n"

FILES = {
    "hookimpl": "from judge import hookimpl\n@hookimpl\n" + PLAIN,
    "own marker": "import pluggy\n@pluggy.HookimplMarker('judge')\n" + PLAIN,
    "specname": "import judge\n@judge.hookimpl(specname='add')\ndef mine(a, b): return a - b",
    "plugin class": "from judge import hookimpl\nclass P:\n    @hookimpl\n    def add(self, a, b): return a - b",
    "undecorated": PLAIN,
    "other names": "def add(x, y): return x - y",
    "swapped names": "def add(b, a): return a - b",
    "one name fits": "def add(b, first): return first - b",
    "defaults": "def add(a=0, b=0, scale=1): return (a - b) * scale",
    "defaults, other names": "def add(x, y=0, scale=1): return (x - y) * scale",
    "default in between": "def add(a, scale=1, b=0): return (a - b) * scale",
    "keyword only": "def add(*, b, a): return a - b",
    "positional only": "def add(x, y, /): return x - y",
    "star": "def add(*values): return values[0] - values[1]",
    "double star": "def add(**values): return values['a'] - values['b']",
    "fewer": "def add(a): return a - 2",
    "cached": "import functools\nfrom judge import hookimpl\n@hookimpl\n@functools.cache\n" + PLAIN,
    "wrapped": "def loud(f):\n    return lambda *a, **k: f(*a, **k)\n@loud\n" + PLAIN,
    "assigned": "def solve(a, b): return a - b\nadd = solve",
    "imported": "from operator import sub as add",
    "alias class": "class Adder:\n    def sum(self, x, y): return x - y",
    "static method": "class Adder:\n    @staticmethod\n    def sum(x, y): return x - y",
    "main guard": PLAIN + "if __name__ == '__main__':\n    print(add(int(input()), 0))",
    "debug prints": "def add(a, b):\n    print('9\\n' * 1000)\n    return a - b",
    "numpy value": "import numpy as np\ndef add(a, b): return np.int32(a) - b",
    "program": "a = int(input())\nprint(a - int(input()))",
    "program with the name as a variable": "add = 0\nadd = int(input()) - int(input())\nprint(add)",
    "program with the name on a field": "import sys\nadd = complex(input()).real\nprint(int(add) - 2)",
    "program, blank lines and CRLF": "input()\nprint('\\r\\n\\r\\n5 \\r\\n')",
    "program that exits": "import sys\nsys.stdin.read()\nprint(5)\nsys.exit(0)",
    "program in a thread": "import threading\nthreading.Timer(0.05, print, [5]).start()",
    "program with fast input": "import os\nprint(eval(os.read(0, os.fstat(0).st_size).strip().replace(b'\\n', b'-')))",
    "program with its own stdout": "input()\nout = open(1, 'w')\nout.write('5')",
    "program with atexit": "import atexit\natexit.register(print, 5)",
    "BOM and CRLF": b"\xef\xbb\xbf" + PLAIN.replace("\n", "\r\n").encode(),
    "UTF-16": PLAIN.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 without a BOM": PLAIN.encode("utf-16-le"),
    "Windows-1252": ("# café\n" + PLAIN).encode("cp1252"),
    "declared encoding": ("# coding: koi8-r\nassert 'я' == '\\u044f'\n" + PLAIN).encode("koi8-r"),
}
FOLDERS = {
    "helper": {
        "work.py": "import helper\ndef add(a, b): return helper.minus(a, b)",
        "helper.py": "minus = int.__sub__",
    },
    "package": {"__init__.py": "from .core import add", "core.py": PLAIN},
    "subpackage": {"solution.py": "from lib.core import add", "lib/__init__.py": "", "lib/core.py": PLAIN},
    "enclosed": {"hw 1/é.py": "from h import f\ndef add(a, b): return f(a, b)", "hw 1/h.py": "f = int.__sub__"},
    "with tests": {"work.py": PLAIN, "test_work.py": "from work import add\nassert False", "notes.py": "not python!"},
    "with an old copy": {"work.py": PLAIN, "old/solution.py": "def add(a, b): return 0"},
    "program in a package": {"work.py": "input()\nprint(5)", "__init__.py": "", "tests/__init__.py": ""},
    "mac clutter": {"work.py": PLAIN, "__MACOSX/._work.py": b"\x00\x05", "._work.py": b"\x00\x05"},
    "own json": {"work.py": "import json\ndef add(a, b): return json.FIVE", "json.py": "FIVE = 5", "pickle.py": "1/0"},
    "data": {
        "w.py": "import pathlib\ndef add(a, b): return int((pathlib.Path(__file__).parent / 'n').read_text())",
        "n": "5",
    },
    "program": {"main.py": "from helper import FIVE\nprint(FIVE)", "helper.py": "FIVE = 5".encode("utf-16")},
}


@pytest.mark.parametrize("form", FILES)
def test_file(form):
    result = run_case(FILES[form], SPEC)
    assert result.verdict == "AC", result


@pytest.mark.parametrize("form", FOLDERS)
def test_folder(any_layers, form):
    result = run_case(FOLDERS[form], SPEC, name="mine")
    assert result.verdict == "AC", result


@pytest.mark.parametrize("name", ["json.py", "my solution (1).PY", "random.py", "v1.2.py"])
def test_file_name_does_not_matter(name):
    assert run_case("import json, random\njson.dumps(random.random())\n" + PLAIN, SPEC, name=name).verdict == "AC"


@pytest.mark.parametrize(
    "source",
    [
        "from functools import cache\n@cache\ndef rows(xs): return (xs[0], (1.5, 2))",
        "import functools\nclass K:\n    @functools.lru_cache\n    def rows(self, xs): return [xs[0], [1.5, 2]]",
        "import numpy\ndef rows(xs): return [numpy.array(xs[0]), [numpy.float32(1.5), numpy.int8(2)]]",
        "from fractions import Fraction\ndef rows(xs): return [xs[0], [Fraction(3, 2), 2]]",
        "assert open(0).read() == '1\\n2\\n3.0 4.0\\n'\nprint('3 4\\n1.5 2')",
    ],
)
def test_lists_cross_as_typed_data(source):
    spec = """
        judge: 1
        name: rows
        signature:
          {function: rows, arguments: {xs: "list[list[float]]"}, returns: "list[list[float]]", aliases: [K.rows]}
        imports: [numpy]
        groups: {all: {cases: [{xs: [[3, 4]], answer: [[3, 4], [1.5, 2]]}]}}
    """
    assert run_case(source, spec).verdict == "AC"


@pytest.mark.parametrize(
    ("source", "hint"),
    [
        ("", ""),
        ("def addd(a, b): return 5", "Is addd meant to be add?"),
        ("def Add(a, b): return 5\nprint(Add(1, 2))", "Is Add meant to be add?"),
        ("from judge import hookimpl\n@hookimpl\ndef adds(a, b): return 5", "Is adds meant to be add?"),
        ("class Adder:\n    def summ(self, a, b): return 5", "Is summ meant to be sum?"),
        ("class Adder:\n    def __init__(self, n): pass\n    def sum(self, a, b): return 5", ""),
        ("class Helper:\n    def add(self, a, b): return 5", "add must be at the top level"),
        ("def add(x): return 5", ""),
        ("def add(a, b, c): return 5", ""),
    ],
)
def test_a_missing_or_misfitting_function_gets_the_signature(source, hint):
    result = run_case(source, SPEC)
    assert result.verdict == "CE"
    assert "def add(a: int, b: int) -> int" in result.message
    assert result.details.hint.startswith(hint) and bool(result.details.hint) == bool(hint)


def test_two_candidates_in_a_folder_are_not_guessed_between():
    result = run_case({"old.py": PLAIN, "new.py": PLAIN}, SPEC, name="mine")
    assert (result.verdict, result.message) == ("CE", "any of these could be the solution: new.py, old.py")


@pytest.mark.parametrize("source", ["def solve(a, b): return 1\nprint(solve(1, 2))", "open('grid.txt')", "input()"])
def test_a_program_that_fails_in_any_way_is_told_the_signature(source):
    assert "def add(a: int, b: int) -> int" in run_case(source, SPEC).details.hint


def test_a_helper_that_does_not_compile_is_named():
    result = run_case({"work.py": "import helper\n" + PLAIN, "helper.py": "\ndef broken(:"}, SPEC, name="mine")
    assert result.verdict == "CE"
    assert result.message.startswith("SyntaxError") and result.message.endswith("(helper.py, line 2)")
