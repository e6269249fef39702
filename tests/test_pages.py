"""The HTML reports, in real Chromium."""

import json
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browsing import HOSTILE
from tests.classes import CLASS, PROBLEM, RIGHT
from tests.conftest import ROOT, as_json, judge, write
from tests.oracles import count_layouts, sweep_landmines
from tests.test_explain import FAR_APART


def cells(page, mark):
    return page.locator(f".cells:visible td[data-mark='{mark}']")


def is_on_screen(cell):
    """Whether a tap on the middle of the cell would hit it, with no scrolling."""
    return cell.evaluate(
        """cell => {
            const { x, y, width, height } = cell.getBoundingClientRect();
            return document.elementFromPoint(x + width / 2, y + height / 2) === cell;
        }"""
    )


def scripted_bot(moves):
    """It makes these moves, and then crashes."""
    return f"""
        class MinesweeperBot:
            def __init__(self, rows, cols, total_mines):
                self.moves = iter({moves!r})

            def next_move(self, board):
                return next(self.moves)
    """


def test_run_has_a_matrix_and_marks_what_can_be_reached(visit):
    write({"<b>.py": f"def num_clear(layout):\n    print({HOSTILE!r})\n    raise ValueError({HOSTILE!r})"})
    judge("run", "landmines", "dfs", "flood", "<b>.py", "--case", "examples/3", "--html", "a.html")
    page = visit("a.html")
    assert page.locator(".matrix tbody th").all_inner_texts() == ["dfs", "flood", "<b>.py"]
    assert page.locator(".matrix td:last-child .badge").all_inner_texts() == ["AC", "WA", "RTE"]
    assert page.locator("#failure-1 .scene").first.locator("td[data-mark=o]").count() == 12
    assert HOSTILE in page.inner_text("#failure-2")


@pytest.mark.parametrize("case", ["sparse/2", "thin/1"])
def test_50000_cells_are_shown_through_a_window(visit, case):
    write({"a.py": "def num_clear(layout):\n    while True: pass"})
    judge("run", "landmines", "a.py", "--case", case, "--time-limit", 0.05, "--html", "a.html")
    page = visit("a.html")
    assert (page.locator(".cells td").count() <= 600, Path("a.html").stat().st_size < 200_000) == (True, True)
    first = page.locator(".cells td").first.get_attribute("title")
    page.locator("canvas").click()
    assert (first[:5], page.locator(".cells td").first.get_attribute("title")[:5] != "(0,0)") == ("(0,0)", True)


def test_stress_marks_the_wrong_cells_in_each_pane(visit):
    failure = as_json("stress", "deduction", "single-rules", "--group", "pairs", "--html", "a.html")["failure"]
    pairs = zip("".join(failure["expected"]), "".join(failure["actual"]), strict=True)
    wrong = [expected for expected, actual in pairs if expected != actual]
    page = visit("a.html")
    assert cells(page, "x").all_inner_texts() == ["#"] * len(wrong) + wrong + ["#"] * len(wrong)
    assert page.locator(".matrix .badge.WA").count() == 1


def test_stress_draws_as_many_cells_as_the_answer_says(visit):
    failure = as_json("stress", "landmines", "twoway", "--html", "a.html")["failure"]
    assert cells(visit("a.html"), "o").count() == sweep_landmines(failure["arguments"]["layout"])


def test_scale_plots_a_rising_line(visit):
    judge("scale", "landmines", "rescan", "--group", "thin", "--cells", 400, "--html", "a.html")
    points = visit("a.html").get_attribute(".plot polyline.s0", "points").split()
    xs, ys = zip(*(map(float, point.split(",")) for point in points), strict=True)
    assert (len(xs) >= 3, xs[-1] > xs[0], ys[-1] < ys[0]) == (True, True, True)


def test_explain_has_the_chances_and_the_reasons(visit):
    judge("explain", "-", "--mines", 2, "--html", "a.html", stdin="#1##1F#")
    page = visit("a.html")
    assert page.locator(".cells td").all_inner_texts() == ["50%", "1", "50%", "S", "1", "F", "S"]
    assert "the 1 at (0,4)" in page.inner_text("main")


def test_explain_marks_the_safest_cell_and_can_go_to_it(visit):
    judge("explain", "-", "--density", 0.2, "--exact", "--html", "a.html", stdin="\n".join(FAR_APART))
    page = visit("a.html")
    assert "Safest cell: (0,59), with a 20.00% chance" in page.inner_text("main")
    assert "(0,0) (0,2): 1/2" in page.inner_text("main")
    assert is_on_screen(cells(page, "*"))
    page.get_by_role("button", name="the safest cell").click()
    assert cells(page, "+").get_attribute("title") == "(0,59) the safest cell"
    assert is_on_screen(cells(page, "+"))


