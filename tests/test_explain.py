import json
import re

import pytest

from judge import Random
from mines.explain.reasons import Reasons
from mines.generation import positions
from mines.rules.notation import read_rows
from mines.solver.analysis import analyse
from problems.deduction import problem as deduction
from tests.conftest import judge, write
from tests.oracles import ARTICLE_BOARD, ARTICLE_CORNER, count_layouts
from tests.test_commands import on_a_terminal
from tests.test_engine import scattered

WALL = ["#####", "11211", "00000"]
# A 50/50 on the left, which is best guessed at once, and a cell that touches no number on the right.
FAR_APART = ["#1#" + "F" * 56 + "#"]


def explain(rows, *options):
    done = judge("explain", "-", *options, stdin="\n".join(rows))
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout) if "--json" in options else done.stdout


def test_json_has_the_contracts_fields():
    found = explain(WALL, "--mines", 2, "--json")
    assert (found["format"], found["exact"], found["deductions"][0]) == (1, True, "SMSMS")
    assert found["probabilities"][0] == [0, 1, 0, 1, 0]
    assert found["best_move"] in [["reveal", 0, col] for col in (0, 2, 4)]
    assert explain(["1F"], "--json")["best_move"] is None


def test_the_champions_move_comes_with_the_chance_of_winning():
    assert explain(["##", "11"], "--mines", 1, "--json")["win"] == {"probability": 0.5, "fraction": "1/2"}
    assert explain(WALL, "--mines", 2, "--json")["win"]["fraction"] == "1"
    # An end tells where the mine is if it survives; the middle is as safe, and tells nothing.
    assert re.search(r"reveal \(0,[02]\), with a 33.33%.*\n.*winning is 2/3 = 66.67%", explain(["###"], "--mines", 1))
    fresh = explain(["#" * 30] * 16, "--mines", 99, "--json")
    assert (fresh["best_move"], fresh["win"]) == (["reveal", 0, 0], None)


def test_a_safe_move_has_its_reason_and_the_steps_that_lead_to_it():
    # The rules work from the right, so seventy other mines are found before the two cells on the left.
    rows = ["#1#1" + "001#1" * 70]
    found = explain(rows, "--json")
    assert found["best_move"] == ["reveal", 0, 0]
    assert found["why"] == "it is safe, since the 1 at (0,1) has all its mines"
    assert [item["cell"] for item in found["certain"][60:]] == [[0, 2], [0, 0]]
    assert explain(rows).endswith(f"Best move: reveal (0,0): {found['why']}.\n")
    assert explain(["###"], "--given", "0,1=safe", "--json")["why"] == "it is safe, as given"


def test_the_safest_cell_is_named_and_marked_when_the_advice_is_another():
    rows = ["#3###", "FF###", "#3###"]
    chances, _ = count_layouts(rows, 6)
    found = explain(rows, "--mines", 6, "--exact", "--json")
    assert chances[tuple(found["safest"]["cell"])] == min(chances.values()) < chances[tuple(found["best_move"][1:])]
    assert found["safest"]["fraction"] == str(min(chances.values()))
    text = explain(rows, "--mines", 6)
    assert "Safest cell: (1,2), with a 25.00% chance of a mine." in text
    assert re.findall(r"(?m)^(\d) \|.* ([*+]\d+%)", text) == [("0", "*38%"), ("1", "+25%")]


def test_a_tie_names_no_other_cell_as_the_safest():
    found = explain(["###"], "--mines", 1, "--json")
    assert found["safest"]["cell"] == found["best_move"][1:]
    assert "afest cell" not in explain(["###"], "--mines", 1)


def test_a_large_map_also_shows_a_safest_cell_that_is_far_away():
    text = explain(FAR_APART, "--density", "0.2")
    assert "only the part around (0,0)" in text
    assert re.search(r"around the safest cell, \(0,59\):\n.* 59\n.*\n0 \|.* \+20%\n", text)


def test_the_map_reads_without_colour_and_has_it_on_a_terminal():
    plain = explain(ARTICLE_CORNER, "--mines", 9)
    assert "2 |   2   F 20%   F 80% 20%" in plain and "\x1b" not in plain
    write({"board.txt": "\n".join(ARTICLE_CORNER)})
    assert "\x1b[31m80%" in on_a_terminal("explain", "board.txt", "--mines", "9")


def test_the_assumed_prior_is_stated():
    assert "prior chance 0.2.\nThat prior is an assumption" in explain(WALL)
    assert "assumption" not in explain(WALL, "--density", "20%")


