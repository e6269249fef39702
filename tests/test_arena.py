"""Games through the real referee: faults, the arena, ladders and replays."""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from judge.judging.statistics import mcnemar, paired_interval, wilson
from tests.conftest import JUDGE, ROOT, heed_ctrl_c, judge, results, write
from tests.test_cleanup import eventually

GUESS = ROOT / "examples/extension/judge_extras/guess"
FIRST_HIDDEN = "return next(('reveal', r, c) for r, row in enumerate(board) for c, s in enumerate(row) if s == '#')"


def bot(*lines):
    head = "import gc, os, sys, time\nclass MinesweeperBot:\n    def __init__(self, r, c, m): self.m = m\n"
    return head + "    def next_move(self, board):\n" + "".join(f"        {line}\n" for line in lines)


def arena(*arguments, **options):
    done = judge("arena", *arguments, "--json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["bots"]


def untimed(bots):
    return [{key: value for key, value in each.items() if "_ms" not in key} for each in bots]


def test_known_statistics():
    assert wilson(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)  # Newcombe's 1998 example
    assert wilson(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)
    assert mcnemar(1, 9) == pytest.approx(22 / 1024)
    assert mcnemar(0, 0) == mcnemar(5, 5) == 1
    assert paired_interval(86, 150, 1600) == pytest.approx((-0.0587, -0.0212), abs=2e-4)


FAULTS = {
    "crash": (bot("return 1 / 0"), "RTE", "move 1: ZeroDivisionError"),
    "loop": (bot("while True: pass"), "TLE", "move 1: it used more than 0.2 s of CPU time on one move"),
    "sleep": (bot("time.sleep(99)"), "TLE", "asleep or blocked for more than 1.4 s"),
    "hog": (bot("self.x = bytes(100 << 20) + b'x'", FIRST_HIDDEN), "MLE", "64 MB"),
    "exit": (bot("os._exit(0)"), "RTE", "without returning"),
    "none": (bot("pass"), "WA", "returned None"),
    "short": (bot("return 0, 0"), "WA", "where tuple[str, int, int] was wanted"),
    "again": (bot("return 'flag', 0, 0"), "WA", "move 2: illegal move: (0,0) is flagged already"),
    "off": (bot("return 'reveal', 0, 30"), "WA", "(0,30) is off the 16x30 board"),
    "twice": (bot("return [('flag', 0, 0), ('flag', 0, 1), ('flag', 0, 0)]"), "WA", "move 3: illegal move: (0,0) is"),
    "listed": (bot("return [('flag', 0, 0), ('flag', 0, 'x')]"), "WA", "move 1: its answer has"),
    "empty": (bot("return []"), "WA", "where tuple[str, int, int] was wanted"),
    "misspelt": (bot("pass").replace("next_move", "nextmove"), "CE", "no method called next_move"),
    "nothing": ("print(1)", "CE", "def next_move(self, board: list[list[str]])"),
}


def test_a_fault_loses_that_game_and_is_reported():
    write({f"{name}.py": source for name, (source, _, _) in FAULTS.items()})
    names = [f"{name}.py" for name in FAULTS if name != "hog"]
    bots = arena(*names, "--games", 2, "--move-limit", 0.2) + arena("hog.py", "--games", 2, "--memory-limit", 64)
    for found in bots:
        _, verdict, words = FAULTS[found["name"].removesuffix(".py")]
        assert (found["wins"], found["faults"], found["losses"]) == (
            0,
            {verdict: 2},
            {"a fault": {"games": 2, "first": 1}},
        )
        assert words in found["first_fault"]["message"]
    assert "line 5, in next_move" in judge("arena", "crash.py", "--games", 1).stdout


def test_quick_moves_add_up_to_the_limit_for_a_game(any_layers):
    flag = FIRST_HIDDEN.replace("reveal", "flag")
    write({"slow.py": bot("end = time.process_time() + 0.03", "while time.process_time() < end: pass", flag)})
    [found] = arena("slow.py", "--games", 1, "--time-limit", 0.4)
    assert found["first_fault"]["message"].endswith("more than 0.4 s of CPU time")
    assert found["slowest_move_ms"] >= 20


def test_a_bot_gets_its_own_copy_of_the_board():
    spoil = ["seen = [row[:] for row in board]", "board[0][:] = 'X' * 9", "board.clear()", "board = seen"]
    write({"plain.py": bot(FIRST_HIDDEN), "spoiler.py": bot("assert 'X' not in board[0]", *spoil, FIRST_HIDDEN)})
    plain, spoiler = arena("plain.py", "spoiler.py", "--board", "9x9x3", "--games", 30)
    assert (spoiler["faults"], spoiler["wins"], spoiler["per_game"]) == ({}, plain["wins"], plain["per_game"])
    assert spoiler["versus_leader"]["p_value"] == 1


def test_nothing_that_reaches_a_bot_depends_on_the_game_but_the_board():
    """The bot reports all that it can see before its first reveal. It is the same in every game."""
    spy = bot(
        "import random",
        "frames, frame = [], sys._getframe()",
        "while frame := frame.f_back: frames.append(frame.f_locals)",
        "plain = [v for f in frames for k, v in f.items() if isinstance(v, (int, float, tuple, list, dict))]",
        "seen = repr([v for v in plain if 'judge-' not in repr(v) and '0x' not in repr(v)])",
        "raise ValueError(hash((seen, random.random(), str(sorted(os.environ)), str(sys.argv))), len(seen))",
    )
    write({"spy.py": spy})
    messages = {arena("spy.py", "--game", n, "--seed", n)[0]["first_fault"]["message"] for n in (1, 2, 3)}
    assert len(messages) == 1
    assert int(messages.pop().split(", ")[1].split(")")[0]) > 2000  # it did see the board


@pytest.mark.parametrize(
    ("options", "check"),
    [
        (["--total", "hidden"], "self.m is None"),
        (["--first-click", "ZERO"], "board[0][0] in '#0' and self.m == 10"),
        (["--zeros", "closed"], "sum(s != '#' for row in board for s in row) == vars(self).setdefault('n', 0)"),
    ],
)
def test_rule_options_reach_the_game(options, check):
    write({"b.py": bot(f"assert {check}", "self.n = vars(self).get('n', 0) + 1", FIRST_HIDDEN)})
    assert arena("b.py", "--board", "beginner", "--games", 20, *options)[0]["faults"] == {}
    assert arena("b.py", "--board", "beginner", "--games", 20)[0]["faults"] != {}


def test_bots_are_compared_on_the_same_games_whatever_the_jobs():
    match = "champion", "single-point", "random", "--board", "beginner", "--games", 100, "--fresh"
    bots = arena(*match, "--jobs", 3)
    assert untimed(bots) == untimed(arena(*match, "--jobs", 1))
    champion, single, random = bots
    assert champion["wins"] > 80 > single["wins"] > 40 > random["wins"]
    assert champion["versus_leader"] is None and single["versus_leader"]["significant"]
    assert single["versus_leader"]["difference"] == pytest.approx(single["win_rate"] - champion["win_rate"])
    assert not {"a certain mine", "a guess while a safe cell existed"} & set(champion["losses"])
    for each in bots:
        assert each["wins"] + sum(loss["games"] for loss in each["losses"].values()) == each["games"] == 100
        assert each["interval"][0] <= each["win_rate"] <= each["interval"][1] and each["cpu_ms_per_game"] > 0


def test_a_run_resumes_after_ctrl_c(tmp_path):
    match, cache = ("single-point", "--board", "beginner", "--games", "1000"), {"JUDGE_CACHE": str(tmp_path / "cache")}
    arena("single-point", "--games", 1, env=cache)
    before = len(list(tmp_path.glob("cache/*/??/*")))
    with subprocess.Popen(
        [JUDGE, "arena", *match], env=os.environ | cache, stderr=subprocess.PIPE, text=True, preexec_fn=heed_ctrl_c
    ) as first:
        eventually(lambda: len(list(tmp_path.glob("cache/*/??/*"))) > before + 1)
        first.send_signal(signal.SIGINT)
        assert "the same command resumes" in first.stderr.read()
    resumed = judge("arena", *match, "--json", env=cache)
    assert 0 < int(resumed.stderr.split()[1]) < 1000
    assert untimed(json.loads(resumed.stdout)["bots"]) == untimed(arena(*match))


def test_any_game_can_be_saved_and_replayed():
    [found] = arena("safest", "--board", "9x9x20", "--games", 10)
    how, loss = next(iter(found["losses"].items()))
    assert judge("arena", "safest", "--board", "9x9x20", "--game", loss["first"], "--save", "out").returncode == 0
    [file] = Path("out").iterdir()
    moves = len(json.loads(file.read_text())["record"]["moves"])
    whole, last = judge("replay", file).stdout, judge("replay", file, "--last").stdout
    assert whole.count("reveal (") == moves and whole.endswith(last) and last.endswith(f"Lost: {how}.\n")
    assert last.count("*") == 20 + 1 and "[*]" in last
    assert "*" not in judge("replay", file, "--move", 1).stdout


def test_each_kind_of_loss_has_a_command_that_saves_one():
    match = "safest", "random", "--board", "9x9x20", "--seed", 5, "--total", "hidden", "--games", 10
    commands = dict(re.findall(r"(?m)^  (.+): +judge (arena .*)", judge("arena", *match).stdout))
    assert set(commands) == {how for each in arena(*match) for how in each["losses"]}
    assert len(commands) > 2
    for how, command in commands.items():
        watch = judge(*shlex.split(command)).stderr.partition("To watch: judge ")[2]
        assert judge(*shlex.split(watch)).stdout.endswith(f"Lost: {how}.\n")


def test_bots_with_like_names_keep_their_own_saved_games():
    write({"a/b.py": bot(FIRST_HIDDEN), "a_b.py": bot(FIRST_HIDDEN)})
    arena("a/b.py", "a_b.py", "--game", 3, "--save", "out")
    saved = {path.name: json.loads(path.read_text())["bot"] for path in Path("out").iterdir()}
    assert saved == {"a_b-3.json": "a/b.py", "a_b_2-3.json": "a_b.py"}


def test_a_flag_that_another_overrides_is_reported():
    done = judge("arena", "random", "--game", 2, "--games", 200, "--save", ".")
    assert "--games is ignored" in done.stderr
    assert "--last is ignored" in judge("replay", "random-2.json", "--move", 1, "--last").stderr
    assert "ignored" not in judge("arena", "random", "--game", 2).stderr


SAVED = {
    "format": 1,
    "problem": "minesweeper",
    "bot": "b",
    "game": 1,
    "seed": 0,
    "verdict": "AC",
    "score": 1,
    "ending": "",
    "layout_seed": 0,
    "options": {"board": "1x3x1", "first_click": "safe", "zeros": "open", "total": "shown"},
    "record": {"mines": [[0, 2]], "moves": [["flag", 0, 2], ["reveal", 0, 0]]},
}


def test_a_saved_game_of_format_1_opens():
    write({"g.json": json.dumps(SAVED, indent=1).replace("\n", "\r\n").encode("utf-16")})
    assert judge("replay", "g.json", "--last").stdout.endswith("0 [.] 1  F\n\nWon.\n")


def test_a_saved_games_options_are_read_as_the_command_lines_are():
    options = {"board": "1x3x1", "first_click": "Safe", "zeros": "OPEN", "colour": "red"}
    write({"g.json": json.dumps(SAVED | {"options": options, "strickt": True})})
    done = judge("replay", "g.json", "--last")
    assert done.stdout.endswith("0 [.] 1  F\n\nWon.\n")
    assert done.stderr.splitlines() == [
        "judge: g.json: the unknown field 'strickt' is ignored",
        "judge: g.json: minesweeper has no option 'colour', so it is ignored",
        "judge: g.json: the option 'total' is missing, so it is taken to be shown",
    ]


def test_a_part_score_is_not_called_a_loss():
    write({"g.json": json.dumps(SAVED | {"score": 0.5})})
    assert judge("replay", "g.json").stdout.endswith("Scored 0.5 of 1.\n")


def test_broken_json_is_refused_with_its_line():
    write({"g.json": '{\n "format": 1,\n "bot" "b"\n}'})
    assert judge("replay", "g.json").stderr.startswith("judge: g.json:3: is not a saved game")


def test_an_empty_problem_flag_does_not_let_the_file_choose_a_folder():
    write({"g.json": json.dumps(SAVED | {"problem": str(GUESS)})})
    assert "Name its folder with --problem" in judge("replay", "g.json", "--problem", "").stderr


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"format": 2}, "Upgrade"),
        ({"record": 5}, "is not a saved game"),
        ({"record": {"mines": [[9, 9]], "moves": []}}, "off the 1x3 board"),
        ({"record": {"mines": [], "moves": [7]}}, "is not a game of minesweeper"),
        ({"record": {"mines": [[0, 1], [0, 2]], "moves": [["reveal", 0, 0]]}}, "2 in its record, but 1 on its board"),
        ({"record": {"mines": [[0, 0]], "moves": [["reveal", 0, 0]]}}, "move 1: (0,0) is a mine, but the first click"),
        ({"options": SAVED["options"] | {"zeros": "opne"}}, "Did you mean 'open'?"),
        ({"score": 7}, "$.score"),
        ({"verdict": "won"}, "$.verdict"),
        ({"problem": "landmines"}, "landmines is not a game"),
        ({"problem": str(GUESS)}, "Name its folder with --problem"),
    ],
)
def test_a_bad_saved_game_is_refused(change, words):
    write({"g.json": json.dumps(SAVED | change)})
    done = judge("replay", "g.json")
    assert (done.returncode, words in done.stderr) == (2, True), done.stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("arena champion --board 300x300x5", "90,000 cells"),
        ("arena champion --first-click sfae", "Did you mean 'safe'?"),
        ("arena champoin", "Did you mean 'champion'?"),
        ("arena --problem landmines", "not a game"),
        ("arena --problem=", "--problem: it is empty"),
        ("solve minesweeper", "is a game"),
    ],
)
def test_bad_usage(arguments, words):
    done = judge(*arguments.split())
    assert (done.returncode, words in done.stderr) == (2, True), done.stderr


