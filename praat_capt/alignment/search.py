"""The best way to lay some tokens on a short stretch of sound."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from praat_capt.alignment.evidence import ANY, SILENCE, Stretch
from praat_capt.alignment.lattice import Lattice, Node, at_cost, best_of, best_path
from praat_capt.languages.words import TextToken, Word

SHORTEST_PHONE = 3
_SHORTEST_PAUSE = 3
_SHORTEST_ADDITION = 15

_CHANCE_GAIN_PER_ROW = 1.0
"""Right words gain about 1.7 a row, and the search finds wrong ones that gain about 0.7."""

_PAUSE_COST = 2.0
_ADDITION_COST = 30.0
_SKIP_COST_PER_DOUBT = 55.0
"""The less clear the speech, the more it takes to call a word unread."""
_SKIP_COST_RANGE = (12.0, 36.0)
_LINE_SKIP_SHARE = 0.4
_SKIP_COST_PER_TOKEN = 0.1
"""Only enough to prefer the nearer of two places that sound alike."""


@dataclass(frozen=True, slots=True)
class SpokenWord:
    token: int
    """Its token's index in the transcript."""
    label: str
    phones: tuple[str, ...]
    edges: tuple[int, ...]
    """The phones' boundaries, as positions in the stretch."""
    gain: float
    """How much better its phones score than speech of any kind."""

    @property
    def start(self) -> int:
        return self.edges[0]

    @property
    def end(self) -> int:
        return self.edges[-1]

    @property
    def margin(self) -> float:
        """How much better it fits than a word that was not said would by chance."""
        return self.gain - _CHANCE_GAIN_PER_ROW * (self.end - self.start)

    def shifted(self, rows: int) -> "SpokenWord":
        return replace(self, edges=tuple(edge + rows for edge in self.edges))


def run_margins(words: Sequence[SpokenWord]) -> Iterator[tuple[float, int]]:
    """For each word, the best margin of consecutive tokens that end with it, and the first token
    since the last jump in the text."""
    margin, first, previous = 0.0, 0, None
    for word in words:
        if previous not in (word.token, word.token - 1):
            margin, first = 0.0, word.token
        margin, previous = max(margin, 0) + word.margin, word.token
        yield margin, first


def find(stretch: Stretch, tokens: Sequence[TextToken], which: Sequence[int]) -> list[SpokenWord]:
    """The tokens `which`, in that order, where any may be skipped and any speech may be added."""
    graph = _Graph(stretch, SHORTEST_PHONE)
    doubt = stretch.doubt() / max(stretch.speech.sum(), 1)
    within_line = float(np.clip(_SKIP_COST_PER_DOUBT * doubt, *_SKIP_COST_RANGE))
    between_lines = _LINE_SKIP_SHARE * within_line
    ready = graph.gap(graph.lattice.start)
    skipping = at_cost(ready, math.inf)
    for position, index in enumerate(which):
        # A skip pays where it leaves the text and where it comes back.
        cost = between_lines if tokens[index].starts_line or not position else within_line
        before = best_of(ready, at_cost(skipping, cost))
        skipping = best_of(at_cost(ready, cost), at_cost(skipping, _SKIP_COST_PER_TOKEN))
        said = graph.gap(graph.token(before, tokens[index], index))
        ready = best_of(said, before) if tokens[index].optional else said
    return graph.words(best_of(ready, at_cost(skipping, between_lines)))


def force(
    stretch: Stretch, tokens: Sequence[TextToken], which: range, shortest: int = SHORTEST_PHONE
) -> list[SpokenWord]:
    """Every word, with only pauses between; none where there are too few rows for them."""
    graph = _Graph(stretch, shortest)
    ready = graph.pause(graph.lattice.start)
    for index in which:
        said = graph.pause(graph.token(ready, tokens[index], index))
        ready = best_of(said, ready) if tokens[index].optional else said
    return graph.words(ready)


@dataclass(eq=False, slots=True)
class _PlacedPronunciation:
    """One pronunciation at one place in the graph: the tag of its phones."""

    token: int
    label: str
    phones: tuple[str, ...]


class _Graph:
    def __init__(self, stretch: Stretch, shortest_phone: int) -> None:
        self.lattice = Lattice(stretch)
        self._shortest_phone = shortest_phone

    def token(self, before: Node, token: TextToken, index: int) -> Node:
        ends = []
        for first, *others in token.readings:
            node = self._word(before, first, index)
            for word in others:
                node = self._word(self.pause(node), word, index)
            ends.append(node)
        return best_of(*ends)

    def pause(self, before: Node) -> Node:
        """A pause, or nothing."""
        silent = self.lattice.state(before, SILENCE, _SHORTEST_PAUSE)
        return best_of(before, at_cost(silent, _PAUSE_COST))

    def gap(self, before: Node) -> Node:
        """A pause, speech that is not in the transcript, or nothing."""
        added = self.lattice.state(before, ANY, _SHORTEST_ADDITION)
        return best_of(self.pause(before), at_cost(added, _ADDITION_COST))

    def words(self, end: Node) -> list[SpokenWord]:
        words, sums, column = [], self.lattice.sums, self.lattice.column
        for variant, states in groupby(best_path(end), key=lambda state: state[0]):
            assert isinstance(variant, _PlacedPronunciation)
            spans = [(first, last) for _, first, last in states]
            edges = (spans[0][0], *(last for _, last in spans))
            score = sum(
                sums[column(phone)][last] - sums[column(phone)][first]
                for phone, (first, last) in zip(variant.phones, spans, strict=True)
            )
            gain = float(score - sums[ANY][edges[-1]] + sums[ANY][edges[0]])
            words.append(SpokenWord(variant.token, variant.label, variant.phones, edges, gain))
        return words

    def _word(self, before: Node, word: Word, index: int) -> Node:
        ends = []
        for phones in word.pronunciations:
            node, variant = before, _PlacedPronunciation(index, word.label, phones)
            for phone in phones:
                column = self.lattice.column(phone)
                node = self.lattice.state(node, column, self._shortest_phone, variant)
            ends.append(node)
        return best_of(*ends)
