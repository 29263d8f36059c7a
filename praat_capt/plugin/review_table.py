"""The Table beside an annotated TextGrid, from which the editor's commands answer at once."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

from praat_capt.intervals import Interval
from praat_capt.plugin import descriptions, state
from praat_capt.plugin.exchange import Cell, Reply
from praat_capt.plugin.jobs import Done
from praat_capt.tasks.table import ASPIRATION, PROFICIENCY, VOWEL

_COLUMNS = ("tier", "start", "end", "label", "confidence", "shown", "details")


@dataclass(frozen=True)
class Token:
    """A word has no tier. Only a prediction that nobody has corrected has a confidence."""

    tier: str
    interval: Interval
    details: str
    confidence: float | None = None


_NO_TOKEN = Token("", Interval(0, 0), "")


def tokens(done: Done) -> Iterator[Token]:
    for speaker in done.result.speakers:
        tiers, who = speaker.tier_names, f"{speaker.prefix}: " if speaker.prefix else ""
        english = done.job.choices.settings.english
        for vowel in speaker.vowels:
            details = who + descriptions.vowel(vowel, english)
            yield Token(
                tiers[VOWEL.tier], vowel.interval, details, _doubt(vowel.confidence, vowel.edited)
            )
        for stop in speaker.stops:
            details = who + descriptions.stop(stop, english)
            yield Token(
                tiers[ASPIRATION.tier], stop.interval, details, _doubt(stop.confidence, stop.edited)
            )
        for word in speaker.words:
            if word.start is not None and word.end is not None:
                yield Token("", Interval(word.start, word.end), who + descriptions.word(word))
        for utterance in speaker.utterances if PROFICIENCY.tier in tiers else ():
            details = who + descriptions.utterance(utterance)
            yield Token(tiers[PROFICIENCY.tier], utterance.interval, details)


def add_review(done: Done, reply: Reply, grid_id: int | None = None) -> None:
    """The least certain token comes first. The script fills in the TextGrid's number."""
    ranked = sorted(tokens(done), key=lambda t: math.inf if t.confidence is None else t.confidence)
    filled = zip_longest(ranked, state.cells(done.stored))
    rows = ([*_cells(token or _NO_TOKEN), "", piece] for token, piece in filled)
    reply.add_table(f"{done.job.pair.name}_review", (*_COLUMNS, "textgrid", state.COLUMN), rows)
    reply.link(grid_id)


def _doubt(confidence: float | None, edited: bool) -> float | None:
    return None if edited else confidence


def _cells(token: Token) -> list[Cell]:
    span, shown = token.interval, "" if token.confidence is None else "no"
    return [token.tier, span.start, span.end, span.label, token.confidence, shown, token.details]