def test_the_ladder_tells_the_bots_apart():
    found = results("minesweeper", "champion", "simple.cpp", "random", "--group", "beginner")
    assert {r["solution"]: (r["verdict"], r["score"], r["score_range"]) for r in found} == {
        "champion": ("AC", 30, [30, 30]),
        "random": ("AC", 0, [0, 0]),
        "simple.cpp": ("AC", 15, [15, 15]),
    }


def test_the_starter_fits_and_a_hopeless_bot_is_spared_most_games():
    assert judge("new", "minesweeper", "mine.py").returncode == 0
    [found] = results("minesweeper", "mine.py")
    assert (found["verdict"], found["score"]) == ("RTE", 0)
    assert [case["verdict"] for case in found["cases"]].count("RTE") == 30
    assert "NotImplementedError" in found["cases"][0]["message"]
    assert "def next_move(self, board" in judge("show", "minesweeper").stdout


def test_a_second_game_needs_nothing_from_the_core():
    assert "Luck: win rates within these intervals earn from 5 to 10" in judge("run", GUESS).stdout
    [found] = arena("--problem", GUESS, "--highest", 1000, "--games", 20, "--save", "out")
    assert found["wins"] < 10 and list(found["losses"]) == ["running out of guesses"]
    assert "Is it 500?" in judge("replay", "out/halving-1.json", "--problem", GUESS).stdout


