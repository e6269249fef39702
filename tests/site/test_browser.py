"""The student's and the staff's paths in real Chromium, with a mouse and by keyboard alone."""

import contextlib
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browsing import HOSTILE
from tests.conftest import write
from tests.site.courses import (
    DOUBLE,
    RIGHT,
    WRONG,
    assignment,
    from_now,
    guesser,
    guessing_game,
    marks_form,
    replace_in,
)
from tests.site.visitors import PASSWORD, until

expect.set_options(timeout=60_000)
HOSTILE_STATEMENT = f"""\
{HOSTILE}

[a link](javascript:window.hacked=1) ![a picture](http://127.0.0.1:9/picture.png)
"""


@pytest.fixture(scope="module")
def site(serving, gate):
    assignments = {
        "hw": assignment("Homework", "rubric: {style: 10}\ndue: 2099-01-01"),
        "late": assignment("Overdue", f"due: {from_now(hours=-1)}\nlate: {{flat: 25%}}"),
        "gated": assignment("Gated", problems="{./gated: 100}"),
        "bots": assignment("Bots", problems="{./guess: 20}"),
        "odd": assignment(
            repr(HOSTILE),
            f"rubric: {{'<b>\"x': 10}}\nteams: {{{HOSTILE!r}: [118, 119]}}\ndue: 2099-01-01",
            "{./odd: 100}",
        ),
    }
    files = {"odd/problem.yaml": DOUBLE.replace("Twice a number", repr(HOSTILE)), "odd/statement.md": HOSTILE_STATEMENT}
    with serving(assignments, files | guessing_game() | gate.problem_files()) as site:
        yield site


@pytest.fixture
def open_page(browser, site):
    """A browser's page for a person, which must load nothing from elsewhere, and have no error."""
    complaints = []
    with contextlib.ExitStack() as contexts:

        def open_as(person=None, width=1280, **options):
            context = browser.new_context(base_url=site.address, viewport={"width": width, "height": 800}, **options)
            contexts.callback(context.close)
            cookies = site.visitor(person).cookies if person else {}
            context.add_cookies(
                [{"name": name, "value": cookies[name], "url": site.address} for name in {"sessionid"} & set(cookies)]
            )
            page = context.new_page()
            page.on(
                "console", lambda message: "Failed to load resource" in message.text or complaints.append(message.text)
            )
            page.on("pageerror", lambda error: complaints.append(str(error)))
            page.on("request", lambda request: request.url.startswith(site.address) or complaints.append(request.url))
            return page

        yield open_as
    assert complaints == []


def tab_to(page, name):
    """To the control with this label or text, which must then show that it has the focus."""
    named = """name => [...(document.activeElement.labels ?? []), document.activeElement]
        .some(each => (each.ariaLabel ?? each.innerText).startsWith(name))"""
    for _ in range(80):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement !== document.body") and page.evaluate(named, name):
            assert page.evaluate("getComputedStyle(document.activeElement).outlineStyle") != "none"
            return
    pytest.fail(f"Tab does not reach {name!r}")


def follow(page, name=None):
    if name:
        tab_to(page, name)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def fill(page, name, text):
    tab_to(page, name)
    page.keyboard.insert_text(text)


def test_a_student_signs_in_hands_in_and_watches_the_verdict_come(site, open_page, gate):
    page = open_page(width=375)
    page.goto(site.links["101"])
    page.get_by_label("New password").fill(PASSWORD)
    page.get_by_label("The same again").fill(PASSWORD)
    page.get_by_role("button", name="Set the password").click()
    page.get_by_role("link", name="Gated").click()
    write({"mine.py": RIGHT})
    page.get_by_label("Your files").set_input_files("mine.py")
    with gate.shut():
        page.get_by_role("button", name="Hand in").click()
        expect(page.get_by_text("This page is your receipt.")).to_be_visible()
        page.evaluate("window.isSamePage = true")
        expect(page.locator("#result")).to_contain_text(re.compile(r"So far.*examples\s*AC", re.DOTALL))
    expect(page.locator("#status")).to_contain_text("AC 100 of 100")
    assert page.evaluate("window.isSamePage")
    page.get_by_role("link", name="All your submissions").click()
    expect(page.locator("#submissions")).to_contain_text("counts")


