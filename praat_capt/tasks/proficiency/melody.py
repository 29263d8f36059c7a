"""An utterance's pitch range and its final movement, from the pitch of its vowels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from praat_capt.acoustics.pitch import STEP_S, PitchTrack
from praat_capt.phones import SONORANTS
from praat_capt.transcription import Phone

FALL, RISE, LEVEL = "fall", "rise", "level"

_RANGE_PERCENTILES = (5, 95)
_FEWEST_FRAMES = 4
_SHORTEST_RUN = 3
_JUMP_ST = 4.0
"""No voice moves this far between two frames."""
_STRAY_ST, _HIGHEST_ACCENT_ST = 8.0, 15.0
_SHORTEST_TAIL_S, _LONGEST_TAIL_S, _LEAD_S = 0.35, 0.6, 0.2
_FALL_ST, _RISE_ST, _OFF_MIDDLE_ST = 1.5, 2.0, 1.0


@dataclass(frozen=True)
class Melody:
    """None where there is too little voice to tell, as in a whisper."""

    range_st: float | None = None
    ending: str | None = None


def measure(pitch: PitchTrack, phones: Sequence[Phone]) -> Melody:
    times, st = contour(pitch, phones)
    if len(st) < _FEWEST_FRAMES:
        return Melody()
    low, high = np.percentile(st, _RANGE_PERCENTILES)
    return Melody(round(float(high - low), 1), _ending(times, st, phones))


def contour(pitch: PitchTrack, phones: Sequence[Phone]) -> tuple[np.ndarray, np.ndarray]:
    """The times and semitones of the frames that carry the melody."""
    voiced = [p for p in phones if not p.overlap and (p.kind == "vowel" or p.target in SONORANTS)]
    if not voiced:
        return np.empty(0), np.empty(0)
    spans = np.array([(phone.start, phone.end) for phone in voiced]) - pitch.start
    edges = np.ceil(np.round(spans / STEP_S, 4))
    rows = np.concatenate([np.arange(*pair) for pair in edges.clip(0, len(pitch.hz)).astype(int)])
    rows = rows[~np.isnan(pitch.hz[rows])]
    st = 12 * np.log2(pitch.hz[rows])
    kept = _believable(rows, st)
    return pitch.start + rows[kept] * STEP_S, st[kept]


def _believable(rows: np.ndarray, st: np.ndarray) -> np.ndarray:
    """Leave out creak and octave errors: runs that are very short, or far from the rest."""
    if not len(rows):
        return rows
    touching = np.diff(rows) == 1
    jumps = np.r_[False, touching & (np.abs(np.diff(st)) > _JUMP_ST), False]
    height = st - np.median(st)
    good = [rows[:0]]
    for run in np.split(np.arange(len(rows)), np.flatnonzero(~touching | jumps[1:-1]) + 1):
        # An accent may lie an octave up, but the voice does not get there at a bound.
        highest = _STRAY_ST if jumps[run[0]] or jumps[run[-1] + 1] else _HIGHEST_ACCENT_ST
        is_near = height[run].max() > -_STRAY_ST and height[run].min() < highest
        if len(run) >= _SHORTEST_RUN and is_near:
            good.append(run)
    return np.concatenate(good)


def _ending(times: np.ndarray, st: np.ndarray, phones: Sequence[Phone]) -> str | None:
    """The last movement from the last stressed vowel on, so a fall-rise is a rise."""
    vowels = [phone for phone in phones if phone.kind == "vowel"] or phones
    if vowels[-1].start - times[-1] > _LONGEST_TAIL_S:
        return None
    nucleus = next((vowel for vowel in reversed(vowels) if vowel.stress == 1), vowels[-1])
    tail_s = np.clip(times[-1] - nucleus.start, _SHORTEST_TAIL_S, _LONGEST_TAIL_S)
    end = np.median(st[-_SHORTEST_RUN:])
    smooth = np.median([st[:-2], st[1:-1], st[2:]], axis=0)
    movements = (end - smooth)[times[1:-1] >= times[-1] - tail_s]
    height = end - np.median(st)
    # A falling voice often lifts a little as it stops, so a rise that ends low must be larger.
    least_rise = _RISE_ST if height > _OFF_MIDDLE_ST else 2 * _RISE_ST
    large = movements[(movements >= least_rise) | (movements <= -_FALL_ST)]
    if len(large):
        return RISE if large[-1] > 0 else FALL
    # The movement may lie in the step on to the last word, across voiceless sounds.
    steps = end - smooth[-round((tail_s + _LEAD_S) / STEP_S) :]
    if height <= -_OFF_MIDDLE_ST and steps.min() <= -_RISE_ST:
        return FALL
    return RISE if height >= _RISE_ST and steps.max() >= _RISE_ST else LEVEL
