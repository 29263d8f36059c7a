"""Which of several labellers' labels are about the same thing, and how far they agree on it."""

import bisect
import itertools
import statistics
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from praat_capt.errors import CaptError
from praat_capt.intervals import Interval, paired
from praat_capt.research.agreement.labellers import Key, Labeller, in_one_phone_set
from praat_capt.research.evaluation import agreement, metrics
from praat_capt.research.evaluation.ratings import number
from praat_capt.research.evaluation.tables import Cell, StudyTable

_REACH_S = 0.05
"""Points and voice onset times can be marks of one event without overlapping."""

_LIMITS_MS = (5, 10, 20)

_Couple = tuple[int, int]
"""Two labellers' places."""


@dataclass(frozen=True)
class MarkedItem:
    key: Key
    span: Interval
    marks: dict[int, Interval]
    """By the labeller's place."""


def compare(
    labellers: Sequence[Labeller], groups: Mapping[Key, str]
) -> tuple[list[StudyTable], list[str]]:
    """The tables, and notes. The first labeller is the reference for confusions and groups."""
    notes = []
    if respelled := in_one_phone_set(labellers):
        labellers = respelled
        notes.append("The phones are written in different ways, and were compared as ARPAbet.")
    files = [{file for file, _ in labeller.marks} for labeller in labellers]
    if labellers[0].timed and (lone := sorted(set.union(*files) - set.intersection(*files))):
        notes.append(f"Files that not every labeller has: {len(lone)}, such as {lone[0]}.")
    items = _matched(labellers)
    shared = {
        couple: both
        for couple in itertools.combinations(range(len(labellers)), 2)
        if (both := [item for item in items if all(place in item.marks for place in couple)])
    }
    if not shared:
        raise CaptError(
            f"{labellers[0].name} and {labellers[1].name} label nothing in common. "
            "Check that their files or items have the same names, and the same times."
        )
    against_first = [
        (groups.get(item.key, ""), pair)
        for couple, both in shared.items()
        if couple[0] == 0
        for item, pair in zip(both, _pairs(both, couple), strict=True)
    ]
    others = labellers[1].name if len(labellers) == 2 else "the others"
    tables = [
        _fleiss(labellers, items, shared),
        _cohen(labellers, shared),
        agreement.confusions([pair for _, pair in against_first], labellers[0].name, others),
        _boundaries(labellers, shared),
        _by_group(against_first),
        agreement.chi_square((group, first == second) for group, (first, second) in against_first),
        _items(labellers, items),
    ]
    return [table for table in tables if table.rows], notes


def _pairs(items: Sequence[MarkedItem], couple: _Couple) -> list[agreement.Pair]:
    return [(item.marks[couple[0]].label, item.marks[couple[1]].label) for item in items]


def _fleiss(
    labellers: Sequence[Labeller],
    items: Sequence[MarkedItem],
    shared: Mapping[_Couple, Sequence[MarkedItem]],
) -> StudyTable:
    complete = [item for item in items if len(item.marks) == len(labellers)]
    kappa = agreement.fleiss_kappa([[m.label for m in item.marks.values()] for item in complete])
    agreeing = statistics.fmean(
        agreement.share_agreeing(_pairs(both, couple)) for couple, both in shared.items()
    )
    row = [len(labellers), len(items), len(complete), agreeing, kappa]
    columns = ["labellers", "items", "labelled_by_all", "mean_agreement", "fleiss_kappa"]
    return StudyTable("summary", "All labellers", columns, [row])


def _cohen(
    labellers: Sequence[Labeller], shared: Mapping[_Couple, Sequence[MarkedItem]]
) -> StudyTable:
    labels = {label for labeller in labellers for label in labeller.labels}
    rated = all(number(label) is not None for label in labels)
    totals = [len(labeller.labels) for labeller in labellers]
    rows: list[list[Cell]] = []
    for couple, both in shared.items():
        pairs = _pairs(both, couple)
        kappa = agreement.cohen_kappa(pairs)
        names = [labellers[place].name for place in couple]
        counts = [len(both), *(totals[place] - len(both) for place in couple)]
        figures = [agreement.share_agreeing(pairs), kappa.value, kappa.low, kappa.high]
        rows.append([*names, *counts, *figures, *(_rating_measures(pairs) if rated else [])])
    columns = ["a", "b", "both", "only_a", "only_b", "agreement", "cohen_kappa", "low", "high"]
    columns += ["weighted_kappa", "pearson_r"] if rated else []
    return StudyTable("pairs", "Each pair, with kappa's 95% interval", columns, rows)


