"""Give the user's `capt-` intervals to the phones that they belong to."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from praat_capt.corrections.baseline import TierEntry, TierHistory
from praat_capt.errors import Problem
from praat_capt.intervals import Interval, giving_way, in_order, paired, touching
from praat_capt.tasks.table import Task
from praat_capt.transcription import Phone, PhoneKind, Transcription

_ANCHORED, _MOVED = 1e6, 1e3
_ANCHOR_PRECISION_S = 1e-4
_TIE_S = 0.005
_DRIFT_S = 0.2
"""How far a new alignment may have moved a phone."""


def marked(
    transcription: Transcription, task: Task, history: TierHistory
) -> tuple[Transcription, list[Problem]]:
    """The transcription as one task should see it, and the tokens that the user has ruled out.

    A mark without a phone gets one. A phone that is ruled out stays, as its neighbours' context.
    """
    if task.phone_kind != "stop" and any(map(_has_only_times, transcription.phones)):
        plain = (replace(p, mark=None) if _has_only_times(p) else p for p in transcription.phones)
        transcription = replace(transcription, phones=tuple(plain))
    if not history.is_users:
        return transcription, []
    marks, kind = history.marks, task.phone_kind
    if kind is None:
        return replace(transcription, utterance_marks=marks), []
    tokens = [phone for phone in transcription.phones if phone.is_a(kind)]
    owned, deleted = _claims(tokens, history, task.reach_s)
    phones = [phone for phone in transcription.phones if not phone.is_a(kind)]
    problems = []
    for n, token in enumerate(tokens):
        rest = token if task.reach_s else giving_way(token, marks)
        if n in owned:
            mark = marks[owned[n]]
            phones.append(replace(token, mark=_plain(mark), verdict=mark.verdict))
        elif rest and n not in deleted and not history.kept:
            phones.append(rest)
        else:
            phones.append(replace(token, kind="other"))
            reason = f"the {kind} '{token.label}' was left out, as your capt- tier leaves it out"
            problems.append(Problem(token.start, token.end, reason))
    placed = set(owned.values())
    phones += (_phone(transcription, kind, mark) for k, mark in enumerate(marks) if k not in placed)
    return replace(transcription, phones=tuple(in_order(phones))), problems


def _claims(
    tokens: Sequence[Phone], history: TierHistory, reach_s: float
) -> tuple[dict[int, int], dict[int, int]]:
    """Each token's mark, and each one's deletion.

    A token that the tier has nothing for may have moved from under its edit, so it is preferred.
    """
    edits = (history.marks, reach_s), (history.deleted, 0.0)
    fits = [list(_fits(tokens, *edit)) for edit in edits]
    if not history.kept:
        untouched = in_order(set(history.entries) - set(history.marks))
        everything = [*untouched, *history.marks, *history.deleted]
        claims = paired(_fits(tokens, everything, reach_s, anchored=_TIE_S))
        known = {n for n, k in claims.items() if k < len(untouched)}
        # A stop may have grown over the next one's closure, where that one's edit is anchored.
        fits = [
            [(min(fit, _MOVED / 2) if n in known else fit, n, k) for fit, n, k in own]
            for own in fits
        ]
        known |= {n for own in fits for fit, n, _ in own if fit > _ANCHORED / 2}
        for own, (entries, reach) in zip(fits, edits, strict=True):
            own += (
                (_MOVED - abs(tokens[n].middle - entry.anchor), n, k)
                for k, entry in enumerate(entries)
                # A VOT that is its own anchor was added by the user, and had no phone.
                if not reach or abs(entry.anchor - entry.middle) > _ANCHOR_PRECISION_S
                for n in touching(
                    tokens, Interval(entry.anchor - _DRIFT_S, entry.anchor + _DRIFT_S)
                )
                if n not in known
            )
    return paired(fits[0]), paired(fits[1])


def _has_only_times(phone: Phone) -> bool:
    """A VOT from another of the user's tiers, which says nothing to other tasks."""
    return phone.mark is not None and not phone.mark.label


def _fits(
    tokens: Sequence[Phone],
    entries: Sequence[TierEntry],
    reach_s: float,
    anchored: float = _ANCHORED,
) -> Iterator[tuple[float, int, int]]:
    for k, entry in enumerate(entries):
        start, end = entry.start - reach_s, entry.end + reach_s
        for n in touching(tokens, Interval(min(start, entry.anchor), max(end, entry.anchor))):
            token = tokens[n]
            overlap = min(token.end, entry.end) - max(token.start, entry.start)
            if token.start <= entry.anchor < token.end:
                yield anchored + overlap, n, k
            elif overlap > (-reach_s or min(token.duration, entry.duration) / 2):
                yield overlap, n, k


def _phone(transcription: Transcription, kind: PhoneKind, mark: TierEntry) -> Phone:
    """A token that only the `capt-` tier knows of. It has no target."""
    under, word = (
        max(touching(spans, mark), key=lambda n: spans[n].shared_s(mark), default=None)
        for spans in (transcription.phones, transcription.words)
    )
    return Phone(
        mark.start,
        mark.end,
        "" if under is None else transcription.phones[under].label,
        kind=kind,
        word=word,
        overlap=any(other.shared_s(mark) for other in transcription.other_speech),
        mark=_plain(mark),
        verdict=mark.verdict,
    )


def _plain(mark: TierEntry) -> Interval:
    return Interval(mark.start, mark.end, mark.label)
