"""Each speaker's mean rating, and how far the listeners agree."""

import statistics
from collections.abc import Sequence

from praat_capt.research.evaluation import metrics
from praat_capt.research.evaluation.tables import Cell, Table
from praat_capt.research.evaluation.tokens import grouped
from praat_capt.research.experiments.answers import Answer

_SCALE = 7


def score(answers: Sequence[Answer]) -> list[Table]:
    by_speaker = grouped(answers, _speaker)
    means: list[list[Cell]] = [
        [speaker, statistics.fmean(answer.button(_SCALE) for answer in own)]
        for speaker, own in sorted(by_speaker.items())
    ]
    listeners: list[list[Cell]] = [
        [
            listener,
            len(own),
            statistics.fmean(answer.button(_SCALE) for answer in own),
            _against_the_others(own, by_speaker),
        ]
        for listener, own in grouped(answers, lambda answer: answer.listener).items()
    ]
    rows: list[list[Cell]] = [
        [a.listener, *(a.stimulus[name] for name in ("stimulus", "speaker", "group")), a.response]
        for a in answers
    ]
    return [
        Table(
            "listeners", "Listeners", ["listener", "answers", "mean", "r_with_others"], listeners
        ),
        Table("speakers", "Mean rating, from 1 to 7", ["speaker", "nativeness"], means),
        Table(
            "answers",
            "Every answer",
            ["listener", "stimulus", "speaker", "group", "response"],
            rows,
        ),
    ]


def _speaker(answer: Answer) -> str:
    return answer.stimulus["speaker"]


def _against_the_others(own: Sequence[Answer], by_speaker: dict[str, list[Answer]]) -> float:
    """Pearson's r between one listener's ratings and the mean of everyone else's."""
    ratings, others = [], []
    for answer in own:
        rest = [
            other.button(_SCALE) for other in by_speaker[_speaker(answer)] if other is not answer
        ]
        if rest:
            ratings.append(answer.button(_SCALE))
            others.append(statistics.fmean(rest))
    return metrics.pearson(ratings, others)
