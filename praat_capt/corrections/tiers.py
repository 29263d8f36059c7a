"""A `capt-` tier and its records, from the user's marks and the predictions that they leave."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from praat_capt.corrections.baseline import TierEntry, TierHistory, identity
from praat_capt.corrections.edits import refined_tiers, tiers_named
from praat_capt.intervals import Interval, giving_way, in_order, touching
from praat_capt.tasks.table import Task
from praat_capt.textgrid import Grid, Tier


def settled(
    tokens: Iterable[Any], task: Task, history: TierHistory
) -> tuple[tuple[Any, ...], list[TierEntry]]:
    """The records, `edited` only where a mark is a correction, and the unmarked ones' intervals."""
    if task.phone_kind is None and history.is_users:
        tokens = _standing_stretches(tokens, history)
    marks = {identity(mark): mark for mark in history.marks}
    records, predicted = [], []
    for token in sorted(tokens, key=lambda token: token.interval.start):
        span = token.interval
        mark = marks.get(identity(span))
        verdict = mark and mark.verdict
        edited = bool((mark and mark.edited) or (verdict and verdict.is_fix))
        token = replace(token, checked=True) if verdict else token
        records.append(token if token.edited == edited else replace(token, edited=edited))
        if not mark:
            anchor = (token.start + token.end) / 2
            predicted.append(TierEntry(span.start, span.end, span.label, anchor))
    return tuple(records), predicted


def reviewed(
    words: Iterable[Any], advice: Iterable[Interval], history: TierHistory
) -> tuple[tuple[Any, ...], list[TierEntry], Sequence[Interval]]:
    """The words as the tier flags them, the advice that the user leaves standing, and the tier."""
    marks = history.marks
    standing = [
        TierEntry(span.start, span.end, span.label, span.middle)
        for span in advice
        if not _is_overruled(span, history, marks)
    ]
    tier = in_order([*marks, *standing])
    return tuple(_flagged(word, tier) for word in words), standing, tier


def with_tier(
    grid: Grid, name: str, predicted: Iterable[TierEntry], old: TierHistory | None
) -> tuple[Grid, TierHistory]:
    """The grid with this tier, which is new unless it has a history, and its history from now."""
    marks = old.marks if old else ()
    entries = in_order([*marks, *filter(None, (giving_way(item, marks) for item in predicted))])
    tier = grid.new_tier(name, entries)
    history = replace(old or TierHistory(), entries=tuple(_as_written(entries, tier)))
    if old is None:
        return grid.appended(tier), history
    index = tiers_named(grid, name)[0]
    is_same = grid.tiers[index].labelled == tier.labelled
    return grid if is_same else grid.replaced(index, tier), history


def ordered(grid: Grid, earlier: Sequence[str]) -> Grid:
    """A tier that was made again goes back to its place. New refined phones come last."""
    places = {key: n for n, key in enumerate(_numbered(earlier))}
    keys = _numbered(tier.name for tier in grid.tiers)
    last = refined_tiers(grid)
    ranked = sorted((places.get(key, len(places)), n in last, n) for n, key in enumerate(keys))
    return replace(grid, tiers=tuple(grid.tiers[n] for *_, n in ranked))


def as_in_one_run(grid: Grid, earlier: Sequence[str], ours: Sequence[str]) -> Grid:
    """With `ours` in that order, unless the user has chosen another. No other tier moves."""
    kept = [name for name in earlier if name in ours]
    if kept != [name for name in ours if name in kept]:
        return grid
    own = iter(sorted((t for t in grid.tiers if t.name in ours), key=lambda t: ours.index(t.name)))
    return replace(grid, tiers=tuple(next(own) if t.name in ours else t for t in grid.tiers))


def _standing_stretches(tokens: Iterable[Any], history: TierHistory) -> Iterator[Any]:
    """The user's own, and the automatic ones where the user has left them alone."""
    marks = history.marks
    for token in tokens:
        rest = giving_way(token.interval, marks)
        if token.edited:
            yield token
        elif rest and not _is_overruled(token.interval, history, marks):
            yield replace(token, start=rest.start, end=rest.end)


def _is_overruled(span: Interval, history: TierHistory, marks: Sequence[Interval]) -> bool:
    """Whether the user has replaced or deleted the word or utterance that is predicted here."""
    rivals = (spans[n] for spans in (marks, history.deleted) for n in touching(spans, span))
    return history.kept or any(span.mostly_overlaps(rival) for rival in rivals)


def _flagged(word: Any, tier: Sequence[Interval]) -> Any:
    if word.start is None or word.end is None:
        return word
    span = Interval(word.start, word.end)
    labels = [tier[n].label for n in touching(tier, span) if span.mostly_overlaps(tier[n])]
    return replace(word, flagged=bool(labels), feedback="; ".join(labels))


def _as_written(entries: Sequence[TierEntry], tier: Tier) -> Iterator[TierEntry]:
    """The tier may have trimmed an interval, which must not later pass for an edit."""
    rest = iter(entries)
    for written in tier.labelled:
        entry = next(
            item for item in rest if item.label == written.label and item.shared_s(written)
        )
        yield replace(entry, start=written.start, end=written.end)


def _numbered(names: Iterable[str]) -> Iterator[tuple[str, int]]:
    seen: Counter[str] = Counter()
    for name in names:
        seen[name] += 1
        yield name, seen[name]