def test_a_students_path_by_keyboard(site, open_page):
    site.visitor("102")
    page = open_page()
    page.goto("/assignments/late")
    expect(page.get_by_label("Id or email")).to_be_focused()
    page.keyboard.type("102")
    fill(page, "Password", PASSWORD)
    follow(page)
    tab_to(page, "Paste code instead")
    page.keyboard.press("Enter")
    fill(page, "Code for", WRONG)
    follow(page, "Hand in")
    expect(page.get_by_role("alert")).to_contain_text("Choose the language of your pasted code.")
    tab_to(page, "Language")
    page.keyboard.press("ArrowDown")
    follow(page, "Hand in")
    expect(page.get_by_text("It is late, which costs 25 of 100 points")).to_be_visible()
    follow(page, "Hand it in late")
    expect(page.locator("#result")).to_contain_text("expected 4, got 2")
    follow(page, "Sign out")
    expect(page.get_by_text("You are signed out.")).to_be_visible()


def test_staff_mark_beside_the_code_and_publish(site, open_page):
    submission = site.program("103").judged("hw", WRONG)["id"]
    page = open_page("prof")
    page.goto("/")
    page.get_by_role("link", name="Homework").click()
    page.get_by_role("link", name="Student 103").click()
    page.get_by_label("style").fill("8")
    page.locator(".listing th", has_text="2").click()
    page.keyboard.type("This ignores n")
    warnings = []
    page.once("dialog", lambda dialog: (warnings.append(dialog.type), dialog.dismiss()))
    page.get_by_role("link", name="Next →").click(no_wait_after=True)
    until(lambda: page.wait_for_timeout(50) or warnings)
    assert warnings == ["beforeunload"]
    page.locator(".draft").get_by_role("button", name="Save").click()
    expect(page.locator("#standing")).to_have_text("8 of 110 points")

    page.get_by_role("link", name="Homework").click()
    page.get_by_role("link", name="Grades").click()
    page.get_by_label("The gradebook").set_input_files(
        {"name": "g.csv", "mimeType": "text/csv", "buffer": b"id,Homework\n103,\n"}
    )
    page.get_by_role("button", name="Fill it in").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download gradebook.csv").click()
    assert Path(download.value.path()).read_text() == "id,Homework\n103,8\n"
    page.get_by_role("button", name="Publish the grades").click()
    expect(page.get_by_text("The grades are published.")).to_be_visible()
    student = open_page("103")
    student.goto(f"/submissions/{submission}")
    expect(student.locator(".listing tr").nth(2)).to_have_text("The InstructorThis ignores n")


def test_the_staffs_path_by_keyboard(site, open_page):
    for person in ("104", "105"):
        site.program(person).judged("hw", RIGHT)
    page = open_page("prof")
    page.goto("/")
    follow(page, "Homework")
    follow(page, "Student 104")
    fill(page, "style", "9")
    fill(page, "Line of mine.py", "2")
    fill(page, "Comment on that line", "Good")
    follow(page)
    expect(page.locator(".comment")).to_contain_text("Good")
    fill(page, "Extension", "2 days")
    follow(page)
    expect(page.get_by_text("Staff have extended it here to Sat 3 Jan 2099")).to_be_visible()
    follow(page, "Save, and go to the next unmarked")
    expect(page.locator("h1")).to_have_text("Student 105")
    follow(page, "Homework")
    follow(page, "Regrade")
    follow(page, "Start a regrade")
    expect(page.get_by_text("No one would change")).to_be_visible()
    follow(page, "Apply the regrade")
    follow(page, "Log")
    expect(page.locator("tbody")).to_contain_text(
        re.compile("applied a regrade.*gave an extension.*marked style 9", re.DOTALL)
    )


def test_a_lost_game_is_replayed_by_keyboard(site, open_page):
    submission = site.program("106").judged("bots", guesser(50))["id"]
    page = open_page("106", width=375)
    page.goto(f"/submissions/{submission}")
    follow(page, "Replay the games")
    page.keyboard.press("Home")
    caption = page.locator(".choice:visible .caption")
    expect(caption).to_contain_text("Is it 25?")
    page.keyboard.press("ArrowRight")
    expect(caption).to_contain_text("Is it 38?")


