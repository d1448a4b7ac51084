"""A small neural network that turns a candidate's features into the chance that it is taken."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from recommender.core.clocks import Clock

Singles = NDArray[np.float32]

HIDDEN = (64, 32)
BATCH = 32
# Many examples need few passes; few examples bear only so many before they are learnt by heart.
EPOCHS, EXTRA_STEPS, MOST_EPOCHS = 2.5, 150, 16
RATE, DECAY = 4e-3, 0.5
_SECONDS_A_STEP = 1.2e-3


class Examples(NamedTuple):
    """features: (posts, candidates, features), padded. real, taken: (posts, candidates). worth: (posts,)."""

    features: NDArray[np.float16]
    real: NDArray[np.bool_]
    taken: NDArray[np.bool_]
    worth: Singles

    def some(self, posts: slice | NDArray[np.int64]) -> "Examples":
        return Examples._make(array[posts] for array in self)


@dataclass(frozen=True)
class Ranker:
    """Each layer is (inputs + 1, outputs), with the bias in its last row."""

    layers: Sequence[Singles]

    def chances(self, features: Singles) -> Singles:
        # Unlike BLAS, einsum wakes no other thread, which on a busy server takes longer than the sums.
        return _logistic(_forward(self.layers, features, partial(np.einsum, "ij,jk"))[-1][:, 0])


def fit_ranker(examples: Examples, *, clock: Clock, deadline: float) -> Ranker:
    """AdamW on the logistic loss.

    The rate falls to zero at the last step or at the deadline, whichever is nearer.
    """
    random = np.random.default_rng(0)
    posts, _, width = examples.features.shape
    sample = slice(None, None, posts // 500 + 1)
    rows = examples.features[sample][examples.real[sample]].astype(np.float32)
    mean, deviation = rows.mean(0), rows.std(0)
    spread = deviation + np.float32(0.2)
    layers = [
        np.vstack([random.normal(0, math.sqrt(1 / inputs), (inputs, outputs)), np.zeros(outputs)]).astype(
            np.float32
        )
        for inputs, outputs in pairwise([width, *HIDDEN, 1])
    ]
    # A feature that never varies here, such as a description on a site without any, must have no say later.
    layers[0][:-1] *= (deviation / spread)[:, None]
    layers[-1] *= 0.3
    layers[-1][-1] = -3
    moments = [np.zeros((2, *layer.shape), np.float32) for layer in layers]
    steps = math.ceil(min(EPOCHS * posts / BATCH + EXTRA_STEPS, MOST_EPOCHS * posts / BATCH))
    start = clock.now()
    order = np.concatenate([random.permutation(posts) for _ in range(steps * BATCH // posts + 1)])
    for step in range(1, steps + 1):
        done = max(step / steps, (clock.now() - start) / max(deadline - start, 1e-9))
        if done >= 1:
            break
        batch = examples.some(order[(step - 1) * BATCH : step * BATCH])
        inputs = batch.features.reshape(-1, width).astype(np.float32)
        inputs -= mean
        inputs /= spread
        rate = RATE * min(step / 20, 1) * (1 - done)
        for layer, slope, (first, second) in zip(layers, slopes(layers, inputs, batch), moments, strict=True):
            first += 0.1 * (slope - first)
            second += 0.01 * (slope * slope - second)
            layer[:-1] *= 1 - rate * DECAY
            layer -= rate * first / (np.sqrt(second / (1 - 0.99**step)) + 1e-8)
        clock.spend(_SECONDS_A_STEP)
    layers[0][:-1] /= spread[:, None]
    layers[0][-1] -= mean @ layers[0][:-1]
    return Ranker(layers)


def slopes(layers: Sequence[Singles], inputs: Singles, batch: Examples) -> list[Singles]:
    """The gradient of the batch's loss for each layer."""
    *values, output = _forward(layers, inputs, np.matmul)
    chances = _logistic(output.reshape(batch.real.shape))
    error = (chances - batch.taken) * batch.real * batch.worth[:, None] / len(chances)
    error, found = error.reshape(-1, 1), []
    for depth in reversed(range(len(layers))):
        found.append(np.vstack([values[depth].T @ error, error.sum(0)]))
        if depth:
            error = error @ layers[depth][:-1].T * (values[depth] > 0)
    return found[::-1]


def _forward(
    layers: Sequence[Singles], inputs: Singles, multiply: Callable[[Singles, Singles], Singles]
) -> list[Singles]:
    values = [inputs]
    for layer in layers:
        output = multiply(values[-1], layer[:-1])
        output += layer[-1]
        values.append(output if layer is layers[-1] else np.maximum(output, 0, out=output))
    return values


def _logistic(logits: Singles) -> Singles:
    return 1 / (1 + np.exp(-logits.clip(-30, 30)))  # type: ignore[no-any-return]
