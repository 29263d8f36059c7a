"""Rebuild the boundary network: python -m recipes.boundaries PREPARED"""

from collections.abc import Sequence
from pathlib import Path

import click
import numpy as np
import torch

from praat_capt.acoustics.bands import BANDS
from praat_capt.inference.card import Card
from praat_capt.inference.catalogue import SHIPPED
from praat_capt.phones.manners import MANNERS
from praat_capt.research.training.export import from_torch, save_model
from recipes.boundaries.examples import FRAMES, BoundaryBatches, Relabelled, relabelled
from recipes.boundaries.network import BoundaryNetwork, loss
from recipes.corpora.manifest import read_manifest

CARD = Card(
    task="boundary",
    name="capt",
    features="band-levels",
    labels=MANNERS,
    training_data=(
        "LibriSpeech (Panayotov et al. 2015) and Common Voice (Ardila et al. 2020) in 25 "
        "languages, machine-aligned and then rule-labelled by acoustic landmarks"
    ),
    licence="GPL-3.0-or-later. Data: CC BY 4.0 (LibriSpeech), CC0 (Common Voice)",
)
CORPORA = ("natives", "common-voice", "other-languages")
_CLIPS = 16


@click.command()
@click.argument("prepared", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("-o", "--output", type=Path, default=SHIPPED / "boundary-capt.onnx")
@click.option("--steps", default=8000, show_default=True)
@click.option("--seed", default=0, show_default=True)
def main(prepared: Path, output: Path, steps: int, seed: int) -> None:
    """Move the training speakers' boundaries to their landmarks, and learn to find those."""
    rows = [row for name in CORPORA for row in read_manifest(prepared, name, "train")]
    export(fit([relabelled(row) for row in rows if row.aligned], steps, seed), output)


def fit(recordings: Sequence[Relabelled], steps: int, seed: int) -> BoundaryNetwork:
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    network, batches = BoundaryNetwork(), BoundaryBatches(recordings, np.random.default_rng(seed))
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.03, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 6e-3, steps, pct_start=0.1)
    losses = []
    for step in range(1, steps + 1):
        batch = batches.draw(_CLIPS)
        cost = loss(network(torch.from_numpy(batch.levels).float()), batch)
        optimiser.zero_grad()
        cost.backward()
        optimiser.step()
        schedule.step()
        losses.append(cost.item())
        if step % 500 == 0:
            click.echo(f"step {step}: loss {np.mean(losses[-500:]):.3f}")
    return network


def export(network: BoundaryNetwork, path: Path) -> None:
    inputs = {"levels": torch.zeros(1, BANDS, FRAMES)}
    save_model(from_torch(network, inputs, ["scores"], {"levels": [2]}), CARD, path)


if __name__ == "__main__":
    main()
