import numpy as np
import pytest

from praat_capt.acoustics.poles import pole_angles


@pytest.mark.parametrize("count", [0, 5, 400])
def test_filters_of_mixed_orders_have_the_poles_that_made_them(count):
    random = np.random.default_rng(0)
    predictors, expected = np.zeros((2, count, 12))
    for predictor, angles in zip(predictors, expected, strict=True):
        pairs = random.integers(3, 6)
        places = (np.arange(pairs) + random.uniform(0.1, 0.9, pairs)) * np.pi / pairs
        upper = random.uniform(0.5, 0.999, pairs) * np.exp(1j * places)
        poles = np.r_[upper, upper.conj(), random.uniform(-0.9, 0.9, random.integers(3))]
        predictor[: len(poles)], angles[: len(poles)] = -np.poly(poles)[1:].real, np.angle(poles)
    found = np.sort(np.abs(pole_angles(predictors)))
    assert found == pytest.approx(np.sort(np.abs(expected)), abs=1e-3)


def test_a_flat_spectrum_and_poles_that_coincide_give_no_formant_of_their_own():
    predictors = np.zeros((100, 4))
    predictors[50:] = -np.poly(0.9 * np.exp([1j, 1j, -1j, -1j]))[1:].real
    found = np.abs(pole_angles(predictors))
    assert not found[:50].any()
    assert found[50:] == pytest.approx(1, abs=0.005)
