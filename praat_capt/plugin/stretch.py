"""The stretch that is selected in an editor, as a recording of its own."""

import contextlib
from dataclasses import replace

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


def cut(
    material: LabelledSound, settings: Settings, start: float, end: float, name: str
) -> tuple[parselmouth.Sound, LabelledSound]:
    """On the same time axis. It grows to whole words, since half a phone cannot be measured."""
    assert material.grid
    if end - start < _SHORTEST_S:
        raise CaptError("Nothing is selected. Drag over a stretch of the sound first.")
    # Predictions are made again for the stretch. Corrections stay.
    grid, _ = users_part(material.grid, replace(material.baseline, alignments=()))
    units = _units(grid, settings)
    span = _grown(Interval(start, end), units)
    part = Grid(span.start, span.end, name=grid.name)
    tiers = (_cropped(tier, part) for tier in grid.tiers)
    part = part.appended(*(tier for tier in tiers if tier.labelled or not is_capt(tier)))
    unlabelled = not any(unit.shared_s(span) > TOLERANCE_S for unit in units)
    sound = _excerpt(material.recording, span)
    sound.name = name
    return sound, LabelledSound(Recording.open(sound), part, baseline=Baseline(gridless=unlabelled))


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
    low, high = part.start - TOLERANCE_S, part.end + TOLERANCE_S
    inside = tuple(item for item in tier.intervals if low <= item.start and item.end <= high)
    if tier.is_points:
        return replace(tier, start=part.start, end=part.end, intervals=inside)
    touching = (item for item in tier.intervals if item.end > low and item.start < high)
    return part.new_tier(tier.name, inside if is_capt(tier) else touching)


def _excerpt(recording: Recording, span: Interval) -> parselmouth.Sound:
    """With all its channels, as each may be a speaker's."""
    audio = recording.audio
    first, stop = audio.index(span.start) - 1, audio.index(span.end) + 1
    start = audio.origin + first / audio.sampling_rate
    around = parselmouth.Sound(audio.read(first, stop), audio.sampling_rate, start)
    return around.extract_part(span.start, span.end, preserve_times=True)
