import ast
import json
from pathlib import Path

import pytest

import judge as api
from judge.judging.trials import feedback
from judge.specs.notebooks import code_of_notebook, notebook_with
from tests.classes import NAMES, PROBLEM, RIGHT, scores, zipped
from tests.conftest import ADD, ROOT, as_json, judge, results, run_case, write

ADDS = "def add(a, b):\n    return a + b"
SUBTRACTS = "def add(a, b):\n    return a - b"
STARTER = 'def add(a: int, b: int) -> int:\n    raise NotImplementedError("write your solution here")\n'
SUM = 'judge: 1\nname: sum\ngroups: {all: {cases: [{input: "7 2", answer: "9"}]}}'
READS = "a, b = map(int, input().split())"
FOR_EVER = "while True:\n    pass"


def notebook(*cells, outputs=(), **fields):
    """A heading and a blank cell come first, and count for nothing."""
    code = [
        {"cell_type": "code", "metadata": {}, "source": cell.splitlines(keepends=True), "outputs": list(outputs)}
        for cell in ("", *cells)
    ]
    heading = {"cell_type": "markdown", "metadata": {}, "source": "def add(a, b): return 0"}
    return json.dumps({"cells": [heading, *code], "metadata": {}, "nbformat": 4} | fields, indent=1).encode()


def run_notebook(*cells, spec=ADD, **options):
    return run_case(notebook(*cells), spec, name="hw.ipynb", **options)


def picture(megabytes):
    return {"output_type": "display_data", "data": {"image/png": "A" * megabytes * 2**20}}


def python_of(cell):
    text = code_of_notebook(notebook(cell)).data.decode()
    return ast.unparse(ast.parse(text))


def test_magics_are_left_out():
    magics = "%matplotlib inline\n!pip install 'it \\\n  more\nlen?\n??np.sum\npip install numpy\nx = 1"
    assert python_of(magics) == "x = 1"
    assert python_of("if x:\n    !echo (\nelse:\n    y = %pwd\n") == "if x:\n    pass\nelse:\n    pass"
    assert python_of("\n# a remark\n%%capture out\n%%timeit -n 1\nx = 1\n%time y = 2") == "x = 1\ny = 2"
    assert python_of("  x = 1\n  y = 2") == python_of(">>> x = 1\n>>> y = 2") == "x = 1\ny = 2"


def test_python_that_looks_like_a_magic_is_kept():
    code = "\n".join(
        [
            "a = (7\n% 2)\nb = [1\n  != 2]\nc = 7 \\\n% 4",
            'd = """\n%d\n!x = !y\nwhat?\n"""',
            "e = 'x = !y'  # why?\nf = '''it's\n%s''' % '\\'('",
        ]
    )
    assert python_of(code) == ast.unparse(ast.parse(code))


def test_outputs_metadata_and_encoding_do_not_change_what_is_stored():
    plain = notebook(ADDS, "print('é')")
    others = [
        notebook(ADDS, "print('é')", outputs=[picture(1), {"data": float("nan")}], metadata={"colab": {}}),
        notebook(ADDS.replace("\n", "\r\n"), "print('é')\n"),
        b"\xef\xbb\xbf" + plain.replace(b"\n", b"\r\n"),
        json.dumps(json.loads(plain), ensure_ascii=False).encode("utf-16"),
    ]
    assert {code_of_notebook(other) for other in others} == {code_of_notebook(plain)}


def test_a_line_of_the_stored_file_is_placed_in_its_cell():
    code = code_of_notebook(notebook("x = 1\n" * 150, "%time x\nsorted(x)"))
    name = f"hw.ipynb{code.ending}"
    frames = [(name, code.data.decode().split("\n").index("sorted(x)") + 1, "")]
    assert feedback.place_of(frames) == "hw.ipynb, cell 2, line 2"
    assert feedback.traceback({name: code.data}, frames) == '  File "hw.ipynb", cell 2, line 2\n    sorted(x)'


