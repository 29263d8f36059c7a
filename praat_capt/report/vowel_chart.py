"""One speaker's vowels: the chart's geometry, and the table of target against heard."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TypeVar

from praat_capt.languages import Language
from praat_capt.phones import to_ipa
from praat_capt.report.reference import MONOPHTHONGS, reference_for
from praat_capt.report.results import VowelRow
from praat_capt.tasks.vowels.records import Vowel

LEFT, RIGHT, TOP, BOTTOM = 10, 372, 34, 310
"""The edges of the plot in the drawing."""

KEYWORDS = {
    "IY": "see", "IH": "sit", "EY": "say", "EH": "bed", "AE": "cat", "AA": "hot", "AO": "saw",
    "OW": "go", "UH": "put", "UW": "too", "AH": "cup", "ER": "bird", "AY": "my", "AW": "now",
    "OY": "boy", "AX": "the",
}  # fmt: skip

F1_TICKS = (200, 300, 400, 500, 600, 800, 1000, 1200)
F2_TICKS = (600, 800, 1000, 1500, 2000, 2500, 3000)

_MARGIN = 1.1
_LEAST_RANGE = 2.2

_Point = tuple[int, int]
_Vowel = TypeVar("_Vowel", Vowel, VowelRow)


@dataclass(frozen=True)
class NativeVowel:
    symbol: str
    centre: _Point
    outline: str


@dataclass(frozen=True)
class SpokenVowel:
    symbol: str
    tokens: int
    f1: float
    f2: float
    place: _Point
    native_place: _Point | None


@dataclass(frozen=True)
class VowelChart:
    natives: list[NativeVowel]
    spoken: list[SpokenVowel]
    f1_ticks: list[tuple[int, int]]
    """Each frequency with its place on the axis."""
    f2_ticks: list[tuple[int, int]]


@dataclass(frozen=True)
class Heard:
    symbol: str
    keyword: str
    tokens: int
    as_target: int
    as_others: list[tuple[str, int]]


@dataclass(frozen=True)
class _LogAxis:
    low: float
    high: float
    at_low: int
    at_high: int

    @classmethod
    def around(cls, hz: Sequence[float], at_low: int, at_high: int) -> "_LogAxis":
        margin = max(_MARGIN, math.sqrt(_LEAST_RANGE * min(hz) / max(hz)))
        return cls(min(hz) / margin, max(hz) * margin, at_low, at_high)

    def place(self, hz: float) -> int:
        share = math.log(hz / self.low) / math.log(self.high / self.low)
        return round(self.at_low + share * (self.at_high - self.at_low))

    def ticks(self, candidates: Sequence[int]) -> list[tuple[int, int]]:
        return [(hz, self.place(hz)) for hz in candidates if self.low < hz < self.high]


def charted(vowels: Sequence[_Vowel], language: Language) -> dict[str, list[_Vowel]]:
    """The tokens that belong on a chart, by vowel: in English, the stressed monophthongs."""
    by_quality = defaultdict(list)
    for vowel in vowels:
        measured = vowel.f1_50 and vowel.f2_50 and not vowel.overlap
        if measured and (
            not language.in_arpabet or (_is_stressed(vowel) and _quality(vowel) in MONOPHTHONGS)
        ):
            by_quality[_quality(vowel)].append(vowel)
    return by_quality


def chart(vowels: Sequence[VowelRow], language: Language) -> VowelChart | None:
    """The median of each vowel."""
    by_quality, reference = charted(vowels, language), reference_for(language)
    if not by_quality:
        return None
    medians = {name: _median(tokens) for name, tokens in by_quality.items()}
    natives = reference.vowels_for(chain(*by_quality.values())) if reference else {}
    outlines = {name: spread.outline().tolist() for name, spread in natives.items()}
    shown = [*medians.values(), *(point for outline in outlines.values() for point in outline)]
    down = _LogAxis.around([point[0] for point in shown], TOP, BOTTOM)
    across = _LogAxis.around([point[1] for point in shown], RIGHT, LEFT)

    def place(f1: float, f2: float) -> _Point:
        return across.place(f2), down.place(f1)

    def path(outline: list[list[float]]) -> str:
        return " ".join(f"{x},{y}" for x, y in (place(*point) for point in outline))

    centres = {name: place(spread.f1, spread.f2) for name, spread in natives.items()}
    return VowelChart(
        [NativeVowel(to_ipa(name), centres[name], path(outlines[name])) for name in natives],
        [
            SpokenVowel(language.symbol(name), n, f1, f2, place(f1, f2), centres.get(name))
            for name, (f1, f2, n) in medians.items()
        ],
        down.ticks(F1_TICKS),
        across.ticks(F2_TICKS),
    )


def heard(vowels: Sequence[VowelRow], language: Language) -> list[Heard]:
    """What each target was heard as. Native speakers too vary freely in unstressed vowels."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for vowel in vowels:
        if vowel.target and vowel.heard and (_is_stressed(vowel) or not language.in_arpabet):
            counts[vowel.target][vowel.heard] += 1
    if not language.in_arpabet and all(set(found) == {target} for target, found in counts.items()):
        return []  # no model listened: `heard` repeats the user's labels
    order = {name: place for place, name in enumerate(KEYWORDS)}
    return [
        Heard(
            language.symbol(target),
            KEYWORDS.get(target, "") if language.in_arpabet else "",
            found.total(),
            found[target],
            [(language.symbol(other), n) for other, n in found.most_common() if other != target],
        )
        for target, found in sorted(counts.items(), key=lambda item: order.get(item[0], len(order)))
    ]


def _median(tokens: Sequence[VowelRow]) -> tuple[float, float, int]:
    f1 = statistics.median(token.f1_50 or 0.0 for token in tokens)
    return f1, statistics.median(token.f2_50 or 0.0 for token in tokens), len(tokens)


def _quality(vowel: Vowel | VowelRow) -> str:
    return vowel.target or vowel.heard or ""


def _is_stressed(vowel: Vowel | VowelRow) -> bool:
    return vowel.stress != 0 and _quality(vowel) != "AX"
