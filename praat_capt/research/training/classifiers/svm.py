"""Vicario's support vector machine: an RBF kernel, and one classifier per pair of labels."""

import numpy as np
import torch
from sklearn.svm import SVC
from torch import nn

from praat_capt.research.training.classifiers.data import (
    Scaler,
    SquaredDistances,
    TrainingSet,
    fixed,
)

_LOG_ODDS_PER_MARGIN = 2.0


def fit_svm(data: TrainingSet, *, c: float, gamma_scale: float) -> "SupportVectorMachine":
    """`gamma_scale` multiplies scikit-learn's gamma="scale"."""
    scaler = Scaler.standardising(data.examples)
    points = scaler.points(data.examples)
    gamma = gamma_scale / (points.shape[1] * float(points.var()) or 1)
    weights = dict(enumerate(data.class_weights))
    machine = SVC(C=c, gamma=gamma, class_weight=weights, break_ties=True)
    return SupportVectorMachine(scaler, machine.fit(points, data.classes))


class SupportVectorMachine(nn.Module):
    """A fitted SVC. Its pairs' margins are coupled into probabilities (Price et al. 1994)."""

    def __init__(self, scaler: Scaler, original: SVC) -> None:
        super().__init__()
        self.scaler, self.original = scaler, original
        self.distances = SquaredDistances(original.support_vectors_)
        self.counts = original.n_support_.tolist()
        size = len(self.counts)
        # scikit-learn turns the signs round when there are two labels.
        sign = -1 if size == 2 else 1
        # Each label's support vectors have a coefficient against every other label, but not it.
        blocks = np.split(sign * original.dual_coef_.T, np.cumsum(self.counts)[:-1])
        self.coefficients = nn.ParameterList(
            fixed(np.insert(block, label, 0, axis=1)) for label, block in enumerate(blocks)
        )
        intercepts = np.zeros((size, size))
        intercepts[np.triu_indices(size, 1)] = sign * original.intercept_
        self.intercepts = fixed(intercepts + intercepts.T)
        self.sides = fixed(np.sign(np.arange(size) - np.arange(size)[:, None]))

    def margins(self, features: torch.Tensor) -> torch.Tensor:
        """(examples, labels, labels): how far each label beats each other one."""
        distances = self.distances(self.scaler(features))
        kernels = torch.exp(-self.original.gamma * distances).split(self.counts, dim=1)
        halves = torch.stack([k @ c for k, c in zip(kernels, self.coefficients, strict=True)], 1)
        return (halves + halves.transpose(1, 2) + self.intercepts) * self.sides

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        margins = self.margins(features)
        logits = -torch.logsumexp(-_LOG_ODDS_PER_MARGIN * margins, dim=2)
        # Votes decide, and summed margins break a tie. Coupling may not rank that label first.
        sums = margins.sum(dim=2)
        votes = (margins > 0).float().sum(dim=2) + sums / (3 * (sums.abs() + 1))
        lifted = logits.amax(dim=1, keepdim=True) + 0.01
        return torch.where(votes == votes.amax(dim=1, keepdim=True), lifted, logits).softmax(dim=1)