@pytest.mark.parametrize(("old", "new"), [("return 1", "return 1 / 0"), ("return 1", "return 7")])
def test_a_broken_referee_is_je_and_never_a_loss(old, new):
    shutil.copytree(GUESS, "guess")
    write({"guess/problem.py": (GUESS / "problem.py").read_text().replace(old, new)})
    assert [(r["verdict"], r["score"]) for r in results("guess")] == [("JE", None)]
    done = judge("arena", "--problem", "guess", "--games", 3)
    assert (done.returncode, "the referee failed" in done.stderr) == (3, True)


def test_a_bot_that_is_a_program_plays_the_same_games_line_by_line():
    program = """
        rows, cols, total, rule = input().split()
        assert (rows, cols, total, rule) == ("9", "9", "-1", "safe")
        board = [["#"] * 9 for _ in range(9)]
        while True:
            count, *cells = input().split()
            assert len(cells) == 3 * int(count)
            for row, col, symbol in zip(cells[::3], cells[1::3], cells[2::3]):
                board[int(row)][int(col)] = symbol
            print("reveal", *divmod(sum(board, []).index("#"), 9), flush=True)
    """
    write(
        {
            "plugin.py": bot(FIRST_HIDDEN),
            "program.py": program,
            "junk.py": "input()\nprint('reveal 0 x')\ninput(); input()",
        }
    )
    write({"quits.py": "input()"})
    plugin, program, junk, quits = arena(
        "plugin.py", "program.py", "junk.py", "quits.py", "--board", "9x9x3", "--total", "hidden", "--games", 30
    )
    assert (program["faults"], program["wins"], program["per_game"]) == ({}, plugin["wins"], plugin["per_game"])
    assert (junk["faults"], quits["faults"]) == ({"WA": 30}, {"RTE": 30})


def test_several_moves_at_once_play_the_same_games_as_one_at_a_time():
    program = """
        input()
        input()
        print(*(f"reveal {row} {col}" for row in range(5) for col in range(5)), flush=True)
        input()
    """
    every_cell = "return [('reveal', row, col) for row in range(5) for col in range(5)]"
    write({"singly.py": bot(FIRST_HIDDEN), "listed.py": bot(every_cell), "program.py": program})
    names = ["singly", "listed", "program"]
    bots = arena(*(f"{name}.py" for name in names), "--board", "5x5x1", "--games", 20, "--save", "games")
    assert [each["faults"] for each in bots] == [{}, {}, {}]
    assert 0 < bots[0]["wins"] < 20
    for number in range(1, 21):
        records = [json.loads(Path(f"games/{name}-{number}.json").read_text())["record"] for name in names]
        assert records[0] == records[1] == records[2]


def test_a_referee_that_asks_for_one_move_takes_no_list():
    write({"mine.py": "class Player:\n    def __init__(self, highest): pass\n    def guess(self, hint): return [1, 2]"})
    [result] = arena("mine.py", "--problem", GUESS, "--games", 1)
    assert result["faults"] == {"WA": 1}
