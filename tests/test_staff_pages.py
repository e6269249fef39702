"""The staff's pages of `grade`, on a desk and on a phone."""

import re
from pathlib import Path

import pytest

from tests.browsing import HOSTILE
from tests.conftest import judge, write
from tests.terms import HALF_RIGHT, RIGHT, TWICE, grade, set_up
from tests.test_scale import SORTING

pytestmark = pytest.mark.usefixtures("confined")
LONG_NAME = "d" + "W" * 150
CRASHING = f"# {HOSTILE}\nnumber = int(input())\nif number > 99:\n    number = [][0]\nprint(2 * number)\n"
SETTINGS = "rubric: {style: 10}\nmarks: marks.csv\noverrides: {c: {adjust: -5, reason: <i>no comments</i>}}"


@pytest.fixture(params=[1280, 390])
def open_page(request, visit):
    return lambda path: visit(path, request.param)


@pytest.fixture
def graded_class():
    files = {"a/twice.py": CRASHING, "a/notes.md": "My notes", "b/twice.py": RIGHT, "c/twice.py": HALF_RIGHT}
    set_up(files | {f"{LONG_NAME}/twice.py": RIGHT}, SETTINGS)
    write({"marks.csv": f"id,style,comment\na,1,{HOSTILE}\nb,9,\nc,5,\n"})
    grade()


def names_in(page):
    return [name[:2] for name in page.locator("#class tbody th").all_inner_texts()]


def test_a_students_code_is_shown_with_its_failing_line(graded_class, open_page):
    page = open_page("out/staff/a.html")
    failing = page.locator("tr.failing")
    assert failing.locator("th").inner_text() == "4"
    assert failing.locator("mark").inner_text() == "    number = [][0]"
    assert "IndexError" in failing.inner_text()
    assert page.locator(".listing .kw").first.inner_text() in ("if", "int")
    assert page.inner_text("main").count(HOSTILE) == 2
    page.get_by_text("notes.md").first.click()
    assert "My notes" in page.inner_text("main")
    assert HOSTILE in open_page("out/feedback/a.html").inner_text("main")


def test_the_pages_link_to_each_other(graded_class, open_page):
    page = open_page("out/index.html")
    page.locator("#class").get_by_role("link", name="a", exact=True).click()
    assert page.locator("a[rel=prev]").count() == 0
    for name in ("b", "c", LONG_NAME):
        page.locator("a[rel=next]").first.click()
        assert page.inner_text("h1") == name
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.locator("a[rel=prev]").first.click()
    assert page.inner_text("h1") == "c"
    page.get_by_role("link", name="The class").first.click()
    assert page.inner_text("h1") == "Homework 1"


def test_the_class_table_shows_overrides_and_keeps_its_sort(graded_class, open_page):
    page = open_page("out/index.html")
    assert page.locator("#class td.override").nth(2).inner_text().split("\n") == ["-5", "<i>no comments</i>"]
    assert "missing" in page.locator("#class tbody tr").last.inner_text()
    score = page.locator("#class tbody tr").last.locator("td").first.bounding_box()
    assert score["x"] + score["width"] <= page.viewport_size["width"]
    for _ in range(2):
        page.get_by_role("button", name="score").click()
    assert names_in(page) == ["b", "a", "c", "dW"]
    page.locator("#class a").first.click()
    page.go_back()
    assert names_in(page) == ["b", "a", "c", "dW"]


def test_a_regrade_shows_on_both_pages(graded_class, open_page):
    write({"class/c/twice.py": RIGHT})
    grade()
    assert open_page("out/index.html").locator("#changes tbody tr").inner_text().split()[:3] == ["c", "60", "100"]
    assert "Changed in this run, from 60 to 100" in open_page("out/staff/c.html").inner_text("main")


@pytest.mark.parametrize(
    ("name", "source", "line"),
    [
        ("twice.py", "x = 1\nprint(x +)\n", "2"),
        ("twice.cpp", "int main() {\n\n  return missing;\n}\n", "3"),
        (
            "Main.java",
            "class Main {\n  public static void main(String[] a) {\n    System.out.println(a[5]);\n  }\n}",
            "3",
        ),
    ],
    ids=["python", "cpp", "java"],
)
def test_the_failing_line_in_each_language(visit, name, source, line):
    set_up({f"a/{name}": source})
    grade()
    assert visit("out/staff/a.html").locator("tr.failing th").all_inner_texts() == [line]


def test_skipped_cases_are_not_shown_as_failed(open_page):
    set_up({"a/twice.py": "print(0)"})
    write({"twice/problem.yaml": TWICE.replace("'10000'}", "'10000'}" + ", {input: '6', answer: '12'}" * 33)})
    grade()
    texts = [Path("out/feedback/a.txt").read_text()]
    texts += [open_page(f"out/{folder}/a.html").inner_text("main") for folder in ("staff", "feedback")]
    for text in texts:
        assert "0/1, 33 skipped" in text
        assert "0/34" not in text


def test_the_page_of_run_says_all_that_the_terminal_says(open_page):
    set_up({"a/twice.py": CRASHING + "print('debugging', file=__import__('sys').stderr)"})
    printed = judge("run", "./twice", "class/a/twice.py", "--html", "a.html").stdout
    page = open_page("a.html")
    page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
    shown = page.inner_text("main")
    for fact in ("60", "large/1", "IndexError", "number = [][0]", "5000", "MB", "judge run ./twice class/a/twice.py"):
        assert fact in printed
        assert fact in shown


def test_the_table_of_a_large_class_keeps_its_columns_and_sorts(open_page):
    set_up({f"s{number}.py": RIGHT for number in range(501)} | {f"{LONG_NAME}.py": HALF_RIGHT})
    grade()
    page = open_page("out/index.html")
    page.get_by_role("button", name="score").click()
    for row in page.locator("#class tbody tr").first, page.locator("#class tbody tr").last:
        row.scroll_into_view_if_needed()
        edges = "row => [...row.cells].map((cell) => cell.getBoundingClientRect().right)"
        assert row.evaluate(edges) == page.locator("#class thead tr").evaluate(edges)
        assert row.evaluate(edges)[-1] <= row.evaluate("row => row.getBoundingClientRect().right")
    assert page.locator("#class tbody td").first.text_content() == "60"


def test_the_page_of_scale_says_all_that_the_terminal_says(open_page):
    write(SORTING | {"a.py": "def best(n):\n    assert n < 200\n    return n"})
    printed = judge("scale", "p", "a.py", "--html", "a.html").stdout
    page = open_page("a.html")
    crash = re.search(r"RTE at size [\d,]+", printed)[0]
    rows = re.findall(r"(?m)^ *([\d,]+) +([\d.]+ ms) +([\d.]+ MB)$", printed)
    shown = " ".join(page.inner_text("main").split())
    assert rows
    for fact in (crash, "assert n < 200", *map(" ".join, rows)):
        assert fact in shown
