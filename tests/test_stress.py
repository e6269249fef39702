import itertools
import shlex
from pathlib import Path

import pytest

from judge import Random
from judge.judging.shrinking.text_passes import text_passes
from solutions.landmines import flood, twoway
from tests.conftest import ROOT, as_json, judge, results, write
from tests.oracles import simulate_landmines

DFS = (ROOT / "solutions/landmines/dfs.py").read_text()
SORTING = {
    "p/problem.yaml": """
        judge: 1
        name: p
        signature: {function: best, arguments: {n: int, values: "list[int]", names: "list[str]"}, returns: int}
        groups: {all: {generate: [{with: make, n: 200}]}}
        solutions: {right: reference}
    """,
    "p/problem.py": """
        from judge import hookimpl

        def make(random, n):
            names = ["".join(random.choice("abc") for _ in range(5)) for _ in range(n)]
            return {"n": n, "values": [random.randint(1, 10**9) for _ in range(n)], "names": names}

        @hookimpl
        def judge_generators():
            return {"make": make}

        @hookimpl
        def judge_validate(arguments):
            assert arguments["n"] == len(arguments["values"]) == len(arguments["names"]) >= 3
            assert min(arguments["values"]) >= 1
    """,
    "p/solutions/right.py": "def best(n, values, names): return max(values)",
}
BARE = {
    "gen.py": """
        import random, sys
        n = random.randint(1, int(sys.argv[2]))
        print(n)
        print(*(random.randint(1, 1000) for _ in range(n)))
    """,
    "brute.py": "n = int(input()); a = list(map(int, input().split())); assert len(a) == n; print(max(a))",
}


def cells(rows):
    return sum(map(len, rows))


def grids():
    for size in itertools.count(1):
        for width in (width for width in range(1, size + 1) if size % width == 0):
            for rest in itertools.product("-M", repeat=size - 1):
                text = "-" + "".join(rest)
                yield [text[at : at + width] for at in range(0, size, width)]


@pytest.mark.parametrize(
    ("one", "other", "least"), [("flood", "dfs", 3), ("twoway", "dfs", 3), ("flood", "twoway", 8)], ids=str
)
def test_a_failure_shrinks_to_the_true_minimum(one, other, least):
    solve = {"flood": flood.num_clear, "twoway": twoway.num_clear, "dfs": simulate_landmines}
    assert cells(next(grid for grid in grids() if solve[one](grid) != solve[other](grid))) == least
    done = as_json("stress", "landmines", one, "--against", other)
    failure = done["failure"]
    layout = failure["arguments"]["layout"]
    assert (done["status"], failure["verdict"], cells(layout), failure["minimal"]) == (1, "WA", least, True)
    assert (failure["expected"], failure["actual"]) == (solve[other](layout), solve[one](layout))


def test_a_fault_that_needs_a_large_grid_is_found():
    write({"a.py": DFS.replace("return sum(visited)", "return min(sum(visited), 1000)")})
    failure = as_json("stress", "landmines", "a.py", "--cases", 60)["failure"]
    assert (failure["actual"], 1000 < cells(failure["arguments"]["layout"]) < 1100) == (1000, True)


@pytest.mark.parametrize(
    "names", ["deduction single-rules", "deduction pair-rules", "probability local", "probability unweighted"]
)
def test_a_wrong_minesweeper_solution_shrinks_to_a_small_board(names):
    failure = as_json("stress", *names.split())["failure"]
    assert (failure["verdict"], cells(failure["arguments"]["board"]) <= 30) == ("WA", True)


def test_a_large_board_shrinks_too():
    [result] = results("deduction", "single-rules", "--case", "pairs/10")
    assert len(result["shrunk"]["input"]) < len(result["failure"]["input"]) / 4


@pytest.mark.parametrize(
    "names", ["landmines dfs rescan", "deduction counting enumeration", "probability counting enumeration"]
)
def test_the_references_agree_with_brute_force(names):
    problem, reference, brute = names.split()
    done = as_json("stress", problem, reference, "--against", brute, "--cases", 60, "--cells", 12)
    assert (done["status"], done["failure"], done["cases_tried"] >= 30) == (0, None, True)


def test_the_printed_commands_replay_the_failure():
    done = judge("stress", "landmines", "twoway")
    assert "[-] -  M" in done.stdout
    said = dict(line.split(maxsplit=1) for line in done.stdout.splitlines() if line.startswith(("  rerun", "  saved")))
    assert "expected 1, got 2" in judge(*shlex.split(said["rerun:"])[1:]).stdout
    assert results("landmines", "dfs", "--case", said["saved:"])[0]["verdict"] == "AC"
    assert judge("solve", "landmines", "twoway", stdin=Path(said["saved:"]).read_text()).stdout == "2\n"


