import itertools
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import parselmouth
import pytest

from praat_capt.acoustics.formants import BurgSetting
from praat_capt.errors import UsageError
from praat_capt.recording import Recording
from praat_capt.settings import Settings
from praat_capt.tasks import vowels
from praat_capt.tasks.vowels import formant_choice
from praat_capt.tasks.vowels.analysis import analyse_vowel
from praat_capt.tasks.vowels.formant_guide import GRID_HZ, FormantOdds, heard_f2
from praat_capt.transcription import Phone, Transcription

ONE_VOWEL = Transcription((Phone(0.05, 0.25, "a", "a", "vowel"),))
QUALITIES = {
    "i": (330, 2250, 2900),
    "y": (330, 1800, 2200),
    "æ": (690, 1700, 2450),
    "ɑ": (720, 1100, 2500),
    "o": (450, 780, 2400),
    "ɝ": (470, 1300, 1650),
}
VOICES = {"man": (105, 1.0), "woman": (190, 1.17), "child": (235, 1.35)}
POINTS = [(number, percent) for percent in (10, 20, 50, 75, 80) for number in (1, 2, 3)]


def midpoint(vowel):
    return [vowel.f1_50, vowel.f2_50, vowel.f3_50]


def table(result):
    return np.array([[getattr(v, f"f{n}_{p}") for n, p in POINTS] for v in result.vowels], float)


@pytest.mark.parametrize("quality", QUALITIES)
@pytest.mark.parametrize("voice", VOICES)
def test_known_formants_from_one_token(annotate, klatt, voice, quality):
    f0, scale = VOICES[voice]
    (vowel,) = annotate(klatt(QUALITIES[quality], f0, scale), ONE_VOWEL).vowels
    # Linear prediction leans toward the nearest harmonic.
    truth = np.multiply(QUALITIES[quality], scale)
    assert midpoint(vowel) == pytest.approx(truth, rel=0.04, abs=f0 / 3)
    assert vowel.f0 == pytest.approx(f0, rel=0.01)
    assert vowel.formant_confidence > 0.5


@pytest.mark.parametrize("quality", ["i", "o"])
def test_a_large_dc_offset_does_not_take_f1(annotate, klatt, quality):
    sound = klatt(QUALITIES[quality])
    plain, shifted = (
        annotate(own, ONE_VOWEL).vowels[0] for own in (sound, sound + 10 * sound.values.std())
    )
    assert midpoint(shifted) == pytest.approx(midpoint(plain), rel=0.01)


def test_a_formant_above_the_telephone_band_is_empty(annotate, klatt):
    (vowel,) = annotate(klatt(QUALITIES["æ"], 235, 1.35, rate=8000), ONE_VOWEL).vowels
    assert midpoint(vowel) == pytest.approx(np.multiply(QUALITIES["æ"], 1.35), rel=0.08)
    assert vowel.ceiling_hz <= 4000
    assert (vowel.f4_50, vowel.b4_50, vowel.f4_f3_bark) == (None, None, None)


def test_neither_labels_nor_sex_move_a_formant(annotate, speech):
    said = speech.transcription
    wrong = replace(said, phones=tuple(replace(p, label="UW1", target="UW") for p in said.phones))
    mislabelled = annotate(speech.sound, wrong, sex="f")
    np.testing.assert_array_equal(table(mislabelled), table(annotate(speech.sound, said)))


def test_the_other_vowels_settle_only_close_calls(speech):
    assessments = formant_choice.assess(speech.recording, speech.phones[:12], None)()
    assessments["middle"], assessments["flanks"] = 1, 0
    assessments["middle"][:, 9] = 0.1
    assessments["middle"][:2, 5] = 0.09, 0.01
    close, clear, *_ = formant_choice.choose(assessments, None)
    assert close.settings[0] == formant_choice.CANDIDATES[9]
    assert clear.settings[0] == formant_choice.CANDIDATES[5]


def test_a_runner_up_replaces_an_analysis_that_belies_its_preview(klatt):
    recording, token = Recording.open(klatt(QUALITIES["o"])), vowels.Vowel("", 0.05, 0.25)
    too_few_poles, right = BurgSetting(7500, 3), BurgSetting(5000, 5)

    def recipe(*settings):
        choice = formant_choice.BurgChoice(settings, QUALITIES["o"], 4, 0.9)
        made = analyse_vowel(recording, token, choice, dense=False).recipe
        return made["ceiling_hz"], made["formant_confidence"]

    assert recipe(too_few_poles, right) == (5000, 0.9)
    assert recipe(too_few_poles) == (7500, None)