def test_single_and_conditional_queries():
    options = "--mines", 29, "--exact", "--cell"
    assert "(5,9) is a mine with chance 103/118 = 87.29%." in explain(ARTICLE_BOARD, *options, "5,9")
    assert "(7,7) is a mine: " in explain(ARTICLE_BOARD, *options, "7,7", "--given", "5,9=mine")
    found = explain(ARTICLE_CORNER, "--mines", 9, "--given", "2,4=SAFE", "--exact", "--json")
    assert (found["layouts"], found["fractions"][5][5], found["deductions"][2]) == (9, "1/9", "2FMFSM")


def test_arrangements_have_the_articles_weights():
    found = explain(ARTICLE_BOARD, "--mines", 29, "--arrangements", "--json")
    layouts = sorted(sorted(item["layouts"] for item in region["arrangements"]) for region in found["regions"])
    # The article's weights, times the two 50/50s that it sets aside.
    assert [4 * 15, 4 * 103] in layouts and [4 * 1, 4 * 13, 4 * 13, 4 * 13, 4 * 78] in layouts
    assert re.search(r"\(2,4\) \(4,2\) +2 +36 +80.00%", explain(ARTICLE_CORNER, "--mines", 9, "--arrangements"))


@pytest.mark.parametrize("step", ["singles", "pairs", "chains", "total"])
def test_the_numbers_in_each_reason_really_settle_the_cell(step):
    """With the cells above it filled in and every unnamed number blanked out, brute force agrees."""
    kinds = set()
    for seed in range(12):
        case = deduction.judge_generators()[step](Random(seed), 25, few=True)
        analysis = analyse(case["board"], case["total_mines"])
        reasons, known = Reasons(analysis), {}
        for cell in reasons.certain_cells():
            reason, position, is_mine = (
                reasons.reason_for(cell),
                analysis.board.position(cell),
                reasons.marks[cell] == "M",
            )
            kinds.add(
                "total"
                if "total" in reason
                else "chains"
                if "no other" in reason
                else "pairs"
                if "shares" in reason
                else "singles"
            )
            if "total" in reason:
                assert 0 < count_layouts(case["board"])[0][position] < 1
            elif "overlap" not in reason:
                named = {(int(r), int(c)) for r, c in re.findall(r"at \((\d+),(\d+)\)", reason)}
                rows = [
                    [known.get((r, c), seen if seen in "#F" or (r, c) in named else "-") for c, seen in enumerate(row)]
                    for r, row in enumerate(case["board"])
                ]
                assert count_layouts(rows)[0][position] == is_mine, (case, reason)
            known[position] = "F" if is_mine else "-"
    assert step in kinds


@pytest.mark.parametrize(
    "typed",
    [
        "# # # # #\n1 1 2 f 1\n0 0 0 0 0\n",
        "#,#,#,#,#\n\n1,1,2,F,1\n0;0;0;0;0",
        "       col 0 col 1 col 2 col 3 col 4\nrow 0   #  #  #  #  #\nrow 1 1 1 2 F 1\nRow 2: 0 0 0 0 0\n",
        "```text col 0 col 1 col 2 col 3 col 4 row 0 # # # # # row 1 1 1 2 F 1 row 2 0 0 0 0 0 ```",
        "  0 1 2 3 4\n +---------\n0 | # # # # #\n1 | 1 1 2 F 1\n2 | 0 0 0 0 0",
        "  1 2 3 4 5\n1 # # # # #\n2 1 1 2 F 1\n3 0 0 0 0 0",
        "##### / 112F1 / 00000",
        '["#####", "112F1", "00000"]',
        "[['#','#','#','#','#'], ['1','1','2','F','1'], ['0','0','0','0','0']]",
        "#\t#\t#\t#\t#\n1\t1\t2\tF\t1\n0\t0\t0\t0\t0",
        ",0,1,2,3,4\n0,#,#,#,#,#\n1,1,1,2,F,1\n2,0,0,0,0,0",
        ",col 0,col 1,col 2,col 3,col 4\nrow 0,#,#,#,#,#\nrow 1,1,1,2,F,1\nrow 2,0,0,0,0,0",
        "| | | | | |\n|-|-|-|-|-|\n|#|#|#|#|#|\n|1|1|2|F|1|\n|0|0|0|0|0|",
        "#,#,#,#,#,\n1,1,2,F,1,\n0,0,0,0,0",
        "#####,,\n112F1,,\n00000,,",
        "\t# # # # #\n\t1 1 2 F 1\n\t0 0  0 0 0\n\t",
        "# # # # #; 1 1 2 F 1; 0 0 0 0 0",
        "#,#,#,#,# 1,1,2,F,1 0,0,0,0,0",
        '["#####", "112F1",\n "00000"]',
        "{{'#','#','#','#','#'}, {'1','1','2','F','1'}, {'0','0','0','0','0'}};",
        "[#][#][#][#][#]\n[1][1][2][F][1]\n[0][0][0][0][0]",
        json.dumps([list("#####"), list("112F1"), list("00000")], indent=2),
        '"#,#,#,#,#",\n"1,1,2,F,1",\n"0,0,0,0,0",',
        "row 0 '#' '#' '#' '#' '#'\nrow 1 '1' '1' '2' 'F' '1'\nrow 2 '0' '0' '0' '0' '0'",
    ],
    ids=range(24),
)
def test_boards_as_people_type_them(typed):
    assert read_rows(typed)[0] == ["#####", "112F1", "00000"]


