"""Train the `capt` aspiration classifier on what the VOT network measures."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from praat_capt.inference.card import Card
from praat_capt.phones import ASPIRATED, UNASPIRATED
from praat_capt.research.training import export
from praat_capt.tasks.aspiration.features import RELEASE
from recipes.stops.examples import Example

CARD = Card(
    task="aspiration",
    name="capt",
    features=RELEASE,
    labels=(UNASPIRATED, ASPIRATED),
    training_data=(
        "Stops of LibriSpeech and speechocean762 training speakers, rule-labelled by their "
        "measured VOT or by position and stress, also degraded, with their aspiration cut out, "
        "and moved to and from the place after /s/"
    ),
    licence="GPL-3.0-or-later; data CC BY 4.0",
)

_MEMBERS = 4
_HIDDEN = 64
_STEPS = 2000
_BATCH = 256


class Classifier(nn.Module):
    """The mean of a few small networks, which depends less on the seed than one does."""

    def __init__(self, examples: Tensor) -> None:
        super().__init__()
        self.mean = nn.Buffer(examples.mean(0))
        self.scale = nn.Buffer(examples.std(0) + 0.1)
        self.members = nn.ModuleList(_member(len(self.mean)) for _ in range(_MEMBERS))

    def scaled(self, features: Tensor) -> Tensor:
        return (features - self.mean) / self.scale

    def forward(self, features: Tensor) -> Tensor:
        scaled = self.scaled(features)
        return torch.stack([member(scaled).softmax(1) for member in self.members]).mean(0)


def _member(width: int) -> nn.Module:
    return nn.Sequential(
        nn.Linear(width, _HIDDEN),
        nn.GELU(),
        nn.Dropout(0.2),
        nn.Linear(_HIDDEN, _HIDDEN // 2),
        nn.GELU(),
        nn.Linear(_HIDDEN // 2, len(CARD.labels)),
    )


def train(examples: Sequence[Example], path: Path, seed: int) -> None:
    torch.manual_seed(seed)
    features = torch.from_numpy(np.stack([example.features for example in examples]))
    labels = torch.tensor([int(example.aspirated) for example in examples])
    weights = torch.tensor([float(example.weight) for example in examples])
    model = Classifier(features)
    for member in model.members:
        _fit(member, model.scaled(features), labels, weights)
    graph = export.from_torch(
        model, {"features": features[:2]}, ["probabilities"], {"features": [0]}
    )
    export.save_model(graph, CARD, path)


def _fit(network: nn.Module, features: Tensor, labels: Tensor, weights: Tensor) -> None:
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.2, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, _STEPS)
    for rows in torch.multinomial(weights, _STEPS * _BATCH, replacement=True).view(_STEPS, _BATCH):
        optimiser.zero_grad()
        nn.functional.cross_entropy(network(features[rows]), labels[rows]).backward()
        optimiser.step()
        schedule.step()
