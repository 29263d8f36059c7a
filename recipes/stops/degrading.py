"""Make a clean token sound as if it was recorded at home. Times are milliseconds."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import soxr
from numpy.random import Generator
from scipy import fft, signal

from praat_capt.acoustics import SAMPLING_RATE
from praat_capt.acoustics.burst_frames import HOP, moving_mean
from recipes.stops.tokens import StopClip, gain, pick, rms

FRAMES = 320
"""The length of a degraded token."""

_RUN_IN = 128  # so that the room already rings when the token starts
_SAMPLES = (_RUN_IN + FRAMES) * HOP
_FFT = 640 * HOP
_TIME = np.arange(_SAMPLES, dtype=np.float32) / HOP
_BANK = 400


class Degrader:
    """Speed, stray noises, room, microphone, background, noise suppression, gate and clipping."""

    def __init__(self, rng: Generator, speech: Sequence[np.ndarray]) -> None:
        """`speech` holds clips for the voices of other people in the house."""
        self._rng = rng
        self._others = [_distant_speech(rng, speech) for _ in range(_BANK)]
        self._channels = [fft.rfft(_channel(rng).astype(np.float32), _FFT) for _ in range(_BANK)]
        self._noises = [_background(rng) for _ in range(_BANK)]

    def __call__(self, token: StopClip) -> StopClip:
        rng = self._rng
        token = _cropped(rng, token)
        samples = token.samples / (np.abs(token.samples).max() + 1e-9)
        _add_strays(rng, samples, token)
        if rng.random() < 0.8:
            spectrum = fft.rfft(samples, _FFT) * pick(rng, self._channels)
            samples = fft.irfft(spectrum)[:_SAMPLES]
        level = np.sqrt(np.square(samples).reshape(-1, 32 * HOP).mean(axis=1).max()) + 1e-9
        noise = pick(rng, self._noises)[rng.integers(_SAMPLES) :][:_SAMPLES]
        noise = noise * gain(-rng.triangular(14, 44, 75) if rng.random() < 0.9 else -120)
        samples = samples / level
        token = _if_lead_audible(token, samples, rms(noise))
        samples += noise
        if rng.random() < 0.25:
            other = pick(rng, self._others)[rng.integers(_SAMPLES) :][:_SAMPLES]
            samples += other * gain(-rng.uniform(26, 55))
        if rng.random() < 0.3:
            samples = _suppressed(rng, samples, noise)
        samples = _dynamics(rng, samples) * rng.choice([-1, 1])
        if rng.random() < 0.2:
            _start_late(rng, samples, token)
        return token.retimed(samples[_RUN_IN * HOP :].astype(np.float32), shift=-_RUN_IN)


def _cropped(rng: Generator, token: StopClip) -> StopClip:
    """At another speed, and with the stop anywhere in the clip, so that its place tells nothing."""
    scale = float(np.exp(rng.uniform(-0.16, 0.2)))
    times = [time for time in (token.lead, token.burst, token.vowel) if time is not None]
    times = times or [(token.first + token.last) / 2]
    earliest, latest = sorted([times[-1] * scale + 60 - FRAMES, times[0] * scale - 50])
    origin = (rng.uniform(earliest, latest) - _RUN_IN) / scale
    start, length = round(origin * HOP), int(_SAMPLES / scale) + HOP
    source = np.zeros(length, np.float32)
    part = token.samples[max(start, 0) : start + length]
    source[max(-start, 0) :][: len(part)] = part
    samples = soxr.resample(source, SAMPLING_RATE, SAMPLING_RATE * scale, "QQ")[:_SAMPLES]
    return token.retimed(samples, scale, -start / HOP * scale)


def _if_lead_audible(token: StopClip, samples: np.ndarray, noise: float) -> StopClip:
    """Prevoicing that the channel has removed would teach the network to guess."""
    if token.lead is None or token.burst is None:
        return token
    level = rms(samples[int(max(token.lead, 0) * HOP) : int((token.burst - 3) * HOP)])
    return token if level > max(gain(-34), noise) else replace(token, lead=None, lead_known=False)


def _start_late(rng: Generator, samples: np.ndarray, token: StopClip) -> None:
    """Start the recording shortly before the stop, but only in a pause.

    A voiced closure that was cut into would be prevoicing under the wrong label.
    """
    start = int(((token.lead or token.burst or token.first) - rng.uniform(15, 120)) * HOP)
    if start > 0 and rms(samples[start : start + 10 * HOP]) < gain(-32):
        samples[:start] = 0


def _add_strays(rng: Generator, samples: np.ndarray, token: StopClip) -> None:
    """Lip smacks before the stop, and the thump of its air on the microphone."""
    if token.burst is None or token.vowel is None:
        return
    while rng.random() < 0.2:
        start = max(0, int((token.burst - rng.uniform(28, 200)) * HOP))
        click = rng.standard_normal(8 * HOP) * np.exp(-_TIME[: 8 * HOP] / rng.uniform(0.2, 2))
        samples[start : start + len(click)] += click * gain(rng.uniform(-50, -16))
    if rng.random() < 0.3:
        length = (token.vowel - token.burst) * rng.uniform(0.6, 2) + 10
        knots = np.cumsum(rng.uniform(0.4, 1.6, 60)) * rng.uniform(2, 10)
        swings = rng.standard_normal(60) * np.clip(1 - knots / length, 0, 1)
        thump = np.interp(_TIME - token.burst - 1, [0, *knots], [0, *swings])
        if rng.random() < 0.4:  # a diaphragm that rings
            thump = signal.lfilter(*signal.iirpeak(rng.uniform(60, 220), 3, SAMPLING_RATE), thump)
            thump /= np.abs(thump).max() + 1e-9
        samples += moving_mean(thump, 3 * HOP + 1) * gain(rng.uniform(-20, 2))


def _channel(rng: Generator) -> np.ndarray:
    """The impulse response of a room and a microphone."""
    seconds = np.arange(_FFT - _SAMPLES) / SAMPLING_RATE
    response = np.zeros(len(seconds))
    if rng.random() < 0.6:
        response = rng.standard_normal(len(seconds)) * 1e-3 ** (seconds / rng.uniform(0.1, 0.7))
        response[: rng.integers(HOP, 10 * HOP)] = 0
        response[rng.integers(HOP // 2, 20 * HOP, 5)] += rng.normal(0, 8, 5)
        response *= gain(-rng.uniform(0, 22)) / np.linalg.norm(response)
    response[0] = 1
    low_cut = np.exp(rng.uniform(np.log(30), np.log(400)))
    sections = [signal.butter(rng.integers(1, 5), low_cut, "high", fs=SAMPLING_RATE, output="sos")]
    if rng.random() < 0.3:
        sections.append(signal.butter(8, rng.uniform(3300, 7500), fs=SAMPLING_RATE, output="sos"))
    response = signal.sosfilt(np.vstack(sections), response)
    for _ in range(3):
        peak = signal.iirpeak(np.exp(rng.uniform(5, 8.5)), rng.uniform(0.8, 3), SAMPLING_RATE)
        response += (gain(rng.uniform(-10, 10)) - 1) * signal.lfilter(*peak, response)
    return signal.lfilter([1, -rng.uniform(-0.7, 0.7)], [1], response)


def _background(rng: Generator) -> np.ndarray:
    """Hiss, rumble or a fan, sometimes with mains hum, at unit level."""
    hertz = fft.rfftfreq(2 * _SAMPLES, 1 / SAMPLING_RATE) + 40
    bumps = np.interp(np.log(hertz), np.linspace(3.5, 9, 12), rng.normal(0, 0.6, 12))
    shape = hertz ** -rng.uniform(0, 1.2) * np.exp(bumps)
    if rng.random() < 0.3:  # a drone, which swells and fades much as a voice bar does
        drone = 1 / (1 + ((hertz - rng.uniform(100, 350)) / rng.uniform(3, 25)) ** 2)
        shape += drone * np.linalg.norm(shape) / np.linalg.norm(drone) * rng.uniform(1, 6)
    noise = fft.irfft(shape * fft.rfft(rng.standard_normal(2 * _SAMPLES)))
    noise /= rms(noise)
    if rng.random() < 0.3:
        turns = (
            np.arange(len(noise))
            / SAMPLING_RATE
            * rng.choice([50, 60, 100, 120, rng.uniform(80, 300)])
        )
        noise += sum(rng.normal(0, 2 / n) * np.sin(2 * np.pi * n * turns + n) for n in range(1, 6))
    return (noise / rms(noise)).astype(np.float32)


def _distant_speech(rng: Generator, clips: Sequence[np.ndarray]) -> np.ndarray:
    """Muffled speech that comes and goes, at unit level."""
    parts: list[np.ndarray] = []
    while sum(map(len, parts)) < 2 * _SAMPLES:
        clip = pick(rng, clips).astype(np.float32)
        parts += [clip / rms(clip) * signal.windows.tukey(len(clip), 0.2)]
        parts += [np.zeros(rng.integers(150 * HOP))]
    muffling = signal.butter(2, np.exp(rng.uniform(5.3, 8)), fs=SAMPLING_RATE, output="sos")
    speech = signal.sosfilt(muffling, np.concatenate(parts)[: 2 * _SAMPLES])
    return (speech / rms(speech)).astype(np.float32)


def _suppressed(rng: Generator, samples: np.ndarray, noise: np.ndarray) -> np.ndarray:
    """Spectral subtraction, and the pre-echo and holes that a transform codec leaves."""
    hop = int(rng.choice([64, 128, 256]))
    window = np.sin(np.pi * (np.arange(2 * hop, dtype=np.float32) + 0.5) / (2 * hop))

    def spectra(sound: np.ndarray) -> np.ndarray:
        blocks = sound.reshape(-1, hop)
        return fft.rfft(np.hstack([blocks, np.roll(blocks, -1, axis=0)]) * window)

    spectrum = spectra(samples)
    floor = np.mean(np.abs(spectra(noise)) ** 2, axis=0) * rng.uniform(0.5, 5)
    kept = np.maximum(1 - floor / (np.abs(spectrum) ** 2 + 1e-12), gain(-rng.uniform(6, 40)))
    kept *= 1 + rng.standard_normal(kept.shape, np.float32) * gain(-rng.uniform(10, 40))
    blocks = fft.irfft(spectrum * kept) * window
    return (blocks[:, :hop] + np.roll(blocks[:, hop:], 1, axis=0)).ravel()


def _dynamics(rng: Generator, samples: np.ndarray) -> np.ndarray:
    """A noise gate, automatic gain or clipping, or none of them."""
    draw = rng.random()
    if draw < 0.25:
        envelope = np.sqrt(moving_mean(np.square(samples), int(rng.integers(3, 25)) * HOP + 1))
        if draw < 0.15:
            return samples * np.minimum(envelope / gain(-rng.uniform(25, 50)), 1) ** 2
        return samples / (envelope + 0.05) ** rng.uniform(0.2, 0.6)
    limit = rng.uniform(0.7, 2)
    return samples.clip(-limit, limit) if draw < 0.32 else samples
