"""What the small networks of this recipe share."""

from collections.abc import Callable, Iterable

import torch
from torch import Tensor, nn

LICENCE = "GPL-3.0-or-later"
CORPORA = (
    "LibriSpeech (Panayotov et al. 2015, CC BY 4.0), VoxForge (voxforge.org, GPL-3.0-or-later), "
    "speechocean762 (Zhang et al. 2021, CC BY 4.0) "
    "and Common Voice (Ardila et al. 2020, CC0)"
)


class Standardised(nn.Module):
    mean: Tensor
    spread: Tensor

    def __init__(self, rows: Tensor) -> None:
        super().__init__()
        self.register_buffer("mean", rows.mean(0))
        self.register_buffer("spread", rows.std(0) + 1e-6)

    def forward(self, rows: Tensor) -> Tensor:
        return (rows - self.mean) / self.spread


def fit(network: nn.Module, batches: Tensor, loss: Callable[[Tensor], Tensor]) -> None:
    """`batches` has a row of example numbers for each step."""
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=len(batches))
    network.train()
    for batch in batches:
        optimiser.zero_grad()
        loss(batch).backward()
        optimiser.step()
        schedule.step()
    network.eval()


def drawn(weights: Iterable[float], steps: int, size: int) -> Tensor:
    return torch.multinomial(torch.tensor(list(weights)), steps * size, True).view(steps, size)
