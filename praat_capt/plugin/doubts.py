"""Which tokens are likeliest to be wrong, and why, from the rows of their tables.

The weights order a review. They are not probabilities.
"""

import math
import statistics
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from praat_capt.tasks.table import ASPIRATION, VOWEL, Task

Row = Mapping[str, str]

_LABEL_WEIGHT = 0.4
"""A close call between two labels is common, and spoils no measurement."""
_VOT_WEIGHT = 0.6
_UNKNOWN = 0.4
_FEWEST_PEERS = 3
_FORMANT_APART = (0.15, 0.6)
_FORMANT_JUMP = (0.25, 0.9)
"""The log ratios from which doubt starts, and at which it is complete."""
_VOT_APART_MS = (30, 120)


@dataclass(frozen=True)
class Doubt:
    task: Task
    row: Row
    weight: float
    reason: str


def doubts(task: Task, rows: Sequence[Row]) -> Iterator[Doubt]:
    """One for each token. It is compared with its speaker's others of the same kind.

    A word that is said often enough is a kind of its own.
    """
    kinds: dict[tuple[str, ...], list[Row]] = {}
    repeats = Counter((*_kind(row), row["word"]) for row in rows)
    for row in rows:
        in_word = (*_kind(row), row["word"])
        kinds.setdefault(in_word if repeats[in_word] >= _FEWEST_PEERS else _kind(row), []).append(
            row
        )
    for peers in kinds.values():
        usual = {name: _median(peers, name) for name in ("f1_50", "f2_50", "vot_ms")}
        for row in peers:
            found = [*_of_label(row), (0.0, "")]
            found += _of_formants(row, usual) if task is VOWEL else ()
            found += _of_vot(row, usual["vot_ms"]) if task is ASPIRATION else ()
            weight = 1 - math.prod(1 - 0.95 * own for own, _ in found)
            worst, reason = max(found)
            yield Doubt(task, row, weight, reason if worst > 0.1 else "")


def number(row: Row, column: str) -> float | None:
    return float(row[column]) if row.get(column) else None


def _kind(row: Row) -> tuple[str, ...]:
    phone = row.get("lexical_set") or row["target"] or row["label"]
    return row["speaker"], phone, row.get("expected", ""), str(row.get("stress") == "0")


def _of_label(row: Row) -> Iterator[tuple[float, str]]:
    if row["edited"] != "TRUE" and (sure := number(row, "confidence")) is not None:
        yield _LABEL_WEIGHT * (1 - sure), f"The label is {sure:.0%} sure."


def _of_formants(row: Row, usual: Mapping[str, float | None]) -> Iterator[tuple[float, str]]:
    sure = number(row, "formant_confidence")
    if not row["f1_50"]:
        yield _UNKNOWN, "No formants were measured."
    else:
        yield _UNKNOWN if sure is None else math.sqrt(1 - sure), "The formants may be mistracked."
    for n in (1, 2):
        hz, theirs = number(row, f"f{n}_50"), usual[f"f{n}_50"]
        if hz and theirs:
            reason = f"F{n} is far from this speaker's usual {theirs:.0f} Hz for this vowel."
            yield _rising(abs(math.log(hz / theirs)), *_FORMANT_APART), reason
    early, middle, late = (number(row, f"f2_{percent}") for percent in (20, 50, 80))
    if early and middle and late:  # a diphthong moves one way, and a lost track comes back
        apart = math.log(middle / statistics.median((early, middle, late)))
        step = max(abs(math.log(middle / early)), abs(math.log(middle / late)))
        yield _rising(max(abs(apart), step / 2), *_FORMANT_JUMP), "F2 jumps."


def _of_vot(row: Row, usual: float | None) -> Iterator[tuple[float, str]]:
    vot, sure = number(row, "vot_ms"), number(row, "vot_confidence")
    if sure is not None:
        yield _VOT_WEIGHT * (1 - sure), f"The VOT is {sure:.0%} sure."
    if vot is not None and usual is not None:
        reason = f"The VOT is far from this speaker's usual {usual:.0f} ms for this stop."
        yield _rising(abs(vot - usual), *_VOT_APART_MS), reason
    if vot is None and row["edited"] == "TRUE" and row["burst"]:
        yield 1, "No voicing was found to go with your label."


def _median(rows: Sequence[Row], column: str) -> float | None:
    values = [float(row[column]) for row in rows if row.get(column)]
    return statistics.median(values) if len(values) >= _FEWEST_PEERS else None


def _rising(value: float, low: float, high: float) -> float:
    return min(max((value - low) / (high - low), 0), 1)
