"""Made-up posteriors, so that the search is tested apart from the encoder."""

from types import SimpleNamespace

import numpy as np
import pytest

from praat_capt.alignment.evidence import SILENCE, class_of
from praat_capt.inference.frames import CLASSES, STEP_S, Frames
from praat_capt.intervals import Interval
from praat_capt.languages.english.lexicon import pronunciations


def _say(script, start=0.0, mistakes=0.0):
    """A stand-in for a Recording. Each _ is half a second of silence; `mistakes` is a share."""
    random = np.random.default_rng(0)
    columns, starts, words, phones = [SILENCE] * 20, [], [], []
    for word in [*script.split(), "_"]:
        if word == "_":
            starts.append(len(columns))
            columns += [SILENCE] * 50
            continue
        first = len(phones)
        for phone in pronunciations(word)[0]:
            starts.append(len(columns))
            wrong = random.random() < mistakes
            column = random.integers(1, len(CLASSES)) if wrong else class_of(phone)
            columns += [column] * random.integers(6, 12)
            times = (round(start + row * STEP_S, 6) for row in (starts[-1], len(columns)))
            phones.append(Interval(*times, phone))
        words.append(Interval(phones[first].start, phones[-1].end, word))
    logits = random.normal(size=(len(columns), len(CLASSES))) * 0.3
    logits[np.arange(len(columns)), columns] += 7
    posteriors = logits - np.log(np.exp(logits).sum(axis=1, keepdims=True))
    boundaries = np.full(len(columns), -4, np.float16)
    boundaries[starts] = 1
    frames = Frames(start, posteriors.astype(np.float16), boundaries, *[np.empty(0)] * 3)
    end = start + len(columns) * STEP_S
    return SimpleNamespace(start=start, end=end, frames=frames, words=words, phones=phones)


@pytest.fixture(scope="session")
def say():
    return _say
