import hashlib
import itertools
import json
from unittest.mock import ANY

import pytest

from judge import Random
from judge.judging.problem_checks import check_problem
from problems.landmines import drawing, families, kit
from solutions.landmines import dfs, recursive, rescan, vectorised
from tests.conftest import judge, new_context
from tests.oracles import simulate_landmines, sweep_landmines

RIGHT = [dfs.num_clear, recursive.LandMines().numClear, vectorised.num_clear, rescan.num_clear, sweep_landmines]


@pytest.fixture(scope="module")
def bundled():
    """Each case's name, grid and expected answer."""
    with new_context() as context:
        problem = context.load("landmines")
        check_problem(context, problem)
        return context.code(problem).ask(grids_and_answers, problem.cases)


def grids_and_answers(problem, cases):
    arguments = {case.name: problem.arguments(case) for case in cases}
    return {case.name: (arguments[case.name]["layout"], problem.answer(case, arguments[case.name])) for case in cases}


def test_the_examples(bundled):
    layouts = [bundled[f"examples/{number}"][0] for number in (1, 2, 3, 4)]
    for solve in (*RIGHT, simulate_landmines):
        assert [solve(layout) for layout in layouts] == [1, 3, 12, 21]


def test_every_grid_of_up_to_ten_cells_agrees_with_the_simulation():
    for rows, cols in ((r, c) for r in range(1, 11) for c in range(1, 10 // r + 1)):
        for rest in itertools.product("-M", repeat=rows * cols - 1):
            cells = "-" + "".join(rest)
            layout = [cells[row * cols : (row + 1) * cols] for row in range(rows)]
            drawn = "".join(drawing.reachable(layout)).count("o")
            assert {drawn, *(solve(layout) for solve in RIGHT)} == {simulate_landmines(layout)}, layout


@pytest.mark.parametrize("family", families.ALL)
def test_each_family_is_valid_at_any_size_and_agrees_with_the_simulation(family):
    for cells in (*range(1, 60), *range(60, 200, 7)):
        case = family(Random(cells), cells)
        kit.judge_validate(case)
        assert {solve(case["layout"]) for solve in RIGHT} == {simulate_landmines(case["layout"])}, case


def test_the_bundled_answers_are_right_large_and_varied(bundled):
    for name, (layout, answer) in bundled.items():
        assert sweep_landmines(layout) == answer, name
    large = [(layout, answer) for layout, answer in bundled.values() if len(layout) * len(layout[0]) > 49_000]
    assert len({answer for _, answer in large if answer > 10_000}) >= 15
    assert {(1, 50_000), (50_000, 1)} <= {(len(layout), len(layout[0])) for layout, _ in large}


def test_the_cases_are_the_same_on_every_python(bundled):
    assert hashlib.sha256(json.dumps(bundled).encode()).hexdigest()[:16] == "78f8ab492f4aa32a"


def test_verify_passes_and_the_bundled_solutions_get_their_verdicts():
    done = judge("verify", "landmines", "--json")
    assert {
        result["solution"]: (result["verdict"], result["score"]) for result in json.loads(done.stdout)["results"]
    } == {
        "dfs": ("AC", 100),
        "recursive": ("AC", 100),
        "vectorised": ("AC", 100),
        "rescan": ("TLE", 40),
        "flood": ("WA", 0),
        "twoway": ("WA", 0),
        "dfs.cpp": ("AC", 100),
        "LandMines.java": ("AC", 100),
        "rescan.cpp": ("TLE", ANY),
    }
    assert ({check["status"] for check in json.loads(done.stdout)["checks"]}, done.returncode) == ({"ok"}, 0)


@pytest.mark.parametrize(
    "typed",
    [
        "--M- -MM- ---- ----",
        b"\xef\xbb\xbf--M-\r\n-MM-\r\n\r\n----\r\n----\r\n\r\n",
        "--M-\n-MM-\n----\n----".encode("utf-16"),
        '{ "--M-", "-MM-", "----", "----" }',
        "['--m-',\t'-mm-','----','----']",
        '"--M- -MM- ---- ----"',
        "--M-,\n-MM-,\n----,\n----,\n",
        "-,-,M,-\n-,M,M,-\n-,-,-,-\n-,-,-,-\n",
        "- - M -\n- M M -\n- - - -\n- - - -\n",
        "-\t-\tM\t-\n-\tM\tM\t-\n-\t-\t-\t-\n-\t-\t-\t-\n",
        json.dumps([list(row) for row in ("--M-", "-MM-", "----", "----")], indent=1),
    ],
    ids=range(11),
)
def test_solve_reads_a_grid_as_people_type_it(typed):
    done = judge("solve", "landmines", stdin=typed)
    assert (done.returncode, done.stdout) == (0, "12\n")


def test_single_cells_on_one_line_are_a_column():
    assert kit.judge_read_input("- - M\n") == {"layout": ["-", "-", "M"]}


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("---\n\n---\n--\n", "stdin:4: row 2 has length 2, but row 0 has length 3"),
        ("M-", "stdin:1: there is a mine at (0,0)"),
        ("-" * 50_001, "stdin:1: the grid has 50,001 cells"),
        ("", "stdin:1: the grid is empty"),
        ("-" * (17 << 20), "stdin: is larger than the limit of 16 MB"),
        ("-,-,M\n-,,M\n", "stdin:2: cell (1,1) is empty"),
        ("-;M;\n-;-;\n", "stdin:1: cell (0,2) is empty"),
        ("-\t\tM\n-\t\t-\n", "stdin:1: cell (0,1) is empty"),
        ("- -   M\n- M   -\n", "stdin:1: cell (0,2) is empty"),
        ('{"-- -",\n "-M -"}', "stdin:1: cell (0,2) is empty"),
        ('{"--",\n "", "-M"}', "stdin:2: cell (1,0) is empty"),
        ("-,-\n-,-\n-,-,M", "stdin:3: row 2 has length 3"),
    ],
    ids=range(12),
)
def test_solve_refuses_a_bad_grid(typed, message):
    done = judge("solve", "landmines", stdin=typed)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert done.stderr.startswith(f"judge: {message}")
