"""Aligned speech as log-mel rows."""

import functools
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from praat_capt.inference.frames import STEP_S, STRICT_CLASSES
from praat_capt.languages.english import accents
from praat_capt.languages.english.confusions import is_common
from praat_capt.languages.norms import Norm
from praat_capt.phones import VOWELS, unstressed
from praat_capt.recording import Recording
from recipes.corpora.manifest import CorpusRecording, read_manifest
from recipes.corpora.speech import transcription
from recipes.encoder.spectrum import LogMel

Label = tuple[str, str]
"""The classes that are right, and those that are tolerated."""

LONGEST_PAUSE = 30
"""In rows."""
OF_ANY_ACCENT = ("librispeech-other", "common-voice-1")
_TOLERATED = 0.15
"""How far another accent's sound counts as the dictionary's."""
_VOICED = {"P": "B", "T": "D", "K": "G"}
_WEAK_H = {"he", "her", "him", "his", "had", "has", "have"}


@dataclass(frozen=True)
class Spectrum:
    speaker: str
    mel: np.ndarray
    """(10 ms rows, bands), as the encoder reads them."""
    edges: np.ndarray
    """The row where each phone or pause starts, and then the end of the last."""
    labels: list[str]
    """For each, the classes that it may count as, such as `T|DX`."""
    tolerated: list[str]
    """For each, the classes that another accent may have in its place."""

    def label(self, n: int) -> Label:
        return self.labels[n], self.tolerated[n]


def load_spectra(prepared: Path, corpus: str, split: str, work: Path) -> list[Spectrum]:
    """The log-mel rows are made once, and kept in the work folder."""
    rows = read_manifest(prepared, corpus, split)
    path = work / f"{corpus}-{split}.npz"
    if not path.exists():
        np.savez(path, *map(_log_mel, rows))
    with np.load(path) as mels:
        pairs = zip(rows, mels.values(), strict=True)
        return [_labelled(row, mel, corpus in OF_ANY_ACCENT) for row, mel in pairs]


def _log_mel(row: CorpusRecording, log_mel: LogMel = LogMel()) -> np.ndarray:  # noqa: B008
    recording = Recording.open(row.audio)
    samples = torch.from_numpy(recording.samples(recording.start, recording.end))
    return log_mel(samples[None])[0].half().numpy()


def _labelled(row: CorpusRecording, mel: np.ndarray, is_of_any_accent: bool) -> Spectrum:
    edges, phones, words, others = [0], [], [], []
    tolerated = _tolerated(row) if is_of_any_accent else {}
    for word in row.words:
        first, *ends = (min(round(edge / STEP_S), len(mel)) for edge in word.edges)
        timed = zip(ends, word.phones, word.edges, strict=False)
        for end, phone, start in [(first, "SIL", -1), *timed]:
            if end > edges[-1]:
                others.append(tolerated.get(start, ""))
                edges.append(end)
                phones.append(phone)
                words.append(word.text)
    if edges[-1] < len(mel):
        edges, phones = [*edges, len(mel)], [*phones, "SIL"]
        words, others = [*words, ""], [*others, ""]
    around = zip(["SIL", *phones], phones, [*phones[1:], "SIL"], words, strict=False)
    if row.corpus == "other-languages":
        phones = [_to_english_ears(phone, after) for _, phone, after, _ in around]
    else:
        phones = [_as_natives_say(*context) for context in around]
    kept = slice(max(edges[1] - LONGEST_PAUSE, 0) * (phones[0] == "SIL"), None)
    edges_kept = np.maximum(np.array(edges) - kept.start, 0)
    return Spectrum(row.speaker, mel[kept], edges_kept, phones, others)


def _tolerated(row: CorpusRecording) -> dict[float, str]:
    """By each phone's start."""
    said = transcription(row)
    pairs = zip(said.phones, accents.norms(said, "en"), strict=True)
    return {phone.start: _in_any_accent(norm) for phone, norm in pairs}


@functools.cache
def _in_any_accent(norm: Norm) -> str:
    return "|".join(x for x in STRICT_CLASSES if x in norm.right | norm.near or is_common(norm, x))


def _as_natives_say(before: str, phone: str, after: str, word: str) -> str:
    """A dictionary's phone may be tapped or left out, and the head should not imagine it there."""
    vowel_before, vowel_after = before[-1].isdigit() or before == "R", after[-1].isdigit()
    ways = [phone]
    if phone in ("T", "D") and vowel_before and vowel_after and after[-1] == "0":
        ways += ["DX"]
    elif phone in ("T", "D") and not (vowel_before or vowel_after or "SIL" in (before, after)):
        ways += [] if after == "R" else [before, after]
    elif phone == "HH" and word.lower() in _WEAK_H and before != "SIL":
        ways += [after]
    elif phone == "IH0":
        ways += ["AH0"]
    elif phone[-1].isdigit() and accents.has_weak_form(word):
        ways += ["AH0"] + ["IH0"] * (phone[:-1] in ("IY", "UW"))
    return "|".join(dict.fromkeys(map(unstressed, ways)))


def _to_english_ears(phone: str, after: str) -> str:
    """Before a vowel, most languages' /p t k/ have no aspiration, and nor have English /b d g/."""
    released = after.partition("|")[0] in (*VOWELS, "DX", "X", "L", "W", "Y")
    return f"{phone}|{_VOICED[phone]}" if released and phone in _VOICED else phone


@functools.cache
def class_weights(label: str, tolerated: str) -> np.ndarray:
    """How far each class counts as right."""
    right, other = (np.isin(STRICT_CLASSES, x.split("|")) for x in (label, tolerated))
    return np.maximum(right, _TOLERATED * other, dtype=np.float32)
