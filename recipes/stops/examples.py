"""Rule-labelled stops for the aspiration classifier. Times are milliseconds.

A short or long lag decides whatever the word is, so that a learner's error is heard. In between,
native speakers' stops are labelled by position and stress.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np
from numpy.random import Generator

from praat_capt.acoustics.burst_frames import HOP, burst_frames
from praat_capt.inference.models import Model
from praat_capt.phones import ASPIRATED
from praat_capt.tasks.aspiration.decoding import STRIDE, BurstSearch, find_landmarks
from praat_capt.tasks.aspiration.features import release_features
from praat_capt.tasks.aspiration.timing import span_of
from recipes.stops.corpus import CorpusStop
from recipes.stops.degrading import Degrader
from recipes.stops.splicing import shortened, transplanted
from recipes.stops.tokens import StopClip, pick

_VOICELESS = ("P", "T", "K")
_SHORT_LAG = 20
_LONG_LAG = 45
_LONG_LAG_VOICED = 55
_LONG_LAG_AFTER_S = 70
"""A native speaker's release in "drive" or "street" is long without being aspirated."""
_AFTER_S_WEIGHT = 3
"""English has three aspirated stops for each one after /s/."""
_OTHERS_KEPT = 0.1
"""Of native speakers' stops that may be either, which teach little."""


@dataclass(frozen=True)
class Example:
    features: np.ndarray
    aspirated: bool
    weight: float


@dataclass(frozen=True)
class _Heard:
    token: StopClip
    """With the network's landmarks."""
    lag: int
    features: np.ndarray


def labelled(stops: Sequence[CorpusStop], network: Model, seed: int) -> Iterator[Example]:
    """`stops` are in order of speaker."""
    rng = np.random.default_rng(seed)
    degrade = Degrader(rng, [stop.samples for stop in stops])
    kept = [stop for stop in stops if _kind(stop) != "other" or rng.random() < _OTHERS_KEPT]
    for _, own in groupby(kept, lambda stop: stop.speaker):
        heard = [(stop, _hear(stop.token(), stop.search, network, stop.prevocalic)) for stop in own]
        yield from _of_speaker(rng, [(s, h) for s, h in heard if h], network, degrade)


def _of_speaker(
    rng: Generator, stops: Sequence[tuple[CorpusStop, _Heard]], network: Model, degrade: Degrader
) -> Iterator[Example]:
    movable = [(s, heard.token) for s, heard in stops if _is_movable(s) and heard.token.vowel]
    hosts = {side: [t for s, t in movable if _is_after_s(s) == side] for side in (True, False)}
    for stop, heard in stops:
        after_s = _is_after_s(stop)
        aspirated = _label(stop, heard.lag, after_s)
        if aspirated is None:
            continue
        weight = _AFTER_S_WEIGHT if after_s and stop.native else 1
        yield Example(heard.features, aspirated, weight)
        if heard.token.vowel is None:
            continue
        edits = []
        if rng.random() < 0.4 * weight:
            edits.append((degrade(heard.token), aspirated))
        if heard.lag >= _LONG_LAG and rng.random() < 0.15:
            edits.append((shortened(heard.token, rng.uniform(5, _SHORT_LAG)), False))
        # Releases change places, so that /s/ alone does not make a stop unaspirated.
        if _is_movable(stop) and hosts[not after_s] and rng.random() < 0.5 * weight:
            moved = transplanted(heard.token, pick(rng, hosts[not after_s]))
            edits.append((moved, bool(_label(stop, heard.lag, not after_s))))
        for token, label in edits:
            if edited := _hear(token, _search_near(token), network, True):
                yield Example(edited.features, label, 1)


def _search_near(token: StopClip) -> BurstSearch:
    assert token.burst is not None and token.vowel is not None
    latest = min(int(token.vowel) + 40, len(token.samples) // HOP - 2 * STRIDE)
    return BurstSearch(token.burst, token.vowel, STRIDE, latest)


def _kind(stop: CorpusStop) -> str:
    if not stop.native:
        return "learner"
    if stop.expected is None:
        return "other"
    return "voiceless" if stop.phone.target in _VOICELESS else "voiced"


def _is_movable(stop: CorpusStop) -> bool:
    return stop.expected is not None and stop.phone.target in _VOICELESS


def _is_after_s(stop: CorpusStop) -> bool:
    """In the same word."""
    return _is_movable(stop) and stop.expected != ASPIRATED


def _label(stop: CorpusStop, lag: int, after_s: bool) -> bool | None:
    if lag <= _SHORT_LAG:
        return False
    native_limit = _LONG_LAG_AFTER_S if after_s else _LONG_LAG
    limits = {"voiceless": native_limit, "voiced": _LONG_LAG_VOICED}
    if lag >= limits.get(_kind(stop), _LONG_LAG):
        return True
    return stop.expected == ASPIRATED if stop.native and stop.expected else None


def _hear(token: StopClip, search: BurstSearch, network: Model, prevocalic: bool) -> _Heard | None:
    """None for a stop that is unreleased or prevoiced, which the classifier does not decide."""
    whole = len(token.samples) // (HOP * STRIDE) * HOP * STRIDE
    frames = burst_frames(token.samples[:whole].astype(np.float32))
    found = find_landmarks(network, frames, search)
    found = found if prevocalic else replace(found, vowel=None, pulse=None)
    if found.burst is None or found.lead is not None:
        return None
    lag = (found.pulse or span_of(frames, found, search)[1]) - found.burst
    token = replace(token, burst=found.burst, vowel=found.pulse)
    return _Heard(token, lag, release_features(frames, found, lag))
