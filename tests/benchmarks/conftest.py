"""Tiny synthesised stand-ins for the corpora that the benchmarks read."""

import csv
import importlib
import os
import re
from dataclasses import replace
from unittest import mock

import pytest
from click.testing import CliRunner

from recipes.corpora.manifest import CorpusRecording, CorpusWord, write_manifest

VOICES = ("Male1", "Female1")
SENTENCES = (
    "The tall teacher put two big pots on top of the stove at school",
    "Please speak to the kind doctor about her bad foot",
)
MISREAD = {"speak": "spoke", "bad": "bead", "foot": "fight"}
HVD = {"heed": ("IY", 300, 2300), "had": ("AE", 700, 1750), "hood": ("UH", 450, 1100)}
"""Each word's vowel, and roughly a man's F1 and F2 in it."""
STOP_WORDS = (
    "pass",
    "teller",
    "kitten",
    "penny",
    "tacky",
    "cabbage",
    "bass",
    "dinner",
    "getting",
    "bitter",
    "dagger",
    "guess",
)


def _write_rows(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


def _recording(speech, folder, corpus, speaker, name, rating=10, **facts):
    """The experts' scores are made up: each word and phone is rated as its recording is."""
    words = []
    for word in speech.words:
        phones = [phone for phone in speech.phones if word.start <= phone.middle < word.end]
        if phones:
            edges = [*(phone.start for phone in phones), phones[-1].end]
            scores = {"total": rating, "accuracy": rating, "stress": 10}
            marks = [2.0 if rating > 6 else 0.0] * len(phones)
            words.append(CorpusWord(word.label, [p.label for p in phones], edges, scores, marks))
    audio = str(speech.save(folder / corpus / speaker, name, None))
    scores = dict.fromkeys(("total", "accuracy", "fluency", "prosody", "completeness"), rating)
    return CorpusRecording(name, corpus, speaker, "test", audio, words, scores=scores, **facts)


@pytest.fixture(scope="session")
def prepared(tmp_path_factory, synthesise):
    """A folder of manifests, as `python -m recipes.corpora` makes. All speakers are for testing."""
    folder = tmp_path_factory.mktemp("prepared")
    natives = [
        _recording(synthesise(text, voice), folder, "librispeech", voice, f"{voice}-{n}")
        for voice in VOICES
        for n, text in enumerate(SENTENCES)
    ]
    write_manifest(natives, folder / "librispeech.jsonl")
    write_manifest(natives, folder / "natives.jsonl")
    write_manifest([replace(x, accent="american") for x in natives], folder / "common-voice.jsonl")
    write_manifest(natives, folder / "other-languages.jsonl")
    write_manifest([], folder / "voxforge.jsonl")
    learners = []
    for name, pace, rating in ("slow", 90, 4), ("steady", 130, 7), ("quick", 170, 9):
        speech = synthesise(SENTENCES[1], "Male1", pace)
        if rating < 7:  # says other vowels than the text's
            words = (replace(w, label=MISREAD.get(w.label, w.label)) for w in speech.words)
            speech = replace(speech, words=tuple(words))
        learners.append(_recording(speech, folder, "speechocean762", name, name, rating))
    write_manifest(learners, folder / "speechocean762.jsonl")
    words, formants = [], []
    for speaker, voice in ("m01", "Male1"), ("m02", "Male3"):
        for word, (vowel, *hz) in HVD.items():
            votes = {other: 18 if other == vowel else 1 for other, *_ in HVD.values()}
            name, speech = speaker + word, synthesise(word, voice)
            words.append(
                _recording(speech, folder, "hillenbrand", speaker, name, listener_votes=votes)
            )
            marked = {f"f{n}_{at}": f for n, f in enumerate([*hz, 2700], 1) for at in (20, 50, 80)}
            formants.append({"file": name} | marked)
    write_manifest(words, folder / "hillenbrand.jsonl")
    _write_rows(folder / "hillenbrand" / "tokens.csv", formants)
    return folder


@pytest.fixture(scope="session")
def marked(tmp_path_factory, synthesise):
    """A folder of words with a tokens.csv, as Parrish's. The VOTs are made up from the phones."""
    folder, rows = tmp_path_factory.mktemp("marked"), []
    for speaker, voice in enumerate((*VOICES, "Male3", "Female2"), 1):
        for word in STOP_WORDS:
            speech = synthesise(word, voice)
            stop, vowel, *_ = speech.phones
            vot_ms = 50 if stop.label in "PTK" else 10
            row = {
                "set": "parrish_l3",
                "wav": speech.save(folder, f"{speaker}{word}", None).name,
                "speaker": speaker,
                "lang": "en",
                "word": word,
                "phone": stop.label.lower(),
                "burst_s": vowel.start - vot_ms / 1000,
                "voicing_s": vowel.start,
                "vot_ms": vot_ms,
                "aligner_start": stop.start,
                "aligner_end": stop.end,
            }
            rows.append(row)
    _write_rows(folder / "tokens.csv", rows)
    return folder


class Printed(str):
    def figure(self, label):
        """The first number after a label."""
        found = re.search(re.escape(label) + r"\D*?(-?\d+(?:\.\d+)?)", self)
        assert found, f"{label!r} is not in:\n{self}"
        return float(found[1])


@pytest.fixture
def benchmark_prints():
    """benchmark_prints(NAME, *arguments) runs `python -m benchmarks.NAME` in this process."""

    def run(name, *arguments):
        main = importlib.import_module(f"benchmarks.{name}").main
        with mock.patch.dict(os.environ):
            ended = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert ended.exit_code == 0, ended.output
        return Printed(ended.output)

    return run