def test_an_oversized_file_is_stopped_in_the_browser(open_page):
    write({"big.zip": bytes(17 << 20)})
    page = open_page("107")
    page.goto("/assignments/hw")
    page.get_by_label("Your files").set_input_files("big.zip")
    assert (
        page.get_by_label("Your files")
        .evaluate("input => input.validationMessage")
        .startswith("An upload may be 16 MB at most.")
    )


def test_a_receipt_outlasts_a_restart_of_the_site(site, open_page, gate):
    page = open_page("107")
    with gate.shut():
        page.goto(site.visitor("107").hand_in("gated", RIGHT + "# restart").path)
        gate.wait_until_reached()
        site.stop()
    try:
        expect(page.get_by_text("The site does not answer just now.")).to_be_visible()
    finally:
        site.start()
    expect(page.locator("#status")).to_contain_text("accepted")
    expect(page.get_by_text("The site does not answer just now.")).to_be_hidden()


def test_handing_in_needs_no_script(open_page):
    write({"mine.py": RIGHT})
    page = open_page("108", java_script_enabled=False)
    page.goto("/assignments/hw")
    page.get_by_label("Your files").set_input_files("mine.py")
    page.get_by_role("button", name="Hand in").click()
    expect(page.get_by_text("This page is your receipt.")).to_be_visible()


@pytest.fixture(scope="module")
def hostile_pages(site):
    """By who reads them. Every text that a user can choose is hostile, and has no space to wrap at."""
    replace_in(site.folder / "roster.csv", "Student 118", HOSTILE + "W" * 100)
    until(lambda: "hacked" in site.visitor("118").get("/account").text)
    code = f"def double(n):\n    print({HOSTILE!r})\n    raise ValueError({HOSTILE * 3!r})\n"
    submission = site.program("118").judged("odd", code, "<img src=x onerror=window.hacked=1>.py")["id"]
    bot = site.program("118").judged("bots", guesser(50))["id"]
    staff, path = site.visitor("prof"), site.student_page("odd", "118")
    form = marks_form(staff.get(path), comment=f"</textarea>{HOSTILE}", under_1_1=HOSTILE) | {'mark-<b>"x': "3"}
    assert "3 of 110 points" in staff.post(path, "mark", form).text
    staff.post("/staff/assignments/odd/grades", "publish")
    for_students = [
        "/",
        "/account",
        "/assignments/odd",
        f"/submissions/{submission}",
        "/assignments/bots/leaderboard",
        f"/submissions/{bot}/replays",
        "/nothing",
    ]
    for_staff = [
        "/",
        "/staff/people",
        "/staff/queue",
        f"/staff/log?student={HOSTILE}",
        "/staff/log",
        path,
        "/assignments/bots/leaderboard",
    ]
    for_staff += [f"/staff/assignments/odd{tab}" for tab in ("", "/failures", "/similarity", "/regrade", "/grades")]
    return {
        None: [f"/sign-in?next={HOSTILE}", "/welcome/spent", site.links["120"]],
        "118": for_students,
        "prof": for_staff,
    }


@pytest.mark.parametrize("width", [360, 1280], ids=["phone", "desk"])
def test_on_every_page_text_stays_text_and_fits_and_controls_have_names(hostile_pages, open_page, width):
    unnamed = """[...document.querySelectorAll('input:not([type=hidden], [hidden]), select, textarea, button, a')]
        .filter(each => !(each.ariaLabel || each.labels?.length || each.textContent.trim()))
        .map(each => each.outerHTML)"""
    for person, paths in hostile_pages.items():
        page = open_page(person, width)
        for path in paths:
            page.goto(path)
            found = page.evaluate(
                f"[window.hacked, document.images.length, document.querySelector('[href^=javascript]'), {unnamed}]"
            )
            assert (path, found) == (path, [None, 0, None, []])
            assert page.evaluate("document.documentElement.scrollWidth") <= width, path
            if path.startswith(("/assignments/odd", "/staff/assignments/odd")):
                assert HOSTILE in page.locator("main").inner_text()
