"""The counting engine beside ms-toollib (pip install -e '.[bench]'), cold, from board text to probabilities."""

import itertools
import multiprocessing
import resource
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import ms_toollib
from harness import Row, report

sys.path.insert(0, str(Path(__file__).parent.parent))
from judge import Random
from mines.generation import positions
from mines.rules.board import Grid
from mines.rules.field import MINE, Field
from mines.solver.analysis import analyse

PEER_CODES = {"#": 10, "F": 11} | {str(value): value for value in range(9)}
TIMEOUT_SECONDS = 20  # after which the peer is stopped and counted as taking just that long


class Position(NamedTuple):
    rows: list[str]
    total: int


class Run(NamedTuple):
    seconds: float
    exact: bool | None  # None if there was no answer
    peak_mb: float


Solver = Callable[[Position], bool]


def our_solver(position: Position) -> bool:
    analysis = analyse(position.rows, position.total)
    analysis.probabilities()
    return analysis.exact


def peer_solver(position: Position) -> bool:
    codes = [[PEER_CODES[symbol] for symbol in row] for row in position.rows]
    return bool(ms_toollib.cal_probability_onboard(codes, position.total))


def measure(solver: Solver, position: Position) -> Run:
    started = time.perf_counter()
    try:
        exact = solver(position)
    except BaseException:  # the peer gives up on some boards, by an error or a panic
        exact = None
    seconds = time.perf_counter() - started
    return Run(seconds, exact, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)


def measure_in_new_process(solver: Solver, position: Position) -> Run:
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        pool.apply(abs, [0])  # to wait until it has started
        try:
            return pool.apply_async(measure, [solver, position]).get(TIMEOUT_SECONDS)
        except multiprocessing.TimeoutError:
            return Run(TIMEOUT_SECONDS, exact=None, peak_mb=0)


def median_ms(runs: list[Run]) -> float:
    return 1000 * statistics.median(run.seconds for run in runs)


def midgame(seed: int, height: int, width: int, mines: int) -> Position:
    """A game played by simple rules, with flags, until 30 to 70% of its safe cells are open."""
    random = Random(seed)
    field = Field(height, width, random.sample(Grid(height, width).cells(), mines))
    max_safe_left = field.safe_left * (0.3 + 0.4 * random.random())
    for _ in positions.play(random, field, flags=True):
        if field.safe_left <= max_safe_left:
            break
    return Position(field.rows(), mines)


def tangled() -> Position:
    random = Random(0)
    field = Field(200, 250, random.sample(Grid(200, 250).cells(), 15_000))
    for cell in field.cells():
        if field.truth[cell] != MINE and random.random() < 0.35:
            field.reveal(cell, open_zeros=False)
    return Position(field.rows(), field.total)


def expert_boards() -> Row:
    boards = [midgame(seed, 16, 30, 99) for seed in range(300)]
    our_runs = []
    peer_runs = []
    for board in boards:
        our_runs.append(measure(our_solver, board))
        peer_runs.append(measure(peer_solver, board))
    ours = median_ms(our_runs)
    peer = median_ms(peer_runs)
    figure = f"{ours / peer:.2f}x ({ours:.2f} ms against {peer:.2f})"
    return Row("expert, median of 300", figure, "1.5x", ours <= 1.5 * peer)


def large_boards() -> list[Row]:
    boards = [midgame(seed, 200, 250, mines) for seed, mines in itertools.product(range(3), (6000, 8000, 10_000))]
    our_runs = [measure_in_new_process(our_solver, board) for board in boards]
    peer_runs = [measure_in_new_process(peer_solver, board) for board in boards]
    ours = median_ms(our_runs)
    peer = median_ms(peer_runs)
    unanswered = sum(run.exact is None for run in peer_runs)
    all_exact = all(run.exact for run in our_runs)
    slowest = max(run.seconds for run in our_runs)
    largest = max(run.peak_mb for run in our_runs)
    median_figure = f"{ours:.0f} ms against {peer:.0f} (peer gave no answer on {unanswered})"
    worst_figure = f"{slowest:.3f} s, {largest:.0f} MB"
    return [
        Row("50,000 cells, median of 9", median_figure, "faster", ours < peer and all_exact),
        Row("50,000 cells, worst", worst_figure, "0.3 s, 200 MB", slowest < 0.3 and largest < 200),
    ]


def hard_board(name: str, position: Position, max_seconds: float, must_be_exact: bool) -> Row:
    seconds, exact, peak_mb = measure_in_new_process(our_solver, position)
    figure = f"{'exact' if exact else 'estimate'} in {seconds:.2f} s, {peak_mb:.0f} MB"
    target = f"exact, {max_seconds} s" if must_be_exact else "an estimate"
    return Row(name, figure, target, exact is must_be_exact and seconds < max_seconds)


def print_growth() -> None:
    print("cells   median ms of 7, at 20% mines")
    width = 250
    for height in (20, 40, 80, 120, 160, 200):
        cells = height * width
        runs = [measure(our_solver, midgame(seed, height, width, cells // 5)) for seed in range(7)]
        print(f"{cells:>6,}  {median_ms(runs):.1f}")


def main() -> None:
    fixed = Position(["#" * 5000, "2" + "3" * 4998 + "2", "#" * 5000], total=5000)
    varying = Position(["#" * 801, "#1" * 400 + "#", "#" * 801], total=300)
    rows = [
        expert_boards(),
        *large_boards(),
        hard_board("frontier of 10,000, fixed count", fixed, max_seconds=1, must_be_exact=True),
        hard_board("frontier of 2,003, varying count", varying, max_seconds=3, must_be_exact=True),
        hard_board("50,000 cells, tangled", tangled(), TIMEOUT_SECONDS, must_be_exact=False),
    ]
    print_growth()
    report(rows)


if __name__ == "__main__":
    main()
