"""Source-filter stops whose landmarks are known exactly. Times are milliseconds."""

import numpy as np
from numpy.random import Generator
from scipy.signal import lfilter, sosfilt

from praat_capt.acoustics import SAMPLING_RATE
from praat_capt.acoustics.burst_frames import HOP
from recipes.stops.tokens import StopClip, gain, rms

_TIME = np.arange(700 * HOP) / HOP
_BURST = 320.0


def synthesise(rng: Generator) -> StopClip:
    """A prevoiced, short-lag, long-lag, word-final or unreleased stop."""
    kind = rng.choice(["lead", "short", "long", "final", "held"], p=[0.2, 0.3, 0.38, 0.06, 0.06])
    f0 = float(np.exp(rng.uniform(np.log(75), np.log(380))))
    closed = _BURST - rng.uniform(35, 150)
    samples = np.zeros(len(_TIME))
    if kind in ("final", "held") or (kind != "lead" and rng.random() < 0.45):
        samples += _previous_sound(rng, f0, closed, voiced_closure=kind in ("short", "held"))
    if kind == "held":
        return StopClip(samples.astype(np.float32), closed - 60, _BURST + 80)
    lag = rng.uniform(35, 90) * rng.uniform(1, 2) if kind in ("long", "final") else 0
    lag = lag or rng.uniform(4, 20) * rng.uniform(1, 1.8)
    vowel = None if kind == "final" else _BURST + lag
    tract = _vocal_tract(rng, f0)
    samples += _release(rng, lag, tract)
    lead = _BURST - rng.uniform(25, 170) if kind == "lead" else None
    if lead is not None:
        bar = _resonate(_pulses(rng, f0, lead + 500 / f0), [rng.uniform(120, 300)], [120])
        samples += prevoicing(rng, bar, lead, _BURST)
    if vowel is not None:
        samples += _vowel(rng, f0, vowel, tract)
    # A phonetician's mark stands just before the transient.
    return StopClip(samples.astype(np.float32), 20, _BURST + lag + 90, _BURST - 1, vowel, lead)


