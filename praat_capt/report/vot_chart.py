"""The geometry of one speaker's voice onset times beside the native ranges."""

import math
import statistics
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from praat_capt.phones import ASPIRATED, STOPS, to_ipa
from praat_capt.report.reference import Reference, VotRange
from praat_capt.report.results import StopRow
from praat_capt.tasks.aspiration.records import Stop

LEFT, RIGHT = 92, 330
"""The edges of the plot in the drawing."""

_MOST_DOTS = 40
_FEWEST = 3
"""Fewer stops get no verdict."""
_TICK_MS = 50
_WIDEST_MS = 200
"""A value beyond this is drawn at the edge."""
_ENGLISH_ORDER = "PTKBDG"


@dataclass(frozen=True)
class VotLine:
    name: str
    tokens: int
    median_ms: float
    median_place: int
    places: list[int]
    native: VotRange | None
    native_places: tuple[int, int] | None
    verdict: str


@dataclass(frozen=True)
class VotChart:
    lines: list[VotLine]
    ticks: list[tuple[int, int]]
    """Each time in ms with its place on the axis."""


def chart(stops: Sequence[Stop | StopRow], reference: Reference | None) -> VotChart | None:
    """The stops of which English expects something; without any such, all of them by label."""
    reference = reference if any(stop.expected for stop in stops) else None
    vots = defaultdict(list)
    for stop in stops:
        if stop.vot_ms is not None and not stop.overlap and (stop.expected or not reference):
            vots[stop.target or stop.label, stop.expected or ""].append(stop.vot_ms)
    if not vots:
        return None
    natives = {kind: reference.stops.get(kind) if reference else None for kind in vots}
    shown = [0.0, 100.0, *(ms for values in vots.values() for ms in values)]
    shown += [ms for native in natives.values() if native for ms in (native.low_ms, native.high_ms)]
    low = _TICK_MS * math.floor(max(min(shown), -_WIDEST_MS) / _TICK_MS)
    high = _TICK_MS * math.ceil(min(max(shown), _WIDEST_MS) / _TICK_MS)

    def place(ms: float) -> int:
        return round(LEFT + (RIGHT - LEFT) * (min(max(ms, low), high) - low) / (high - low))

    lines = []
    for kind in sorted(vots, key=_order):
        values, native = sorted(vots[kind]), natives[kind]
        median = statistics.median(values)
        dots = [place(ms) for ms in values[:: math.ceil(len(values) / _MOST_DOTS)]]
        band = (place(native.low_ms), place(native.high_ms)) if native else None
        name = _name(*kind) if reference else kind[0]
        verdict = _verdict(median, kind[1], native) if native and len(values) >= _FEWEST else ""
        lines.append(VotLine(name, len(values), median, place(median), dots, native, band, verdict))
    return VotChart(lines, [(ms, place(ms)) for ms in range(low, high + 1, _TICK_MS)])


def _verdict(median_ms: float, expected: str, native: VotRange) -> str:
    """Only toward the other category: a longer puff of air or a prevoiced /b/ is good English."""
    if expected == ASPIRATED:
        return "short" if median_ms < native.low_ms else ""
    return "long" if median_ms > native.high_ms else ""


def _order(kind: tuple[str, str]) -> tuple[bool, int, str]:
    target, expected = kind
    return expected != ASPIRATED, _ENGLISH_ORDER.find(target), target


def _name(target: str, expected: str) -> str:
    symbol = f"/{to_ipa(target) if target in STOPS else target}/"
    if expected == ASPIRATED:
        return f"{symbol} aspirated"
    return f"{symbol} after /s/" if target in ("P", "T", "K") else symbol
