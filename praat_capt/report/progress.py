"""How a speaker has changed from their first session to their last."""

from collections.abc import Sequence
from dataclasses import dataclass

from praat_capt.report import estimates
from praat_capt.report.estimates import IntervalEstimate
from praat_capt.report.practice import Advice, SaidWord, advice_on, most_worth_practising
from praat_capt.report.results import SpeakerRows
from praat_capt.tasks.feedback.tips import Tips
from praat_capt.tasks.proficiency.records import UTTERANCE_SCORES

_MOST_HABITS = 8

ScoreChanges = dict[str, IntervalEstimate]


@dataclass(frozen=True)
class HabitChange:
    sessions: list[Advice]
    change: IntervalEstimate | None
    """In the share of words that were wrong."""


def of_scores(sessions: Sequence[SpeakerRows]) -> ScoreChanges:
    """Utterances count by their length, as in sessions.csv."""

    def scores(session: SpeakerRows, name: str) -> estimates.Weighted:
        return [
            (score, row.end - row.start)
            for take in session.takes
            for row in take.utterances
            if (score := getattr(row, name)) is not None
        ]

    return {
        name: change
        for name in UTTERANCE_SCORES
        if (change := estimates.difference(scores(sessions[0], name), scores(sessions[-1], name)))
    }


def of_habits(sessions: Sequence[Sequence[SaidWord]], tips: Tips) -> list[HabitChange]:
    """They are chosen on all sessions: the first one's worst would improve by chance alone."""
    words = [word for session in sessions for word in session]
    changes = []
    for habit in most_worth_practising(words, tips, _MOST_HABITS):
        if habit.chances and len(habit.words) > 1:
            own = [advice_on(habit.fault, session) for session in sessions]
            first, last = ((len(one.words), one.chances or 0) for one in (own[0], own[-1]))
            changes.append(HabitChange(own, estimates.difference_of_shares(first, last)))
    return changes
