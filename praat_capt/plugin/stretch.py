"""The stretch that is selected in an editor, as a recording of its own."""

import contextlib
from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar

import parselmouth

from praat_capt.corrections.baseline import Baseline
from praat_capt.corrections.edits import is_capt, users_part
from praat_capt.errors import CaptError
from praat_capt.intervals import TOLERANCE_S, Interval
from praat_capt.pipeline import LabelledSound
from praat_capt.recording import Recording
from praat_capt.settings import Settings
from praat_capt.textgrid import Grid, Tier, find_speakers

_SHORTEST_S = 0.02
_Span = TypeVar("_Span", bound=Interval)


def cut(
    whole: LabelledSound, settings: Settings, selection: Interval
) -> tuple[parselmouth.Sound, LabelledSound]:
    """On the same time axis. It grows to whole words, since half a phone cannot be measured."""
    assert whole.grid
    if selection.duration < _SHORTEST_S:
        raise CaptError("Nothing is selected. Drag over a stretch of the sound first.")
    # Predictions are made again for the stretch. Corrections stay.
    grid, baseline = users_part(whole.grid, replace(whole.baseline, alignments=()))
    units = _units(grid, settings)
    span = _grown(selection, units)
    part = Grid(span.start, span.end, name=grid.name)
    tiers = (_cropped(tier, part) for tier in grid.tiers)
    part = part.appended(
        *(t for t in tiers if t.labelled or t.name in baseline.histories or not is_capt(t))
    )
    histories = {
        name: replace(old, entries=_inside(old.entries, part), deleted=_inside(old.deleted, part))
        for name, old in baseline.histories.items()
    }
    unlabelled = not any(unit.shared_s(span) > TOLERANCE_S for unit in units)
    audio = whole.recording.audio  # with all its channels, as each may be a speaker's
    first, stop = audio.index(span.start), audio.index(span.end)
    start = audio.origin + first / audio.sampling_rate
    sound = parselmouth.Sound(audio.read(first, stop), audio.sampling_rate, start)
    baseline = Baseline(histories, gridless=unlabelled)
    return sound, LabelledSound(Recording.open(sound), part, baseline=baseline)


def _units(grid: Grid, settings: Settings) -> list[Interval]:
    with contextlib.suppress(CaptError):  # then the phones are recognised
        speakers = find_speakers(grid, settings.phone_tier, settings.word_tier)
        return [unit for speaker in speakers for unit in speaker.speech]
    return []


def _grown(span: Interval, units: list[Interval]) -> Interval:
    start, end = span.start, span.end
    for unit in sorted(units, key=lambda unit: unit.start):
        if unit.start < end - TOLERANCE_S < unit.end:
            end = unit.end
    for unit in sorted(units, key=lambda unit: -unit.end):
        if unit.start < start + TOLERANCE_S < unit.end:
            start = unit.start
    return Interval(start, end)


def _cropped(tier: Tier, part: Grid) -> Tier:
    """A `capt-` label says nothing about a piece of its interval, so that is left out."""
    inside = _inside(tier.intervals, part)
    if tier.is_points:
        return replace(tier, start=part.start, end=part.end, intervals=inside)
    touching = (item for item in tier.intervals if item.end > part.start and item.start < part.end)
    return part.new_tier(tier.name, inside if is_capt(tier) else touching)


def _inside(spans: Iterable[_Span], part: Grid) -> tuple[_Span, ...]:
    low, high = part.start - TOLERANCE_S, part.end + TOLERANCE_S
    return tuple(item for item in spans if low <= item.start and item.end <= high)
