"""The papers' neural networks, and the loop that trains them."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import nn
from tqdm import trange

from praat_capt.inference.models import padded
from praat_capt.research.training.classifiers import Scaler, TrainingSet

_MOMENTUM = 0.9
_LARGEST_GRADIENT = 5.0


class Recurrent(nn.Module):
    """LSTM layers, dropout, and a linear layer on the last state of each direction."""

    def __init__(
        self, scaler: Scaler, labels: int, units: int, layers: int, both_ways: bool, dropout: float
    ) -> None:
        super().__init__()
        self.scaler = scaler
        self.noise = 0.0
        self.directions = 2 if both_ways else 1
        self.lstm = nn.LSTM(
            len(scaler.centres),
            units,
            layers,
            batch_first=True,
            dropout=dropout if layers > 1 else 0,
            bidirectional=both_ways,
        )
        self.head = nn.Sequential(nn.Dropout(dropout), nn.Linear(units * self.directions, labels))

    def logits(self, features: torch.Tensor, lengths: torch.Tensor | None = None) -> torch.Tensor:
        rows = self.scaler(features)
        if self.training and self.noise:
            # On each row, and half as much on the whole token, as another voice would add.
            rows = rows + self.noise * (torch.randn_like(rows) + torch.randn_like(rows[:, :1]) / 2)
        # Packing is several times slower, and most training batches have no padding to hide.
        if lengths is not None and lengths.min() < lengths.max():
            rows = nn.utils.rnn.pack_padded_sequence(rows, lengths, True, enforce_sorted=False)
        _, (states, _) = self.lstm(rows)
        return self.head(states[-self.directions :].transpose(0, 1).flatten(1))

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        return self.logits(features).softmax(dim=1)


class Convolutional(nn.Module):
    """Three blocks of convolution and pooling, then two dense layers with dropout."""

    def __init__(self, shape: tuple[int, ...], labels: int) -> None:
        super().__init__()
        blocks = nn.Sequential()
        for before, after in ((shape[0], 8), (8, 16), (16, 32)):
            blocks.extend(nn.Sequential(nn.Conv2d(before, after, 3), nn.MaxPool2d(2), nn.ReLU()))
        width = blocks(torch.zeros(1, *shape)).numel()
        dense = nn.Dropout(0.25), nn.Linear(width, 32), nn.ReLU(), nn.Dropout(0.25)
        self.layers = nn.Sequential(blocks, nn.Flatten(), *dense, nn.Linear(32, labels))

    def logits(self, features: torch.Tensor, _: torch.Tensor | None = None) -> torch.Tensor:
        return self.layers(features)

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        return self.logits(features).softmax(dim=1)


def fit_blstm(
    data: TrainingSet,
    *,
    layers: int,
    units: int,
    dropout: float,
    noise: float,
    rate: float,
    epochs: int,
) -> nn.Module:
    """Vicario's bidirectional LSTM. `noise` on its input keeps it from overfitting."""
    scaler = Scaler.standardising(data.examples)
    network = Recurrent(scaler, data.label_count, units, layers, True, dropout)
    network.noise = noise
    return _train(network, torch.optim.Adam(network.parameters(), rate), data, 64, epochs, True)


def fit_lstm(
    data: TrainingSet, *, units: int, rate: float, batch: int, l2: float, epochs: int
) -> nn.Module:
    """Kobayashi and Wilson's LSTM."""
    network = Recurrent(Scaler.to_unit_range(data.examples), data.label_count, units, 1, False, 0.5)
    optimiser = torch.optim.SGD(network.parameters(), rate, _MOMENTUM, weight_decay=l2)
    return _train(network, optimiser, data, batch, epochs)


def fit_cnn(data: TrainingSet, *, rate: float, epochs: int) -> nn.Module:
    """The CNN of Piotrowska et al., as far as their text describes it."""
    network = Convolutional(data.examples[0].shape, data.label_count)
    return _train(network, torch.optim.Adam(network.parameters(), rate), data, 20, epochs)


def _train(
    network: Recurrent | Convolutional,
    optimiser: torch.optim.Optimizer,
    data: TrainingSet,
    batch: int,
    epochs: int,
    anneal: bool = False,
) -> nn.Module:
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, epochs)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    network.to(device).train()
    classes = torch.from_numpy(data.classes).to(device)
    weights = torch.tensor(data.class_weights, dtype=torch.float32, device=device)
    lengths = np.array([len(example) for example in data.examples])
    for _ in trange(epochs, desc="Training", unit="epoch", leave=False, disable=None):
        for rows in _batches(lengths, batch):
            features, sizes = map(
                torch.from_numpy, padded([data.examples[n] for n in rows]).values()
            )
            logits = network.logits(features.to(device), sizes)
            optimiser.zero_grad()
            # Not the weighted mean, which would undo the weights in a batch of like tokens.
            loss = nn.functional.cross_entropy(logits, classes[rows], weights, reduction="sum")
            (loss / batch).backward()
            nn.utils.clip_grad_norm_(network.parameters(), _LARGEST_GRADIENT)
            optimiser.step()
        if anneal:
            schedule.step()
    for weight in network.parameters():
        if weight.requires_grad:
            weight.data = weight.data.half().float()  # so that its file can hold it in 16 bits
    return network.cpu().eval()


def _batches(lengths: np.ndarray, size: int) -> Iterator[np.ndarray]:
    """Random batches, each of examples that are about equally long."""
    order = np.lexsort((torch.rand(len(lengths)).numpy(), lengths))
    batches = np.array_split(order, -(-len(order) // size))
    return (batches[n] for n in torch.randperm(len(batches)))
