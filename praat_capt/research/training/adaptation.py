"""Adapt a shipped classifier: add a small correction to its log probabilities."""

from collections.abc import Sequence

import numpy as np
import onnx
import torch
from onnx import compose, helper
from torch import nn

from praat_capt.research.training.classifiers import (
    Scaler,
    SquaredDistances,
    TrainingSet,
    fixed,
)

_FLOOR = 1e-3
"""Added to the shipped probabilities, so that a few tokens can overturn a sure mistake."""
_MOST_ANCHORS = 1000


class Correction(nn.Module):
    """Reads the features followed by the shipped model's probabilities.

    It fades with the distance from the user's tokens: a linear one would make the model forget
    the sounds that they do not cover. `inherited` is (shipped labels, own labels), with 1 where
    they are the same label. A label that the shipped model never saw starts level with the others.
    """

    def __init__(self, examples: Sequence[np.ndarray], inherited: np.ndarray) -> None:
        super().__init__()
        self.inherited = fixed(inherited)
        self.novel = fixed((1 - inherited.sum(axis=0)) / inherited.shape[1])
        self.width = len(examples[0]) - len(inherited)
        self.scaler = Scaler.standardising(examples)
        # The features count as much together as the probabilities do, however many they are.
        self.scaler.spreads[: self.width] *= self.width**0.5
        self.scaler.spreads[self.width :] = 1
        self.anchors = [examples[n] for n in torch.randperm(len(examples))[:_MOST_ANCHORS]]
        self.distances = SquaredDistances(self.scaler.points(self.anchors))
        self.weights = fixed(np.zeros((len(self.anchors), inherited.shape[1])))

    def shipped_logits(self, features: torch.Tensor) -> torch.Tensor:
        return torch.log(features[:, self.width :] @ self.inherited + self.novel + _FLOOR)

    def kernels(self, features: torch.Tensor) -> torch.Tensor:
        return torch.exp(-self.distances(self.scaler(features)))

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        logits = self.shipped_logits(features) + self.kernels(features) @ self.weights
        return logits.softmax(dim=1)


def fit_correction(data: TrainingSet, *, penalty: float, inherited: np.ndarray) -> Correction:
    """Kernel logistic regression with a ridge: the fewer the tokens, the less the model moves."""
    correction = Correction(data.examples, inherited)
    features, anchors = (
        torch.from_numpy(np.stack(rows)).float() for rows in (data.examples, correction.anchors)
    )
    # On whitened kernels (Nyström's method) the ridge is a plain sum of squares.
    values, vectors = torch.linalg.eigh(correction.kernels(anchors).double())
    whitening = (vectors / values.clamp(min=1e-3).sqrt()).float()
    inputs, start = correction.kernels(features) @ whitening, correction.shipped_logits(features)
    classes, weights = torch.from_numpy(data.classes), torch.from_numpy(data.class_weights).float()
    learnt = torch.zeros_like(correction.weights, requires_grad=True)
    optimiser = torch.optim.LBFGS([learnt], max_iter=200, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        logits = start + inputs @ learnt
        value = nn.functional.cross_entropy(logits, classes, weights, reduction="sum")
        value = (value + penalty / 2 * learnt.square().sum()) / len(classes)
        value.backward()
        return value

    optimiser.step(loss)
    correction.weights.data = whitening @ learnt.detach()
    return correction


def stacked(shipped: onnx.ModelProto, correction: onnx.ModelProto) -> onnx.ModelProto:
    """One graph, in which the correction reads the features and the shipped model's output."""
    lower = compose.add_prefix(shipped, "shipped/").graph
    upper = compose.add_prefix(correction, "correction/").graph
    nodes = [
        helper.make_node("Identity", ["features"], [lower.input[0].name]),
        *lower.node,
        helper.make_node(
            "Concat", ["features", lower.output[0].name], [upper.input[0].name], axis=1
        ),
        *upper.node,
    ]
    weights = [*lower.initializer, *upper.initializer]
    graph = helper.make_graph(nodes, "adapted", shipped.graph.input, upper.output, weights)
    return helper.make_model(graph, opset_imports=shipped.opset_import)
