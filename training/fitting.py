"""Fits the network to the rollouts by gradient descent."""

import math
from collections.abc import Sequence

import numpy as np

from mines.play.network import OUTPUT_SCALE, Network, sigmoid

from .examples import Batch

HIDDEN_UNITS = 64
EPOCHS = 20
LEARNING_RATE = 0.01
WEIGHT_DECAY = 0.015
LEARNT = ("to_hidden", "biases", "from_hidden", "direct")


def starts(counts: np.ndarray) -> np.ndarray:
    return np.cumsum(counts) - counts


def sum_runs(values: np.ndarray, counts: np.ndarray) -> np.ndarray:
    return np.add.reduceat(values, starts(counts))


def scores(network: Network, batch: Batch) -> np.ndarray:
    """For each candidate."""
    return batch.log_safeties + sum_runs(batch.chances * network.promise(batch.features), batch.world_counts)


def shares(network: Network, batch: Batch) -> np.ndarray:
    """Each candidate's part in the sum of its position's chances of winning, as the network predicts them."""
    predictions = np.exp(scores(network, batch))
    return predictions / sum_runs(predictions, batch.candidate_counts).repeat(batch.candidate_counts)


def targets(batch: Batch) -> np.ndarray:
    return batch.win_chances * np.sqrt(batch.stands_for).repeat(batch.candidate_counts)


def loss(network: Network, batch: Batch) -> float:
    """Cross-entropy. It is least when the shares are as the chances of winning, whatever their sum may be."""
    return float(-targets(batch) @ np.log(shares(network, batch)))


def gradients(network: Network, batch: Batch) -> dict[str, np.ndarray]:
    """Of the loss, by the chain rule."""
    wanted = targets(batch)
    totals = sum_runs(wanted, batch.candidate_counts).repeat(batch.candidate_counts)
    by_score = shares(network, batch) * totals - wanted
    by_output = (OUTPUT_SCALE * by_score.repeat(batch.world_counts) * batch.chances).astype(batch.features.dtype)
    inputs = network.inputs(batch.features)
    sums = inputs @ network.to_hidden + network.biases
    gates = sigmoid(sums)
    by_sum = by_output[:, None] * network.from_hidden * gates * (1 + sums * (1 - gates))
    return {
        "to_hidden": inputs.T @ by_sum,
        "biases": by_sum.sum(axis=0),
        "from_hidden": by_output @ (sums * gates),
        "direct": by_output @ inputs,
    }


def untrained(features: np.ndarray, random: np.random.Generator) -> Network:
    inputs = features.shape[1]
    lows, highs = np.quantile(features, [0.0005, 0.9995], axis=0)
    network = Network(
        lows=lows,
        highs=highs,
        means=features.mean(axis=0, dtype=float),
        deviations=features.std(axis=0, dtype=float) + 1e-6,
        to_hidden=random.normal(0, 0.5 / math.sqrt(inputs), (inputs, HIDDEN_UNITS)),
        biases=np.zeros(HIDDEN_UNITS),
        from_hidden=random.normal(0, 0.1, HIDDEN_UNITS),
        direct=np.zeros(inputs),
    )
    return Network(*[weights.astype(features.dtype) for weights in network])


def fit(batches: Sequence[Batch], seed: int = 0) -> Network:
    """With AdamW (Loshchilov and Hutter), at a rate that rises quickly and then falls to 0."""
    random = np.random.default_rng(seed)
    network = untrained(np.concatenate([batch.features for batch in batches[:100]]), random)
    order = np.concatenate([random.permutation(len(batches)) for _ in range(EPOCHS)])
    means = dict.fromkeys(LEARNT, 0.0)
    mean_squares = dict.fromkeys(LEARNT, 0.0)
    for step, index in enumerate(order, start=1):
        done = step / len(order)
        rate = LEARNING_RATE * min(done / 0.1, (1 - done) / 0.9)
        for name, gradient in gradients(network, batches[index]).items():
            means[name] = 0.9 * means[name] + 0.1 * gradient
            mean_squares[name] = 0.999 * mean_squares[name] + 0.001 * gradient**2
            typical_size = np.sqrt(mean_squares[name] / (1 - 0.999**step)) + 1e-12
            weights = getattr(network, name)
            weights -= rate * (means[name] / typical_size + WEIGHT_DECAY * weights)
    return network
