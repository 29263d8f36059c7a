"""Stress, melody, and scores that mean their names."""

import subprocess
import sys
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import parselmouth
import pytest
from parselmouth.praat import call

import praat_capt
from praat_capt.acoustics.pitch import STEP_S, PitchTrack
from praat_capt.errors import NOT_ENGLISH
from praat_capt.intervals import Interval
from praat_capt.output.records import pooled_cells
from praat_capt.tasks.proficiency import melody, stress
from praat_capt.tasks.proficiency.likeness import Likeness, LikenessTrack
from praat_capt.transcription import Phone, Transcription
from recipes.prosody import misstressing, resynthesis

EXAMPLE = Path(__file__).parents[2] / "examples" / "day-out.flac"
TEXT = EXAMPLE.with_suffix(".txt").read_text("utf-8")
SAMPLES = parselmouth.Sound(str(EXAMPLE)).values[0]
LONG_WORDS = "The teacher forgot the banana. A rabbit is hiding in the hotel garden."


def annotated(samples, text=TEXT, **options):
    sound = parselmouth.Sound(np.ascontiguousarray(samples), 16000)
    return praat_capt.annotate(sound, text=text, only="proficiency", **options).speakers[0]


@pytest.fixture(scope="module")
def clean():
    return annotated(SAMPLES)


@pytest.fixture(scope="module")
def long_words(synthesise):
    return synthesise(LONG_WORDS).sound.values[0]


def test_stress_is_given_for_words_of_two_or_more_syllables(long_words):
    words = annotated(long_words, LONG_WORDS).words
    expected = {word.word: word.stress_expected for word in words if word.stress_heard}
    assert expected == {
        "teacher": 1, "forgot": 2, "banana": 2, "rabbit": 1, "hiding": 1, "hotel": 2, "garden": 1,
    }  # fmt: skip
    assert sum(word.stress_heard != word.stress_expected for word in words) <= 1
    assert not any(word.misstressed for word in words)


def test_stress_follows_the_sound_and_not_the_dictionary(long_words, tmp_path):
    dictionary = tmp_path / "wrong.dict"
    dictionary.write_text("teacher T IY0 CH ER1\nforgot F ER1 G AA0 T\n", "utf-8")
    words = annotated(long_words, LONG_WORDS, dictionary=dictionary).words[1:3]
    assert [(word.stress_expected, word.stress_heard) for word in words] == [(2, 1), (1, 2)]
    assert words[0].misstressed


def test_moved_stress_is_heard_and_lowers_prosody(long_words):
    clean = annotated(long_words, LONG_WORDS)
    samples, moved = misstressing.moved(long_words, clean.transcription, np.random.default_rng(0))
    result = annotated(samples, LONG_WORDS)
    heard = [result.words[n].stress_heard == place + 1 for n, (place, _) in moved.items()]
    assert len(heard) >= 3
    assert np.mean(heard) >= 0.75
    assert result.summary.prosody < clean.summary.prosody - 0.5


@pytest.mark.parametrize(
    ("word", "stresses", "heard", "expected", "wrong"),
    [
        ("increase", (0, 1), 1, 1, False),
        ("afternoon", (2, 0, 1), 1, 3, False),
        ("garage", (0, 1), 1, 2, False),
        ("zorblat", (1, 2), 2, 1, False),
        ("photograph", (1, 0, 2), 3, 1, True),
        ("hotel", (0, 1), 1, 2, True),
    ],
)
def test_only_a_stress_that_no_native_uses_is_wrong(word, stresses, heard, expected, wrong):
    vowels = [Phone(n, n + 0.1, kind="vowel", stress=x, word=0) for n, x in enumerate(stresses)]
    said = Transcription(tuple(vowels), (Interval(0, 3, word),), "aligned")
    found = stress._judged(said, 0, vowels, np.eye(len(vowels))[heard - 1])
    assert (found.heard, found.expected, found.is_wrong) == (heard, expected, wrong)


def melody_of(semitones):
    """Of one second of voice whose last vowel lasts 0.4 s."""
    st = np.interp(np.linspace(0, 1, 50), np.linspace(0, 1, len(semitones)), semitones)
    return with_pitch(200 * 2 ** (st / 12))


def with_pitch(hz):
    vowels = [Phone(a, b, kind="vowel", stress=1) for a, b in ((0, 0.6), (0.6, 50 * STEP_S))]
    return melody.measure(PitchTrack(0, hz), vowels)


