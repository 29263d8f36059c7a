"""Give the user's `capt-` intervals to the phones that they belong to."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from praat_capt.corrections.baseline import TierEntry, TierHistory
from praat_capt.errors import Problem
from praat_capt.intervals import Interval, giving_way, in_order, paired, touching
from praat_capt.tasks.table import Task
from praat_capt.transcription import Phone, PhoneKind, Transcription

_ANCHORED = 1e6


def marked(
    transcription: Transcription, task: Task, history: TierHistory
) -> tuple[Transcription, list[Problem]]:
    """The transcription as one task should see it, and the tokens that the user has ruled out.

    A mark without a phone gets one. A phone that is ruled out stays, as its neighbours' context.
    """
    if not history.is_users:
        return transcription, []
    marks, kind = history.marks, task.phone_kind
    if kind is None:
        return replace(transcription, utterance_marks=marks), []
    tokens = [phone for phone in transcription.phones if phone.kind == kind]
    owned = paired(_fits(tokens, marks, task.reach_s))
    deleted = paired(_fits(tokens, history.deleted, 0.0))
    phones = [phone for phone in transcription.phones if phone.kind != kind]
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


def _fits(
    tokens: Sequence[Phone], entries: Sequence[TierEntry], reach_s: float
) -> Iterator[tuple[float, int, int]]:
    for k, entry in enumerate(entries):
        start, end = entry.start - reach_s, entry.end + reach_s
        for n in touching(tokens, Interval(min(start, entry.anchor), max(end, entry.anchor))):
            token = tokens[n]
            overlap = min(token.end, entry.end) - max(token.start, entry.start)
            if token.start <= entry.anchor < token.end:
                yield _ANCHORED + overlap, n, k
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
