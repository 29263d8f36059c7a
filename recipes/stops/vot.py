"""Train the VOT network on marked, labelled, spliced and synthesised stops."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from tqdm import trange

from praat_capt.acoustics.burst_frames import burst_frames
from praat_capt.inference.card import Card
from praat_capt.research.training import export
from recipes.stops.degrading import FRAMES, Degrader
from recipes.stops.network import CHANNELS, VotNetwork, loss, targets
from recipes.stops.splicing import splice
from recipes.stops.tokens import StopClip, pick

CARD = Card(
    task="vot",
    name="capt",
    features="burst_frames",
    training_data=(
        "Stops marked by phoneticians (one AutoVOT tutorial speaker, Knowles's even-numbered "
        "speakers); rule- and model-labelled stops of LibriSpeech and speechocean762 training "
        "speakers; spliced and synthesised stops"
    ),
    licence="GPL-3.0-or-later; data CC BY 4.0, LGPL-3.0 and MIT",
)

_BATCH = 48
_EPOCH = 100 * _BATCH
_PASSES = 2
"""Over each epoch's tokens, since degrading one costs as much as learning from it."""
_SHARES = {"marked": 0.05, "synthetic": 0.13, "prevocalic": 0.72, "other": 0.1}


@dataclass(frozen=True)
class Material:
    marked: Sequence[StopClip]
    synthetic: Sequence[StopClip]
    real: Sequence[StopClip]
    voices: Sequence[np.ndarray]


def train(network: VotNetwork, material: Material, epochs: int, rng: Generator) -> None:
    degrade = Degrader(rng, [token.samples for token in material.real])
    network.to(memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    steps = epochs * _PASSES * _EPOCH // _BATCH
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, steps, pct_start=0.1)
    for _ in (progress := trange(epochs, desc="VOT network")):
        tokens = [degrade(token) for token in _drawn(material, rng)]
        frames = torch.from_numpy(np.stack([burst_frames(t.samples).stacked() for t in tokens]))
        wanted, losses = targets(tokens), []
        for _ in range(_PASSES):
            for rows in torch.randperm(len(tokens)).split(_BATCH):
                with torch.autocast("cpu", torch.bfloat16):
                    scores = network(frames[rows])
                error = loss(scores.float(), wanted[rows])
                optimiser.zero_grad()
                error.backward()
                torch.nn.utils.clip_grad_norm_(network.parameters(), 5)
                optimiser.step()
                schedule.step()
                losses.append(error.item())
        progress.set_postfix(loss=np.mean(losses))


def save(network: VotNetwork, path: Path) -> None:
    example = {"frames": torch.zeros(1, CHANNELS, FRAMES)}
    export.save_model(export.from_torch(network, example, ["scores"], {"frames": [2]}), CARD, path)


def _drawn(material: Material, rng: Generator) -> list[StopClip]:
    prevocalic = [token for token in material.real if token.vowel is not None]
    other = [token for token in material.real if token.vowel is None]
    donors = [t for t in prevocalic if t.vowel and t.burst and 20 < t.vowel - t.burst < 80]
    pools = (material.marked, material.synthetic, prevocalic, other)
    tokens = []
    for kind in rng.choice(len(pools), _EPOCH, p=list(_SHARES.values())):
        token = pick(rng, pools[kind])
        if pools[kind] is not material.synthetic:
            token = splice(rng, token, donors, pick(rng, material.voices))
        tokens.append(token)
    return tokens
