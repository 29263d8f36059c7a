import numpy as np
import parselmouth
import pytest

from praat_capt.acoustics import pitch
from praat_capt.acoustics.pitch import PitchTrack
from praat_capt.files import shipped_folder
from praat_capt.recording import Recording

RATE = 16_000


def pitch_of(hz, start=0.0):
    phase = 2 * np.pi * np.cumsum(hz) / RATE
    voice = sum(np.sin(n * phase) / n for n in range(1, 6)) * (hz > 0)
    return Recording.open(parselmouth.Sound(voice / 3, RATE, start)).pitch


@pytest.mark.parametrize("hz", [70, 120, 250, 520])
def test_low_and_high_voices(hz):
    assert pitch_of(np.full(RATE // 2, hz)).at(0.25) == pytest.approx(hz, rel=0.003)


def test_times_hold_across_blocks_and_on_a_late_axis():
    def contour(times):
        return 200 + 50 * np.sin(2 * np.pi * times)

    track = pitch_of(contour(np.arange(22 * RATE) / RATE), start=100.003)
    times = np.arange(0.1, 21.9, 0.013)
    # The contour moves by up to 0.3 Hz in a millisecond.
    np.testing.assert_allclose(track.at(times + 100.003), contour(times), atol=0.6)


@pytest.mark.parametrize("samples", [5, 300, RATE])
def test_silence_of_any_length_is_unvoiced(samples):
    assert np.isnan(pitch_of(np.zeros(samples)).at([-1, 0, 5])).all()


def test_the_nearest_frame_decides_on_voicing():
    track = PitchTrack(1.0, np.array([100, 110, np.nan]))
    np.testing.assert_allclose(track.at([1.01, 1.025, 1.035]), [105, 110, np.nan])
    assert track.at([]).shape == (0,)


def test_a_falling_voice_whose_second_harmonic_lies_on_f1_is_not_doubled():
    hz = np.linspace(340, 200, round(0.14 * RATE))
    phase = 2 * np.pi * np.cumsum(hz) / RATE
    voice = sum(np.sin(n * phase) / (1 + ((n * hz - 550) / 70) ** 2) for n in range(1, 8))
    sound = parselmouth.Sound(np.pad(voice / 3, RATE // 10), RATE)
    assert Recording.open(sound).pitch.at([0.17]) == pytest.approx([270], rel=0.05)


def test_hum_under_a_high_voice_does_not_halve_it():
    time = np.arange(2 * RATE) / RATE
    voice = sum(np.sin(2 * np.pi * 250 * n * time) for n in (1, 2, 3)) * (abs(time - 1) < 0.4)
    sound = parselmouth.Sound(voice / 4 + 0.015 * np.sin(2 * np.pi * 120 * time), RATE)
    assert Recording.open(sound).pitch.at([0.8, 1.2]) == pytest.approx([250, 250], rel=0.02)


def test_passing_over_faint_stretches_changes_no_value(monkeypatch):
    example = Recording.open(shipped_folder("examples") / "day-out.flac")
    quick = example.pitch.hz
    monkeypatch.setattr(pitch, "_FAINT", 0)
    np.testing.assert_array_equal(quick, example.released().pitch.hz)
