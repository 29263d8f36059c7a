"""Cut a speaker's speech into turns, and those into utterances like the scorer's sentences."""

import bisect
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from praat_capt.intervals import Interval, inside, runs
from praat_capt.transcription import Transcription

TOUCH_S = 0.005
"""Intervals nearer than this have no silence between them."""

_OTHERS_S = 0.1
"""Another speaker who is heard for this long in a silence has taken the turn."""
_ASIDE_S = 2.0
"""So much speech that is not in the transcript is no filler, and may be somebody else's."""

_LONGEST_S = 20.0
_SHORTEST_S = 1.5
_LONG_SILENCE_S = 4.0
"""Hardly any hesitation lasts this long, so it always ends an utterance."""
_SENTENCE_PAUSE_S = 0.5
_SENTENCE_SYLLABLES = 20
"""Up to this many syllables may be one sentence, however haltingly it is read."""
_FEWEST_SYLLABLES = 4
_PASSAGE_SYLLABLES = 30
_PASSAGE_PAUSE_S, _PASSAGE_SHORTEST_S = 0.8, 0.8
"""In a longer passage, such a silence parts short sentences more often than it is a hesitation."""


def turns(speech: Iterable[Interval], transcription: Transcription) -> list[Interval]:
    """From the first sound to the last of each stretch that nobody else's speech interrupts."""
    others, added = runs(transcription.other_speech, TOUCH_S), runs(transcription.added, TOUCH_S)
    spans: list[Interval] = []
    for run in runs(speech, TOUCH_S):
        gap = Interval(spans[-1].end, run.start) if spans else None
        if gap and _heard_s(others, gap) < _OTHERS_S and _heard_s(added, gap) < _ASIDE_S:
            run = Interval(spans.pop().start, run.end)
        spans.append(run)
    return spans


def _heard_s(others: list[Interval], silence: Interval) -> float:
    first = bisect.bisect(others, silence.start, key=lambda other: other.end)
    last = bisect.bisect(others, silence.end, key=lambda other: other.start)
    return sum(other.shared_s(silence) for other in others[first:last])


def cut(transcription: Transcription) -> list[Interval]:
    """The utterances, each labelled with its words. No word is split and none is left out."""
    loose_phones = [phone for phone in transcription.phones if phone.word is None]
    units = sorted([*transcription.words, *loose_phones], key=lambda unit: unit.start)
    nuclei = [phone.middle for phone in transcription.phones if phone.kind == "vowel"]
    unit_starts = [unit.start for unit in units]
    spans: list[tuple[float, float]] = []
    for turn in turns(units, transcription):
        first = bisect.bisect_left(unit_starts, turn.start)
        spans += _sentences(units[first : bisect.bisect_left(unit_starts, turn.end)], nuclei)
    return with_text((Interval(start, end) for start, end in spans), transcription.words)


def _sentences(units: Sequence[Interval], nuclei: list[float]) -> Iterator[tuple[float, float]]:
    starts = np.array([unit.start for unit in units])
    ends = np.maximum.accumulate([unit.end for unit in units])
    syllables = np.array([bisect.bisect(nuclei, time) for time in (*starts, *ends[-1:])])
    pending = [(0, len(units))] if units else []
    in_passage = bool(units) and syllables[-1] - syllables[0] > _PASSAGE_SYLLABLES
    while pending:
        first, last = pending.pop()
        place = _best_cut(
            starts[first:last], ends[first:last], syllables[first : last + 1], in_passage
        )
        if place is None:
            yield float(starts[first]), float(ends[last - 1])
        else:
            pending += [(first + place, last), (first, first + place)]


def _best_cut(
    starts: np.ndarray, ends: np.ndarray, syllables: np.ndarray, in_passage: bool
) -> int | None:
    """The unit that starts a new utterance. `syllables` is a running count at the units' edges."""
    silence_s = starts[1:] - ends[:-1]
    shorter_side_s = np.minimum(ends[:-1] - starts[0], ends[-1] - starts[1:])
    fewer_syllables = np.minimum(syllables[1:-1] - syllables[0], syllables[-1] - syllables[1:-1])
    roomy = (shorter_side_s >= _SHORTEST_S) & (fewer_syllables >= _FEWEST_SYLLABLES)
    allowed = silence_s >= _LONG_SILENCE_S
    if in_passage:
        allowed |= (silence_s >= _PASSAGE_PAUSE_S) & (shorter_side_s >= _PASSAGE_SHORTEST_S)
    if syllables[-1] - syllables[0] > _SENTENCE_SYLLABLES:
        allowed |= roomy & (silence_s >= _SENTENCE_PAUSE_S)
    if ends[-1] - starts[0] > _LONGEST_S:
        allowed |= roomy if roomy.any() else True
    if not allowed.any():
        return None
    # Among equal silences, or where there is none, the one nearest the middle wins.
    merit = silence_s + 0.1 * shorter_side_s / (ends[-1] - starts[0])
    return int(np.where(allowed, merit, -np.inf).argmax()) + 1


def with_text(spans: Iterable[Interval], words: Sequence[Interval]) -> list[Interval]:
    return [replace(x, label=" ".join(word.label for word in inside(words, x))) for x in spans]