def _rating_measures(pairs: Sequence[agreement.Pair]) -> list[Cell]:
    ratings = [(number(first) or 0.0, number(second) or 0.0) for first, second in pairs]
    return [
        agreement.cohen_kappa(ratings, weighted=True).value,
        metrics.pearson(*np.transpose(ratings)),
    ]


def _boundaries(
    labellers: Sequence[Labeller], shared: Mapping[_Couple, Sequence[MarkedItem]]
) -> StudyTable:
    rows: list[list[Cell]] = [
        [labellers[couple[0]].name, labellers[couple[1]].name, *row]
        for couple, both in shared.items()
        if labellers[0].timed
        for row in _differences(both, couple)
    ]
    columns = ["a", "b", "edge", "mean_ms", "mean_size_ms", "median_size_ms"]
    columns += [f"within_{limit}_ms" for limit in _LIMITS_MS]
    return StudyTable("boundaries", "Boundaries: b's time less a's", columns, rows)


def _differences(items: Sequence[MarkedItem], couple: _Couple) -> Iterator[list[Cell]]:
    for edge in ("start", "end", "duration"):
        times = np.array([[getattr(item.marks[place], edge) for place in couple] for item in items])
        # Rounded, so that 0.31 - 0.30 s lies within 10 ms.
        ms = np.round(1000 * (times[:, 1] - times[:, 0]), 3)
        sizes = np.abs(ms)
        within = [np.mean(sizes <= limit) for limit in _LIMITS_MS]
        yield [edge, *map(float, [ms.mean(), sizes.mean(), np.median(sizes), *within])]


def _by_group(pairs: Sequence[tuple[str, agreement.Pair]]) -> StudyTable:
    rows: list[list[Cell]] = []
    for name in sorted({group for group, _ in pairs if group}):
        own = [pair for group, pair in pairs if group == name]
        rows.append(
            [name, len(own), agreement.share_agreeing(own), agreement.cohen_kappa(own).value]
        )
    columns = ["group", "n", "agreement", "cohen_kappa"]
    return StudyTable("groups", "By speaker group, against the first labeller", columns, rows)


def _items(labellers: Sequence[Labeller], items: Sequence[MarkedItem]) -> StudyTable:
    timed = labellers[0].timed
    rows: list[list[Cell]] = []
    for item in items:
        times = [item.span.start, item.span.end] if timed else []
        labels = [item.marks[n].label if n in item.marks else "" for n in range(len(labellers))]
        rows.append([*item.key, *times, *labels])
    columns = ["file", "speaker", "start", "end"] if timed else ["item", "speaker"]
    return StudyTable("items", "Every item", [*columns, *(one.name for one in labellers)], rows)


def _matched(labellers: Sequence[Labeller]) -> list[MarkedItem]:
    """Each labeller's marks join the items that they overlap most, or start new ones."""
    by_key: dict[Key, list[MarkedItem]] = {}
    for place, labeller in enumerate(labellers):
        for key, marks in labeller.marks.items():
            items = by_key.setdefault(key, [])
            partners = _match(marks, [item.span for item in items])
            for n, mark in enumerate(marks):
                if n in partners:
                    items[partners[n]].marks[place] = mark
                else:
                    items.append(MarkedItem(key, mark, {place: mark}))
            items.sort(key=lambda item: item.span.start)
    return [item for items in by_key.values() for item in items]


def _match(marks: Sequence[Interval], spans: Sequence[Interval]) -> dict[int, int]:
    """One to one, the best fits first. `spans` are in the order of their starts."""
    starts = [span.start for span in spans]
    ends = list(itertools.accumulate((span.end for span in spans), max))
    candidates = [
        (fit, n, other)
        for n, mark in enumerate(marks)
        for other in range(
            bisect.bisect_left(ends, mark.start - _REACH_S),
            bisect.bisect_right(starts, mark.end + _REACH_S),
        )
        if (fit := _fit(mark, spans[other])) is not None
    ]
    return paired(candidates)


def _fit(first: Interval, second: Interval) -> float | None:
    """The overlap's share of both together, or below 0 the gap between two brief marks."""
    overlap = min(first.end, second.end) - max(first.start, second.start)
    if overlap > 0:
        return overlap / (first.duration + second.duration - overlap)
    brief = min(first.duration, second.duration) < _REACH_S / 2
    return overlap if brief and overlap >= -_REACH_S else None
