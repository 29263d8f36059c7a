"""Fundamental frequency, by Praat's autocorrelation method on a sound without its formants."""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import parselmouth
import soxr
from numpy.typing import ArrayLike

from praat_capt.acoustics import SAMPLING_RATE
from praat_capt.acoustics.percentiles import percentile
from praat_capt.acoustics.windowing import windows
from praat_capt.sharing import shared

STEP_S = 0.02
FLOOR_HZ = 65.0
CEILING_HZ = 600.0

_ANALYSIS_RATE = 4_000  # keeps three harmonics of the highest voice, at a fraction of the cost
_BLOCK_ROWS = 1_000
_BLOCKS_TOGETHER = 4
_MARGIN_S = 0.2  # lets Praat's path settle before the rows that are kept
_FRAME = 256
_ENVELOPE_SD_HZ = 80
_ENVELOPE_FLOOR = 3e-3  # so that a band which is missing, as by telephone, is not filled with noise
_NOISE_PERCENTILE, _ABOVE_NOISE = 20, 100  # nor is hum raised until it passes for the fundamental
_ROLL_OFF_HZ = 300
_FAINT = 0.02  # of the peak; under Praat's silence threshold by more than a change of voicing costs
_CELL, _CELLS_KEPT = 32, 5  # 40 ms, which holds the window of any frame that is louder


@dataclass(frozen=True)
class PitchTrack:
    """`hz[n]` is the pitch at `start + n * STEP_S`, or NaN where there is no voicing."""

    start: float
    hz: np.ndarray

    def at(self, times: ArrayLike) -> np.ndarray:
        """Hz, as Praat reads a Pitch: interpolated, and NaN if the nearest frame is unvoiced."""
        position = np.clip((np.asarray(times, float) - self.start) / STEP_S, 0, len(self.hz) - 1)
        before, after = (
            self.hz[np.floor(position).astype(int)],
            self.hz[np.ceil(position).astype(int)],
        )
        share = position % 1
        between = before + share * (after - before)
        return np.where(np.isnan(between), np.where(share < 0.5, before, after), between)


def track_pitch(
    samples: Callable[[float, float], np.ndarray],
    start: float,
    end: float,
    ceiling_hz: float = CEILING_HZ,
) -> PitchTrack:
    """Track a recording block by block. `samples` gives any stretch of it at 16 kHz."""
    rows = math.ceil((end - start) / STEP_S) + 1

    def block(first: int) -> tuple[np.ndarray, int, float]:
        count, time = min(_BLOCK_ROWS, rows - first), start + first * STEP_S
        # Praat centres its frames in the sound, so equal margins put them on the rows.
        margin_s = _MARGIN_S + 1.5 / FLOOR_HZ + STEP_S / 4
        wide = samples(time - margin_s, time + (count - 1) * STEP_S + margin_s)
        return soxr.resample(wide, SAMPLING_RATE, _ANALYSIS_RATE, "LQ"), count, ceiling_hz

    blocks = map(block, range(0, rows, _BLOCK_ROWS))
    tracked = shared(_track_block, blocks, end - start, together=_BLOCKS_TOGETHER, are_large=True)
    hz = np.concatenate([*tracked])
    hz[hz == 0] = np.nan
    return PitchTrack(start, hz)


def _track_block(narrow: np.ndarray, rows: int, ceiling_hz: float) -> np.ndarray:
    sound = _without_silences(_flattened(narrow.astype(float)))
    pitch = parselmouth.Sound(sound, _ANALYSIS_RATE).to_pitch_ac(
        time_step=STEP_S,
        pitch_floor=FLOOR_HZ,
        max_number_of_candidates=4,
        voicing_threshold=0.37,  # makes up for the octave cost, which keeps creak from halving it
        octave_cost=0.05,
        pitch_ceiling=ceiling_hz,
    )
    skipped = (pitch.n_frames - rows) // 2
    return pitch.selected_array["frequency"][skipped : skipped + rows]


def _without_silences(sound: np.ndarray) -> np.ndarray:
    """Praat searches every frame that is not all zeros, even one too faint to be called voiced."""
    sizes = np.abs(sound)
    is_loud = np.maximum.reduceat(sizes, range(0, len(sound), _CELL)) > _FAINT * sizes.max()
    is_near = np.convolve(is_loud, np.ones(2 * _CELLS_KEPT + 1, bool))[_CELLS_KEPT:]
    return sound * is_near.repeat(_CELL)[: len(sound)]


def _flattened(sound: np.ndarray) -> np.ndarray:
    """With each frame's envelope replaced by a voice's own slope, at the same loudness.

    A harmonic that lies on F1 can be so strong that it passes for the fundamental.
    """
    hop, window = _FRAME // 2, np.sin(np.pi * (np.arange(_FRAME) + 0.5) / _FRAME)
    padded = np.pad(sound, (hop, _FRAME + -len(sound) % hop))
    spectra = np.fft.rfft(windows(padded, _FRAME, hop) * window)
    power = spectra.real**2 + spectra.imag**2 + 1e-20
    smoothing, slope = _filters()
    envelope = power @ smoothing
    if (is_live := power.sum(axis=1) > 1e-12).any():
        envelope += _ABOVE_NOISE * percentile(np.sort(envelope[is_live], 0), _NOISE_PERCENTILE)
    gain = slope / np.sqrt(envelope / envelope.max(axis=1, keepdims=True) + _ENVELOPE_FLOOR)
    gain *= np.sqrt(power.sum(axis=1) / (power * gain**2).sum(axis=1))[:, None]
    frames = np.fft.irfft(spectra * gain) * window
    return (frames[1:, :hop] + frames[:-1, hop:]).ravel()[: len(sound)]


@functools.cache
def _filters() -> tuple[np.ndarray, np.ndarray]:
    hz = np.fft.rfftfreq(_FRAME, 1 / _ANALYSIS_RATE)
    smoothing = np.exp(-0.5 * ((hz[:, None] - hz) / _ENVELOPE_SD_HZ) ** 2)
    above_rumble = np.sqrt(1 - 1 / (1 + (hz / 60) ** 8))
    return smoothing / smoothing.sum(axis=0), above_rumble / (1 + (hz / _ROLL_OFF_HZ) ** 2)