def test_scratch_work_costs_nothing():
    result = run_notebook(
        "from google.colab import drive\ndrive.mount('/content')",
        "import matplotlib.pyplot as plt, operator, time\nget_ipython().system('ls')\ndisplay(1)",
        "%%bash\nrm 'x",
        "name = input()\nexit()\nfiles = !ls",
        "print('unclosed'\n1 / 0\ndef add(a, b):\n    time.time()\n    return operator.add(a, b)\nadd(1)",
        "def draft(:\n    pass",
        FOR_EVER,
        "times = []\nwhile True:\n    times.append(add(1, 2))\n    print(times)\nplt.plot(times)",
        "time.sleep(60)\nbig = list(range(10**10))",
        "import unittest\nunittest.main()",
    )
    assert result.verdict == "AC", result


@pytest.mark.parametrize(
    "cells",
    [
        ["table = {}\nfor i in range(9):\n    table[i] = i", "def add(a, b): return table[a] + b"],
        ["t = []", "def fill(): t.extend(range(9))\ndef add(a, b): return t[a] + b", "print(fill())"],
        ["def start():\n    global k\n    k = 2\ndef add(a, b): return a + k", "start()"],
        ["t = [[0]]\nrow = t[0]\nrow[0] = 2", "def add(a, b): return a + t[0][0]"],
        ["class Adder: pass", "Adder.sum = lambda self, a, b: a + b"],
        ["from decimal import *\ngetcontext().prec = 1", "def add(a, b): return int(Decimal(26) / 3)"],
        [
            "ops = {}\ndef op(f): ops[f.__name__] = f",
            "@op\ndef p(a, b): return a + b",
            "add = lambda a, b: ops['p'](a, b)",
        ],
        ["x = 1", "from __future__ import annotations", "def add(a: Unknown, b): return a + b"],
        ["import asyncio\nk = await asyncio.sleep(0, 2)", "def add(a, b): return a + k"],
        [SUBTRACTS, "%%time\n" + ADDS],
        ["class Solution:\n    def add(self, a, b): return a + b", "Solution().add(1, int(input()))"],
        ["from judge import hookimpl\nk = int('2')\n@hookimpl(specname='add')\ndef mine(a, b): return a + k"],
    ],
)
def test_what_the_function_needs_is_run(cells):
    result = run_notebook(*cells)
    assert result.verdict == "AC", result


def test_a_crash_names_the_cell_and_shows_its_line():
    result = run_notebook("%%time\ndef half(a):\n    !ls\n    return a // 0", "def add(a, b):\n    return half(a)")
    assert (result.verdict, result.error_place) == ("RTE", "hw.ipynb, cell 1, line 4")
    assert 'File "hw.ipynb", cell 2, line 2, in add\n    return half(a)' in result.details.traceback


def test_a_timeout_names_the_cell():
    result = run_notebook("x = 1", "def add(a, b):\n    while True: a += 1", seconds=0.2)
    assert (result.verdict, '"hw.ipynb", cell 2, line 2, in add' in result.details.traceback) == ("TLE", True)


@pytest.mark.parametrize(
    ("cells", "verdict", "message"),
    [
        (["x = (", "def add(a, b):\n    return a +"], "CE", "SyntaxError: invalid syntax (hw.ipynb, cell 2, line 2)"),
        (["def add(a, b: Lost): pass"], "CE", "name 'Lost' is not defined (hw.ipynb, cell 1, line 1)"),
        (["%%writefile a.py\n" + ADDS], "CE", "a %%writefile cell is left out (hw.ipynb, cell 1, line 1)"),
        (["def ad(a, b): pass", FOR_EVER], "CE", "there is no function called add"),
        (
            ["j = 1 / 0\nk = j + 1", "def add(a, b): return a + k"],
            "RTE",
            "name 'k' is not defined, since cell 1, line 1 failed with ZeroDivisionError",
        ),
        (["import nowhere", "def add(a, b): return nowhere.add(a, b)"], "RTE", "No module named 'nowhere'"),
        (["k = !ls", "def add(a, b): return len(k)"], "RTE", "a shell line is left out"),
        (["def plus(a, b)\n    pass", "def add(a, b): return plus(a, b)"], "RTE", "cell 1, line 1 failed with Syntax"),
    ],
)
def test_the_real_cause_is_named(cells, verdict, message):
    result = run_notebook(*cells)
    assert (result.verdict, message in result.message) == (verdict, True), result
    assert "__left_out__" not in result.details.traceback


