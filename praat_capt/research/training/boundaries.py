"""Learn where a lab marks bursts and voicing, from its corrected intervals."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import torch

from praat_capt.research.evaluation import protocols
from praat_capt.research.evaluation.metrics import bootstrap
from praat_capt.research.evaluation.tokens import Token
from praat_capt.tasks.aspiration.convention import (
    LANDMARKS,
    OFFSETS,
    REACH,
    SETTING,
    WIDTH,
    Convention,
    Habit,
    with_distance,
)
from praat_capt.tasks.aspiration.records import MarkedLandmark

FEWEST_STOPS = 20

_FEWEST_MARKS = 10
_LEAST_GAIN_MS = 0.05
_PENALTY = 3
_MARKING_SD_MS = 1.5
_WORST_MS = 15
"""A larger error is another kind of fault, which counts no more than this one."""


@dataclass(frozen=True)
class LearntBoundaries:
    settings: dict[str, Any]
    """For the card. Empty if the default boundaries are as near the user's."""
    figures: dict[str, str]


def learn(tokens: Sequence[Token], seed: int) -> LearntBoundaries:
    """From all the marked stops, if that does better than the default on held-out ones."""
    rows = [
        (token.speaker, vot_error_ms(token, habits), vot_error_ms(token, {}))
        for known, new in protocols.fifths(tokens, seed)
        for habits in [fit(known)]
        for token in new
    ]
    speakers, *errors = zip(*rows, strict=True)
    learnt, default = np.abs(errors)
    if learnt.clip(max=_WORST_MS).mean() >= default.clip(max=_WORST_MS).mean() - _LEAST_GAIN_MS:
        return LearntBoundaries({}, {})
    figures = {
        f"VOT within {limit} ms": f"{bootstrap(np.mean, speakers, learnt <= limit):.1%} "
        f"(the default model {np.mean(default <= limit):.1%})"
        for limit in (2, 5, 10)
    }
    habits = {name: asdict(habit) for name, habit in fit(tokens).items()}
    return LearntBoundaries({SETTING: habits}, figures)


def fit(tokens: Sequence[Token]) -> Convention:
    marks = {name: [t.landmarks[name] for t in tokens if name in t.landmarks] for name in LANDMARKS}
    near = {name: [m for m in own if abs(m.offset) < REACH] for name, own in marks.items()}
    return {name: _habit(own) for name, own in near.items() if len(own) >= _FEWEST_MARKS}


def _habit(marks: Sequence[MarkedLandmark]) -> Habit:
    """A conditional logit over the offsets. With few marks, its ridge leaves only the shift."""
    offsets = np.array([mark.offset for mark in marks])
    shift = float(np.median(offsets))
    cues = torch.from_numpy(np.stack([with_distance(mark.cues, shift) for mark in marks]))
    wanted = torch.from_numpy(-0.5 * ((OFFSETS - offsets[:, None]) / _MARKING_SD_MS) ** 2)
    start = torch.zeros(WIDTH, dtype=torch.float64)
    start[-3:] = torch.tensor([-1, 0, -0.5])
    learnt = torch.zeros_like(start, requires_grad=True)
    optimiser = torch.optim.LBFGS([learnt], max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        scores = cues @ (start + learnt)
        value = torch.nn.functional.cross_entropy(scores, wanted.softmax(1), reduction="sum")
        value = (value + _PENALTY / 2 * learnt.square().sum()) / len(marks)
        value.backward()
        return value

    optimiser.step(loss)
    return Habit(round(shift, 1), tuple((start + learnt.detach()).numpy().round(4).tolist()))


def vot_error_ms(token: Token, habits: Convention) -> float:
    """Infinite where the network finds no VOT of the sign that was marked."""
    errors = {
        name: (habits[name].offset(mark.cues) if name in habits else 0) - mark.offset
        for name, mark in token.landmarks.items()
    }
    return errors.get("vowel", errors.get("lead", np.inf)) - errors.get("burst", 0)
