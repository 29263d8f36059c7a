import math

import numpy as np
import pytest
from sklearn.metrics import balanced_accuracy_score

from praat_capt.research.evaluation import metrics


@pytest.mark.parametrize(
    "metric", [metrics.accuracy, metrics.macro_recall, metrics.flexible_accuracy, metrics.pearson]
)
def test_perfect_and_empty_input(metric):
    assert metric([1, 2, 2, 4], [1, 2, 2, 4]) == pytest.approx(1)
    assert math.isnan(metric([], []))


def test_macro_recall_is_balanced_accuracy():
    truth, predicted = np.random.default_rng(0).choice(list("abc"), (2, 200), p=[0.7, 0.2, 0.1])
    expected = balanced_accuracy_score(truth, predicted)
    assert metrics.macro_recall(truth, predicted) == pytest.approx(expected)


def test_a_skipped_token_counts_as_wrong():
    assert metrics.accuracy(["a", "b"], ["a", None]) == 0.5
    assert metrics.macro_recall(["a", "a", "b"], ["a", "a", None]) == 0.5
    assert metrics.flexible_accuracy([1, 2], [1, None]) == 0.5
    assert metrics.pearson([1, 2, 3, 4], [1, 2, 3, None]) < 0.7


def test_always_answering_level_two_of_four_scores_a_half():
    assert metrics.best_constant(metrics.flexible_accuracy, [1, 2, 3, 4]) == (2, 0.5)


def test_a_constant_prediction_has_no_correlation():
    assert math.isnan(metrics.pearson([1, 2, 3], [2, 2, 2]))


def test_the_interval_reflects_speakers_not_tokens():
    speakers = np.repeat(list("abcd"), 500)
    right = np.repeat([1, 1, 1, 0], 500)
    estimate = metrics.bootstrap(np.mean, speakers, right)
    assert (estimate.value, estimate.low, estimate.high) == (0.75, 0.25, 1.0)
    assert f"{estimate:.0%}" == "75% [25%, 100%]"


def test_one_speaker_has_no_interval():
    assert str(metrics.bootstrap(metrics.accuracy, ["a", "a"], [1, 2], [1, 1])) == "0.500"
