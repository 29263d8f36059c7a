"""The last step: a recording's records and tiers, once its speakers' vowels are pooled."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from praat_capt.intervals import Interval
from praat_capt.pipeline.baseline import (
    ASPIRATION,
    FEEDBACK,
    PROFICIENCY,
    VOWEL,
    Entry,
    History,
    identity,
)
from praat_capt.pipeline.corrections import giving_way, in_order, is_overruled, touching
from praat_capt.pipeline.measuring import Draft, Measured
from praat_capt.pipeline.result import Result, SpeakerResult
from praat_capt.settings import Settings
from praat_capt.tasks import feedback, proficiency
from praat_capt.tasks.aspiration import Stop
from praat_capt.tasks.proficiency import Utterance, WordScore
from praat_capt.tasks.vowels import Vowel, VowelResult
from praat_capt.textgrid import Grid, Tier

_Token = TypeVar("_Token", Vowel, Stop, Utterance)
_Predictions = dict[str, list[Entry]]
"""By a tier's plain name."""


def finish(draft: Draft, pooled: Sequence[VowelResult], settings: Settings) -> Result:
    """`pooled` holds the vowels of those of the draft's speakers who had theirs measured."""
    grid, histories, speakers = draft.grid, dict(draft.baseline.histories), []
    vowel_results = iter(pooled)
    for measured in draft.speakers:
        vowel_result = next(vowel_results) if measured.vowel_measurement else None
        speaker, predictions = _speaker_result(measured, vowel_result, settings)
        speakers.append(speaker)
        for plain_name, predicted in predictions.items():
            name = measured.take.tier_names[plain_name]
            tier, histories[name] = _tier(grid, name, predicted, measured.take.history(plain_name))
            grid = _with_tier(grid, tier, is_new=plain_name not in measured.take.histories)
    baseline = replace(draft.baseline, histories=histories)
    return Result(_ordered(grid, draft.tier_order), tuple(speakers), baseline)


def _speaker_result(
    measured: Measured, vowel_result: VowelResult | None, settings: Settings
) -> tuple[SpeakerResult, _Predictions]:
    take, scores = measured.take, measured.scores
    predictions: _Predictions = {}
    vowels: tuple[Vowel, ...] = ()
    stops: tuple[Stop, ...] = ()
    if vowel_result:
        vowels, predictions[VOWEL] = _sorted_out(vowel_result.vowels, take.history(VOWEL))
    if measured.stops:
        stops, predictions[ASPIRATION] = _sorted_out(measured.stops.stops, take.history(ASPIRATION))
    if scores and settings.english:
        rated, predictions[PROFICIENCY] = _sorted_out(scores.utterances, take.history(PROFICIENCY))
        scores = replace(scores, utterances=rated)
    words = scores.words if scores else ()
    if predictions and settings.english and take.transcription.source != "recognised":
        advice, flagged = feedback.advise(take.transcription, vowels, stops, scores)
        words, predictions[FEEDBACK] = _as_reviewed(flagged, advice, take.history(FEEDBACK))
    problems = measured.problems + (vowel_result.problems if vowel_result else ())
    named = {*predictions, *take.histories}
    result = SpeakerResult(
        vowels=vowels,
        tracks=vowel_result.tracks if vowel_result else (),
        stops=stops,
        phones=scores.phones if scores else (),
        words=words,
        utterances=scores.utterances if scores else (),
        problems=tuple(
            sorted(problems, key=lambda item: (item.start is not None, item.start or 0))
        ),
        summary=proficiency.summarise([scores]) if scores else None,
        prefix=take.prefix,
        channel=take.recording.channel,
        transcription=take.transcription,
        tier_names={plain: name for plain, name in take.tier_names.items() if plain in named},
    )
    return result, predictions


def _sorted_out(
    tokens: Iterable[_Token], history: History
) -> tuple[tuple[_Token, ...], list[Entry]]:
    """The records, `edited` only where a mark is a correction, and the unmarked ones' intervals."""
    marks = {identity(mark): mark for mark in history.marks}
    records, predicted = [], []
    for token in sorted(tokens, key=lambda token: token.interval.start):
        span = token.interval
        mark = marks.get(identity(span))
        edited = bool(mark and mark.edited)
        records.append(token if token.edited == edited else replace(token, edited=edited))
        if not mark:
            predicted.append(Entry(span.start, span.end, span.label, (token.start + token.end) / 2))
    return tuple(records), predicted


def _as_reviewed(
    words: Iterable[WordScore], advice: Iterable[Interval], history: History
) -> tuple[tuple[WordScore, ...], list[Entry]]:
    """The words as the feedback tier flags them, and the advice that the user has left to stand."""
    marks = history.marks
    standing = [
        Entry(span.start, span.end, span.label, span.middle)
        for span in advice
        if not is_overruled(span, history, marks)
    ]
    if not history.is_users:
        return tuple(words), standing
    tier = in_order([*marks, *standing])
    return tuple(_flagged(word, tier) for word in words), standing


def _flagged(word: WordScore, tier: Sequence[Interval]) -> WordScore:
    if word.start is None or word.end is None:
        return word
    span = Interval(word.start, word.end)
    labels = [tier[n].label for n in touching(tier, span) if span.mostly_overlaps(tier[n])]
    return replace(word, flagged=bool(labels), feedback="; ".join(labels))


def _tier(grid: Grid, name: str, predicted: Iterable[Entry], old: History) -> tuple[Tier, History]:
    marks = old.marks
    entries = in_order([*marks, *filter(None, (giving_way(item, marks) for item in predicted))])
    tier = grid.new_tier(name, entries)
    return tier, replace(old, entries=tuple(_as_written(entries, tier)))


def _as_written(entries: Sequence[Entry], tier: Tier) -> Iterator[Entry]:
    """The tier may have trimmed an interval, which must not later pass for an edit."""
    rest = iter(entries)
    for written in tier.labelled:
        entry = next(
            item for item in rest if item.label == written.label and item.shared_s(written)
        )
        yield replace(entry, start=written.start, end=written.end)


def _with_tier(grid: Grid, tier: Tier, is_new: bool) -> Grid:
    if is_new:
        return grid.appended(tier)
    index = next(
        n for n, old in enumerate(grid.tiers) if old.name == tier.name and not old.is_points
    )
    is_same = grid.tiers[index].labelled == tier.labelled
    return grid if is_same else grid.replaced(index, tier)


def _ordered(grid: Grid, earlier: Sequence[str]) -> Grid:
    """A tier that was made again goes back to its place."""
    places = {key: n for n, key in enumerate(_numbered(earlier))}
    keys = _numbered(tier.name for tier in grid.tiers)
    ranked = sorted(zip(keys, grid.tiers, strict=True), key=lambda p: places.get(p[0], len(places)))
    return replace(grid, tiers=tuple(tier for _, tier in ranked))


def _numbered(names: Iterable[str]) -> Iterator[tuple[str, int]]:
    seen: Counter[str] = Counter()
    for name in names:
        seen[name] += 1
        yield name, seen[name]
