"""The queue can be trusted, on both databases: it is fair, and neither a kill nor a bad problem loses an upload."""

import contextlib
import itertools
import random
import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tests.site.courses import CHECKED, DOUBLE, HOOK, RIGHT, WRONG, assignment, replace_in, slow
from tests.site.kills import hand_in_until_acknowledged, kill_one
from tests.site.visitors import until

FAILING_CHECKER = """\
from pathlib import Path

def check(arguments, expected, actual):
    tries = Path({tries!r})
    count = len(tries.read_text())
    if actual == 4 and count < {failures}:
        tries.write_text("x" * (count + 1))
        raise RuntimeError("the checker is unwell")
    return None if expected == actual else "wrong"
"""
# A solution cannot reach the grader. A problem's own code can, and here does so on a word from the solution.
KILLING_CHECKER = """\
import os, signal

def check(arguments, expected, actual):
    if actual == 666:
        os.kill(os.getppid(), signal.SIGKILL)
    return None if expected == actual else "wrong"
"""
ONE_CASE = DOUBLE.partition("groups:")[0] + "groups: {only: {cases: [{n: 1, answer: 2}]}}\n"


@pytest.fixture(scope="module")
def site(serving, new_database, gate, tmp_path_factory):
    tries = tmp_path_factory.mktemp("tries")
    files = {"poisoned/problem.yaml": CHECKED, "poisoned/problem.py": KILLING_CHECKER + HOOK}
    files |= {"tight/problem.yaml": ONE_CASE.replace("time: 3s", "time: 1s"), "short/problem.yaml": ONE_CASE}
    many_cases = ", ".join(f"{{n: {number}, answer: {2 * number}}}" for number in range(26))
    files["long/problem.yaml"] = ONE_CASE.replace("{n: 1, answer: 2}", many_cases)
    files |= gate.problem_files()
    for name, failures in {"unwell": 1, "broken": 1000}.items():
        (tries / name).write_text("")
        files[f"{name}/problem.yaml"] = CHECKED
        files[f"{name}/problem.py"] = FAILING_CHECKER.format(tries=str(tries / name), failures=failures) + HOOK
    assignments = {
        name: assignment(name, "attempts: 1000", f"{{./{name}: 100}}")
        for name in ("poisoned", "tight", "short", "long", "unwell", "broken", "gated")
    }
    with serving(assignments, files, arguments=["--jobs", 1], env=new_database()) as site:
        site.tries = tries
        yield site


@contextlib.contextmanager
def grader_stopped(site):
    """Between two of its writes, since SQLite has only one writer."""
    site.drain()
    heartbeat = site.value("select grader_seen from course_course")
    until(lambda: site.value("select grader_seen from course_course") != heartbeat)
    time.sleep(0.3)
    grader = site.child("grader")
    grader.suspend()
    try:
        yield
    finally:
        grader.resume()


def order_of_results(site, ids):
    judged = [submission for [submission] in site.rows("select submission_id from course_result order by id")]
    return [submission for submission in judged if submission in ids]


def test_students_take_turns_and_are_told_their_places(site):
    programs = [site.program(person) for person in ("101", "101", "101", "102", "103")]
    staff = site.visitor("ta")
    with grader_stopped(site):
        ids = [program.hand_in("short", f"{RIGHT}# {number}").json["id"] for number, program in enumerate(programs)]
        statuses = [program.submission(each)["status"] for program, each in zip(programs, ids, strict=True)]
        queue_page = staff.get("/staff/queue").text
    assert statuses[0] == "It is next in the queue."
    assert statuses[3:] == ["It is number 2 in the queue.", "It is number 3 in the queue."]
    assert re.search(r"Alive the grader, with 1 worker 5 uploads in the queue \d+ seconds? the oldest wait", queue_page)
    site.drain()
    assert order_of_results(site, ids) == [ids[index] for index in (0, 3, 4, 1, 2)]