def prevoicing(rng: Generator, murmur: np.ndarray, lead: float, burst: float) -> np.ndarray:
    """Shape a murmur into voicing from `lead`, for a vowel of unit level. It may die early."""
    knots = [lead - 2, lead + rng.uniform(2, 14), burst - 10, burst, burst + rng.uniform(3, 20)]
    late = gain(rng.uniform(-14, 4))
    dying = burst - lead > 60 and rng.random() < 0.2
    levels = [0, 1, 0, 0, 0] if dying else [0, 1, late, late, 0]
    envelope = np.interp(np.arange(len(murmur)) / HOP, knots, levels)
    wobble = np.exp(rng.normal(0, rng.uniform(0, 0.4), len(murmur) // (15 * HOP) + 2))
    envelope *= np.interp(np.arange(len(murmur)) / (15 * HOP), np.arange(len(wobble)), wobble)
    level = gain(rng.uniform(-26, -5)) / rms(murmur[int(lead * HOP) : int(burst * HOP)])
    return murmur * envelope * level


def _resonate(source: np.ndarray, hertz: list[float], widths: list[float]) -> np.ndarray:
    radius, angle = (
        np.exp(-np.pi * np.array(widths) / SAMPLING_RATE),
        2 * np.pi * np.array(hertz) / SAMPLING_RATE,
    )
    sections = np.zeros((len(hertz), 6))
    sections[:, 3:] = np.column_stack([radius**0, -2 * radius * np.cos(angle), radius**2])
    sections[:, 0] = sections[:, 3:].sum(axis=1)
    return sosfilt(sections, source)


def _vocal_tract(rng: Generator, f0: float) -> list[float]:
    size = (f0 / 130) ** 0.22 * rng.uniform(0.93, 1.07)
    ranges = [(260, 850), (950, 2200), (2350, 2900), (3300, 3800), (4300, 4800), (5300, 5700)]
    return [size * rng.uniform(*limits) for limits in ranges]


def _pulses(rng: Generator, f0: float, closing: float) -> np.ndarray:
    """The derivative of the glottal flow, with one of its closures at the given time."""
    knots = np.linspace(0, _TIME[-1], 50)
    contour = np.interp(_TIME, knots, np.cumsum(rng.normal(0, 0.025, len(knots))))
    phase = np.cumsum(f0 * np.exp(contour - contour[int(closing * HOP)])) / SAMPLING_RATE
    quotient = rng.uniform(0.4, 0.9)
    opening = np.maximum((phase - phase[int(closing * HOP)]) % 1 - 1 + quotient, 0) / quotient
    return lfilter([1], [1, -rng.uniform(0, 0.9)], 2 * opening - 3 * opening**2)


def _vowel(rng: Generator, f0: float, onset: float, tract: list[float]) -> np.ndarray:
    """The onset is the first full pulse. A faint breathy cycle or two may come before it."""
    period = 1000 / f0
    source = _pulses(rng, f0, onset - 0.5)
    knots = [onset - 0.7 * period, onset - 0.3 * period, onset + rng.uniform(1.5, 5) * period]
    soft = gain(rng.uniform(-40, -14))
    levels = [0, soft, soft, gain(rng.uniform(-7, 0)), 1]
    softly = max(onset - rng.uniform(1, 3) * period, _BURST)
    strength = np.interp(_TIME, [min(softly, knots[0]) - 2, min(softly, knots[0]), *knots], levels)
    breath = 1 + gain(rng.uniform(-35, -8)) * rng.standard_normal(len(_TIME))
    widths = list(rng.uniform(0.7, 2) * np.array([70, 100, 150, 250, 350, 500]))
    steady = _resonate(source * strength * breath, tract, widths)
    locus = [tract[0] * rng.uniform(0.55, 1), tract[1] * rng.uniform(0.8, 1.2), *tract[2:]]
    early = _resonate(source * strength * breath, locus, widths)
    share = np.interp(_TIME, [onset, onset + rng.uniform(20, 60)], [0, 1])
    inside = slice(int(onset + 15) * HOP, int(onset + 70) * HOP)
    vowel = share * steady / rms(steady[inside]) + (1 - share) * early / rms(early[inside])
    hum = _resonate(source, [f0], [2 * f0])
    start = max(onset - rng.uniform(0.3, 2.5) * period, _BURST)
    faint = np.interp(_TIME, [start, onset, onset + period], [0, gain(rng.uniform(-25, -10)), 0])
    end = onset + rng.uniform(50, 350)
    return (vowel + faint * hum / rms(hum)) * np.interp(_TIME, [end, end + 30], [1, 0])


def _release(rng: Generator, lag: float, tract: list[float]) -> np.ndarray:
    """One or several transients, then frication, then aspiration."""
    since = _TIME - _BURST
    noise = rng.standard_normal(len(_TIME))
    clicks = np.zeros(len(_TIME))
    clicks[int(_BURST * HOP)] = rng.uniform(0, 14)
    while lag > 20 and rng.random() < 0.25:
        clicks[int((_BURST + rng.uniform(3, min(lag - 10, 25))) * HOP)] = rng.uniform(-16, 16)
    peak = min(rng.uniform(0.5, 12), lag / 2)
    knots = [0, 0.3, peak + 0.3, peak + rng.uniform(0.2, 1) * lag]
    envelope = np.interp(since, knots, [0, gain(rng.uniform(-12, 8)), 1, 0])
    cavity = np.exp(rng.uniform(np.log(600), np.log(6500)))
    frication = _resonate(noise * envelope + clicks, [cavity], [cavity * rng.uniform(0.15, 1.2)])
    frication = lfilter([1, -rng.uniform(0, 1)], [1], frication)
    frication *= gain(rng.uniform(-26, -2)) / rms(frication[(since > 0) & (since < lag / 2 + 3)])
    aspiration = _resonate(np.diff(noise, prepend=0), tract, [400, 180, 220, 300, 400, 500])
    knots = [0, lag * rng.uniform(0.1, 0.5), lag * 0.8, lag + rng.uniform(0, 30)]
    envelope = np.interp(since, knots, [0, 1, rng.uniform(0.2, 1.2), 0])
    return frication + aspiration / rms(aspiration) * envelope * gain(rng.uniform(-32, -8))


def _previous_sound(rng: Generator, f0: float, closed: float, voiced_closure: bool) -> np.ndarray:
    """An /s/, or a vowel whose voicing carries on into the closure."""
    fading = np.interp(_TIME, [closed - rng.uniform(8, 30), closed], [1, 0])
    if rng.random() < 0.2:
        hiss = _resonate(np.diff(rng.standard_normal(len(_TIME) + 1)), [5500], [2500])
        return hiss / rms(hiss) * fading * gain(rng.uniform(-18, 0))
    source = _pulses(rng, f0, _BURST)
    vowel = _resonate(source, _vocal_tract(rng, f0), [80, 110, 160, 250, 350, 500])
    bar = _resonate(source, [rng.uniform(120, 300)], [120])
    silent = closed + (rng.uniform(20, 400) if voiced_closure else rng.uniform(5, 35))
    carried = np.interp(_TIME, [closed, silent], [gain(rng.uniform(-20, -5)), 0])
    carried *= np.interp(_TIME, [_BURST, _BURST + 8], [1, 0])
    return (vowel / rms(vowel) * fading + bar / rms(bar) * carried) * gain(rng.uniform(-10, 2))
