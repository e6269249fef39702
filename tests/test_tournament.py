"""`judge arena --class`."""

import math
import random
import shutil
import zipfile
from pathlib import Path

import pytest

from judge.judging.ranking import ranks_of
from tests.browsing import HOSTILE
from tests.classes import NAMES, zipped
from tests.conftest import ROOT, as_json, judge, write
from tests.terms import table_in

HALVING = """
class Player:
    def __init__(self, highest):
        self.low = 1
        self.high = {high}
        self.last = 0

    def guess(self, hint):
        if hint == "higher":
            self.low = min(self.last + 1, self.high)
        if hint == "lower":
            self.high = self.last - 1
        self.last = (self.low + self.high) // 2
        return self.last
"""
WITH_FAULT = "class Player:\n    def __init__(self, highest): pass\n    def guess(self, hint):\n        {}\n"
BOTS = {
    "best": HALVING.format(high=100),
    "middling": HALVING.format(high=50),
    "twin": HALVING.format(high=50),
    "crashing": WITH_FAULT.format(f"raise ValueError({HOSTILE!r})"),
}


@pytest.fixture
def game(confined):
    shutil.copytree(ROOT / "tests/released/0.1.0/guess", "guess")


def hand_in(bots, layout="canvas"):
    files = {
        NAMES[layout].format(name=name, number=number, file="player.py"): source
        for number, (name, source) in enumerate(bots.items(), 101)
    }
    write({"class.zip": zipped(files)})


def tournament(*flags):
    return as_json("arena", "--problem", "./guess", "--class", "class.zip", "--games", 40, *flags)


def wins(report):
    return {bot["name"]: bot["wins"] for bot in report["bots"]}


@pytest.mark.parametrize("layout", NAMES)
def test_each_students_bot_wins_what_it_wins_alone(game, layout):
    hand_in(BOTS, layout)
    report = tournament("--seed", 5)
    write({f"{name}.py": source for name, source in BOTS.items()})
    alone = as_json("arena", "--problem", "./guess", "--games", 40, "--seed", 5, *(f"{name}.py" for name in BOTS))
    assert wins(report) == {name.removesuffix(".py"): count for name, count in wins(alone).items()}
    assert [(bot["rank"], bot["rank_range"]) for bot in report["bots"]] == [
        (1, [1, 1]),
        (2, [2, 3]),
        (2, [2, 3]),
        (4, [4, 4]),
    ]
    assert len(zipfile.ZipFile("tournament/feedback.zip").namelist()) == 4


def test_the_seed_is_private_and_kept(game):
    hand_in(BOTS)
    first = tournament()
    assert tournament()["seed"] == first["seed"] != tournament("--out", "other")["seed"]
    shown = [path.read_text() for path in Path("tournament").rglob("*.html")]
    shown.append(judge("arena", "--problem", "./guess", "--class", "class.zip", "--games", 40).stdout)
    assert not any(str(first["seed"]) in text for text in shown)


def test_a_hanging_bot_forfeits_and_one_who_has_none_is_listed(game):
    hand_in({"best": BOTS["best"], "hanging": WITH_FAULT.format("while True: pass")})
    with zipfile.ZipFile("class.zip", "a") as download:
        download.writestr("essayist_103_9103_essay.pdf", "%PDF")
    report = tournament("--move-limit", 0.05, "halving")
    assert [(bot["id"], bot["wins"], bot["forfeited"], bot["faults"]) for bot in report["bots"]] == [
        ("101", 40, 0, {}),
        (None, 40, 0, {}),
        ("102", 0, 30, {"TLE": 10}),
    ]
    assert [(each["id"], Path("tournament", each["page"]).exists()) for each in report["not_entered"]] == [
        ("103", True)
    ]
    assert [row["rank"] for row in table_in("tournament/ranks.csv")] == ["1", "1", "3", ""]
    assert report["status"] == 0


def test_a_judge_error_costs_only_that_bot_its_rank(game):
    referee = Path("guess/problem.py")
    referee.write_text(
        referee.read_text().replace("guesses.append(guess)", "guesses.append(guess + 0 // (guess - 77))")
    )
    hand_in({"middling": BOTS["middling"], "unlucky": WITH_FAULT.format("return 77")})
    report = tournament()
    assert (report["status"], list(wins(report))) == (3, ["middling"])
    assert report["not_entered"][0]["reason"].startswith("JE: game/")
    assert "ZeroDivisionError" not in Path("tournament/feedback/unlucky_102.html").read_text()


def test_a_bot_imports_nothing_of_another_student(game):
    write(
        {
            "class/a.py": BOTS["best"],
            "class/b.py": "import a\nclass Player(a.Player):\n    def guess(s, hint): return super().guess(hint)",
        }
    )
    report = as_json("arena", "--problem", "./guess", "--class", "class", "--games", 5)
    assert wins(report) == {"a": 5, "b": 0}


