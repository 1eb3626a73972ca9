"""Learning to rank: from lists of candidates, and which of them were really visited, a score for each.

A small network, because boosted trees that are as accurate take twenty times as long over a request's list.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.special import softmax

from venuerec.app.models.arrays import Floats, shares

HIDDEN = (96, 48)
BATCH = 32
EPOCHS = 6
LEARNING_RATE = 0.004
PRIOR = 3000  # weight decay is this over the number of examples, so little data changes little
OUTLIER = 5


class Example(NamedTuple):
    """One list of candidates."""

    features: Floats  # candidates × features, all finite. The first is the log of a score, to be corrected
    targets: Floats  # what finding each candidate is worth: 0 for those not visited

    @classmethod
    def of(cls, features: Floats, targets: Floats) -> Self:
        """In half precision, as examples take most of training's memory."""
        return cls(features.astype(np.float16), targets)


@dataclass(frozen=True, eq=False)
class Ranker:
    """A model holds it as a field, and it is saved and loaded with that model."""

    means: Floats
    scales: Floats
    weights: tuple[Floats, ...]
    biases: tuple[Floats, ...]

    @classmethod
    def fit(cls, examples: list[Example], seed: int, *, epochs: int = EPOCHS, dropout: float = 0) -> Self:
        """Minimises each list's softmax cross-entropy with AdamW, at a rate that falls to zero.

        `dropout` is the share of features that is hidden, anew for each list. It helps where many are alike.
        """
        random = np.random.default_rng(seed)
        sample = examples[:: 1 + len(examples) // 1000]
        ranker = cls._untrained(np.concatenate([example.features for example in sample]), random)
        parameters = ranker.weights + ranker.biases
        momenta, variances = ([np.zeros_like(parameter) for parameter in parameters] for _ in range(2))
        order = np.concatenate([random.permutation(len(examples)) for _ in range(epochs)])
        decay = PRIOR / len(examples)
        for step, start in enumerate(range(0, len(order), BATCH), start=1):
            batch = [examples[index] for index in order[start : start + BATCH]]
            kept = random.random((len(batch), len(ranker.means))) >= dropout
            gradients = ranker.gradients(batch, (kept / (1 - dropout)).astype(np.float32))
            rate = LEARNING_RATE * (1 - start / len(order))
            for parameter, gradient, momentum, variance in zip(
                parameters, gradients, momenta, variances, strict=True
            ):
                momentum += 0.1 * (gradient - momentum)
                variance += 0.01 * (gradient**2 - variance)
                typical = np.sqrt(variance / (1 - 0.99**step)) + 1e-8
                parameter -= rate * (momentum / typical + decay * parameter)
        return ranker

    def score(self, features: Floats) -> Floats:
        """For each candidate. Their softmax is each one's chance."""
        return features[:, 0] + self._activations(self._standardised(features))[-1][:, 0]

    def chances(self, features: Floats) -> Floats:
        scores = self.score(features).astype(np.float64)
        return shares(np.exp(scores - scores.max()))  # SciPy's checks take longer than this

    def gradients(self, batch: list[Example], emphasis: Floats) -> list[Floats]:
        """Of the batch's summed loss, for each of the weights and then each of the biases.

        `emphasis` is lists × features, and multiplies the network's input.
        """
        features = np.concatenate([example.features for example in batch], dtype=np.float32)
        lengths = [len(example.targets) for example in batch]
        *inputs, output = self._activations(self._standardised(features) * emphasis.repeat(lengths, axis=0))
        ends = np.cumsum(lengths)
        lists = np.split(features[:, 0] + output[:, 0], ends[:-1])
        errors = [
            softmax(scores) * targets.sum() - targets
            for scores, (_, targets) in zip(lists, batch, strict=True)
        ]
        error = np.concatenate(errors, dtype=np.float32)[:, None]
        for_weights: list[Floats] = []
        for_biases: list[Floats] = []
        for layer in reversed(range(len(inputs))):
            for_weights.insert(0, inputs[layer].T @ error)
            for_biases.insert(0, error.sum(axis=0))
            if layer:
                error = np.dot(error, self.weights[layer].T)
                error *= inputs[layer] > 0
        return for_weights + for_biases

    def _standardised(self, features: Floats) -> Floats:
        standardised: Floats = ((features - self.means) * self.scales).clip(-OUTLIER, OUTLIER)
        return standardised

    def _activations(self, inputs: Floats) -> list[Floats]:
        activations = [inputs]
        for weights, biases in zip(self.weights, self.biases, strict=True):
            values = activations[-1] @ weights
            values += biases
            activations.append(values if weights is self.weights[-1] else np.maximum(values, 0, out=values))
        return activations

    @classmethod
    def _untrained(cls, sample: Floats, random: np.random.Generator) -> Self:
        """Its output starts at zero, so with little to learn from it stays close to the first pass."""
        means, deviations = sample.mean(axis=0, dtype=np.float64), sample.std(axis=0, dtype=np.float64)
        # A feature that never varied taught nothing, and must not sway a request in which it does.
        scales = 1 / np.where(deviations > 1e-3, deviations, np.inf)
        sizes = (sample.shape[1], *HIDDEN)
        weights = [
            random.normal(0, inputs**-0.5, (inputs, outputs))
            for inputs, outputs in zip(sizes, HIDDEN, strict=False)
        ]
        weights.append(np.zeros((HIDDEN[-1], 1)))
        return cls(
            means.astype(np.float32),
            scales.astype(np.float32),
            tuple(layer.astype(np.float32) for layer in weights),
            tuple(np.zeros(layer.shape[1], dtype=np.float32) for layer in weights),
        )
