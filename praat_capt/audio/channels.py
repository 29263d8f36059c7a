"""Sounds with several channels: mixing them down, and finding who is on which."""

from collections.abc import Mapping, Sequence
from typing import Literal

import numpy as np

from praat_capt.audio.sources import Audio
from praat_capt.intervals import Interval

_PROBES = 200
_PROBE_S = 0.1
_DEAD_POWER = 1e-3
"""A channel 30 dB below the loudest adds nothing to the level."""
_INVERTED_CORRELATION = -0.3
_OWN_CHANNEL_DB = 3.0
"""How much more a channel must favour a speaker than it favours anyone else."""
_SAME_CORRELATION, _ONE_SOURCE_CORRELATION = 0.98, 0.9
_LONGEST_DELAY_S = 0.02


def how_channels_differ(audio: Audio) -> Literal["microphones", "contents"] | None:
    """None if the live ones are the same but for their gain, so that their mean does no harm."""
    if audio.channels == 1:
        return None
    length, reach = (round(s * audio.sampling_rate) for s in (2 * _PROBE_S, _LONGEST_DELAY_S))
    firsts = np.linspace(0, audio.length, min(_PROBES, audio.length // length + 1), endpoint=False)
    # Differences, since a delay between microphones cancels the higher frequencies first.
    probes = np.hstack([np.diff(audio.read(n, n + length + 1)) for n in firsts.astype(int)])
    power = np.square(probes).sum(axis=1)
    live = probes[power > _DEAD_POWER * power.max()].astype(np.float32)
    live /= np.linalg.norm(live, axis=1, keepdims=True)
    if len(live) < 2 or np.abs(live @ live[0]).min() >= _SAME_CORRELATION:
        return None
    spectra = np.fft.rfft(live.reshape(len(live), -1, length))
    by_delay = np.abs(np.fft.irfft((spectra * spectra[0].conj()).sum(axis=1)))
    peaks = np.roll(by_delay, reach, axis=1)[:, : 2 * reach + 1].max(axis=1)
    return "microphones" if peaks.min() >= _ONE_SOURCE_CORRELATION else "contents"


def mixing_weights(audio: Audio) -> np.ndarray:
    """The channels' mean, except that an inverted one is turned back and a dead one not counted."""
    if audio.channels == 1:
        return np.ones(1)
    starts = np.linspace(audio.start, audio.end, _PROBES, endpoint=False)
    covariance = np.sum([_covariance(audio, start, start + _PROBE_S) for start in starts], axis=0)
    power = np.diag(covariance)
    loudest = power.argmax()
    inverted = covariance[loudest] < _INVERTED_CORRELATION * np.sqrt(power * power[loudest])
    # A channel that seems dead stays in the mix, since somebody may speak between the probes.
    return np.where(inverted, -1.0, 1.0) / np.sum(power >= _DEAD_POWER * power[loudest])


def speaker_channels(audio: Audio, speech: Mapping[str, Sequence[Interval]]) -> dict[str, int]:
    """Each speaker's own channel, counted from 1, given when each one speaks.

    Speakers who have no channel of their own are left out. Only the balance between channels is
    compared, so neither a microphone's gain nor a loud voice decides.
    """
    if audio.channels == 1 or len(speech) < 2:
        return {}
    levels = {name: _levels_db(audio, spans) for name, spans in speech.items() if spans}
    balance = {name: level - level.mean() for name, level in levels.items()}
    found = {}
    for name, own in balance.items():
        others = [other for key, other in balance.items() if key != name]
        lead = own - np.max(others, axis=0) if others else np.zeros(1)
        audible = levels[name] >= levels[name].max() + 10 * np.log10(_DEAD_POWER)
        lead = np.where(audible, lead, 0.0)
        if lead.max() >= _OWN_CHANNEL_DB:
            found[name] = int(lead.argmax()) + 1
    return found


def _levels_db(audio: Audio, spans: Sequence[Interval]) -> np.ndarray:
    edges = np.cumsum([span.duration for span in spans])
    # Spread over the speaker's talking time, so that long utterances count for more than phones.
    offsets = (np.arange(_PROBES) + 0.5) / _PROBES * edges[-1]
    powers = []
    for offset, n in zip(offsets, np.searchsorted(edges, offsets), strict=True):
        middle = spans[n].end - (edges[n] - offset)
        start, end = max(middle - _PROBE_S, spans[n].start), min(middle + _PROBE_S, spans[n].end)
        powers.append(np.diag(_covariance(audio, start, end)))
    return 10 * np.log10(np.mean(powers, axis=0) + 1e-12)


def _covariance(audio: Audio, start: float, end: float) -> np.ndarray:
    first = audio.index(start)
    return np.cov(audio.read(first, max(audio.index(end), first + 2)))
