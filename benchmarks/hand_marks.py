"""Corpora whose phone boundaries were marked by hand, and the errors of others against them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from praat_capt.intervals import Interval, paired, touching
from praat_capt.languages import language_of
from praat_capt.textgrid import read_grid, transcribe
from praat_capt.transcription import Transcription

_TIMIT = {"ax-h": "ax", "ix": "ax", "axr": "er", "ux": "uw", "hv": "hh", "nx": "n", "q": "ʔ"}
_TIMIT |= {"dx": "ɾ", "el": "l", "em": "m", "en": "n", "eng": "ng"}
_RELEASES = {"tcl": ("t", "ch"), "dcl": ("d", "jh")}


@dataclass(frozen=True)
class HandMarked:
    sound: Path
    speaker: str
    truth: Transcription


def read_vtr(folder: Path) -> list[HandMarked]:
    """A closure and its release are one phone."""
    found = []
    for path in sorted(folder.rglob("*.TextGrid")):
        marked, words = (tier.labelled for tier in read_grid(path).tiers[:2])
        phones: list[Interval] = []
        for before, phone in zip([Interval(0, 0), *marked], marked, strict=False):
            label = _TIMIT.get(phone.label, phone.label.removesuffix("cl"))
            if phone.label in _RELEASES.get(before.label, [before.label.removesuffix("cl")]) and (
                before.label.endswith("cl")
            ):
                phone = replace(phone, start=phones.pop().start)
            phones.append(replace(phone, label=label.upper() if label.isascii() else label))
        found.append(
            HandMarked(path.with_suffix(".wav"), path.parent.name, transcribe(phones, words))
        )
    return found


def read_voxangeles(folder: Path) -> list[HandMarked]:
    """Each language has one speaker."""
    found = []
    for path in sorted(folder.glob("???/*.TextGrid")):
        words, phones = (tier.labelled for tier in read_grid(path).tiers[:2])
        truth = transcribe(phones, words, phone_set="ipa", language=language_of("und"))
        if path.with_suffix(".wav").exists():
            found.append(HandMarked(path.with_suffix(".wav"), path.parent.name, truth))
    return found


def partners(truth: Sequence[Interval], found: Sequence[Interval]) -> dict[int, int]:
    """One to one, by the time that they share."""
    return paired(
        (span.shared_s(found[k]), n, k)
        for n, span in enumerate(truth)
        for k in touching(found, span)
    )
