"""A small neural network that says how promising a world is. training/train.py finds its weights."""

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .arrangements import Floats

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
OUTPUT_SCALE = 0.03  # worlds differ by a few percent, and training goes best with outputs near 1


class Network(NamedTuple):
    """Its weights. It has one hidden layer, and each input also goes straight to the output."""

    lows: Floats  # inputs are held to the range that it was trained on
    highs: Floats
    means: Floats
    deviations: Floats
    to_hidden: Floats  # at [input, unit]
    biases: Floats
    from_hidden: Floats
    direct: Floats

    def inputs(self, features: Floats) -> Floats:
        inputs: Floats = (features.clip(self.lows, self.highs) - self.means) / self.deviations
        return inputs

    def promise(self, features: Floats) -> Floats:
        """For each row: the logarithm of the chance of winning from there, but for a constant of the position."""
        inputs = self.inputs(features)
        sums = inputs @ self.to_hidden + self.biases
        promise: Floats = OUTPUT_SCALE * (sums * sigmoid(sums) @ self.from_hidden + inputs @ self.direct)
        return promise


def sigmoid(values: Floats) -> Floats:
    gates: Floats = (1 + np.tanh(values / 2)) / 2
    return gates


def load() -> Network:
    weights = json.loads(WEIGHTS_FILE.read_text())
    return Network(*[np.array(weights[name]) for name in Network._fields])
