"""Short phrases for dictation. Speakers who read the same text get the same phrases."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from praat_capt.files import read_text
from praat_capt.intervals import Interval
from praat_capt.pipeline import Take
from praat_capt.research.experiments.design import is_overlapped
from praat_capt.research.experiments.words import plain_words

Phrase = tuple[str, ...]

_FEWEST_WORDS, _MOST_WORDS = 2, 6
_BREATH_S = 0.3
_LONGEST_PAUSE_S = 2.0
_OPENERS = frozenset(
    """a an the and but or so as if that who which when while because to of in on at for from with
    by into near i he she it we they you his her its our their my your""".split()  # noqa: SIM905
)
"""Words that start an English phrase."""


def read(path: Path) -> list[Phrase]:
    """A user's phrases, one a line."""
    return [phrase for line in read_text(path).splitlines() if (phrase := tuple(plain_words(line)))]


def choose(takes: Sequence[Take]) -> list[Phrase]:
    """Cut the longest recording into phrases, and then each one that says something else."""
    phrases: dict[Phrase, None] = {}
    heard: set[Phrase] = set()
    for take in sorted(takes, key=lambda take: -len(take.transcription.words)):
        words = [word for word in take.transcription.words if _spelling([word])]
        # A listener who has met three words in a row before is no longer going by the sound.
        fresh = [_spelling(part) for part in _cut(words) if len(part) >= _FEWEST_WORDS]
        text = _spelling(words)
        known = {
            place + offset
            for place, triple in enumerate(_triples(text))
            if triple in heard
            for offset in range(3)
        }
        if 2 * len(known) <= len(text):
            phrases |= {phrase: None for phrase in fresh if heard.isdisjoint(_triples(phrase))}
            heard.update(_triples(text))
    return list(phrases)


def find(take: Take, phrases: set[Phrase]) -> Iterator[tuple[Phrase, Interval]]:
    """Where a recording says the phrases, in one breath or nearly, and with nobody else talking."""
    longest = max(map(len, phrases), default=0)
    spellings = [_spelling([word]) for word in take.transcription.words]
    first = 0
    while first < len(spellings):
        for last in range(min(first + longest, len(spellings)), first, -1):
            phrase = sum(spellings[first:last], ())
            if phrase in phrases:
                words = take.transcription.words[first:last]
                span = replace(words[0], end=words[-1].end, label=" ".join(phrase))
                is_fluent = max(_pauses(words), default=0) < _LONGEST_PAUSE_S
                if is_fluent and not is_overlapped(take, span):
                    yield phrase, span
                first = last - 1
                break
        first += 1


def _cut(words: Sequence[Interval]) -> Iterator[Sequence[Interval]]:
    """At each long pause, and then where a phrase most likely starts."""
    first = 0
    pauses = _pauses(words)
    while first < len(words):
        last = first + 1
        while (
            last < len(words)
            and pauses[last - 1] < _LONGEST_PAUSE_S
            and last - first < 2 * _MOST_WORDS
        ):
            last += 1
        if last - first > _MOST_WORDS:
            places = range(
                first + _FEWEST_WORDS, min(first + _MOST_WORDS, last - _FEWEST_WORDS) + 1
            )
            last = max(places, key=lambda n: _merit(words[n - 1], words[n], n - places[0]))
        yield words[first:last]
        first = last


def _merit(before: Interval, after: Interval, extra_words: int) -> float:
    ends_badly, starts_well = (_spelling([word])[0] in _OPENERS for word in (before, after))
    breath = after.start - before.end >= _BREATH_S
    return 2 * breath + starts_well - 3 * ends_badly - 0.1 * abs(extra_words - 2)


def _pauses(words: Sequence[Interval]) -> list[float]:
    return [after.start - before.end for before, after in pairwise(words)]


def _spelling(words: Sequence[Interval]) -> Phrase:
    return tuple(part for word in words for part in plain_words(word.label))


def _triples(words: Phrase) -> list[Phrase]:
    return [words[place : place + 3] for place in range(len(words) - 2)]