def test_a_saved_case_is_read_as_people_save_it():
    write({"a.in": "--M\r\n\r\n".encode("utf-16"), "b.in": "---\n--\n"})
    assert results("landmines", "flood", "--case", "a.in")[0]["cases"][0]["message"] == "expected 1, got 2"
    assert judge("run", "landmines", "flood", "--case", "b.in").stderr.startswith("judge: b.in:2: row 1 has length 2")


def test_the_kind_of_failure_is_kept():
    crash = "    if rows * cols < 3: return 0\n    if rows * cols > 5: raise KeyError(1)\n    visited ="
    write({"a.py": DFS.replace("    visited =", crash), "a.in": "-" * 40})
    [result] = results("landmines", "a.py", "--case", "a.in")
    assert (result["shrunk"]["input"], result["shrunk"]["message"][:8]) == ("------", "KeyError")


def test_a_slow_solution_is_reported_with_its_family_and_size():
    done = as_json("stress", "landmines", "rescan", "--group", "thin", "--cases", 20, "--time-limit", 0.2)
    failure = done["failure"]
    assert (failure["verdict"], failure["shrunk"], failure["family"][:4]) == ("TLE", False, "thin")
    assert failure["size"] - 1 <= cells(failure["arguments"]["layout"]) <= failure["size"]


def test_a_new_problem_gets_shrinking_from_its_types():
    write(SORTING | {"a.py": "def best(n, values, names): return max(values[:-1])"})
    one, two = (as_json("stress", "p", "a.py", "--jobs", jobs)["failure"]["arguments"] for jobs in (1, 2))
    assert one == two == {"n": 3, "values": [1, 1, 2], "names": ["", "", ""]}


def test_programs_without_a_spec():
    wrong = '#include <cstdio>\nint main() { int n, x, m = 0; scanf("%d", &n);'
    wrong += ' for (int i = 0; i < n && i < 4; i++) { scanf("%d", &x); if (x > m) m = x; } printf("%d", m); }'
    write(BARE | {"a.cpp": wrong})
    done = judge("stress", "a.cpp", "--generator", "gen.py", "--against", "brute.py")
    assert (done.returncode, "    5\n" in done.stdout and "expected: 5\n  actual:   4" in done.stdout) == (1, True), (
        done.stdout
    )
    assert "No validator vouches" in done.stdout
    rerun = next(line for line in done.stdout.splitlines() if "rerun:" in line)
    assert "expected '5', got '4'" in judge(*shlex.split(rerun)[2:]).stdout


def test_a_generator_that_ignores_its_seed_is_named():
    write(BARE | {"gen.py": "print(1); print(5)"})
    done = judge("stress", ".", "brute.py", "--generator", "gen.py", "--against", "brute.py", "--cases", 30)
    assert (done.returncode, "Only 1 input differed" in done.stdout) == (0, True)


def test_an_opponent_that_is_slow_sets_the_largest_size():
    write(SORTING | {"slow.py": "def best(n, values, names):\n    while n > 40: pass\n    return max(values)"})
    done = as_json("stress", "p", "right", "--against", "slow.py", "--cases", 20, "--time-limit", 0.1)
    assert (done["status"], done["families"][0]["largest"] <= 40) == (0, True)
    assert "the reference gets TLE" in done["notes"][0]


def test_an_opponent_that_crashes_is_no_fault_of_the_solution():
    write(SORTING | {"bad.py": "def best(n, values, names): return 1 // 0"})
    done = as_json("stress", "p", "right", "--against", "bad.py")
    assert (done["status"], done["failure"]["verdict"], done["failure"]["arguments"]["n"] >= 3) == (3, "JE", True)


@pytest.mark.parametrize(
    ("move", "verdict", "message"),
    [
        ("return 'reveal', 0, 0", "WA", "illegal move: (0,0) is revealed already"),
        ("return 'reveal', 0, 0 // (board[0][0] == '#')", "RTE", "ZeroDivisionError"),
        (
            "return next(('reveal', r, row.index('#')) for r, row in enumerate(board) if '#' in row)",
            "WA",
            "which is not sure to be safe",
        ),
    ],
    ids=["illegal", "crash", "guess"],
)
def test_a_bot_fails_on_a_small_board(move, verdict, message):
    write({"a.py": f"class MinesweeperBot:\n    def __init__(self, *_): pass\n    def next_move(self, board): {move}"})
    failure = as_json("stress", "minesweeper", "a.py")["failure"]
    rows, cols, _ = map(int, failure["arguments"]["board"].split("x"))
    assert (failure["verdict"], message in failure["message"], rows * cols <= 8) == (verdict, True, True)
    assert results("minesweeper", "a.py", "--case", failure["file"])[0]["cases"][0]["message"] == failure["message"]


