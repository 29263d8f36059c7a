"""Rebuild the model that hears where F2 is: python -m recipes.formants.backness MANIFEST..."""

import random
from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np
import torch
from torch import nn

from praat_capt.acoustics.formant_previews import spectra_at
from praat_capt.acoustics.formants import times_in
from praat_capt.alignment import recognise
from praat_capt.inference.card import Card
from praat_capt.inference.catalogue import SHIPPED
from praat_capt.recording import Recording
from praat_capt.research.evaluation.tokens import grouped
from praat_capt.research.training.export import from_torch, save_model
from praat_capt.tasks.vowels.formant_guide import GRID_HZ, FormantOdds, heard_around
from recipes.corpora.manifest import CorpusRecording, read_manifest

CARD = Card(
    task="backness",
    name="capt",
    features="encoder-frames",
    training_data=(
        "Recognised vowels of LibriSpeech, speechocean762 and Common Voice, in English and other "
        "languages, model-labelled by the formant guide"
    ),
    licence="GPL-3.0-or-later. Data: CC BY 4.0 (LibriSpeech, speechocean762), CC0 (Common Voice)",
)
_RECORDINGS_EACH, _MOST_RECORDINGS = 3, 700
_SHORTEST_S = 0.04
_STEPS, _BATCH, _HIDDEN = 6000, 256, 96


class Backness(nn.Module):
    """From the encoder's frames round a time to log F2."""

    def __init__(self, features: torch.Tensor) -> None:
        super().__init__()
        self.mean, self.sd = features.mean(0), features.std(0)
        self.layers = nn.Sequential(
            nn.Dropout(0.1), nn.Linear(len(self.mean), _HIDDEN), nn.GELU(), nn.Linear(_HIDDEN, 1)
        )

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        return self.layers((features - self.mean) / self.sd)[:, 0] * 0.3 + np.log(1600)


@click.command()
@click.argument("manifests", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("-o", "--output", type=Path, default=SHIPPED / "backness-capt.onnx")
def main(manifests: tuple[Path, ...], output: Path) -> None:
    """Learn from the guide. It is seldom far out, and an absolute loss passes over those times."""
    torch.manual_seed(0)
    parts = [_examples(item) for path in manifests for item in _chosen(path)]
    features, log_hz = (torch.from_numpy(np.concatenate(side)) for side in zip(*parts, strict=True))
    model = Backness(features)
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, _STEPS)
    for rows in torch.randint(len(features), (_STEPS, _BATCH)):
        optimiser.zero_grad()
        (model(features[rows]) - log_hz[rows]).abs().mean().backward()
        optimiser.step()
        schedule.step()
    graph = from_torch(model, {"features": features[:2]}, ["log_hz"], {"features": [0]})
    save_model(graph, CARD, output)
    click.echo(f"Wrote {output}, from {len(features):,} frames")


def _chosen(path: Path) -> Iterator[CorpusRecording]:
    speakers = grouped(read_manifest(path.parent, path.stem, "train"), lambda item: item.speaker)
    few = [item for own in speakers.values() for item in own[:_RECORDINGS_EACH]]
    yield from random.Random(0).sample(few, min(len(few), _MOST_RECORDINGS))


def _examples(item: CorpusRecording) -> tuple[np.ndarray, np.ndarray]:
    recording = Recording.open(item.audio)
    phones = recognise(recording).phones
    vowels = [p for p in phones if p.kind == "vowel" and p.duration >= _SHORTEST_S]
    times = np.ravel([times_in(vowel, (20, 50, 80)) for vowel in vowels] or recording.end / 2)
    f2 = FormantOdds.on(spectra_at(recording.samples, times)).probabilities[:, 1]
    return heard_around(recording.frames, times), np.log(GRID_HZ[f2.argmax(1)], dtype=np.float32)


if __name__ == "__main__":
    main()