def test_the_page_of_a_student_who_has_left_is_removed(game):
    hand_in(BOTS)
    tournament()
    hand_in({"best": BOTS["best"]})
    tournament()
    assert [path.name for path in Path("tournament/feedback").iterdir()] == ["best_101.html"]


def test_a_tournament_and_a_graded_class_never_share_a_folder(game):
    hand_in({"best": BOTS["best"]})
    tournament()
    assert "tournament: holds a tournament" in judge("grade", "./guess", "class.zip", "--out", "tournament").stderr
    judge("grade", "./guess", "class.zip", "--out", "graded")
    done = judge("arena", "--problem", "./guess", "--class", "class.zip", "--out", "graded")
    assert (done.returncode, "graded: holds a graded class" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--class nowhere.zip", "nowhere.zip: there is no such zip file or folder"),
        ("--class class.zip --game 3", "--game cannot be used with --class"),
        ("--out somewhere", "--out needs --class"),
        ("--class class.zip --out .", "index.html: might be replaced"),
        ("--class essays", "essays: no student has a bot for guess"),
    ],
    ids=range(5),
)
def test_what_is_refused(game, flags, message):
    hand_in(BOTS)
    write({"index.html": "my own", "essays/a/essay.pdf": "%PDF"})
    done = judge("arena", "--problem", "./guess", *flags.split())
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr


def test_an_unconfined_machine_is_refused(game, monkeypatch):
    hand_in(BOTS)
    monkeypatch.setenv("JUDGE_WITHOUT", "landlock")
    assert "--unconfined" in judge("arena", "--problem", "./guess", "--class", "class.zip").stderr
    assert wins(tournament("--unconfined"))["best"] == 40


def test_a_game_that_has_an_option_called_out_keeps_it(game):
    spec = Path("guess/problem.yaml")
    spec.write_text(spec.read_text().replace("  options:\n", "  options:\n    out: {default: a}\n"))
    assert as_json("arena", "--problem", "./guess", "--games", 1, "--out", "b")["options"]["out"] == "b"


@pytest.mark.parametrize("width", [1280, 390])
def test_the_pages(game, visit, width):
    long_name = "<b>" + "W" * 120
    hand_in(BOTS | {long_name: BOTS["best"]}, "moodle")
    tournament()
    page = visit("tournament/index.html", width)
    assert page.locator("#ranks tbody tr").count() == 5
    assert page.locator("#ranks tbody td b").first.bounding_box()["x"] < width
    page.get_by_role("link", name="middling").click()
    text = page.inner_text("main")
    assert "Rank 3 of 5" in text
    assert not any(name in page.content() for name in ("twin", "crashing", "WWW"))
    page.get_by_role("button", name="watch game").click()
    assert "Is it 25?" in page.inner_text(".caption")
    assert HOSTILE in visit("tournament/feedback/crashing_104.html", width).inner_text("main")


def exact_ranges(results):
    """By the binomial test in whole numbers, for every ordered pair."""

    def surely_beats(one, other):
        gained = sum(a > b for a, b in zip(one, other, strict=True))
        lost = sum(a < b for a, b in zip(one, other, strict=True))
        tail = sum(math.comb(gained + lost, count) for count in range(lost + 1))
        return gained > lost and 2 * tail * 20 * (len(results) - 1) < 2 ** (gained + lost)

    return [
        (
            1 + sum(surely_beats(other, own) for other in results),
            len(results) - sum(surely_beats(own, other) for other in results),
        )
        for own in results
    ]


def played(rates, games, generator):
    return [bytes(generator.random() < rate for _ in range(games)) for rate in rates]


@pytest.mark.parametrize("seed", range(20))
def test_rank_ranges_agree_with_exact_tests(seed):
    generator = random.Random(seed)
    rates = [generator.random() for _ in range(generator.randint(1, 12))]
    results = played(rates, generator.randint(1, 150), generator)
    ranks = ranks_of(results)
    assert [(rank.best, rank.worst) for rank in ranks] == exact_ranges(results)
    assert all(rank.best <= rank.place <= rank.worst for rank in ranks)


def test_among_300_bots_ranges_hold_the_true_rank_and_still_tell_bots_apart():
    rates = [0.9 - 0.8 * index / 300 for index in range(300)]
    ranks = ranks_of(played(rates, 200, random.Random(1)))
    assert sum(rank.best <= true_rank <= rank.worst for true_rank, rank in enumerate(ranks, 1)) >= 285
    assert ranks[0].worst < ranks[-1].best