def test_a_flagged_cell_keeps_its_chance(visit):
    write({"a.py": scripted_bot([("reveal", 0, 0), ("flag", 0, 1), ("flag", 2, 2), ("reveal", 0, 1)])})
    judge("arena", "a.py", "--board", "3x3x4", "--zeros", "closed", "--games", 1, "--save", ".", "--html", "a.html")
    mines = json.loads(Path("a-1.json").read_text())["record"]["mines"]
    corner = sum(max(mine) == 1 for mine in mines)
    chances, _ = count_layouts([f"{corner}##", "###", "###"], 4)
    assert chances[0, 1] > 0
    page = visit("a.html")
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    assert f"(0,1) despite its flag, with a {float(chances[0, 1]):.1%} chance" in page.inner_text(".caption")
    assert cells(page, "*").inner_text() == f"{float(chances[0, 1]):.0%}"
    assert cells(page, "F").inner_text() == f"{float(chances[2, 2]):.0%}"


@pytest.mark.parametrize(("rows", "cols"), [(16, 30), (60, 90)])
def test_the_board_follows_the_move_on_a_phone(visit, rows, cols):
    places = [(0, 0), (rows - 1, cols - 1), (0, cols - 1), (rows // 2, cols // 2), (rows - 1, 0), (1, cols - 2)]
    moves = [("flag", row, col) for row, col in places]
    write({"a.py": scripted_bot(moves), "b.py": scripted_bot(moves[::-1])})
    judge("arena", "b.py", "a.py", "--board", f"{rows}x{cols}x9", "--games", 1, "--html", "a.html")
    page = visit("a.html")
    page.set_viewport_size({"width": 390, "height": 600})
    page.get_by_role("button", name="watch game 1").last.click()
    for row, col in places:
        assert cells(page, "*").get_attribute("title").startswith(f"({row},{col})")
        assert is_on_screen(cells(page, "*"))
        page.get_by_role("button", name="Next").click()
        assert is_on_screen(page.get_by_role("button", name="Next"))
    assert is_on_screen(page.locator(f".cells:visible td[title^='(1,{cols - 2})']"))  # the end stays at the last move


def test_the_menu_and_the_board_agree_after_back(visit):
    write({"a.py": scripted_bot([("flag", 1, 1)]), "b.py": scripted_bot([("flag", 2, 2), ("flag", 3, 3)])})
    judge("arena", "a.py", "b.py", "--board", "beginner", "--games", 1, "--html", "a.html")
    page = visit("a.html")
    page.focus("select")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".caption:visible")).to_have_text("Move 2 of 2: flag (3,3)")
    page.goto("about:blank")
    page.go_back()
    expect(page.locator("option:checked")).to_contain_text("b.py")
    expect(page.locator(".caption:visible")).to_have_text("Move 1 of 2: flag (2,2)")
    assert page.locator("input:visible").input_value() == "0"


def test_keys_move_the_replay_that_has_the_focus(visit):
    bot = scripted_bot([("flag", 0, col) for col in range(3)])
    write({"a.py": bot, "b.py": bot, "c.py": bot})
    judge("run", "minesweeper", "a.py", "b.py", "c.py", "--case", "beginner/1", "--html", "a.html")
    page = visit("a.html")

    def positions():
        return [int(slider.input_value()) for slider in page.locator(".controls input").all()]

    page.locator("#failure-2").evaluate("section => section.scrollIntoView()")
    page.keyboard.press("ArrowLeft")
    assert positions() == [3, 3, 2]  # none has the focus, so it is the one in view
    page.locator("#failure-1 .cells td").first.click()
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    assert positions() == [3, 1, 2]
    page.locator("#failure-0 input").focus()
    page.keyboard.press("Home")
    page.keyboard.press("ArrowRight")
    assert positions() == [1, 1, 2]


def test_every_loss_of_many_bots_has_a_replay_or_a_command(visit):
    write({f"<i>{number}.py": scripted_bot([("flag", 0, 0)]) for number in range(8)})
    bots = ["safest", "single-point", "random", *sorted(path.name for path in Path().glob("*.py"))]
    done = as_json("arena", *bots, "--board", "9x9x16", "--games", 12, "--html", "a.html")
    page = visit("a.html")
    menu = page.locator("option").all_inner_texts()
    commands = page.locator(".commands pre").all_inner_texts()
    assert len(menu) == 12
    for bot in done["bots"]:
        for kind, loss in bot["losses"].items():
            is_replayed = any(entry.startswith(f"{bot['name']}, game {loss['first']}: {kind}") for entry in menu)
            assert is_replayed != (bot["save_commands"][kind] in commands)
            assert any(f": {kind}" in entry for entry in menu)
    page.get_by_role("link", name=re.compile("save game")).last.click()
    assert "'<i>7.py'" in page.inner_text(":target pre")


