"""Kobayashi and Wilson's rating of each speaker's first two sentences, from 1 to 7."""

import random
import statistics
from collections.abc import Sequence

from praat_capt.errors import CaptError
from praat_capt.intervals import Interval
from praat_capt.languages import Language
from praat_capt.pipeline import Take
from praat_capt.research.evaluation import metrics
from praat_capt.research.evaluation.tables import StudyTable
from praat_capt.research.experiments.design import (
    Answer,
    Design,
    Scoring,
    Screen,
    Stimulus,
    by_column,
    by_speaker,
    every_answer,
    is_overlapped,
    shuffled_orders,
    speaker_scores,
)
from praat_capt.tasks.proficiency import utterances
from praat_capt.tasks.table import PROFICIENCY

_SENTENCES = 2
SCREEN = Screen(
    instruction="You will hear one speaker at a time.\nRate each one's pronunciation from 1 to 7.",
    question="How does this speaker sound?\n\n1: very poor        7: like a native speaker",
    buttons=7,
    replays=2,
    break_after=0,
    blank_while_playing=False,
)


def design(takes: Sequence[Take], listeners: int, rng: random.Random) -> Design:
    stimuli, notes = [], []
    for speaker, own in by_speaker(takes).items():
        sentences = [(take, utterance) for take in own for utterance in _utterances(take)]
        # The sentences in which nobody else talks come first.
        sentences.sort(key=lambda part: is_overlapped(*part))
        if sentences:
            stimuli.append(Stimulus(sentences[:_SENTENCES]))
        else:
            notes.append(f"{speaker} says nothing, and was left out.")
    if not stimuli:
        raise CaptError("The recordings hold no speech to rate. Check the inputs.")
    return Design("nativeness", shuffled_orders(stimuli, listeners, rng), SCREEN, notes)


def _utterances(take: Take) -> Sequence[Interval]:
    return take.history(PROFICIENCY.tier).marks or utterances.cut(take.transcription)


def score(answers: Sequence[Answer], _language: Language) -> Scoring:
    """Each speaker's mean rating, and how far the listeners agree."""
    rows = [
        (listener, len(own), _mean(own), _against_the_others(own, answers))
        for listener, own in by_column(answers, "listener").items()
    ]
    tables = [
        StudyTable(
            "listeners", "Listeners", ["listener", "answers", "mean", "r_with_others"], rows
        ),
        speaker_scores(answers, "Mean rating, from 1 to 7", "nativeness", _mean),
        every_answer(answers, "speaker", "group", "response"),
    ]
    return tables, []


def _mean(answers: Sequence[Answer]) -> float:
    return statistics.fmean(int(answer["response"]) for answer in answers)


def _against_the_others(own: Sequence[Answer], answers: Sequence[Answer]) -> float:
    """Pearson's r between one listener's ratings and the mean of everyone else's."""
    of_speaker = by_column(answers, "speaker")
    ratings, others = [], []
    for answer in own:
        if rest := [other for other in of_speaker[answer["speaker"]] if other is not answer]:
            ratings.append(int(answer["response"]))
            others.append(_mean(rest))
    return metrics.pearson(ratings, others)
