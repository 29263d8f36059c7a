"""Natives' sentences, with one word of the text changed so that what they said is an error."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from praat_capt.phones import SONORANTS, VOWELS
from praat_capt.phones.english import table
from recipes.corpora.manifest import CorpusRecording

MADE_UP = "xqx"
"""Stands for the changed word in the text. A dictionary gives its phones."""

# What was said, and what the text asks for in its place.
_REPLACED = {
    "th": table("S=TH T=TH F=TH D=DH Z=DH"),
    "r/l": table("R=L L=R"),
    "v/w": table("V=W W=V"),
    "v/b, f/p": table("B=V P=F"),
    "s/sh, sh/ch": table("S=SH SH=S CH=SH"),
}
_DEVOICED = table("P=B T=D K=G F=V S=Z CH=JH")
_SHORTEST_WORD_S = 0.2


@dataclass(frozen=True)
class WrongText:
    kind: str
    word: int
    phones: tuple[str, ...]
    """What the text asks for."""
    target: str
    said: str


def wrong_texts(row: CorpusRecording, draw: random.Random) -> list[WrongText]:
    """One of each kind that the sentence allows."""
    found = [
        WrongText(
            kind, n, (*word.phones[:first], *target.split(), *word.phones[stop:]), target, said
        )
        for n, word in enumerate(row.words)
        if word.edges[-1] - word.edges[0] >= _SHORTEST_WORD_S and len(word.phones) > 2
        for kind, first, stop, target, said in _changes(word.phones, _next_phone(row, n))
    ]
    draw.shuffle(found)
    return list({case.kind: case for case in found}.values())


def _next_phone(row: CorpusRecording, n: int) -> str:
    later = row.words[n + 1 : n + 2]
    return later[0].phones[0] if later and later[0].edges[0] == row.words[n].edges[-1] else ""


def _changes(phones: Sequence[str], after: str) -> Iterator[tuple[str, int, int, str, str]]:
    """The kind, the phones to replace, the target and what was said, where no native says that."""
    around = zip(["", *phones], phones, phones[1:], [*phones[2:], ""], strict=False)
    for n, (before, phone, following, later) in enumerate(around):
        for kind, targets in _REPLACED.items():
            if phone in targets and following.endswith("1") and before != "S":
                yield kind, n, n + 1, targets[phone], phone
        # As "support" for "sport".
        in_cluster = before not in ("", *SONORANTS) and not _is_vowel(before)
        if phone in ("AH0", "IH0") and in_cluster and not _is_vowel(following) and _is_vowel(later):
            yield "added vowel", n, n + 1, "", "AX" if phone == "AH0" else "IH"
    if after and not _is_vowel(after):
        return
    end, last = len(phones), phones[-1]
    if last in _DEVOICED and phones[-2].endswith("1") and not (after and last == "T"):
        yield "final devoicing", end - 1, end, _DEVOICED[last], last
    if _is_vowel(last) or last in ("N", "M", "L", "V", "P", "K"):
        for target in ("S", "T") if last in ("P", "K") else ("Z", "D"):
            yield "omitted", end, end, target, ""


def _is_vowel(phone: str) -> bool:
    return phone[:-1] in VOWELS
