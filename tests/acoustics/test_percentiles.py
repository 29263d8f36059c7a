import numpy as np
import pytest

from praat_capt.acoustics.percentiles import percentile


@pytest.mark.parametrize("count", [1, 2, 37])
@pytest.mark.parametrize("percent", [0, 20, 99.7, 100])
def test_they_are_numpys(count, percent):
    values = np.random.default_rng(0).normal(size=(count, 3))
    assert np.allclose(percentile(np.sort(values, 0), percent), np.percentile(values, percent, 0))
