"""The training loop."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from recipes.formants.channel import Channels
from recipes.formants.network import Guide, loss


@dataclass(frozen=True)
class Examples:
    """Power spectra and their F1 to F4, NaN where unknown."""

    spectra: np.ndarray
    hz: np.ndarray


def fit(
    guide: Guide, mix: Sequence[tuple[Examples, int]], steps: int, rng: np.random.Generator
) -> None:
    """Each batch takes the given number of examples from each source."""
    channels = Channels(rng)
    optimiser = torch.optim.AdamW(guide.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, steps, pct_start=0.1)
    for _ in range(steps):
        drawn = [(source, rng.integers(len(source.hz), size=count)) for source, count in mix]
        spectra, hz = channels.degrade(
            torch.from_numpy(np.vstack([source.spectra[rows] for source, rows in drawn])).float(),
            torch.from_numpy(np.vstack([source.hz[rows] for source, rows in drawn])).float(),
        )
        optimiser.zero_grad()
        loss(guide(spectra), hz).backward()
        optimiser.step()
        schedule.step()