def test_one_who_has_waited_long_asks_less_often(site):
    program = site.program("101")
    with grader_stopped(site):
        receipt = program.hand_in("short", RIGHT).json
        site.rows(f"update course_submission set arrival = arrival - 100 where id = {receipt['id']} returning id")
        assert program.submission(receipt["id"])["ask_again_seconds"] == 2.4
    assert receipt["ask_again_seconds"] < 2.4
    site.drain()


def test_a_grader_that_is_silent_shows_as_not_running(site):
    program, staff = site.program("101"), site.visitor("ta")
    with grader_stopped(site):
        site.rows("update course_course set grader_seen = '2020-01-01 00:00:00' returning id")
        receipt = program.hand_in("short", RIGHT).json
        assert "The grader is not running" in receipt["status"]
        assert "Not running the grader, last seen" in staff.get("/staff/queue").text
    assert program.verdict_on(receipt["id"])["verdict"] == "AC"


def test_an_upload_goes_before_a_regrade(site, gate):
    students = ("101", "102", "103", "104")
    earlier = [site.program(person).judged("gated", f"{RIGHT}# {person}")["id"] for person in students]
    staff, path = site.visitor("ta"), "/staff/assignments/gated/regrade"
    with gate.shut():
        page = staff.post(path, "start", {"fresh": "on"})
        assert "0 of 4 submissions have been judged again" in page.text
        gate.wait_until_reached()
        live = site.program("101").hand_in("short", RIGHT + "# live").json["id"]
    site.drain()
    regraded_before = order_of_results(site, [*earlier, live]).index(live) - len(earlier)
    assert regraded_before <= 2
    assert "No one would change" in staff.get(path).text
    staff.post(path, "discard", {"regrade": page.value_of("regrade")})


def test_a_long_upload_gives_way_and_goes_on_where_it_stopped(site):
    programs = [site.program("101"), site.program("102")]
    with grader_stopped(site):
        long_one = programs[0].hand_in("long", slow(0.5)).json["id"]
        short_one = programs[1].hand_in("short", RIGHT + "# after a long one").json["id"]
    assert programs[0].verdict_on(long_one)["score"] == 100
    assert order_of_results(site, [long_one, short_one]) == [short_one, long_one]


def test_groups_come_in_while_it_is_judged(site, gate):
    student = site.visitor("102")
    with gate.shut():
        receipt = student.hand_in("gated", RIGHT)
        page = until(lambda: re.search("So far|accepted", (page := student.get(receipt.path)).text) and page)
    assert re.search(r"It is being judged.*So far group verdict passed examples AC 2/2 Download", page.text)
    site.drain()


def test_a_near_miss_is_provisional_until_the_machine_is_quiet(site):
    near, other = site.program("101"), site.program("102")
    with grader_stopped(site):
        near_miss = near.hand_in("tight", slow(1.1)).json["id"]
        others = [other.hand_in("short", slow(0.3, tag)).json["id"] for tag in "abc"]
    first = near.verdict_on(near_miss)
    assert (first["verdict"], first["provisional"]) == ("TLE", True)
    assert "it will be timed again when the machine is quiet" in first["feedback"]
    site.drain()
    assert (near.submission(near_miss)["verdict"], near.submission(near_miss)["provisional"]) == ("TLE", False)
    assert order_of_results(site, [near_miss, *others]) == [near_miss, *others, near_miss]


def test_text_that_a_database_cannot_hold_does_no_harm(site):
    stranger = site.stranger()
    stranger.cookies = {"sessionid": r'"abcdefgh\000"'}
    assert stranger.get("/").status == 400
    assert site.stranger().sign_in("1\0", "a\0").status == 400
    assert (
        site.program("101").judged("short", "def double(n):\n    raise ValueError('\\0\\ud800')\n")["verdict"] == "RTE"
    )


def test_a_je_is_tried_again(site):
    assert site.program("101").judged("unwell", RIGHT)["score"] == 100
    assert (site.tries / "unwell").read_text() == "x"


