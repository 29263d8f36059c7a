"""What every method learns from, and how it scales it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import nn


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
