"""Rebuild the formant guide: python -m recipes.formants PREPARED"""

from pathlib import Path

import click
import numpy as np
import torch

from praat_capt.acoustics.formant_previews import BIN_HZ, power_spectra
from praat_capt.inference.card import Card
from praat_capt.inference.catalogue import SHIPPED
from praat_capt.research.training.export import from_torch, save_model
from recipes.corpora.manifest import read_manifest
from recipes.formants import corpora
from recipes.formants.fitting import Examples, fit
from recipes.formants.network import Guide
from recipes.formants.synthesis import synthesise

CARD = Card(
    task="formant",
    name="capt",
    features="power-spectrum",
    training_data=(
        "Synthesised vowels; Hillenbrand et al. (1995), with their hand-corrected formants; "
        "rule-labelled vowels from LibriSpeech and speechocean762"
    ),
    licence="GPL-3.0-or-later. Data: MIT (Hillenbrand), CC BY 4.0 (LibriSpeech, speechocean762)",
)
_VOWELS_PER_SPEAKER = {"librispeech": 200, "speechocean762": 150}


@click.command()
@click.argument("prepared", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("-o", "--output", type=Path, default=SHIPPED / "formant-capt.onnx")
@click.option("--steps", default=16_000, show_default=True, help="Batches in the second round.")
@click.option("--seed", default=0, show_default=True)
def main(prepared: Path, output: Path, steps: int, seed: int) -> None:
    """Train on known formants, label running speech with the result, and train on all of it."""
    rng = np.random.default_rng(seed)
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    synthetic = _synthetic(8 * steps, rng)
    words = corpora.hillenbrand(read_manifest(prepared, "hillenbrand", "train", "validation"))
    guide = Guide()
    fit(guide, [(synthetic, 112), (words, 16)], steps // 4, rng)
    natives, learners = (
        corpora.label(
            corpora.running_speech(read_manifest(prepared, name, "train"), count), guide.opinion
        )
        for name, count in _VOWELS_PER_SPEAKER.items()
    )
    fit(guide, [(synthetic, 64), (words, 16), (natives, 22), (learners, 26)], steps, rng)
    export(guide, output)


def export(guide: Guide, path: Path) -> None:
    inputs = {"spectra": torch.ones(2, len(BIN_HZ))}
    save_model(from_torch(guide, inputs, ["log_probabilities"], {"spectra": [0]}), CARD, path)


def _synthetic(count: int, rng: np.random.Generator) -> Examples:
    batches = (synthesise(100, rng) for _ in range(count // 100))
    spectra, hz = zip(*((power_spectra(frames), hz) for frames, hz in batches), strict=True)
    return Examples(np.vstack(spectra), np.vstack(hz))


if __name__ == "__main__":
    main()