@pytest.mark.parametrize(
    ("typed", "line", "cell"),
    [
        ("#,1,,1,#\n1,1,,1,1", 1, "(0,2)"),
        ("\n#;1; ;1;#\n1;1; ;1;1", 2, "(0,2)"),
        ("#\t1\t\t1\t#\n1\t1\t\t1\t1", 1, "(0,2)"),
        ('"#","1",""\n"1","1",""', 1, "(0,2)"),
        (",1,#\n,1,1", 1, "(0,0)"),
        ("#,1,,\n1,1,,", 1, "(0,2)"),
        ("#,1,0\n1,1,", 2, "(1,2)"),
        ("#,1\n1,1\n,\n", 3, "(2,0)"),
        ("#1 1#\n11 11", 1, "(0,2)"),
        ("# 1   1 #\n1 1   1 1", 1, "(0,2)"),
        ("#1 \n 1#", 2, "(1,0)"),
        ('["#1 1#", "11 11"]', 1, "(0,2)"),
        ("[['#' '1' ' ']\n ['1' '1' ' ']]", 1, "(0,2)"),
        ("| # | 1 |   |\n| 1 | 1 |   |", 1, "(0,2)"),
        (",0,1,2\n0,#,1,\n1,1,1,", 2, "(0,2)"),
        ("row 0,,1,#\nrow 1,,1,1", 1, "(0,0)"),
        ("#1,,11", 1, "(1,0)"),
    ],
    ids=range(17),
)
def test_an_empty_cell_is_named(typed, line, cell):
    done = judge("explain", "-", stdin=typed)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith(f"judge: stdin:{line}: cell {cell} is empty. Write 0")


def test_a_separator_after_every_row_is_read_with_a_warning():
    done = judge("explain", "-", "--json", stdin="#,1,\n1,1,\n")
    assert json.loads(done.stdout)["board"] == ["#1", "11"]
    assert "stdin:1: every row ends with a separator, and the empty cell (0,2)" in done.stderr


def test_column_numbers_are_not_taken_for_a_row_when_a_column_is_empty():
    done = judge("explain", "-", stdin="  0 1 2\n0 # 1\n1 1 1")
    assert done.returncode == 2
    assert "stdin:2: row 0 has length 2, but 3 columns are numbered" in done.stderr


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (["", "FF", "1#"], [], "b.txt:3: no layout fits: the 1 at (1,0) touches too many flags: 2"),
        (["###", "131"], [], "b.txt:2: no layout fits: the "),
        (WALL, ["--mines", 1], "no layout has a total of 1: the board needs at least 2"),
        (["#1#", "1#"], [], "b.txt:2: row 1 has length 2"),
        (["#1#", "#?#"], [], "b.txt:2: cell (1,1) is '?'"),
        ([], [], "the board is empty"),
        (["#" * 50_001], [], "50,001 cells"),
        (["#"] * 200_000, [], "more than 50,000 cells"),
        (WALL, ["--cell", "3,0"], "(3,0) is off the board"),
        (WALL, ["--cell", "a"], "ROW,COL"),
        (WALL, ["--given", "0,1=safe"], "--given cannot hold"),
        (WALL, ["--given", "1,1=mine"], "(1,1) is safe already"),
        (WALL, ["--density", "1.5"], "between 0 and 1"),
        (WALL, ["--density", "0.2", "--mines", 2], "not both"),
    ],
    ids=range(14),
)
def test_what_is_impossible_says_where(rows, options, message):
    write({"b.txt": "\r\n".join(rows).encode("utf-16")})
    done = judge("explain", "b.txt", *options)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_a_large_board_is_summarised():
    field = next(positions.from_play(Random(3), 50_000))
    text = explain(field.rows(), "--mines", field.total)
    assert "only the part around" in text and "Best move" in text
    assert text.count("\n") < 100


def test_an_estimate_is_labelled():
    rows = scattered(Random(1), 56, 56, 0.4, 0.4).rows()
    assert "ESTIMATE" in explain(rows, "--exact")
    assert explain(rows, "--json")["exact"] is False
    done = judge("explain", "-", "--exact", "--arrangements", "--json", stdin="\n".join(rows))
    assert "--exact gives no fractions" in done.stderr
    assert "--arrangements leaves out" in done.stderr
