"""Usage: python -m training.train WEIGHTS_FILE ROLLOUTS_FILE...

Fits the champion's network to what the rollouts found, and writes its weights. docs/strategy.md has the whole recipe.
"""

import json
import math
import random
import sys
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from mines.play.network import Network

from . import fitting
from .examples import Batch, join, read_example

BATCH_POSITIONS = 64
HELD_OUT_SHARE = 0.1
SIGNIFICANT_DIGITS = 4


def read_examples(files: Sequence[str]) -> list[Batch]:
    lines = [line for file in files for line in Path(file).read_text().splitlines()]
    with ProcessPoolExecutor() as pool:
        return [example for example in pool.map(read_example, lines, chunksize=BATCH_POSITIONS) if example]


def in_batches(examples: list[Batch]) -> list[Batch]:
    return [join(examples[start : start + BATCH_POSITIONS]) for start in range(0, len(examples), BATCH_POSITIONS)]


def describe_gain(network: Network, examples: list[Batch]) -> str:
    """How much likelier a win is after the network's choice than after that of Hill's score, which is listed first."""
    gains = []
    for example in examples:
        choice = fitting.scores(network, example).argmax()
        gains.append(100 * (example.win_chances[choice] - example.win_chances[0]))
    margin = 1.96 * np.std(gains) / math.sqrt(len(gains))
    return f"{np.mean(gains):.3f} +- {margin:.3f} points for each guess, on {len(gains):,} positions"


def as_json(network: Network) -> str:
    """With a line for each array."""
    shorten = np.vectorize(lambda weight: float(f"{weight:.{SIGNIFICANT_DIGITS}g}"))
    lines = [f'"{name}": {json.dumps(shorten(weights).tolist())}' for name, weights in network._asdict().items()]
    return "{\n" + ",\n".join(lines) + "\n}\n"


def main(weights_file: str, *rollouts_files: str) -> None:
    examples = read_examples(rollouts_files)
    random.Random(0).shuffle(examples)
    held_out = round(HELD_OUT_SHARE * len(examples))
    trial = fitting.fit(in_batches(examples[held_out:]))
    print("Gain on rollouts that were held out:", describe_gain(trial, examples[:held_out]))
    Path(weights_file).write_text(as_json(fitting.fit(in_batches(examples))))


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
