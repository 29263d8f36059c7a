"""One vowel's final analysis in Praat, with the setting that was chosen for it."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import parselmouth

from praat_capt.acoustics.formants import PERCENTS, BurgSetting, Framing, Track, burg, times_in
from praat_capt.intervals import TOLERANCE_S
from praat_capt.recording import Recording
from praat_capt.tasks.vowels import columns
from praat_capt.tasks.vowels.formant_choice import USUAL_FORMANTS, BurgChoice
from praat_capt.tasks.vowels.records import TrackPoint, VowelToken
from praat_capt.transcription import Verdict

SHORTEST_S = 0.015
"""In a shorter vowel, Praat's 25 ms window holds too much of the neighbours."""

_TRACK_STEP_S = 0.005
_MIDDLE = PERCENTS.index(50)
_AS_PREVIEWED = 0.1
_WEIGHTS = (1, 1, 0.6)
_IF_MISSING = (np.inf, np.inf, 0)  # the band may end below F3


@dataclass(frozen=True, slots=True)
class FormantAnalysis:
    track: Track
    recipe: dict[str, Any] = field(default_factory=dict)
    """The columns that say how it was made."""
    points: tuple[TrackPoint, ...] = ()
    problem: str = ""
    is_silent: bool = False


def analyse_vowel(
    recording: Recording, vowel: VowelToken, choice: BurgChoice, dense: bool
) -> FormantAnalysis:
    span = vowel.interval
    if not np.ptp(recording.excerpt(span.start, span.end).values):
        return replace(_skipped(vowel, "is in digital silence"), is_silent=True)
    if span.duration < SHORTEST_S - TOLERANCE_S:
        lengths = f"{span.duration * 1000:.1f} ms; formants need {SHORTEST_S * 1000:g} ms"
        return _skipped(vowel, f"is too short to measure ({lengths})")
    framing, verdict = Framing.of(span), vowel.verdict or Verdict()
    if verdict.ceiling_hz:
        own = BurgSetting(verdict.ceiling_hz, verdict.n_formants or USUAL_FORMANTS)
        choice = replace(choice, settings=(own,))
    excerpt = recording.excerpt(framing.start, framing.end)
    surprise, setting, track = _as_previewed(excerpt, framing, choice, times_in(span))
    track = _with_typed(track, verdict, _MIDDLE)
    is_as_judged = surprise < _AS_PREVIEWED and not verdict.is_fix
    if np.isnan(track.hz[_MIDDLE, 0]):
        return _skipped(vowel, "has no formants to measure: check that there is speech here")
    recipe = {
        "excerpt_start": framing.start,
        "excerpt_end": framing.end,
        "time_step": framing.time_step,
        "n_formants": setting.n_formants,
        "ceiling_hz": setting.ceiling_hz,
        "formant_confidence": choice.confidence if is_as_judged else None,
    }
    points = tuple(_points(recording, vowel, setting, choice.in_band)) if dense else ()
    return FormantAnalysis(track, recipe, points)


def _with_typed(track: Track, verdict: Verdict | None, middle: int) -> Track:
    """A typed value says that its formant's track is wrong, so the rest of that is left out."""
    hz, bandwidths = track.hz.copy(), track.bandwidths_hz.copy()
    for formant, typed in enumerate(verdict.typed_hz if verdict else ()):
        if typed:
            hz[:, formant] = bandwidths[:, formant] = np.nan
            hz[middle, formant] = typed
    return Track(track.times, hz, bandwidths)


def _skipped(vowel: VowelToken, reason: str) -> FormantAnalysis:
    problem = f"the vowel '{vowel.label or vowel.tier_label}' {reason}"
    track = _with_typed(Track.unmeasured(vowel.interval), vowel.verdict, _MIDDLE)
    return FormantAnalysis(track, problem=problem)


def _as_previewed(
    excerpt: parselmouth.Sound, framing: Framing, choice: BurgChoice, times: np.ndarray
) -> tuple[float, BurgSetting, Track]:
    """The first analysis that bears out the preview, or else the nearest, with how far off it is.

    A preview can mislead where the spectrum is all but empty, as in synthetic or filtered sound.
    """
    tried = []
    for setting in choice.settings:
        track = burg(excerpt, setting, framing.time_step, times).lowest(choice.in_band)
        apart = np.abs(np.log(track.hz[_MIDDLE, :3] / choice.previewed_hz))
        surprise = np.max(np.where(np.isnan(apart), _IF_MISSING, apart * _WEIGHTS))
        tried.append((surprise, setting, track))
        if surprise < _AS_PREVIEWED:
            break
    return min(tried, key=lambda attempt: attempt[0])


def _points(
    recording: Recording, vowel: VowelToken, setting: BurgSetting, in_band: int
) -> Iterator[TrackPoint]:
    span = vowel.interval
    half = int((span.duration / 2 + TOLERANCE_S) / _TRACK_STEP_S)
    times = span.middle + _TRACK_STEP_S * np.arange(-half, half + 1)
    framing = Framing.around(span.middle, _TRACK_STEP_S, half)
    excerpt = recording.excerpt(framing.start, framing.end)
    track = burg(excerpt, setting, _TRACK_STEP_S, times).lowest(in_band)
    track = _with_typed(track, vowel.verdict, half)
    rows = columns.values(np.hstack([track.hz, track.bandwidths_hz]).round(1))
    for time, row in zip(times.round(6).tolist(), rows, strict=True):
        yield TrackPoint(vowel.word, vowel.start, vowel.end, vowel.target, time, *row)
