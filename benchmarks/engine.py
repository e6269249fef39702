"""The counting engine beside ms-toollib (pip install -e '.[bench]'), cold, from board text to probabilities."""

import itertools
import multiprocessing
import resource
import statistics
import sys
import time
from pathlib import Path

import ms_toollib
from harness import report

sys.path.insert(0, str(Path(__file__).parent.parent))
from judge import Random
from mines.generation import positions
from mines.rules.board import Grid
from mines.rules.field import MINE, Field
from mines.solver.analysis import analyse

CODES = {"#": 10, "F": 11} | {str(value): value for value in range(9)}
PATIENCE = 20  # seconds, after which the peer is stopped and counted as taking just that long


def ours(rows: list[str], total: int) -> object:
    analysis = analyse(rows, total)
    analysis.probabilities()
    return analysis.exact


def theirs(rows: list[str], total: int) -> object:
    return bool(ms_toollib.cal_probability_onboard([[CODES[symbol] for symbol in row] for row in rows], total))


def seconds(solver, rows: list[str], total: int) -> tuple[float, object]:
    started = time.perf_counter()
    try:
        result = solver(rows, total)
    except BaseException:  # the peer gives up on some boards, by an error or a panic
        result = None
    return time.perf_counter() - started, result


def _measured(solver, rows: list[str], total: int) -> tuple[float, object, float]:
    return *seconds(solver, rows, total), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def alone(solver, rows: list[str], total: int) -> tuple[float, object, float]:
    """Seconds, the result and peak MB, in a process that has solved nothing before."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        pool.apply(abs, [0])
        try:
            return pool.apply_async(_measured, [solver, rows, total]).get(PATIENCE)
        except multiprocessing.TimeoutError:
            return PATIENCE, None, 0


def midgame(seed: int, height: int, width: int, mines: int) -> tuple[list[str], int]:
    """A game played by simple rules, with flags, until 30 to 70% of its safe cells are open."""
    random = Random(seed)
    field = Field(height, width, random.sample(Grid(height, width).cells(), mines))
    stop = field.safe_left * (0.3 + 0.4 * random.random())
    next(_ for _ in positions.play(random, field, flags=True) if field.safe_left <= stop)
    return field.rows(), mines


def tangled() -> tuple[list[str], int]:
    random = Random(0)
    field = Field(200, 250, random.sample(Grid(200, 250).cells(), 15_000))
    for cell in field.cells():
        if field.truth[cell] != MINE and random.random() < 0.35:
            field.reveal(cell, open_zeros=False)
    return field.rows(), field.total


def main() -> None:
    rows = []
    expert = [midgame(seed, 16, 30, 99) for seed in range(300)]
    pairs = [[seconds(solver, *board)[0] for solver in (ours, theirs)] for board in expert]
    own, peer = map(statistics.median, zip(*pairs, strict=True))
    figure = f"{own / peer:.2f}x ({own * 1000:.2f} ms against {peer * 1000:.2f})"
    rows.append(("expert, median of 300", figure, "1.5x", own <= 1.5 * peer))

    large = [midgame(seed, 200, 250, mines) for seed, mines in itertools.product(range(3), (6000, 8000, 10_000))]
    mine, other = ([alone(solver, *board) for board in large] for solver in (ours, theirs))
    own, peer = (statistics.median(run[0] for run in runs) for runs in (mine, other))
    unanswered = sum(run[1] is None for run in other)
    figure = f"{own * 1000:.0f} ms against {peer * 1000:.0f} (peer gave no answer on {unanswered})"
    rows.append(("50,000 cells, median of 9", figure, "faster", own < peer and all(run[1] for run in mine)))
    slowest, largest = max(run[0] for run in mine), max(run[2] for run in mine)
    rows.append(
        ("50,000 cells, worst", f"{slowest:.3f} s, {largest:.0f} MB", "0.3 s, 200 MB", slowest < 0.3 and largest < 200)
    )

    fixed = ["#" * 5000, "2" + "3" * 4998 + "2", "#" * 5000]
    varying = ["#" * 801, "#1" * 400 + "#", "#" * 801]
    for name, board, limit, wanted in (
        ("frontier of 10,000, fixed count", (fixed, 5000), 1, True),
        ("frontier of 2,003, varying count", (varying, 300), 3, True),
        ("50,000 cells, tangled", tangled(), PATIENCE, False),
    ):
        taken, exact, memory = alone(ours, *board)
        figure = f"{'exact' if exact else 'estimate'} in {taken:.2f} s, {memory:.0f} MB"
        rows.append((name, figure, f"exact, {limit} s" if wanted else "an estimate", exact is wanted and taken < limit))

    print("cells   median ms of 7, at 20% mines")
    for height in (20, 40, 80, 120, 160, 200):
        times = [seconds(ours, *midgame(seed, height, 250, height * 50))[0] for seed in range(7)]
        print(f"{height * 250:>6,}  {statistics.median(times) * 1000:.1f}")
    report(rows)


if __name__ == "__main__":
    main()
