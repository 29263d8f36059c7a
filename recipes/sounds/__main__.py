"""Make the strict head and the two models that read it: `python -m recipes.sounds --help`."""

from dataclasses import replace
from pathlib import Path

import click
import onnx

from praat_capt.inference.card import Card
from praat_capt.inference.catalogue import SHIPPED
from praat_capt.inference.models import load_model
from praat_capt.phones import VOWELS
from praat_capt.recording import Recording
from praat_capt.research.training.export import save_model
from praat_capt.tasks.consonants.features import FEATURES, LABELS
from praat_capt.tasks.vowels.features import WITH_STRICT
from recipes.corpora.manifest import read_manifest
from recipes.corpora.voices import VOLUNTEERS
from recipes.encoder.streamlining import streamlined
from recipes.sounds import consonants, fit, vowels
from recipes.sounds.network import StrictHead
from recipes.sounds.spectra import load_spectra
from recipes.sounds.splicing import Splicer

_STRICT_DATA = (
    " The strict head learned on the frozen lower layers from LibriSpeech, "
    "Hillenbrand's vowels, VoxForge (GPL), and Common Voice (Ardila et al. 2020, CC0) in English "
    "and 24 other languages. Its labels are CMUdict's and eSpeak NG's, aligned by this encoder."
)
_HELD_OUT_DATA = (
    "Reads the encoder, and is calibrated on the validation speakers of LibriSpeech (Panayotov et "
    "al. 2015, CC BY 4.0), Common Voice (Ardila et al. 2020, CC0), VoxForge (GPL) and Hillenbrand "
    "et al. (1995, MIT), with dictionary labels, machine-aligned."
)
_OF_NATIVES = ("natives", "hillenbrand", "other-languages")


@click.command()
@click.argument("prepared", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--work", type=Path, required=True, help="A folder for spectra and checkpoints.")
@click.option("--steps", default=23_000, show_default=True)
def main(prepared: Path, work: Path, steps: int) -> None:
    """Add the strict head to the shipped encoder, then fit the vowel and consonant models to it."""
    work.mkdir(parents=True, exist_ok=True)
    names = {name for name, _ in fit.SHARES}
    corpora = {name: Splicer(load_spectra(prepared, name, "train", work)) for name in names}
    encoder = onnx.load(SHIPPED / "encoder-capt.onnx")
    ship_head(encoder, fit.fit_head(encoder, corpora, steps, work / "strict.pt"))
    ship_readers(prepared)


def ship_head(encoder: onnx.ModelProto, head: StrictHead) -> None:
    card = load_model("encoder", "capt").card
    credits = card.training_data.partition(" The strict head")[0] + _STRICT_DATA
    graph = streamlined(fit.with_head(encoder, head))
    save_model(graph, replace(card, training_data=credits), SHIPPED / "encoder-capt.onnx")


def ship_readers(prepared: Path) -> None:
    """On speakers that the head never heard, as it is too sure of the others."""
    rows = [
        (row, Recording.open(row.audio))
        for corpus in (*_OF_NATIVES, *VOLUNTEERS)
        for row in read_manifest(prepared, corpus, "validation")
        if corpus in _OF_NATIVES or row.accent == "american"
    ]
    graph = consonants.fit_calibration(*consonants.examples(rows))
    _save(graph, Card("consonant", "capt", FEATURES, LABELS))
    perceptron = onnx.load(SHIPPED / "vowel-embeddings.onnx")
    graph = vowels.fit_weights(perceptron, *vowels.examples(rows))
    _save(graph, Card("vowel", "capt", WITH_STRICT, VOWELS))


def _save(graph: onnx.ModelProto, card: Card) -> None:
    encoder = load_model("encoder", "capt").card
    card = replace(card, training_data=_HELD_OUT_DATA, licence=encoder.licence)
    save_model(graph, replace(card, encoder=encoder.encoder), SHIPPED / f"{card.task}-capt.onnx")


if __name__ == "__main__":
    main()
