"""Scores of predictions against the truth, with intervals over speakers.

A skipped token's prediction is None, which counts as wrong. A score that is not defined is NaN.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

Column = Sequence[Any] | np.ndarray
Metric = Callable[..., float]

_DRAWS = 1000


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval. Formats as `0.812 [0.790, 0.833]`, or as in f"{x:.1%}"."""

    value: float
    low: float = math.nan
    high: float = math.nan

    def __format__(self, spec: str) -> str:
        spec = spec or ".3f"
        if math.isnan(self.value):
            return "undefined"
        interval = "" if math.isnan(self.low) else f" [{self.low:{spec}}, {self.high:{spec}}]"
        return f"{self.value:{spec}}{interval}"

    def __str__(self) -> str:
        return format(self)


def bootstrap(metric: Metric, speakers: Column, *columns: Column, seed: int = 0) -> Estimate:
    """`metric(*columns)`, with the interval from drawing whole speakers. One speaker gives none."""
    arrays = [np.asarray(column) for column in columns]
    if not len(speakers):
        return Estimate(math.nan)
    value = float(metric(*arrays))
    _, owners = np.unique(np.asarray(speakers), return_inverse=True)
    rows_of = np.split(np.argsort(owners, kind="stable"), np.cumsum(np.bincount(owners))[:-1])
    if len(rows_of) < 2:
        return Estimate(value)
    values = []
    for drawn in np.random.default_rng(seed).integers(len(rows_of), size=(_DRAWS, len(rows_of))):
        rows = np.concatenate([rows_of[speaker] for speaker in drawn])
        values.append(metric(*(array[rows] for array in arrays)))
    if np.isnan(values).all():
        return Estimate(value)
    low, high = np.nanpercentile(values, [2.5, 97.5])
    return Estimate(value, float(low), float(high))


def mean_of_runs(scores: Sequence[float]) -> Estimate:
    """The mean of repeated runs, with Student's interval."""
    from scipy import stats

    mean, error = float(np.mean(scores)), float(stats.sem(scores))
    reach = float(stats.t.ppf(0.975, len(scores) - 1)) * error
    return Estimate(mean, mean - reach, mean + reach)


def accuracy(truth: Column, predicted: Column) -> float:
    return _mean(np.asarray(truth) == np.asarray(predicted))


def class_scores(truth: Column, predicted: Column) -> dict[Any, tuple[float, float, float]]:
    """Each true label's precision, recall and F1. One that is never given has a precision of 0."""
    truths, predictions, scores = np.asarray(truth), np.asarray(predicted), {}
    for label in np.unique(truths).tolist():
        meant, given = truths == label, predictions == label
        hits, wanted, answers = map(np.count_nonzero, (meant & given, meant, given))
        scores[label] = (
            float(hits / (answers or 1)),
            float(hits / wanted),
            float(2 * hits / (wanted + answers)),
        )
    return scores


def recalls(truth: Column, predicted: Column) -> dict[Any, float]:
    return {label: recall for label, (_, recall, _) in class_scores(truth, predicted).items()}


def macro_precision(truth: Column, predicted: Column) -> float:
    return _macro(truth, predicted, 0)


def macro_recall(truth: Column, predicted: Column) -> float:
    """Also called balanced accuracy, and macro accuracy in Vicario (2020)."""
    return _macro(truth, predicted, 1)


def macro_f1(truth: Column, predicted: Column) -> float:
    return _macro(truth, predicted, 2)


def flexible_accuracy(truth: Column, predicted: Column) -> float:
    """A point for the right level, and half a point for the next one (Kobayashi and Wilson)."""
    distances = np.abs(np.asarray(truth, float) - np.asarray(predicted, float))
    return _mean((distances == 0) + 0.5 * (distances == 1))


def pearson(truth: Column, predicted: Column) -> float:
    """Pearson's r. A skipped token is given the mean prediction, which can only lower r."""
    truths, predictions = np.asarray(truth, float), np.asarray(predicted, float)
    known = predictions[~np.isnan(predictions)]
    if len(known) < 2 or np.ptp(truths) == 0 or np.ptp(known) == 0:
        return math.nan
    return float(np.corrcoef(truths, np.nan_to_num(predictions, nan=known.mean()))[0, 1])


def best_constant(metric: Metric, truth: Column) -> tuple[Any, float]:
    """The one answer that scores highest when it is always given, and that score."""
    truths = np.asarray(truth)
    scores = {
        label: metric(truths, np.full(len(truths), label)) for label in np.unique(truths).tolist()
    }
    return max(scores.items(), key=lambda item: item[1], default=(None, math.nan))


def _macro(truth: Column, predicted: Column, column: int) -> float:
    return _mean(np.array([row[column] for row in class_scores(truth, predicted).values()]))


def _mean(values: np.ndarray) -> float:
    return float(values.mean()) if len(values) else math.nan
