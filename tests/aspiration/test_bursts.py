import numpy as np
import pytest

from praat_capt.acoustics.burst_frames import burst_frames
from praat_capt.acoustics.bursts import detect, voice_quality


def frames_of(sound):
    return burst_frames(sound.values[0].astype(np.float32))


@pytest.mark.parametrize("vot_ms", [15, 80])
def test_the_detector_finds_burst_and_voicing(klatt_stop, vot_ms):
    found = detect(frames_of(klatt_stop(vot_ms, 200)), 330, 480)
    assert found.burst == pytest.approx(400, abs=1)
    assert found.voicing == pytest.approx(400 + vot_ms, abs=7)


def test_the_detector_finds_no_burst_in_a_closure(klatt_stop):
    assert detect(frames_of(klatt_stop(None, closure_s=0.07)), 330, 480) is None


@pytest.mark.parametrize("difference_db", [-6, 0, 12])
def test_f0_and_h1_h2(difference_db):
    turns = 2 * np.pi * 180 * np.arange(1120) / 16000
    f0, h1_h2 = voice_quality(10 ** (difference_db / 20) * np.sin(turns) + np.sin(2 * turns + 1))
    assert f0 == pytest.approx(180, abs=1)
    assert h1_h2 == pytest.approx(difference_db, abs=0.5)


def test_noise_has_no_voice_quality():
    assert voice_quality(np.random.default_rng(0).normal(size=1120)) == (None, None)
