"""The stops that the recogniser misses in an item, or makes up.

It leans on English words, so the strict head, which knows none, is the better judge.
"""

import re
from collections.abc import Sequence

import numpy as np

from praat_capt.inference.frames import STEP_S, STRICT_CLASSES, Frames
from praat_capt.intervals import Interval, giving_way, in_order
from praat_capt.languages import Language
from praat_capt.phones import STOPS
from praat_capt.phones.ipa import is_stop, segments
from praat_capt.textgrid.codes import is_code
from praat_capt.transcription import TOUCHING_S, Phone

UNLIKELY, POSSIBLE, LIKELY = 0.2, 0.3, 0.7

_COLUMNS = np.isin(STRICT_CLASSES, STOPS)
_REACH_S = 0.1
_SHORTEST_S = 0.02
_NO_STOP = re.compile(r"t?s?ch|c(?=[eiy])|[td][szjʃʒɕʑʂʐɬ]|(?<=n)g(?![aeiou])")
"""Spellings that seldom stand for one."""


def chance_of_stop(frames: Frames, span: Interval) -> float:
    return float(_chances(frames, frames.rows(span.start, span.end)).max())


def _chances(frames: Frames, rows: slice) -> np.ndarray:
    return np.exp(frames.strict_log_posteriors[rows].astype(np.float32)) @ _COLUMNS


def spelt_stops(label: str, language: Language) -> int | None:
    """How many a word has at least. None for a label that is no spelling."""
    if is_code(label):
        return None
    if language.in_arpabet:
        return min((sum(p in STOPS for p in way) for way in language.look_up(label)), default=None)
    sounds = [sound for word in label.split() for sound in segments(word)]
    rest = segments(_NO_STOP.sub("s", "".join(sounds).replace("ɡ", "g")))
    pairs = zip(rest, ["", *rest], strict=False)
    return sum(is_stop(sound) and sound != last for sound, last in pairs) if sounds else None


def possible_stops(frames: Frames, item: Interval, sounds: Sequence[Phone]) -> list[Interval]:
    """Those that were not recognised, the likeliest first."""
    rows = frames.rows(item.start - _REACH_S, item.end + _REACH_S)
    changes = np.diff(_chances(frames, rows) > POSSIBLE, prepend=False, append=False)
    edges = (frames.start + (rows.start + np.flatnonzero(changes)) * STEP_S).round(9).tolist()
    known = [
        Interval(sound.start - _SHORTEST_S, sound.end + _SHORTEST_S)
        for sound in sounds
        if sound.kind == "stop" or sound.label in ("CH", "JH")
    ]
    spans = (
        Interval(min(start, end - _SHORTEST_S), end)
        for start, end in zip(edges[::2], edges[1::2], strict=True)
    )
    own = (span for span in spans if item.start < span.end and span.middle < item.end)
    new = (span for span in own if not any(map(span.shared_s, known)))
    return sorted(new, key=lambda span: -chance_of_stop(frames, span))


def with_stop(sounds: Sequence[Phone], span: Interval) -> list[Phone]:
    """The other sounds make room for it."""
    rests = (giving_way(sound, [span]) for sound in sounds)
    kept = [rest for rest in rests if rest and (rest in sounds or rest.duration >= _SHORTEST_S)]
    before = next((s.label for s in kept if abs(s.end - span.start) < TOUCHING_S), "")
    after = next((s.label for s in kept if abs(s.start - span.end) < TOUCHING_S), "")
    stop = Phone(span.start, span.end, kind="stop", before=before, after=after)
    return in_order([*kept, stop])
