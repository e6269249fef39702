"""The HTML reports, in real Chromium."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tests.classes import CLASS, PROBLEM, RIGHT
from tests.conftest import ROOT, as_json, judge, write
from tests.oracles import sweep_landmines

HOSTILE = "</script><script>window.hacked=1</script><img src=x onerror=window.hacked=1>"
QUIET = "--disable-background-networking --disable-component-update --disable-sync --disable-quic --no-first-run"


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if path is None:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET.split())


@pytest.fixture
def visit(browser):
    """Opens a page on a phone, and holds it to what every page promises."""
    context, complaints = browser.new_context(viewport={"width": 375, "height": 700}), []

    def open_page(path):
        page, address = context.new_page(), Path(path).absolute().as_uri()
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.on("request", lambda request: request.url == address or complaints.append(request.url))
        page.goto(address)
        assert page.evaluate("[window.hacked, document.images.length]") == [None, 0]
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        light = page.evaluate("getComputedStyle(document.body).backgroundColor")
        page.emulate_media(color_scheme="dark")
        assert page.evaluate("getComputedStyle(document.body).backgroundColor") != light
        return page

    yield open_page
    context.close()
    assert complaints == []


def cells(page, mark):
    return page.locator(f".cells:visible td[data-mark='{mark}']")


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