@pytest.mark.parametrize(
    ("semitones", "ending"),
    [
        ([0, 0, 0, 0, -2, -5], "fall"),
        ([0, 0, 0, 0, 2, 5], "rise"),
        ([0, 0, 0, 3, -3, 3], "rise"),
        ([0, 0, 0, 0, 5, -2], "fall"),
        ([0, 6, 0, 0, 0, 0.5], "level"),
    ],
)
def test_the_ending_is_the_last_movement(semitones, ending):
    assert melody_of(semitones).ending == ending


def test_the_range_leaves_out_octave_errors_and_needs_voice():
    assert melody_of([0, 10]).range_st == pytest.approx(9, abs=0.1)
    assert with_pitch(np.r_[np.full(40, 200.0), np.full(10, 400.0)]) == melody.Melody(0, "level")
    accent = np.r_[np.full(38, 120.0), np.nan, np.nan, np.full(10, 230.0)]
    assert with_pitch(accent) == melody.Melody(11.3, "rise")
    assert with_pitch(np.full(50, np.nan)) == melody.Melody(None, None)


def test_a_monotone_costs_prosody_and_not_accuracy(clean):
    flat = annotated(resynthesis.with_range(SAMPLES, 0))
    assert all(x.pitch_range_st < 1 and x.ending == "level" for x in flat.utterances)
    assert all(x.pitch_range_st > 5 for x in clean.utterances)
    assert flat.summary.prosody < clean.summary.prosody - 1.5
    assert flat.summary.accuracy == pytest.approx(clean.summary.accuracy, abs=0.3)


def test_pace_changes_fluency_far_more_than_accuracy_or_nativeness():
    """One sentence, since a slower passage is also cut into other utterances."""
    samples, text = SAMPLES[: int(4.1 * 16000)], TEXT.splitlines()[0]
    slow, fast = (annotated(resynthesis.at_pace(samples, x), text).summary for x in (0.75, 1.25))
    gain = fast.fluency - slow.fluency
    assert gain > 0.6
    assert abs(fast.accuracy - slow.accuracy) < gain / 2
    assert abs(fast.nativeness - slow.nativeness) < gain / 2
    assert fast.nativeness > 8


def test_english_with_no_text_is_scored():
    result = annotated(SAMPLES, None)
    assert result.summary.total > 8.5
    assert not result.problems


def test_another_language_gets_no_high_score_and_a_note():
    voice = call("Create SpeechSynthesizer", "Spanish (Spain)", "Female1")
    text = "Mañana por la tarde vamos a comprar naranjas y pescado en el mercado del pueblo."
    sound = call(voice, "To Sound", text, "no")[0].resample(16000)
    result = annotated(sound.values[0], None)
    assert (result.summary.total or 0) < 7
    assert ["--language" in problem.reason for problem in result.problems] == [True]


def test_a_reader_with_a_text_keeps_their_score_unless_surely_backwards():
    doubtful = Likeness(english=-2.2, forwards=-2.0, native=0.0)
    assert doubtful.is_foreign(has_targets=False)
    assert not doubtful.is_foreign(has_targets=True)
    assert replace(doubtful, forwards=-6.0).is_foreign(has_targets=True)


def test_a_voice_that_sounds_reversed_keeps_its_score_if_it_fits_its_text(monkeypatch):
    monkeypatch.setattr(LikenessTrack, "of", lambda *_: Likeness(0.0, -9.0, 0.0))
    assert annotated(SAMPLES).summary.total > 8


def test_only_the_part_that_is_not_english_goes_unscored():
    result = annotated(np.r_[SAMPLES, np.zeros(6 * 16000), SAMPLES[::-1]], None)
    assert result.summary.total > 8.5
    assert max(x.end for x in result.utterances) < 13
    assert min(x.start for x in result.problems if x.reason == NOT_ENGLISH) > 17


def test_the_command_says_that_backwards_speech_is_not_english(tmp_path):
    parselmouth.Sound(SAMPLES[::-1].copy(), 16000).save(str(tmp_path / "back.wav"), "WAV")
    command = "-m", "praat_capt", "annotate", tmp_path / "back.wav", "-o", tmp_path / "out"
    said = subprocess.run([sys.executable, *command], check=True, capture_output=True, text=True)
    for text in said.stdout, (tmp_path / "out" / "problems.csv").read_text("utf-8"):
        assert "does not sound like English" in text
        assert "--language" in text


def test_a_summary_stored_before_nativeness_still_pools(clean):
    new, old = asdict(clean.summary), asdict(clean.summary)
    del old["nativeness"], old["weights"]["nativeness"]
    assert pooled_cells([old, old])["nativeness"] == ""
    assert float(pooled_cells([old, new])["nativeness"]) == clean.summary.nativeness
    assert float(pooled_cells([old, new])["total"]) == clean.summary.total
