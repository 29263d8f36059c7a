"""Source-filter vowels with known formants, from the whole vowel space and from all kinds of voice.

Frequencies are written for a man's vocal tract, and `scale` shortens it to a woman's or a child's.
"""

import numpy as np
from scipy import fft

from praat_capt.acoustics import SAMPLING_RATE
from praat_capt.acoustics.formant_previews import FRAME_SAMPLES
from praat_capt.acoustics.formants import FORMANTS

_SAMPLES = 1536
_HZ = fft.rfftfreq(_SAMPLES, 1 / SAMPLING_RATE).astype(np.float32)
_POLES = 9
_SPACING_HZ = 1000

# Side branches: how often, the pole's range in Hz, and the zero's range as a multiple of the pole.
_BRANCHES = (
    (0.25, (200, 330), (1.0, 1.7)),  # nose
    (0.20, (750, 1150), (0.9, 1.25)),
    (0.30, (520, 700), (0.9, 1.02)),  # trachea
    (0.40, (1250, 1600), (0.92, 1.03)),
    (0.30, (1950, 2350), (0.94, 1.03)),
    (0.70, (3700, 5000), (1.0, 1.2)),  # piriform fossae
)


def synthesise(count: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Frames of samples, and F1 to F4 at their centres."""
    scale = np.exp(rng.uniform(np.log(0.87), np.log(1.55), (count, 1)))
    f0 = 120 * scale**2.3 * np.exp(rng.normal(0, 0.27, (count, 1)))
    f0 = np.clip(f0, 55, 550)
    poles = _vowel_space(count, rng) * scale
    poles[:, :1] = np.maximum(poles[:, :1], np.minimum(0.95 * f0, 0.7 * poles[:, 1:2]))
    bandwidths = (45 + 0.028 * poles + 6e-6 * poles**2) * np.exp(
        rng.laplace(0, 0.32, poles.shape).clip(-1.2, 1.5) + rng.normal(0.1, 0.3, (count, 1))
    )
    sound = _source(f0, rng) * _side_branches(scale, rng) * _room(count, rng)
    # Some voices, and most synthesisers, fall away steeply above F5.
    steepness = rng.uniform(2, 12, scale.shape) * (rng.random(scale.shape) < 0.2)
    sound /= 1 + (_HZ / poles[:, 4:5]) ** steepness
    # A cross-fade between two vocal tracts stands in for moving formants.
    drift = rng.laplace(0, 0.012, poles.shape).clip(-0.05, 0.05) * rng.uniform(0, 1, (count, 1))
    early, late = (
        fft.irfft(sound * _tract(poles * (1 + way * drift), bandwidths, scale))[:, -FRAME_SAMPLES:]
        for way in (-1, 1)
    )
    fade = np.linspace(-1, 2, FRAME_SAMPLES, dtype=np.float32).clip(0, 1)
    frames = early + fade * (late - early)
    return frames / np.abs(frames).max(axis=1, keepdims=True), poles[:, :FORMANTS]


def _vowel_space(count: int, rng: np.random.Generator) -> np.ndarray:
    f1 = 230 + 650 * rng.beta(1.4, 1.9, count)
    back, front = np.maximum(f1 + 190, 550), 2500 - 1.15 * (f1 - 230)
    f2 = back + (front - back) * rng.beta(1.1, 1.1, count)
    f3 = rng.normal(2470, 200, count) + np.maximum(f2 - 1850, 0) * rng.uniform(0, 1.4, count)
    rhotic = (rng.random(count) < 0.16) & (f2 > 850) & (f2 < 1700)
    f3 = np.where(rhotic, np.maximum(f2, 1250) + rng.uniform(180, 700, count), f3)
    poles = [f1, f2, np.maximum(f3, f2 + rng.uniform(170, 400, count))]
    for n in range(3, _POLES):
        usual = rng.normal((n + 0.45) * _SPACING_HZ - 200 * rhotic, 240)
        poles.append(np.maximum(usual, poles[-1] + rng.uniform(200, 500, count)))
    return np.column_stack(poles)


def _tract(poles: np.ndarray, bandwidths: np.ndarray, scale: np.ndarray) -> np.ndarray:
    """A digital tube, whose mirrored poles stand in for the formants above the last."""
    rate = 2 * _POLES * _SPACING_HZ * scale
    angle = (2 * np.pi / rate).astype(np.float32) * _HZ
    delay = np.cos(angle) - 1j * np.sin(angle)
    radii = np.exp(-np.pi * bandwidths / rate).astype(np.float32)
    sums = 2 * radii * np.cos(2 * np.pi * poles / rate).astype(np.float32)
    denominator = np.ones_like(delay)
    for n in range(_POLES):
        denominator *= 1 + delay * (radii[:, n, None] ** 2 * delay - sums[:, n, None])
    return 1 / denominator


def _resonance(hz: np.ndarray, bandwidth: np.ndarray) -> np.ndarray:
    """A zero pair's response, or the inverse of a pole pair's."""
    ratio = _HZ / hz.astype(np.float32)
    return 1 - ratio**2 + 1j * ratio * (bandwidth / hz).astype(np.float32)


def _source(f0: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The spectrum of glottal pulses with a glide, jitter, shimmer and breath, past the lips."""
    count = len(f0)
    roughness = np.exp(rng.normal(np.log(0.007), 0.9, (count, 1))).clip(0, 0.12)
    beats = np.arange(56)
    periods = SAMPLING_RATE / f0 * (1 + roughness * rng.normal(size=(count, len(beats))))
    periods *= np.exp(rng.laplace(0, 0.7, (count, 1)) * (beats / f0 - 0.07)).clip(0.5, 2)
    onsets = np.cumsum(periods, axis=1) - rng.random((count, 1)) * SAMPLING_RATE / f0
    # Placed at eight times the rate, so that rounding adds no jitter of its own.
    pulses = np.zeros((count, 8 * _SAMPLES + 1), np.float32)
    places = np.round(8 * onsets).astype(int).clip(0, 8 * _SAMPLES)
    np.put_along_axis(pulses, places, 1 + 4 * roughness * rng.normal(size=places.shape), axis=1)
    voice = fft.rfft(pulses[:, :-1])[:, : len(_HZ)]
    glottal_hz = f0 * rng.uniform(0.7, 2.0, (count, 1))
    voice *= _HZ / glottal_hz / _resonance(glottal_hz, glottal_hz * rng.uniform(0.6, 2, (count, 1)))
    voice /= 1 + 1j * _HZ / np.exp(rng.uniform(np.log(500), np.log(12_000), (count, 1)))
    breath = _noise(count, rng) * _HZ / (_HZ + 600) / (1 + _HZ / 4000)
    level = np.abs(voice[:, _HZ < 1000]).mean(axis=1, keepdims=True)
    return voice + breath * (level * 10 ** rng.normal(-1.55, 0.45, (count, 1))).astype(np.float32)


def _side_branches(scale: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    response = np.ones((len(scale), len(_HZ)), np.complex64)
    for share, pole_range, zero_range in _BRANCHES:
        rows = rng.random(len(scale)) < share
        size = (rows.sum(), 1)
        pole = rng.uniform(*pole_range, size) * scale[rows]
        zero = pole * rng.uniform(*zero_range, size)
        width = (70 + 0.07 * pole) * rng.uniform(0.7, 1.8, size)
        response[rows] *= _resonance(zero, width) / _resonance(pole, width)
    return response


def _room(count: int, rng: np.random.Generator) -> np.ndarray:
    echoes = rng.standard_normal((count, 700), np.float32)
    echoes *= np.exp(-np.arange(700) / rng.uniform(60, 600, (count, 1)))
    echoes *= rng.uniform(0, 0.95, (count, 1)) ** 2 / np.linalg.norm(echoes, axis=1, keepdims=True)
    return 1 + fft.rfft(echoes, _SAMPLES)


def _noise(count: int, rng: np.random.Generator) -> np.ndarray:
    return rng.standard_normal((count, 2 * len(_HZ)), np.float32).view(np.complex64)
