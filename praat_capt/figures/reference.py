"""Where native speakers' vowels and voice onset times lie. See recipes/native_reference.py."""

import functools
import json
import statistics
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np

from praat_capt.figures.drawing import TableRow, number
from praat_capt.languages import Language

SHIPPED = Path(__file__).with_name("native_reference.json")
MONOPHTHONGS = ("IY", "IH", "EH", "AE", "AA", "AO", "UH", "UW", "AH", "ER")
"""The English vowels that one point on a chart can stand for."""

_OUTLINE_ANGLES = np.linspace(0, 2 * np.pi, 33)[:, None]


@dataclass(frozen=True)
class VowelSpread:
    """One vowel's midpoints. The deviations and the correlation are those of log Hz."""

    tokens: int
    f1: float
    f2: float
    f3: float
    f1_sd: float
    f2_sd: float
    correlation: float

    def outline(self) -> np.ndarray:
        """(F1, F2) in Hz, round the ellipse of one standard deviation and back to its start."""
        return np.exp(ellipse(self.f1_sd, self.f2_sd, self.correlation)) * (self.f1, self.f2)


@dataclass(frozen=True)
class VotRange:
    """From the 10th to the 90th percentile."""

    tokens: int
    low_ms: float
    median_ms: float
    high_ms: float


@dataclass(frozen=True)
class Reference:
    source: str
    vowels: dict[str, VowelSpread]
    stops: dict[tuple[str, str], VotRange]
    """By target and expected aspiration."""

    def vowels_for(self, tokens: Iterable[TableRow]) -> dict[str, VowelSpread]:
        """The vowels as they would be from a vocal tract as long as this speaker's."""
        scale = voice_scale(tokens, self.vowels)
        return {
            name: replace(vowel, f1=vowel.f1 * scale, f2=vowel.f2 * scale, f3=vowel.f3 * scale)
            for name, vowel in self.vowels.items()
        }

    def to_json(self) -> str:
        vowels = {name: asdict(spread) for name, spread in self.vowels.items()}
        stops = {" ".join(kind): asdict(vots) for kind, vots in self.stops.items()}
        return json.dumps({"source": self.source, "vowels": vowels, "stops": stops}, indent=1)


@functools.cache
def shipped_reference() -> Reference:
    saved = json.loads(SHIPPED.read_text("utf-8"))
    return Reference(
        saved["source"],
        {name: VowelSpread(**spread) for name, spread in saved["vowels"].items()},
        {tuple(kind.split()): VotRange(**vots) for kind, vots in saved["stops"].items()},
    )


def voice_scale(tokens: Iterable[TableRow], natives: Mapping[str, VowelSpread]) -> float:
    """How much higher a voice's formants are. Each token is set against its own target vowel, so
    that one sentence is enough, whichever vowels it has.
    """
    ratios = [
        hz / centre
        for token in tokens
        if (native := natives.get(token["target"]))
        for n, centre in enumerate((native.f1, native.f2, native.f3), 1)
        if (hz := number(token, f"f{n}_50")) > 0
    ]
    return statistics.median(ratios) if ratios else 1.0


def ellipse(first_sd: float, second_sd: float, correlation: float) -> np.ndarray:
    """(points, 2), round the origin."""
    return np.cos(_OUTLINE_ANGLES - (0, np.arccos(correlation))) * (first_sd, second_sd)


def spread_of(hz: np.ndarray) -> VowelSpread:
    """From three or more rows of F1, F2 and F3. F3 may be NaN."""
    logs = np.log(hz[:, :2])
    f1, f2, f3 = np.median(hz, axis=0).round().tolist()
    f1_sd, f2_sd = logs.std(axis=0, ddof=1).round(3).tolist()
    return VowelSpread(len(hz), f1, f2, f3, f1_sd, f2_sd, np.corrcoef(logs.T)[0, 1].round(2).item())


def reference_for(language: Language) -> Reference | None:
    return shipped_reference() if language.has_native_norms else None
