"""What every learning method reads, and the papers' methods that keep their training tokens.

A method fits a torch module from a TrainingSet, to give probabilities.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from sklearn.svm import SVC
from torch import nn

_LOG_ODDS_PER_MARGIN = 2.0


@dataclass(frozen=True)
class TrainingSet:
    examples: Sequence[np.ndarray]
    classes: np.ndarray
    """Each example's index among the labels."""
    class_weights: np.ndarray
    """One per label."""

    @property
    def label_count(self) -> int:
        return len(self.class_weights)

    @property
    def votes(self) -> np.ndarray:
        """(examples, labels): each example's weight, in its label's column."""
        return np.diag(self.class_weights)[self.classes]


class Scaler(nn.Module):
    """Centres and scales the last axis. A missing value becomes the centre."""

    def __init__(self, centres: np.ndarray, spreads: np.ndarray) -> None:
        super().__init__()
        self.centres = fixed(centres)
        self.spreads = fixed(np.where(spreads > 1e-6, spreads, 1))

    @classmethod
    def standardising(cls, examples: Sequence[np.ndarray]) -> "Scaler":
        """To z-scores. Yes-or-no columns are left alone, or a rare one would outweigh the rest."""
        rows = np.ma.masked_invalid(np.vstack(examples).astype(float))
        binary = np.isin(rows.filled(0), (0, 1)).all(axis=0)
        centres, spreads = rows.mean(axis=0).filled(0), rows.std(axis=0).filled(1)
        return cls(np.where(binary, 0, centres), np.where(binary, 1, spreads))

    @classmethod
    def to_unit_range(cls, examples: Sequence[np.ndarray]) -> "Scaler":
        """To run from -1 to 1."""
        rows = np.vstack(examples)
        low, high = rows.min(axis=0), rows.max(axis=0)
        return cls((low + high) / 2, (high - low) / 2)

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        scaled = (features - self.centres) / self.spreads
        return torch.where(scaled.isnan(), 0.0, scaled)

    def points(self, examples: Sequence[np.ndarray]) -> np.ndarray:
        """Scaled vectors for a model to keep, rounded so that its file can hold them in 16 bits."""
        return self(torch.from_numpy(np.stack(examples)).float()).half().float().numpy()


class SquaredDistances(nn.Module):
    """From each vector to each of some points, without the memory that differences would take."""

    def __init__(self, points: np.ndarray) -> None:
        super().__init__()
        self.columns, self.squares = fixed(points.T), fixed(np.square(points).sum(axis=1))

    def forward(self, vectors: torch.Tensor) -> torch.Tensor:
        return vectors.square().sum(dim=1, keepdim=True) + self.squares - 2 * vectors @ self.columns


def fixed(values: np.ndarray) -> nn.Parameter:
    """Values that a module keeps and does not learn."""
    return nn.Parameter(torch.tensor(values, dtype=torch.float32), requires_grad=False)


class NearestNeighbours(nn.Module):
    """Piotrowska et al.'s weighted votes of the `k` nearest tokens, by Euclidean distance."""

    def __init__(self, data: TrainingSet, *, k: int) -> None:
        super().__init__()
        self.scaler = Scaler.standardising(data.examples)
        self.distances = SquaredDistances(self.scaler.points(data.examples))
        self.votes = fixed(data.votes)
        # In a small set, k neighbours would reach past the whole of a label.
        self.k = min(k, max(len(data.examples) // (2 * data.label_count), 1))

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        distances = self.distances(self.scaler(features))
        votes = self.votes[distances.topk(self.k, dim=1, largest=False).indices].sum(dim=1)
        return votes / votes.sum(dim=1, keepdim=True)


class KernelBayes(nn.Module):
    """Piotrowska et al.'s naive Bayes, with a Gaussian kernel density per label and feature."""

    def __init__(self, data: TrainingSet, *, bandwidth: float) -> None:
        super().__init__()
        self.scaler = Scaler.standardising(data.examples)
        self.points = fixed(self.scaler.points(data.examples).T)
        totals = data.votes.sum(axis=0)
        self.shares = fixed(data.votes / totals)
        self.priors = fixed(totals / totals.sum())
        self.bandwidth = bandwidth

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        offsets = (self.scaler(features).unsqueeze(2) - self.points) / self.bandwidth
        densities = torch.exp(-0.5 * offsets * offsets) @ self.shares
        return torch.softmax(torch.log(densities + 1e-30).sum(dim=1) + self.priors.log(), dim=1)


def fit_svm(data: TrainingSet, *, c: float, gamma_scale: float) -> "SupportVectorMachine":
    """Vicario's RBF kernel machine. `gamma_scale` multiplies scikit-learn's gamma="scale"."""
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
