"""Readings that depart from their text in a known way, spliced from a corpus's recordings."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby, pairwise

import numpy as np
import parselmouth

from praat_capt.acoustics import SAMPLING_RATE
from praat_capt.recording import Recording
from recipes.corpora.manifest import CorpusRecording

_LINES = 10


@dataclass(frozen=True)
class Piece:
    """The words of a recording from `first` up to `stop`, with any silence round them."""

    source: CorpusRecording
    first: int = 0
    stop: int | None = None
    in_text: bool = True

    def samples(self) -> np.ndarray:
        recording, words = Recording.open(self.source.audio), self.source.words
        start = words[self.first].edges[0] if self.first else recording.start
        end = recording.end if self.stop is None else words[self.stop].edges[0]
        return recording.samples(start, end)


@dataclass(frozen=True)
class Misreading:
    pieces: tuple[Piece, ...]
    words: list[str]
    """The transcript."""
    unread: frozenset[int] = frozenset()
    repeated: int = 0
    replaced: int | None = None
    """A word of the transcript for which another was said."""
    line_ends: frozenset[int] = frozenset()

    @property
    def text(self) -> str:
        return "".join(word + " \n"[n + 1 in self.line_ends] for n, word in enumerate(self.words))


def spliced(pieces: Sequence[Piece]) -> Recording:
    samples = np.concatenate([piece.samples() for piece in pieces])
    return Recording.open(parselmouth.Sound(samples.astype(float), SAMPLING_RATE))


def lines_cut(rows: list[CorpusRecording], draw: random.Random) -> Iterator[Misreading]:
    """Passages of ten recordings by one speaker, of which two are left out."""
    for _, own in groupby(rows, key=lambda row: row.speaker):
        lines = list(own)
        for first in range(0, len(lines) - _LINES + 1, _LINES):
            passage, cut = lines[first : first + _LINES], draw.sample(range(_LINES), 2)
            owners = [n for n, line in enumerate(passage) for _ in line.words]
            yield Misreading(
                tuple(Piece(line) for n, line in enumerate(passage) if n not in cut),
                [word for line in passage for word in _words(line)],
                frozenset(index for index, owner in enumerate(owners) if owner in cut),
                line_ends=frozenset(accumulate(len(line.words) for line in passage)),
            )


def lines_cut_run_on(rows: list[CorpusRecording], draw: random.Random) -> Iterator[Misreading]:
    """The same, with nothing in the transcript to show where its lines end."""
    return (replace(case, line_ends=frozenset()) for case in lines_cut(rows, draw))


def word_cut(rows: list[CorpusRecording], draw: random.Random) -> Iterator[Misreading]:
    return phrase_cut(rows, draw, length=1)


def phrase_cut(
    rows: list[CorpusRecording], draw: random.Random, length: int = 3
) -> Iterator[Misreading]:
    """Some words are left out in the middle of a sentence."""
    for row in _long_enough(rows):
        first = draw.randrange(1, len(row.words) - length)
        pieces = Piece(row, stop=first), Piece(row, first + length)
        yield Misreading(pieces, _words(row), frozenset(range(first, first + length)))


def stops_early(rows: list[CorpusRecording], _: random.Random) -> Iterator[Misreading]:
    for row in _long_enough(rows):
        stop = round(0.7 * len(row.words))
        unread = frozenset(range(stop, len(row.words)))
        yield Misreading((Piece(row, stop=stop),), _words(row), unread)


def restart(rows: list[CorpusRecording], draw: random.Random) -> Iterator[Misreading]:
    """The reader goes back three words."""
    for row in _long_enough(rows):
        stop = draw.randrange(3, len(row.words))
        yield Misreading((Piece(row, stop=stop), Piece(row, stop - 3)), _words(row), repeated=3)


def other_words_first(rows: list[CorpusRecording], _: random.Random) -> Iterator[Misreading]:
    """Four words of another sentence stand in for the reader's name."""
    rows = _long_enough(rows)
    for row, other in pairwise(rows):
        yield Misreading((Piece(other, stop=4, in_text=False), Piece(row)), _words(row))


def word_replaced(rows: list[CorpusRecording], draw: random.Random) -> Iterator[Misreading]:
    """One word of the transcript is swapped for another with as many phones."""
    vocabulary = sorted({(len(word.phones), word.text) for row in rows for word in row.words})
    for row in _long_enough(rows):
        words, index = _words(row), draw.randrange(len(row.words))
        length = len(row.words[index].phones)
        words[index] = draw.choice([text for phones, text in vocabulary if phones == length])
        yield Misreading((Piece(row),), words, replaced=index)


def _long_enough(rows: list[CorpusRecording]) -> list[CorpusRecording]:
    return [row for row in rows if len(row.words) >= 6]


def _words(row: CorpusRecording) -> list[str]:
    return [word.text for word in row.words]
