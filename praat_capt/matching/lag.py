"""Finding how much later the sound is than its grid, or that the grid is another sound's."""

from collections.abc import Iterator, Sequence

import numpy as np

from praat_capt.audio import mp3_lags
from praat_capt.errors import CaptError, Problem
from praat_capt.inference.frames import STEP_S
from praat_capt.intervals import TOLERANCE_S, Interval
from praat_capt.matching.agreement import CHANCE, REACH, Expected, agreement, blocks
from praat_capt.matching.levels import plainly_fits
from praat_capt.phones import STOPS
from praat_capt.recording import Recording
from praat_capt.textgrid import Grid

Labelled = tuple[Recording, Sequence[Expected]]
"""One speaker's channel and intervals."""

_SLACK_S = 0.1
"""Aligners round times to their frames, and MP3 decoders disagree by tens of milliseconds."""
_NO_LAG = range(-2, 2)
"""In rows. People put boundaries a little later than the encoder does."""
_LEAST_GAIN, _LEAST_CONSISTENCY = 0.8, 1.5
_LEAST_MP3_GAIN = 0.1
_LUCK = 0.5
"""Over the root of their number, what a few intervals gain on chance at their best lag."""
_CHANCE_OF_WORDS = 0.5
_FEWEST_PHONES, _FEWEST_KINDS = 8, 6
"""Of fewer kinds, the labels may be codes, such as C and V."""
_FEWEST_IN_STRETCH = 30
_SURELY_OTHER, _PER_DOUBT = 0.5, 0.6
"""Right grids agree more than this, less an allowance for the encoder's own doubt."""

_ADVICE = "Check that they belong together, and that neither was cut."
_POOR = "the TextGrid fits the sound poorly: it is another recording's, or the speech is unclear"
_POOR_HERE = "the TextGrid does not fit the sound here; check that neither was cut"


def find_lag(grid: Grid, speakers: Sequence[Labelled]) -> tuple[float, list[Problem]]:
    """The seconds to add to the grid's times, and notes. Another sound's grid is refused."""
    speakers = [(recording, own) for recording, own in speakers if own]
    if not speakers:
        return 0.0, []
    sound, expected = speakers[0][0], [item for _, own in speakers for item in own]
    known = mp3_lags(sound.audio)
    has_words = any(item.is_word for item in expected)
    if not (known or has_words) and all(plainly_fits(*speaker) for speaker in speakers):
        return 0.0, []
    heard = np.vstack([agreement(recording.frames, own) for recording, own in speakers])
    chance = _CHANCE_OF_WORDS if has_words else CHANCE
    found = _clear_lag(expected, heard, chance)
    is_made_in_praat = _ends_apart_s(grid, sound) <= TOLERANCE_S and not found
    of_mp3 = 0.0 if is_made_in_praat else _mp3_lag(heard, known, found)
    lag = of_mp3 or found * STEP_S
    notes = [Problem(None, None, _lag_note(lag, bool(of_mp3)))] if lag else []
    if not has_words and _is_enough(expected):
        fit = heard.mean(axis=0).max()
        is_other = fit < _SURELY_OTHER - _PER_DOUBT * _doubt(speakers)
        is_poor = fit < _by_luck(heard, chance)
        if is_other or (is_poor and _ends_apart_s(grid, sound) > _SLACK_S):
            raise _misfit(grid, sound, "its phones are not the ones that are heard")
        misfits = _misfits(expected, heard, round(lag / STEP_S))
        notes += [Problem(None, None, _POOR)] if is_poor else misfits
    return lag, notes


def check_extent(grid: Grid, speech: Sequence[Interval], sound: Recording) -> None:
    """Refuse speech outside the sound."""
    first = min((interval.start for interval in speech), default=sound.start)
    last = max((interval.end for interval in speech), default=sound.end)
    if first < sound.start - _SLACK_S or last > sound.end + _SLACK_S:
        spans = f"{first:.2f} to {last:.2f} s, and the sound from {sound.start:.2f} to"
        raise _misfit(grid, sound, f"its labels run from {spans} {sound.end:.2f} s")


def _clear_lag(expected: Sequence[Expected], heard: np.ndarray, chance: float) -> int:
    """In rows: one at which the intervals fit well, and most of them better than where they are."""
    # People often mark only a stop's release, and the encoder hears it from its closure.
    heard = heard[[item.is_word or item.phones[0] not in STOPS for item in expected]]
    best = int(heard.sum(axis=0).argmax())
    gains = heard[:, best] - heard[:, REACH]
    needed = max(_LEAST_GAIN, _LEAST_CONSISTENCY * float(np.linalg.norm(gains)))
    is_clear = gains.sum() >= needed and heard[:, best].mean() >= _by_luck(heard, chance)
    return best - REACH if is_clear and best - REACH not in _NO_LAG else 0


def _mp3_lag(heard: np.ndarray, known: Sequence[float], found: int) -> float:
    """An MP3's few possible lags are known to the sample, and need little evidence."""
    rows = np.arange(-REACH, REACH + 1)
    totals = {lag: np.interp(lag / STEP_S, rows, heard.sum(axis=0)) for lag in (0.0, *known)}
    totals[0.0] += _LEAST_MP3_GAIN
    lag = max(totals, key=totals.__getitem__)
    return lag if not found or round(found - lag / STEP_S) in _NO_LAG else 0.0


def _lag_note(lag: float, is_mp3: bool) -> str:
    cause = ", as Praat and other programs start an MP3 at different times" if is_mp3 else ""
    return (
        f"the sound is {abs(lag) * 1000:.0f} ms {'later' if lag > 0 else 'earlier'} than the "
        f"TextGrid{cause}; it was measured at that lag, and the results keep the TextGrid's times"
    )


def _misfits(expected: Sequence[Expected], heard: np.ndarray, lag: int) -> Iterator[Problem]:
    """The stretches of a long recording that have another lag than the whole, or none."""
    stop = 0
    for block in blocks(expected):
        own, stop = np.roll(heard[stop : stop + len(block)], -lag, axis=1), stop + len(block)
        is_part = _FEWEST_IN_STRETCH <= len(block) < len(expected)
        if is_part and (_clear_lag(block, own, CHANCE) or own[:, REACH].mean() < CHANCE):
            yield Problem(block[0].start, block[-1].end, _POOR_HERE)


def _by_luck(heard: np.ndarray, chance: float) -> float:
    return chance + _LUCK / len(heard) ** 0.5


def _is_enough(expected: Sequence[Expected]) -> bool:
    return len(expected) >= _FEWEST_PHONES and len({e.phones for e in expected}) >= _FEWEST_KINDS


def _ends_apart_s(grid: Grid, sound: Recording) -> float:
    return max(abs(grid.start - sound.start), abs(grid.end - sound.end))


def _doubt(speakers: Sequence[Labelled]) -> float:
    return min(recording.frames.doubt for recording, _ in speakers)


def _misfit(grid: Grid, sound: Recording, cause: str) -> CaptError:
    return CaptError(f"{grid.name} does not fit {sound.name}: {cause}. {_ADVICE}")