def test_a_lasting_je_has_no_score_uses_no_attempt_and_is_shown_to_staff(site):
    result = site.program("103").judged("broken", RIGHT)
    assert (result["verdict"], result["score"]) == ("JE", None)
    assert "unwell" not in result["feedback"]
    assert (site.tries / "broken").read_text() == "xxx"
    assert "1,000 of 1,000 attempts left" in site.visitor("103").get("/assignments/broken").text
    staff = site.visitor("ta")
    assert re.search(
        "1 submission got a JE.*Student 103 , broken: JE: .*the checker is unwell", staff.get("/staff/queue").text
    )
    assert ",JE,,100," in staff.get("/staff/assignments/broken/grades.csv").html
    with site.editing("broken"):
        replace_in(site.folder / "broken/problem.py", "count < 1000", "count < 0")
    assert site.program("103").verdict_on(result["id"])["score"] == 100


def test_an_upload_that_kills_the_grader_does_not_block_the_queue(site):
    poison = site.program("104").hand_in("poisoned", "def double(n):\n    return 666\n").json["id"]
    innocent = site.program("102").judged("poisoned", RIGHT)
    assert innocent["verdict"] == "AC"
    result = site.program("104").verdict_on(poison)
    assert (result["verdict"], result["score"]) == ("JE", None)
    assert order_of_results(site, [poison, innocent["id"]]) == [innocent["id"], poison]
    assert "the grader died 6 times while it was judging this submission" in site.visitor("ta").get("/staff/queue").text


@pytest.mark.parametrize("victim", ["grader", "worker", "serve"])
def test_a_kill_during_a_solution_leaves_no_process_and_loses_nothing(site, victim):
    site.drain()
    receipt = site.program("101").hand_in("short", slow(1.5, victim)).json

    def is_solving():
        with contextlib.suppress(psutil.Error):
            return any(
                not each.children() and sum(each.cpu_times()[:2]) > 0.2
                for worker in site.workers()
                for each in worker.children(recursive=True)
            )
        return False

    until(is_solving)
    doomed = (
        site.descendants()
        if victim == "serve"
        else [each for worker in site.workers() for each in [worker, *worker.children(recursive=True)]]
    )
    kill_one(site, victim, random.Random(0))
    until(lambda: not set(doomed) & set(site.leftovers(doomed)), seconds=20)
    assert site.program("101").verdict_on(receipt["id"])["verdict"] == "AC"
    assert order_of_results(site, [receipt["id"]]) == [receipt["id"]]


def test_kills_at_random_moments_lose_nothing(serving, new_database):
    chance = random.Random(16)
    with serving(env=new_database()) as site:
        programs = [site.program(person) for person in ("101", "102")]
        is_over = threading.Event()

        def keep_handing_in(program):
            expected = {}
            for number in itertools.takewhile(lambda _: not is_over.wait(0.3), itertools.count()):
                code, verdict = (WRONG, "WA") if number % 3 else (slow(0.05), "AC")
                expected[hand_in_until_acknowledged(program, "hw", f"{code}# {program.token[-8:]} {number}")] = verdict
            return expected

        seen = set()
        with ThreadPoolExecutor() as threads:
            futures = [threads.submit(keep_handing_in, program) for program in programs]
            try:
                for victim in ["web", "grader", "worker", "web", "serve", "worker", "grader", "web"]:
                    time.sleep(chance.uniform(0.2, 1.2))
                    seen.update(site.descendants())
                    kill_one(site, victim, chance)
            finally:
                is_over.set()
        site.drain()
        for program, future in zip(programs, futures, strict=True):
            assert {each["id"]: each["verdict"] for each in program.submissions("hw")} == future.result() != {}
        assert site.value("select count(*) from course_result") == site.value("select count(*) from course_submission")
        seen.update(site.descendants())
    until(lambda: not site.leftovers(seen), seconds=20)
