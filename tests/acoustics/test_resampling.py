import numpy as np
import parselmouth
import pytest

from praat_capt.acoustics.formants import BurgSetting, burg
from praat_capt.acoustics.resampling import downsampled


def excerpt(rate):
    noise = parselmouth.Sound(np.random.default_rng(0).normal(size=rate // 2), rate)
    return noise.extract_part(0.12345, 0.24645, preserve_times=True)


@pytest.mark.parametrize("rate", [16_000, 44_100, 48_000])
@pytest.mark.parametrize("new", [8000, 8500, 11_000, 15_000])
def test_the_samples_and_their_times_are_praats(rate, new):
    ours, praats = downsampled(excerpt(rate), new), excerpt(rate).resample(new, 50)
    assert ours.xs() == pytest.approx(praats.xs(), abs=1e-12)
    assert ours.values[0, 50:-50] == pytest.approx(praats.values[0, 50:-50], abs=1e-9)


@pytest.mark.parametrize("rate", [8000, 16_000, 22_050, 44_100])
@pytest.mark.parametrize("ceiling_hz", [4000, 5123.4, 5500])
def test_the_formants_are_praats_to_the_first_and_last_frame(rate, ceiling_hz):
    praats = excerpt(rate).to_formant_burg(0.009, 5, ceiling_hz, 0.025, 50)
    track = burg(excerpt(rate), BurgSetting(ceiling_hz, 5), 0.009, praats.xs())
    expected = [[praats.get_value_at_time(n, t) for n in (1, 2, 3)] for t in praats.xs()]
    assert track.hz[:, :3] == pytest.approx(np.array(expected), abs=0.001, nan_ok=True)
