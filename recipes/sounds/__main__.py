"""Make the strict head and the consonant model: `python -m recipes.sounds --help`."""

from dataclasses import replace
from pathlib import Path

import click
import onnx

from praat_capt.inference.card import Card
from praat_capt.inference.catalogue import SHIPPED
from praat_capt.inference.models import load_model
from praat_capt.research.training.export import save_model
from praat_capt.tasks.consonants.features import FEATURES, LABELS
from recipes.corpora.manifest import read_manifest
from recipes.sounds import consonants, fit
from recipes.sounds.spectra import Splicer, load_spectra

_STRICT_DATA = (
    " The strict head learned from natives alone, on the frozen second layer: LibriSpeech, and "
    "Common Voice (Ardila et al. 2020, CC0) in English and 24 other languages. Its labels are "
    "CMUdict's and eSpeak NG's, aligned by this encoder."
)
_CONSONANT_DATA = (
    "Natives in LibriSpeech (Panayotov et al. 2015, CC BY 4.0) and Common Voice (Ardila et al. "
    "2020, CC0), with dictionary labels, machine-aligned."
)
_CALIBRATION_STEPS = {"natives": 14, "common-voice": 1, "other-languages": 12}
"""Every nth recording of each corpus."""


@click.command()
@click.argument("prepared", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--work", type=Path, required=True, help="A folder for spectra and checkpoints.")
@click.option("--steps", default=12_000, show_default=True)
def main(prepared: Path, work: Path, steps: int) -> None:
    """Add the strict head to the shipped encoder, then fit the consonant model to it."""
    work.mkdir(parents=True, exist_ok=True)
    path, card = SHIPPED / "encoder-capt.onnx", load_model("encoder", "capt").card
    encoder = onnx.load(path)
    corpora = {name: Splicer(load_spectra(prepared, name, "train", work)) for name in fit.SHARES}
    head = fit.fit_head(encoder, corpora, steps, work / "strict.pt")
    credits = card.training_data.removesuffix(_STRICT_DATA) + _STRICT_DATA
    save_model(fit.with_head(encoder, head), replace(card, training_data=credits), path)
    ship_consonants(prepared, card)


def ship_consonants(prepared: Path, encoder: Card) -> None:
    rows = [
        row
        for corpus, step in _CALIBRATION_STEPS.items()
        for row in read_manifest(prepared, corpus, "train")[::step]
    ]
    graph = consonants.fit_calibration(*consonants.examples(rows))
    card = Card("consonant", "capt", FEATURES, LABELS, {}, _CONSONANT_DATA, encoder.licence)
    save_model(graph, replace(card, encoder=encoder.encoder), SHIPPED / "consonant-capt.onnx")


if __name__ == "__main__":
    main()
