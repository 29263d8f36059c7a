import numpy as np
import pytest

from praat_capt.intervals import Interval
from praat_capt.tasks.aspiration.records import Stop
from praat_capt.tasks.aspiration.steps import _classified


@pytest.mark.parametrize(
    ("labels", "heard"),
    [
        (("aspirated", "unaspirated"), "prevoiced"),
        (("aspirated", "unaspirated", "unreleased"), "prevoiced"),
        (("aspirated", "unaspirated", "prevoiced"), "aspirated"),
        (("breathy", "voiced"), "breathy"),
    ],
)
def test_a_model_that_never_saw_prevoicing_cannot_deny_it(labels, heard):
    span = Interval(0.1, 0.2, "prevoiced")
    stop = Stop("bin", 0, 0.2, "B", "B", heard=span.label, predicted=span.label, interval=span)
    result = _classified(stop, labels, np.eye(len(labels))[0])
    assert (result.heard, result.interval.label) == (heard, heard)