def test_the_champion_never_guesses_while_a_cell_is_safe():
    done = as_json("stress", "minesweeper", "champion", "--cases", 80, "--cells", 100)
    assert (done["status"], done["cases_tried"]) == (0, 80)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("landmines", "Give PROBLEM and SOLUTION"),
        ("landmines dfs --group smal", "Did you mean 'small'?"),
        ("landmines dfs --group examples", "has no generators in those groups"),
        ("minesweeper random --against champion", "judged by its referee"),
    ],
)
def test_bad_usage(words, message):
    done = judge("stress", *words.split())
    assert (done.returncode, message in done.stderr) == (2, True)


def texts_after_shrinking(text):
    """Along seeded walks through what the passes for a bare text offer."""
    found, random = {text}, Random(1)
    for _ in range(30):
        current, passes = text, list(itertools.chain(*text_passes({"input": text})))
        while offered := [made["input"] for each in passes for made in each({"input": current})]:
            found.add(current := random.choice(offered))
    return [[line.split() for line in each.splitlines()] for each in found]


def is_grid(lines):
    return [len(row[0]) for row in lines[1:]] == [int(lines[0][-1])] * int(lines[0][0])


def is_queries(lines):
    n, q = map(int, lines[0])
    return (len(lines[1]), len(lines)) == (n, q + 2) and all(1 <= int(a) <= int(b) <= n for a, b in lines[2:])


def is_tests(lines):
    pairs = zip(lines[1::2], lines[2::2], strict=True)
    return len(lines) == 1 + 2 * int(lines[0][0]) and all(int(n[0]) == len(word[0]) for n, word in pairs)


@pytest.mark.parametrize(
    ("text", "is_valid", "shrinks"),
    [
        ("5 3\n70 80 90 10 20\n1 3\n2 2\n1 5\n", is_queries, True),
        ("4\n1 2\n1 3\n3 4\n", lambda lines: lines == [["4"], ["1", "2"], ["1", "3"], ["3", "4"]], False),
        ("3 3\n101\n110\n111\n", is_grid, True),
        ("3 4\n.#..\n##..\n....\n", is_grid, True),
        ("3\n.#.\n##.\n...\n", is_grid, True),
        ("3\n4\nabba\n2\nab\n5\nbbbab\n", is_tests, True),
        ("4\n3 1 4 2\n", lambda lines: sorted(map(int, lines[1])) == list(range(1, int(lines[0][0]) + 1)), False),
        ("5\n10 20 20 45 90\n", lambda lines: sorted(lines[1], key=int) == lines[1][: int(lines[0][0])], True),
    ],
    ids=range(8),
)
def test_bare_texts_of_the_usual_forms_stay_valid(text, is_valid, shrinks):
    reached = texts_after_shrinking(text)
    assert ([lines for lines in reached if not is_valid(lines)], len(reached) > 1) == ([], shrinks)


def test_a_tree_shrinks_by_its_vertices_and_faulty_hooks_cost_nothing():
    spec = SORTING["p/problem.yaml"].replace('values: "list[int]", names: "list[str]"', 'edges: "list[list[int]]"')
    code = """
        from judge import hookimpl
        @hookimpl
        def judge_generators():
            return {"make": lambda random, n: {"n": n, "edges": [[random.randint(0, v - 1), v] for v in range(1, n)]}}
        @hookimpl
        def judge_validate(arguments):
            edges = arguments["edges"]
            assert edges[0] and [v for _, v in edges] == list(range(1, arguments["n"]))
            assert all(0 <= u < v for u, v in edges)
        @hookimpl
        def judge_shrink(arguments): return 1 / 0
        @hookimpl
        def judge_draw_case(arguments): return 1 / 0
    """
    right = "def best(n, edges): return sum(u == 0 for u, _ in edges)"
    write({"p/problem.yaml": spec, "p/problem.py": code, "p/solutions/right.py": right, "a.py": right + " % 3"})
    done = judge("stress", "p", "a.py", "--cases", 8)
    assert (done.returncode, "best(4, [[0, 1], [0, 2], [0, 3]])" in done.stdout) == (1, True), done.stdout
    assert ("judge_shrink failed" in done.stdout, "judge_draw_case failed" in done.stderr) == (True, True)


def test_cases_that_a_generator_fails_to_make_are_told():
    write(SORTING | {"p/problem.py": SORTING["p/problem.py"].replace('{"n": n,', '{"n": n // (not 9 < n < 99),')})
    [note] = as_json("stress", "p", "right", "--cases", 40)["notes"]
    assert ("make lost 2" in note, "ZeroDivisionError" in note) == (True, True)
