"""MP3 files, which each decoder starts at another time."""

from pathlib import Path

import numpy as np

from praat_capt.audio.sources import Audio, LongAudio
from praat_capt.audio.transcoding import DecodedAudio

_MAX_SHIFT = 4608
"""Decoders differ by their start-up delay and a header frame: under four frames of samples."""
_COMPARED = 2**14
_AUDIBLE = 0.002
_MAX_LEADING_SILENCE = 2**23

# In samples. Praat drops the first 625, and FFmpeg the encoder's delay if a header frame gives it.
_SHORT_FRAME, _DROPPED_BY_PRAAT, _ENCODER_DELAY = 576, 625, 1105
_LEAST_LAG_S = 0.02


def mp3_lags(audio: Audio) -> list[float]:
    """By how many seconds an MP3 that Praat has decoded may be later than a grid made elsewhere.

    Its length gives it away, even as a Sound with no file name. The grid may be of the original
    or of FFmpeg's decoding, and the MP3 may have a header frame, which Praat plays as silence.
    """
    if (audio.length + _DROPPED_BY_PRAAT) % _SHORT_FRAME:
        return []
    frame = _SHORT_FRAME * (2 if audio.sampling_rate >= 32_000 else 1)
    lags = frame + _ENCODER_DELAY, _ENCODER_DELAY, 0
    seconds = ((lag - _DROPPED_BY_PRAAT) / audio.sampling_rate for lag in lags)
    return [lag for lag in seconds if abs(lag) >= _LEAST_LAG_S]


class LongMp3(Audio):
    """Decoded by PyAV, and moved onto the time axis that Praat gives the whole file.

    It is too long to hold in memory, and Praat's pieces of it are up to 52 ms out of place.
    """

    def __init__(self, path: Path, by_praat: LongAudio) -> None:
        super().__init__(str(path), by_praat.sampling_rate, by_praat.channels, by_praat.length)
        self._decoded = DecodedAudio(path)
        self._shift = _shift(self._decoded, by_praat)

    def _read(self, first: int, stop: int) -> np.ndarray:
        return self._decoded.read(first - self._shift, stop - self._shift)


def _shift(decoded: Audio, by_praat: LongAudio) -> int:
    """How many samples later Praat has the first audible stretch."""
    starts = range(_MAX_SHIFT, _MAX_LEADING_SILENCE, _COMPARED)
    audible = (n for n in starts if np.abs(decoded.read(n, n + _COMPARED)).max() > _AUDIBLE)
    first = next(audible, starts[-1])
    stretch = decoded.read(first, first + 2 * _COMPARED)
    channel = stretch.std(axis=1).argmax()
    # A piece from the very start needs no seeking, and is only one sample early.
    around = by_praat.read(0, first + 2 * _COMPARED + _MAX_SHIFT)[channel, first - _MAX_SHIFT :]
    energy = np.concatenate([[0], np.cumsum(around**2)])
    # The least squared difference, since a steady tone correlates as well at every period.
    distance = energy[2 * _COMPARED :] - energy[: -2 * _COMPARED]
    distance -= 2 * np.correlate(around, stretch[channel])
    return int(distance.argmin()) - _MAX_SHIFT + 1 if stretch.any() else 0