def test_a_table_that_was_half_filled_is_explained():
    result = run_notebook("t = [1]\nt.append(1 / 0)", "def add(a, b): return a + t[-1]", "import nowhere\nprint(t)")
    note = "[the notebook went on after cell 1, line 2 failed with ZeroDivisionError: division by zero]"
    assert (result.verdict, result.details.printed) == ("WA", note)


@pytest.mark.parametrize(
    ("cells", "verdict"),
    [
        (["import nowhere\n1 / 0\nexit()", READS, "x = = 1", "nowhere.plot(a)\ndisplay(a)", "print(a + b)"], "AC"),
        ([READS, "if __name__ == '__main__':\n    print(a + b)\nexit()", "print('scratch')"], "AC"),
        ([READS, "c = a // 0", "print(9)"], "RTE"),
        (["import nowhere", READS, "print(nowhere.add(a, b))"], "RTE"),
        ([READS, "print(a + b"], "CE"),
        ([READS, "print(a + b)", "print('scratch')"], "WA"),
    ],
)
def test_a_program(cells, verdict):
    result = run_notebook(*cells, spec=SUM)
    assert result.verdict == verdict, result


def test_a_class_and_a_bot():
    guess = ROOT / "tests/released/0.1.0/guess"
    stack = "class Box:\n    def __init__(self): self.items = []\n    def size(self): return len(self.items)"
    write(
        {
            "bot.ipynb": notebook((guess / "solutions/halving.py").read_text(), "Player().guess()"),
            "box.ipynb": notebook(stack, "box = Box()\nwhile True: box.size()"),
            "box/problem.yaml": """
                judge: 1
                name: box
                signature: {class: Box, methods: {size: {returns: int}}}
                groups: {all: {cases: [{calls: [{size: [], answer: 0}]}]}}
            """,
        }
    )
    assert [results(guess, "bot.ipynb")[0]["score"], results("./box", "box.ipynb")[0]["verdict"]] == [10, "AC"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "it is empty"),
        (notebook(ADDS)[:-30], "its JSON breaks off at line"),
        (b"[" * 100_000, "nested too deeply"),
        (b'{"cells": [{"cell_type": "code", "source": [1]}]}', "a code cell has no text"),
        (b'{"nbformat": 3, "worksheets": []}', "old format"),
        (notebook("x <- 1", metadata={"kernelspec": {"name": "ir", "language": "R"}}), "is a notebook for R"),
        (notebook("x = 1", metadata={"language_info": {"name": "julia"}}), "is a notebook for julia"),
        (notebook("x = 1\n" * 200_000), "more than 1 MB of code"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_notebook_that_cannot_be_judged_gets_one_message(data, message):
    write({"p/problem.yaml": ADD, "hw.ipynb": data})
    done = judge("run", "./p", "hw.ipynb")
    assert (done.returncode, message in done.stderr, "Traceback" in done.stderr) == (2, True, False), done.stderr


def test_a_cell_that_defeats_the_parser_is_only_scratch():
    assert run_notebook("x = " + "(" * 5000, "y = " + "1+" * 100_000 + "1", "z = '\0'", ADDS).verdict == "AC"


@pytest.mark.parametrize(
    "files",
    [
        {"hw.ipynb": notebook(SUBTRACTS), "mine.py": ADDS},
        {"hw.ipynb": notebook(SUBTRACTS), "mine.py": "print(int(input()) + int(input()))"},
        {"hw.ipynb": notebook(ADDS), "add.py": STARTER},
        {
            "hw.ipynb": notebook("from ops import plus", "def add(a, b): return plus(a, b)"),
            "ops.py": "plus = int.__add__",
        },
        {"hw.ipynb": notebook(ADDS), ".ipynb_checkpoints/hw-checkpoint.ipynb": notebook(SUBTRACTS)},
        {"hw.ipynb": notebook(ADDS), "Untitled.ipynb": notebook("1 + 1"), "broken.ipynb": b"{"},
        {"broken.ipynb": b"{", "mine.py": ADDS},
        {"notes.ipynb": notebook(SUBTRACTS), "a.c": '#include <stdio.h>\nint main() { getchar(); puts("9"); }'},
    ],
)
def test_the_solution_among_several_files(files, confined):
    assert run_case(files, name="folder").verdict == "AC"
    write(files, "class/ann")
    assert scores(as_json("grade", "problem", "class", "--out", "out")) == {"ann": ("AC", 1)}


def test_every_command_takes_a_notebook():
    files = {name: text for name, text in PROBLEM.items() if "solutions" not in name}
    write(files | {"top/solutions/right.ipynb": notebook_with(RIGHT).encode()})
    write({"hw.ipynb": notebook("from pick import best", "def top(v): return best(v)", outputs=[picture(7)])})
    write({"pick.py": "best = max"})
    assert [(result["solution"], result["verdict"]) for result in results("./top")] == [("right", "AC")]
    assert judge("solve", "./top", "hw.ipynb", stdin="1 5 2").stdout == "5\n"
    assert judge("stress", "./top", "hw.ipynb", "--cases", 5).returncode == 0
    assert api.run("./top", Path("hw.ipynb")).verdict == "AC"


@pytest.mark.parametrize("layout", NAMES)
def test_a_class_that_hands_in_notebooks(layout, confined):
    handed_in = {
        "plain": ("hw.ipynb", notebook(RIGHT, "top([])", outputs=[picture(6)])),
        "zipped": (
            "hw.zip",
            zipped({"a/hw.ipynb": notebook("from b import *\ndef top(v): return m(v)"), "a/b.py": "m = max"}),
        ),
        "typo": ("hw.ipynb", notebook("def top(values)\n    return 1")),
        "damaged": ("hw.ipynb", b"{"),
    }
    download = {
        NAMES[layout].format(name=name, number=number, file=file): data
        for number, (name, (file, data)) in enumerate(handed_in.items(), 101)
    }
    write(PROBLEM | {"class.zip": zipped(download)})
    report = as_json("grade", "top", "class.zip", "--out", "out")
    assert scores(report) == {"plain": ("AC", 100), "zipped": ("AC", 100), "typo": ("CE", 0), "damaged": ("CE", 0)}
    told = "".join(path.read_text() for path in Path("out/feedback").glob("*.txt"))
    assert "hw.ipynb, cell 1, line 1" in told
    assert "hw.ipynb is not a notebook that can be read" in told


def test_a_copy_in_a_notebook_is_noticed(confined):
    reference = (ROOT / "solutions/landmines/dfs.py").read_text() + "\n" + RIGHT
    write(PROBLEM | {"top/solutions/right.py": reference, "class/ann.ipynb": notebook("%cd x", reference)})
    report = as_json("grade", "top", "class", "--out", "out", "--similarity")
    assert "the same code as your reference solution" in str(report["students"][0]["review"])
    assert len(report["similar"]) == 1


def test_a_starter_may_be_a_notebook():
    write({"p/problem.yaml": ADD})
    assert judge("new", "./p", "hw.ipynb").returncode == 0
    [cell] = json.loads(Path("hw.ipynb").read_text())["cells"]
    assert "def add(a: int, b: int) -> int:\n" in cell["source"]
    assert "NotImplementedError" in results("./p", "hw.ipynb")[0]["failure"]["message"]
