"""What loudness alone can tell, at a small part of the encoder's cost."""

from collections.abc import Iterator, Sequence

import numpy as np

from praat_capt.acoustics import SAMPLING_RATE
from praat_capt.acoustics.percentiles import percentile
from praat_capt.inference.frames import STEP_S
from praat_capt.matching.agreement import Expected, blocks
from praat_capt.phones import SONORANTS, VOWELS
from praat_capt.recording import Recording

_ROW = round(STEP_S * SAMPLING_RATE)
_VOWEL_BAND, _SPEECH_BAND = slice(3, 16), slice(3, 31)  # in steps of 100 Hz
_WAVES = np.fft.rfft(np.diag(np.hanning(_ROW))).astype(np.complex64).view(np.float32)
"""From a row to its spectrum's real and imaginary parts, of which a band needs only some."""
_BIN_ENDS = np.arange(1, 13, dtype=np.float32) / 12
_EXCERPTS = 6
_MARGIN_S = 0.5
_LOUDNESS = dict.fromkeys(VOWELS, 1.0) | dict.fromkeys(SONORANTS, 0.6)
_RANGE_DB = 25
_REACH = 20
_SURE_CORRELATION = 0.65
_NOISY_DB = 22
"""White noise gives this at a signal-to-noise ratio of about 10 dB."""
_AT_CEILING, _PILED_UP = 0.01, 0.045
"""Shares of the samples. A steady, nearly sinusoidal vowel piles up a little less."""

_CLIPPED = "the sound is clipped, so formants and scores may be wrong; record at a lower level"
_NOISY = "the sound is very noisy, so measurements may be wrong and scores too low"


def plainly_fits(recording: Recording, expected: Sequence[Expected]) -> bool:
    """Whether the sound is loud just where the vowels are. If not, it may still fit."""
    for start, samples, block in _excerpts(recording, expected):
        levels = _levels_db(samples, _VOWEL_BAND)
        floor = percentile(np.sort(levels), 95) - _RANGE_DB
        heard, meant = np.maximum(levels, floor), 0 * levels
        for item in block:
            first, stop = (max(round((t - start) / STEP_S), 0) for t in (item.start, item.end))
            meant[first:stop] = _LOUDNESS.get(item.phones[0], 0)
        heard, meant = heard - heard.mean(), meant - meant.mean()
        products = np.correlate(np.pad(heard, _REACH), meant)
        is_like = products.max() > _SURE_CORRELATION * np.sqrt((heard @ heard) * (meant @ meant))
        if not is_like or abs(products.argmax() - _REACH) > 1:
            return False
    return True


def flaws(recording: Recording, expected: Sequence[Expected]) -> list[str]:
    """A note for each thing that makes the sound itself hard to measure."""
    clipped, noisy = [], []
    for _, samples, block in _excerpts(recording, expected):
        clipped.append(_is_clipped(samples))
        # A sound that is all vowel has no quiet part in which to hear the background.
        vowels_s = sum(item.duration for item in block if item.phones[0] in VOWELS)
        has_quiet = vowels_s < 0.8 * len(samples) / SAMPLING_RATE
        noisy.append(has_quiet and 0 < _above_background_db(samples) < _NOISY_DB)
    return [_CLIPPED] * any(clipped) + [_NOISY] * (2 * sum(noisy) > len(noisy))


def cleanness(recording: Recording, expected: Sequence[Expected]) -> tuple[int, float]:
    """For comparing channels: first how little is clipped, then how little noise there is."""
    excerpts = [samples for _, samples, _ in _excerpts(recording, expected)]
    return -sum(map(_is_clipped, excerpts)), sum(map(_above_background_db, excerpts))


def _excerpts(
    recording: Recording, expected: Sequence[Expected]
) -> Iterator[tuple[float, np.ndarray, list[Expected]]]:
    """The start, samples and intervals of a few stretches, from the first to the last."""
    every = blocks(expected)
    for n in np.linspace(0, len(every) - 1, min(len(every), _EXCERPTS)).round().astype(int):
        start = max(every[n][0].start - _MARGIN_S, recording.start)
        end = min(every[n][-1].end + _MARGIN_S, recording.end)
        if end - start > 2 * STEP_S:
            yield start, recording.samples(start, end), every[n]


def _levels_db(samples: np.ndarray, band: slice) -> np.ndarray:
    rows = samples[: len(samples) // _ROW * _ROW].reshape(-1, _ROW)
    parts = np.square(rows @ _WAVES[:, 2 * band.start : 2 * band.stop])
    return 10 * np.log10(parts.sum(axis=1, dtype=float) + 1e-12)


def _above_background_db(samples: np.ndarray) -> float:
    levels = np.sort(_levels_db(samples, _SPEECH_BAND))
    return float(percentile(levels, 95) - percentile(levels, 5))


def _is_clipped(samples: np.ndarray) -> bool:
    """Samples pile up at a ceiling, or near it once the sound has been resampled or compressed."""
    sizes = np.sort(np.abs(samples[::3]))
    ceiling = percentile(sizes, 99.7)
    edges = sizes.searchsorted(ceiling * _BIN_ENDS, "right") / len(sizes)
    shares = np.diff(edges, prepend=0)
    piled_up = (shares - np.minimum.accumulate(shares)).max()
    return bool(ceiling and (np.mean(sizes > 0.99 * ceiling) > _AT_CEILING or piled_up > _PILED_UP))
