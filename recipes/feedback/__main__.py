"""Make the feedback model: `python -m recipes.feedback --help`."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from string import ascii_lowercase

import click
import torch
from tqdm import tqdm

from praat_capt.alignment import align
from praat_capt.errors import CaptError
from praat_capt.inference.card import Card
from praat_capt.inference.catalogue import SHIPPED
from praat_capt.inference.models import load_model
from praat_capt.phones.dictionary import Dictionary
from praat_capt.recording import Recording
from praat_capt.research.training.export import from_torch, save_model
from praat_capt.settings import Settings
from praat_capt.tasks import consonants, vowels
from praat_capt.tasks.feedback.suspects import FEATURES, Sound, Suspect
from praat_capt.transcription import Transcription
from recipes.corpora.manifest import CorpusRecording, read_manifest
from recipes.corpora.voices import VOLUNTEERS
from recipes.feedback.fit import features_of, fit
from recipes.feedback.miswriting import Miswriter, verdicts
from recipes.prosody.corpora import NATIVE_ACCENTS

_OF_NATIVES = ("natives", "hillenbrand")
_TRAINING_DATA = (
    "The validation speakers of Common Voice (Ardila et al. 2020, CC0), VoxForge (GPL), "
    "LibriSpeech (Panayotov et al. 2015, CC BY 4.0) and Hillenbrand et al. (1995, MIT): natives, "
    "machine-aligned with miswritten texts."
)


@click.command()
@click.argument("prepared", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(prepared: Path) -> None:
    """Fit it to the shipped vowel and consonant models, on speakers that those never heard."""
    rows = [
        row
        for corpus in (*_OF_NATIVES, *VOLUNTEERS)
        for row in read_manifest(prepared, corpus, "validation")
        if corpus in _OF_NATIVES or row.accent in NATIVE_ACCENTS
    ]
    suspects, is_error = zip(*_judged(rows), strict=True)
    features = features_of(suspects)
    model = fit(features, torch.tensor(is_error))
    graph = from_torch(model, {"features": features[:2]}, ["odds"], {"features": [0]})
    encoder = load_model("encoder", "capt").card
    card = Card("feedback", "capt", FEATURES, ("error",), {}, _TRAINING_DATA, encoder.licence)
    save_model(graph, replace(card, encoder=encoder.encoder), SHIPPED / "feedback-capt.onnx")


def _judged(rows: Sequence[CorpusRecording]) -> Iterator[tuple[Suspect, bool]]:
    writer, draw = Miswriter(rows), random.Random(0)
    for row in tqdm(rows, disable=None):
        recording, changes = Recording.open(row.audio), writer.words(row, draw)
        # A made-up word has no other pronunciation, under which the error might be right.
        words = [_made_up(n) if n in changes else word.text for n, word in enumerate(row.words)]
        changed = {words[n]: change for n, change in changes.items()}
        dictionary: Dictionary = {word: (change.phones,) for word, change in changed.items()}
        try:
            said = align(recording, " ".join(words), dictionary)
        except CaptError:
            continue
        yield from verdicts(_sounds(recording, said), changed)


def _made_up(number: int) -> str:
    return "xq" + "".join(ascii_lowercase[int(digit)] for digit in str(number))


def _sounds(recording: Recording, said: Transcription) -> list[Sound]:
    settings = Settings()
    heard = vowels.measure(recording, said, settings).vowels
    return [
        *(replace(vowel, heard=vowel.predicted) for vowel in heard),
        *consonants.measure(recording, said, settings).consonants,
    ]


if __name__ == "__main__":
    main()
