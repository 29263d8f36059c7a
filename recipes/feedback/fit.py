"""The odds that a suspect is an error, from how clearly it was heard."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from praat_capt.tasks.feedback.suspects import Suspect, signs

_RATIO, _DOUBT, _STRICT_DOUBT = range(3)
"""Columns of the signs."""
_HIDDEN, _STEPS, _BATCH = 24, 500, 2048
_SOFTENED = 0.6
"""The share of errors that are made less plain, as a learner's are."""


class ErrorOdds(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.plain = nn.Linear(width, 1)
        self.rest = nn.Sequential(nn.Linear(width, _HIDDEN), nn.Tanh(), nn.Linear(_HIDDEN, 1))

    def logits(self, features: Tensor) -> Tensor:
        x = torch.cat([features[:, :3] / 3 - 1, features[:, 3:]], dim=1)
        return (self.plain(x) + self.rest(x))[:, 0]

    def forward(self, features: Tensor) -> Tensor:
        return self.logits(features).exp()


def features_of(suspects: Sequence[Suspect]) -> Tensor:
    return torch.tensor(list(map(signs, suspects)), dtype=torch.float32)


def fit(features: Tensor, is_error: Tensor) -> ErrorOdds:
    torch.manual_seed(0)
    model = ErrorOdds(features.shape[1])
    optimiser = torch.optim.AdamW(model.parameters(), 0.03, weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, _STEPS)
    for _ in range(_STEPS):
        which = torch.randint(len(features), (_BATCH,))
        logits = model.logits(_softened(features[which], is_error[which]))
        optimiser.zero_grad()
        functional.binary_cross_entropy_with_logits(logits, is_error[which].float()).backward()
        optimiser.step()
        schedule.step()
    return model.eval()


def _softened(features: Tensor, is_error: Tensor) -> Tensor:
    """A learner's sound lies between two, and the aligner hears the word that was meant."""
    is_soft = is_error & (torch.rand(len(features)) < _SOFTENED)
    scales = torch.ones_like(features)
    scales[:, [_RATIO, _DOUBT, _STRICT_DOUBT]] = 0.4 + 0.6 * torch.rand(len(features), 1)
    scales[:, _DOUBT] *= torch.rand(len(features))
    return torch.where(is_soft[:, None], features * scales, features)