def test_a_game_whose_grid_grows_keeps_its_cells_in_place(visit):
    shutil.copytree(ROOT / "examples/extension/judge_extras/guess", "guess")
    referee = Path("guess/problem.py").read_text().partition("def judge_draw_game")[0]
    drawing = """def judge_draw_game(options, record):
    yield {"cells": ["a"], "marks": [" "], "legend": {}}
    yield {"cells": ["ab", "cd"], "marks": ["  ", " *"], "legend": {}}
"""
    write({"guess/problem.py": referee + drawing})
    judge("arena", "--problem", "guess", "--games", 1, "--html", "a.html")
    page = visit("a.html")
    assert page.locator(".cells td").all_inner_texts() == ["a", "", "", ""]
    page.keyboard.press("End")
    assert page.locator(".cells td").all_inner_texts() == ["a", "b", "c", "d"]


def test_a_replay_is_stepped_by_keyboard(visit):
    done = as_json("arena", "safest", "random", "--board", "beginner", "--games", 10, "--html", "a.html")
    page = visit("a.html")
    assert page.locator("section").first.locator("td b:not(:empty)").all_inner_texts() == [
        f"{bot['win_rate']:.1%}" for bot in done["bots"]
    ]
    caption = page.locator(".choice:visible .scene > p[aria-live]")
    assert (caption.inner_text()[:7], set(page.locator(".cells:visible td").all_inner_texts())) == ("Move 1 ", {"12%"})
    for key in "ArrowRight", "ArrowRight", "ArrowLeft":
        page.keyboard.press(key)
    assert (caption.inner_text()[:7], cells(page, "*").count()) == ("Move 2 ", 1)
    page.select_option("select", index=page.locator("option").count() - 1)
    page.keyboard.press("End")
    assert (caption.inner_text(), cells(page, "x").count()) == ("Lost, on a mine.", 9)


def test_the_class_page_sorts_and_a_students_page_is_theirs_alone(visit, confined):
    long = (ROOT / "solutions/landmines/dfs.py").read_text() + RIGHT + f"# {HOSTILE}"
    students = {"<img src=x onerror=window.hacked=1>": f"def top(v): raise ValueError({HOSTILE!r})"}
    students |= {"first": long, "second": long + "\n", "third": CLASS["wrong"][1]}
    write(PROBLEM | {f"class/{name}.py": text for name, text in students.items()})
    done = as_json("grade", "top", "class", "--out", "out", "--similarity")
    page = visit("out/index.html")
    for expected in ["0", "20", "100", "100"], ["100", "100", "20", "0"]:
        page.get_by_role("button", name="score").click()
        assert page.locator(".sortable td b").all_inner_texts() == expected
    assert page.locator(".histogram b").all_inner_texts() == ["1", "", "1", *[""] * 7, "2"]
    assert page.locator(".plain .n").all_inner_texts() == ["75%", "50%", "50%"]
    assert (page.locator("details pre mark").count() >= 2, HOSTILE in page.inner_text("main")) == (True, True)
    for student in done["students"]:
        path = Path("out", student["feedback"]).with_suffix(".html")
        shown = visit(path).inner_text("main")
        assert [name for name in students if f"{name}\n" in shown or f"{name}.py" in path.read_text()] == [
            student["name"]
        ]
        assert "987654" not in path.read_text()


def test_a_bots_fault_is_shown_on_its_board(visit):
    write(
        {"a.py": "class MinesweeperBot:\n    def __init__(s, *_): pass\n    def next_move(s, b): return 'flag', 0, 0"}
    )
    judge("run", "minesweeper", "a.py", "--case", "beginner/1", "--html", "a.html")
    page = visit("a.html")
    assert (page.locator(".cells td").all_inner_texts(), "The bot failed" in page.inner_text("main")) == (
        ["F", *"#" * 80],
        True,
    )


def test_a_game_that_is_drawn_as_text_is_replayed(visit):
    guess = ROOT / "examples/extension/judge_extras/guess"
    judge("arena", "--problem", guess, "--games", 2, "--html", "a.html")
    page = visit("a.html")
    first = page.inner_text(".scene pre")
    page.keyboard.press("End")
    assert first != page.inner_text(".scene pre") != ""


@pytest.mark.parametrize(
    ("path", "cause"), [("a.py", "is not a report"), ("a.py/b", "a.py is a file"), ("-", "not a file")]
)
def test_a_page_never_replaces_other_work(path, cause):
    write({"a.py": RIGHT})
    done = judge("run", "landmines", "--html", path)
    assert (done.returncode, cause in done.stderr, Path("a.py").read_text()) == (2, True, RIGHT)
