"""Made-up noise and music: backgrounds for speech, and examples of what is not speech."""

import numpy as np
from numpy.random import Generator

from recipes.encoder.spectrum import RATE


def nonspeech(rng: Generator, count: int) -> np.ndarray:
    """`count` samples of noise, music or both, with an RMS of 1."""
    makers = [_noise, _noise, _knocks, _music, _music, _tone]
    chosen = rng.choice(len(makers), rng.integers(1, 3))
    parts = [_unit(makers[n](rng, count)) * rng.uniform(0.1, 1) for n in chosen]
    return _unit(np.sum(parts, axis=0))


def _unit(samples: np.ndarray) -> np.ndarray:
    return (samples / (samples.std() + 1e-9)).astype(np.float32)


def _curve(rng: Generator, count: int, knots: int) -> np.ndarray:
    return np.interp(np.linspace(0, knots - 1, count), np.arange(knots), rng.normal(size=knots))


def _noise(rng: Generator, count: int) -> np.ndarray:
    spectrum = np.fft.rfft(rng.normal(size=count))
    hz = np.linspace(20, RATE / 2, len(spectrum))
    colour = hz ** rng.uniform(-1.1, 0.2) * np.exp(_curve(rng, len(hz), 12) * rng.uniform(0, 0.8))
    swell = np.exp(_curve(rng, count, int(rng.integers(2, 50))) * rng.choice([0, 0, 0.3, 1]))
    return np.fft.irfft(spectrum * colour, count) * swell


def _knocks(rng: Generator, count: int) -> np.ndarray:
    beat = int(RATE * rng.uniform(0.12, 1.2))
    starts = np.arange(0, count, beat) + rng.integers(0, beat * rng.choice([0, 1]) + 1)
    since = np.arange(count) - np.r_[-count, starts][np.searchsorted(starts, np.arange(count))]
    return _noise(rng, count) * np.exp(-since / (RATE * rng.uniform(0.002, 0.08)))


def _tone(rng: Generator, count: int) -> np.ndarray:
    """Hum, a test tone, a sweep or a siren."""
    glide = np.exp(_curve(rng, count, int(rng.integers(2, 8))) * rng.choice([0, 0, 0.5]))
    return _play(_timbre(rng), np.exp(rng.uniform(np.log(50), np.log(2000))) * glide)


def _music(rng: Generator, count: int) -> np.ndarray:
    samples = np.zeros(count)
    beat, key = int(RATE * rng.uniform(0.1, 0.7)), rng.uniform(-24, 3)
    for _ in range(rng.integers(1, 5)):
        timbre, length = _timbre(rng), beat * int(rng.choice([1, 1, 2, 4]))
        times = np.arange(length) / RATE
        attack = np.minimum(1, np.minimum(times, times[::-1]) / rng.uniform(0.001, 0.05))
        envelope = attack * np.exp(-times * rng.choice([0, 1, 3, 8]))
        vibrato = 1 + rng.choice([0, 0, 0.01]) * np.sin(2 * np.pi * rng.uniform(4, 7) * times)
        for start in range(0, count, length):
            hz = 440 * 2 ** ((key + rng.integers(0, 19)) / 12)
            samples[start : start + length] += (_play(timbre, hz * vibrato) * envelope)[
                : count - start
            ]
    return samples


def _timbre(rng: Generator) -> np.ndarray:
    """The amplitudes of the harmonics."""
    numbers = np.arange(1, rng.choice([1, 3, 5, 10, 30]) + 1)
    uneven = np.exp(rng.normal(size=len(numbers)) * rng.choice([0, 0.7]))
    return numbers ** -rng.uniform(0.4, 2) * uneven


def _play(timbre: np.ndarray, hz: np.ndarray) -> np.ndarray:
    audible = timbre[: max(1, int(RATE / 2 / hz.max()))]
    period = np.fft.irfft(np.r_[0, audible] * 1j, 4096)
    return period[(np.cumsum(hz) / RATE * len(period)).astype(int) % len(period)]
