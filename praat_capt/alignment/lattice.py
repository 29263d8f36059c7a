"""Viterbi search that steps over states and is vectorised over time.

A node holds, for every edge between rows, the best score of a path that leaves it there. With C the
running sum of a class's scores, a state that is entered at u and left at t adds C[t] - C[u], so the
best over all u is one running maximum. That is three array operations a phone, and none a row.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from praat_capt.alignment.evidence import Stretch, class_of, is_foreign, scores_of


@dataclass(slots=True)
class Node:
    scores: np.ndarray


@dataclass(slots=True)
class _State(Node):
    before: Node
    entries: np.ndarray
    shortest: int
    tag: object


@dataclass(slots=True)
class _Choice(Node):
    options: Sequence[Node]


@dataclass(slots=True)
class _Toll(Node):
    before: Node


class Lattice:
    """Builds the nodes of a graph without loops, scoring each as it is built."""

    def __init__(self, stretch: Stretch) -> None:
        self.sums: list[np.ndarray] = []
        self._entering: list[np.ndarray] = []
        self._stretch, self._columns = stretch, dict[str, int]()
        self._add(stretch.scores.T)
        self.start = Node(np.full(len(stretch) + 1, -np.inf, np.float32))
        self.start.scores[0] = 0

    def _add(self, scores: np.ndarray) -> None:
        sums = np.zeros((len(scores), len(self._stretch) + 1), np.float32)
        np.cumsum(scores, axis=1, out=sums[:, 1:])
        entering = -sums
        entering[:, 1:-1] += self._stretch.boundary_scores[1:]
        self.sums.extend(sums)
        self._entering.extend(entering)

    def column(self, phone: str) -> int:
        """A phone of another language gets one of its own, from the classes that are like it."""
        if not is_foreign(phone):
            return class_of(phone)
        if phone not in self._columns:
            self._columns[phone] = len(self.sums)
            self._add(scores_of(phone, self._stretch.scores)[None])
        return self._columns[phone]

    def state(self, before: Node, column: int, shortest: int, tag: object = None) -> Node:
        """Stay in one class for at least `shortest` rows."""
        entries = before.scores + self._entering[column]
        scores = np.empty_like(entries)
        scores[:shortest] = -np.inf
        np.fmax.accumulate(entries[:-shortest], out=scores[shortest:])
        scores += self.sums[column]
        return _State(scores, before, entries, shortest, tag)


def best_of(*options: Node) -> Node:
    """Where they tie, the first wins."""
    scores = options[0].scores
    for option in options[1:]:
        scores = np.maximum(scores, option.scores)
    return _Choice(scores, options) if len(options) > 1 else options[0]


def at_cost(before: Node, cost: float) -> Node:
    return _Toll(before.scores - cost, before) if cost else before


def best_path(node: Node) -> list[tuple[object, int, int]]:
    """The tag, first row and end of each tagged state on the best path through all the rows."""
    return list(_backwards(node))[::-1] if node.scores[-1] > -np.inf else []


def _backwards(node: Node) -> Iterator[tuple[object, int, int]]:
    edge = len(node.scores) - 1
    while True:
        match node:
            case _State():
                entered = int(node.entries[: edge - node.shortest + 1].argmax())
                if node.tag is not None:
                    yield node.tag, entered, edge
                node, edge = node.before, entered
            case _Choice():
                score = node.scores[edge]
                node = next(option for option in node.options if option.scores[edge] == score)
            case _Toll():
                node = node.before
            case _:
                return
