"""Edit real stops into others whose landmarks are still known. Times are milliseconds."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator
from scipy.signal import lfilter

from praat_capt.acoustics import SAMPLING_RATE
from praat_capt.acoustics.burst_frames import HOP
from recipes.stops.synthesis import prevoicing
from recipes.stops.tokens import StopClip, gain, pick, rms


def splice(
    rng: Generator, token: StopClip, donors: Sequence[StopClip], voice: np.ndarray
) -> StopClip:
    """Maybe give a stop another lag, a pause before it, or prevoicing made from a real `voice`."""
    if token.burst is None or token.vowel is None or token.lead is not None:
        return token
    lag, draw = token.vowel - token.burst, rng.random()
    if lag > 35 and draw < 0.15:
        token = shortened(token, rng.uniform(5, 25))
    elif lag > 35 and draw < 0.3:
        token = _with_release_of(rng, token, pick(rng, donors))
    draw = rng.random()
    if draw < 0.45:
        token = _after_pause(rng, token)
    if draw < 0.22 and lag < 35:
        return _prevoiced(rng, token, voice)
    if 0.22 < draw < 0.27:
        return _with_faint_start(rng, token)
    return _rebalanced(rng, token) if rng.random() < 0.4 else token


def shortened(token: StopClip, lag: float) -> StopClip:
    """Cut out the aspiration, and keep the start of the release."""
    burst, vowel = _release(token)
    return _joined(token, token.samples[: burst + int(lag * HOP)], token.samples[vowel:])


def transplanted(token: StopClip, host: StopClip) -> StopClip:
    """The stop's release and vowel, after whatever leads up to the host's burst."""
    (burst, _), (joint, _) = _release(token), _release(host)
    margin = 3 * HOP
    samples = np.concatenate([host.samples[: joint - margin], token.samples[burst - margin :]])
    return token.retimed(samples, shift=(joint - burst) / HOP)


def _release(token: StopClip) -> tuple[int, int]:
    assert token.burst is not None and token.vowel is not None
    return round(token.burst * HOP), round(token.vowel * HOP)


def _vowel_level(token: StopClip) -> float:
    _, vowel = _release(token)
    return rms(token.samples[vowel : vowel + 50 * HOP])


def _joined(token: StopClip, head: np.ndarray, tail: np.ndarray) -> StopClip:
    """The tail starts at the vowel."""
    assert token.vowel is not None
    vowel = len(head) / HOP
    samples = np.concatenate([head, tail])
    return replace(token, samples=samples, vowel=vowel, last=token.last + vowel - token.vowel)


def _with_release_of(rng: Generator, token: StopClip, donor: StopClip) -> StopClip:
    """Add part of another stop's release to the first half of this one's."""
    burst, vowel = _release(token)
    start, end = _release(donor)
    cut = (burst + vowel) // 2
    extra = donor.samples[(start + end) // 2 : end].astype(np.float32)
    extra *= rms(token.samples[cut - 5 * HOP : cut]) / rms(extra) * rng.uniform(0.5, 1.2)
    head = np.concatenate([token.samples[:cut], extra[::-1], extra, token.samples[cut:vowel]])
    return _joined(token, head, token.samples[vowel:])


def _rebalanced(rng: Generator, token: StopClip) -> StopClip:
    """Make the release fainter or louder beside the vowel."""
    burst, vowel = _release(token)
    change = gain(rng.uniform(-16, 10))
    knots = [burst - 3 * HOP, burst, max(burst, vowel - 8 * HOP), vowel]
    envelope = np.interp(np.arange(len(token.samples)), knots, [1, change, change, 1])
    return replace(token, samples=token.samples * envelope)


def _with_faint_start(rng: Generator, token: StopClip) -> StopClip:
    """A release may leak or click before its main burst, and counts from the first sign."""
    burst, vowel = _release(token)
    length = int(rng.triangular(3, 5, 25) * HOP)
    samples = token.samples.astype(np.float32)
    start = samples[burst : min(burst + 10 * HOP, vowel)]
    colour = np.diff(start, prepend=0) if rng.random() < 0.5 else start
    source = rng.standard_normal(length) * gain(rng.uniform(-12, 3))
    source[[0, *rng.integers(length, size=rng.integers(3))]] = 8
    leak = np.convolve(source, colour * np.exp(-np.arange(len(colour)) / (2 * HOP)))[:length]
    samples[burst - length : burst] += leak * rms(start) / rms(leak) * gain(rng.uniform(-18, -3))
    return replace(token, samples=samples, burst=(burst - length) / HOP - 1)


def _after_pause(rng: Generator, token: StopClip) -> StopClip:
    burst, _ = _release(token)
    samples = token.samples.astype(np.float32)
    fade = int(rng.uniform(2, 10) * HOP)
    samples[: burst - fade] = 0
    samples[burst - fade : burst] *= np.linspace(0, 1, fade)
    return replace(token, samples=samples, first=0, lead_known=True)


def _prevoiced(rng: Generator, token: StopClip, voice: np.ndarray) -> StopClip:
    assert token.burst is not None
    lead = token.burst - rng.uniform(25, min(190, len(voice) / HOP - 25))
    murmur = np.zeros(len(token.samples), np.float32)
    start = int((lead - 5) * HOP)
    part = voice[: len(murmur) - start].astype(np.float32)
    pole = np.exp(-2 * np.pi * rng.uniform(120, 700) / SAMPLING_RATE)
    murmur[start : start + len(part)] = lfilter([1], np.poly([pole] * rng.integers(2, 4)), part)
    samples = token.samples + prevoicing(rng, murmur, lead, token.burst) * _vowel_level(token)
    return replace(token, samples=samples, lead=lead)
