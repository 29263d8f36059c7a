"""The two methods of Piotrowska et al. that keep their training tokens."""

import torch
from torch import nn

from praat_capt.research.training.classifiers.data import (
    Scaler,
    SquaredDistances,
    TrainingSet,
    fixed,
)


class NearestNeighbours(nn.Module):
    """The weighted votes of the `k` nearest tokens, by Euclidean distance."""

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
    """Naive Bayes, with a Gaussian kernel density per label and feature."""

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
