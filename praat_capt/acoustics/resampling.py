"""The resampling with which Praat's formant analysis starts, at a third of Praat's cost.

Praat works out its sinc weights anew for each sample, though they repeat after a few.
"""

import math

import numpy as np
import parselmouth

from praat_capt.acoustics.windowing import windows

_DEPTH = 50
_PADDING = 1000
_MOST_PHASES, _FEWEST_ROWS = 160, 16
_TAPS = np.arange(1 - _DEPTH, _DEPTH + 1)
_SIGNS = (-1.0) ** _TAPS


def downsampled(sound: parselmouth.Sound, rate: float) -> parselmouth.Sound:
    """As "Resample" gives a mono Sound, or the Sound itself where Praat is as quick.

    In the first and last 50 samples Praat shortens its filter, and this does not. The analysis
    window has all but died away there.
    """
    own_rate = round(sound.sampling_frequency, 6)  # Praat stores the inverse
    common = math.gcd(int(own_rate), int(rate))
    step, phases = int(own_rate) // common, int(rate) // common
    # One matrix makes several rounds of the phases from a window of the sound.
    rounds = math.ceil(_FEWEST_ROWS / phases)
    is_small = phases <= _MOST_PHASES and step * rounds + len(_TAPS) < _PADDING
    if own_rate % 1 or rate % 1 or phases >= step or not is_small:
        return sound
    count = math.floor(sound.duration * rate + 0.5)
    first_time = 0.5 * (sound.xmin + sound.xmax - (count - 1) / rate)
    positions = (first_time + np.arange(phases) / rate - sound.x1) / sound.dx
    whole = np.floor(positions).astype(int)
    offsets = whole - whole[0] + step * np.arange(rounds)[:, None]
    width = offsets[-1, -1] + len(_TAPS)
    matrix = np.zeros(offsets.size * width)
    firsts = offsets + width * np.arange(offsets.size).reshape(offsets.shape)
    windows(matrix, len(_TAPS))[firsts] = _weights(positions - whole)
    filtered = _low_passed(sound.values[0], rate * sound.dx)[_PADDING + _TAPS[0] + whole[0] :]
    parts = windows(filtered, width, step * rounds)[: math.ceil(count / offsets.size)]
    values = parts.copy() @ matrix.reshape(-1, width).T
    return parselmouth.Sound(values.ravel()[:count], rate, first_time - 0.5 / rate)


def _low_passed(samples: np.ndarray, share: float) -> np.ndarray:
    """With the padding still round it."""
    padded = np.zeros(1 << (len(samples) + 2 * _PADDING - 1).bit_length())
    padded[_PADDING : _PADDING + len(samples)] = samples
    spectrum = np.fft.rfft(padded)
    # Praat may cut between a bin's real and imaginary parts.
    spectrum.view(float)[math.floor(share * len(padded)) - 1 :] = 0
    return np.fft.irfft(spectrum)


def _weights(fractions: np.ndarray) -> np.ndarray:
    """(fractions, taps): a sinc under a raised cosine, whose two halves differ in width."""
    fractions = fractions.clip(1e-12, 1 - 1e-12)[:, None]
    angles = np.pi * (fractions - _TAPS)
    widths = _DEPTH + np.where(_TAPS > 0, 1 - fractions, fractions)
    sines = np.sin(np.pi * np.minimum(fractions, 1 - fractions)) / 2
    return sines * _SIGNS / angles * (1 + np.cos(angles / widths))