@pytest.mark.skipif(not shutil.which("praat"), reason="needs Praat")
@pytest.mark.parametrize(("rate", "offset"), [(8000, 0), (16_000, 0), (44_100, 0), (16_000, 1)])
def test_real_praat_gives_the_same_values(annotate, speech, tmp_path, rate, offset):
    path = tmp_path / "speech.wav"
    ((speech.sound.resample(rate) + offset) / (1 + 2 * offset)).save(str(path), "WAV")
    result = annotate(path, speech.transcription)
    lines = ['sound = Read from file: "speech.wav"']
    for v in result.vowels:
        lines += [
            "selectObject: sound",
            f'Extract part: {v.excerpt_start}, {v.excerpt_end}, "rectangular", 1, "yes"',
            "Subtract mean" if offset else "",
            f"To Formant (burg): {v.time_step}, {v.n_formants}, {v.ceiling_hz}, 0.025, 50",
        ]
        for number, percent in POINTS:
            time = v.start + (v.end - v.start) * percent / 100
            lines += [
                f'hz = Get value at time: {number}, {time}, "hertz", "linear"',
                "appendInfoLine: hz",
            ]
    (tmp_path / "repeat.praat").write_text("\n".join(lines))
    command = ["praat", "--no-pref-files", "--run", str(tmp_path / "repeat.praat")]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    values = np.array(printed.replace("--undefined--", "nan").split(), float)
    np.testing.assert_allclose(table(result).ravel(), values, atol=0.051)


def test_a_fixed_ceiling_is_plain_praat(annotate, speech):
    for v in annotate(speech.sound, speech.transcription, ceiling_hz=5100).vowels:
        assert BurgSetting(v.ceiling_hz, v.n_formants) == BurgSetting(5100, 5)
        part = speech.sound.extract_part(v.excerpt_start, v.excerpt_end, preserve_times=True)
        formant, middle = part.to_formant_burg(v.time_step, 5, 5100), (v.start + v.end) / 2
        assert v.f2_50 == pytest.approx(formant.get_value_at_time(2, middle), abs=0.051)
        assert v.b2_50 == pytest.approx(formant.get_bandwidth_at_time(2, middle), abs=0.051)


@pytest.mark.parametrize("ceiling_hz", [0, -5000, 5.5, 50_000, float("nan")])
def test_an_impossible_ceiling_is_refused(ceiling_hz):
    with pytest.raises(UsageError, match="ceiling"):
        Settings(ceiling_hz=ceiling_hz)


def test_tracks_run_through_the_vowel_and_change_nothing_else(annotate, klatt):
    sound = klatt(QUALITIES["æ"])
    plain, tracked = annotate(sound, ONE_VOWEL), annotate(sound, ONE_VOWEL, formant_tracks=True)
    assert not plain.tracks
    assert tracked.vowels == plain.vowels
    assert [point.time for point in tracked.tracks] == pytest.approx(np.arange(50, 251, 5) / 1000)
    assert [point.f2 for point in tracked.tracks] == pytest.approx([1700] * 41, rel=0.03)


def test_the_level_and_the_time_axis_do_not_matter(annotate, klatt):
    sound = klatt(QUALITIES["o"])
    moved = parselmouth.Sound(sound.values / 1000, 16_000, start_time=7200)
    late = Transcription((Phone(7200.05, 7200.25, "a", "a", "vowel"),))
    here, there = annotate(sound, ONE_VOWEL).vowels[0], annotate(moved, late).vowels[0]
    assert midpoint(there) == pytest.approx(midpoint(here), abs=2)


def test_every_token_is_measured_or_explained(annotate):
    rng = np.random.default_rng(0)
    for rate in (5000, 11_025, 48_000):
        for samples in (np.zeros(rate), np.ones(rate), rng.normal(0, 0.1, rate)):
            edges = np.sort([0, 0.02, 0.021, 1.2, 1.3, *rng.uniform(0.03, 1, 4)]).tolist()
            said = tuple(Phone(a, b, "a", "a", "vowel") for a, b in itertools.pairwise(edges))
            result = annotate(parselmouth.Sound(samples, rate), Transcription(said), tracks=True)
            assert [v.start for v in result.vowels] == edges[:-1]
            skipped = [v.start for v in result.vowels if v.f1_50 is None]
            assert skipped == [problem.start for problem in result.problems]
            assert {0.02, 1.2} <= set(skipped)


def test_what_is_heard_decides_between_a_merged_f2_and_f3(speech):
    vowels = {phone.target: phone for phone in speech.transcription.phones}
    times = np.array([vowels["IY"].middle, vowels["UW"].end - 0.01])
    torn = np.zeros((2, 4, len(GRID_HZ)))
    torn[:, 1, np.searchsorted(GRID_HZ, [900, 2400])] = [[0.99, 0.01], [0.01, 0.99]]
    heard = FormantOdds(torn).hearing(heard_f2(speech.recording.frames, times)).probabilities[:, 1]
    assert GRID_HZ[heard.argmax(axis=1)] == pytest.approx([2400, 900], rel=0.03)
    assert heard.sum(axis=1) == pytest.approx([1, 1])
