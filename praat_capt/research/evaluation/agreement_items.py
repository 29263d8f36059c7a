"""Which of several labellers' labels are about the same thing."""

import bisect
import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from praat_capt.intervals import Interval, paired
from praat_capt.phones import detect_phone_set, is_pause, parse

Key = tuple[str, str]
"""A file or an item, and its speaker where it has several."""

_REACH_S = 0.05
"""Points and voice onset times can be marks of one event without overlapping."""


@dataclass(frozen=True)
class Labeller:
    """A label without times, such as a listener's answer, is an interval from 0 to 0."""

    name: str
    marks: Mapping[Key, Sequence[Interval]]
    timed: bool = True
    groups: Mapping[Key, str] = field(default_factory=dict)

    @property
    def labels(self) -> list[str]:
        return [mark.label for marks in self.marks.values() for mark in marks]


@dataclass(frozen=True)
class Item:
    key: Key
    span: Interval
    marks: dict[int, Interval]
    """By the labeller's place."""


def items_of(labellers: Sequence[Labeller]) -> list[Item]:
    """Each labeller's marks join the items that they overlap most, or start new ones."""
    by_key: dict[Key, list[Item]] = {}
    for place, labeller in enumerate(labellers):
        for key, marks in labeller.marks.items():
            items = by_key.setdefault(key, [])
            partners = _match(marks, [item.span for item in items])
            for n, mark in enumerate(marks):
                if n in partners:
                    items[partners[n]].marks[place] = mark
                else:
                    items.append(Item(key, mark, {place: mark}))
            items.sort(key=lambda item: item.span.start)
    return [item for items in by_key.values() for item in items]


def in_one_phone_set(labellers: Sequence[Labeller]) -> list[Labeller] | None:
    """ARPAbet without stress, if the labellers write English phones in different ways."""
    labels = [labeller.labels for labeller in labellers]
    sets = [detect_phone_set(own) for own in labels]
    phones = [_english_phones(own, name) for own, name in zip(labels, sets, strict=True)]
    if len(set(sets)) == 1 or not all(phones):
        return None
    if any("AH" in map(str.upper, own) and "AX" not in own.values() for own in phones):
        # Without stress marks, ARPAbet writes a schwa as AH.
        phones = [{k: "AH" if v == "AX" else v for k, v in own.items()} for own in phones]
    return [_relabelled(labeller, own) for labeller, own in zip(labellers, phones, strict=True)]


def _english_phones(labels: Sequence[str], phone_set: str) -> dict[str, str]:
    """Each spoken label's phone; nothing unless nearly all the labels are phones."""
    spoken = [label for label in labels if not is_pause(label, phone_set)]
    readings = {label: parse(label, phone_set) for label in set(spoken)}
    known = {label: found.target for label, found in readings.items() if found and found.target}
    if all(map(str.isdecimal, spoken)) or sum(label in known for label in spoken) < 0.9 * len(
        spoken
    ):
        return {}
    return {label: known.get(label, label) for label in readings}


def _relabelled(labeller: Labeller, phones: Mapping[str, str]) -> Labeller:
    marks = {
        key: [replace(mark, label=phones[mark.label]) for mark in own if mark.label in phones]
        for key, own in labeller.marks.items()
    }
    return replace(labeller, marks=marks)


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
