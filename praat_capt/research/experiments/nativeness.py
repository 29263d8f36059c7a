"""Kobayashi and Wilson's rating of each speaker's first two sentences, from 1 to 7."""

import random
from collections.abc import Sequence

from praat_capt.errors import CaptError
from praat_capt.research.experiments.design import (
    Design,
    Screen,
    Stimulus,
    Take,
    by_speaker,
    shuffled_orders,
)

_SENTENCES = 2
_SCREEN = Screen(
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
        sentences = [(take, utterance) for take in own for utterance in take.utterances]
        # The sentences in which nobody else talks come first.
        sentences.sort(key=lambda part: part[0].is_overlapped(part[1]))
        if sentences:
            stimuli.append(Stimulus(sentences[:_SENTENCES]))
        else:
            notes.append(f"{speaker} says nothing, and was left out.")
    if not stimuli:
        raise CaptError("The recordings hold no speech to rate. Check the inputs.")
    return Design("nativeness", shuffled_orders(stimuli, listeners, rng), _SCREEN, notes)
