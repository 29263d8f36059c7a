import pickle
from dataclasses import replace

import numpy as np
import parselmouth
import pytest

from praat_capt.pipeline import Take, measure_takes
from praat_capt.recording import Recording
from praat_capt.settings import Settings
from praat_capt.tasks.vowels.records import VowelResult
from praat_capt.transcription import Phone, Transcription


def test_a_speakers_recordings_are_normalised_together(speech, tmp_path):
    settings, said = Settings.of(only="vowel", language="und"), speech.transcription
    recording = Recording.open(speech.save(tmp_path))
    tokens = [phone for phone in said.phones if phone.kind == "vowel"]
    parts = [tokens[:4], [], tokens[4:]]
    takes = [Take(recording, replace(said, phones=tuple(part))) for part in parts]
    pooled = measure_takes(pickle.loads(pickle.dumps(takes)), settings)
    results = [take.results["vowel"] for take in pooled]
    assert [len(result.vowels) for result in results] == [len(part) for part in parts]
    scores = [vowel.f2_lobanov for result in results for vowel in result.vowels]
    assert (np.mean(scores), np.std(scores, ddof=1)) == pytest.approx((0, 1), abs=1e-4)
    alone = measure_takes(takes[:1], settings)[0].results["vowel"]
    assert {(vowel.f2_lobanov, vowel.f2_nearey) for vowel in alone.vowels} == {(None, None)}


@pytest.mark.parametrize("model", ["capt", "svm-phono"])
def test_a_vowel_too_short_to_measure_has_a_row_a_label_and_a_problem(annotate, speech, model):
    phone = speech.transcription.phones[1]
    said = Transcription((replace(phone, start=phone.middle, end=phone.middle + 0.01, word=None),))
    result = annotate(speech.sound, said, language="en", vowel_model=model)
    ((vowel,), (problem,)) = result.vowels, result.problems
    assert vowel.interval.label
    assert (vowel.f1_50, vowel.f1_bark, vowel.tense, vowel.ceiling_hz) == (None,) * 4
    assert (problem.start, problem.end) == (vowel.start, vowel.end)
    assert "too short" in problem.reason


def test_no_vowels(annotate, speech):
    assert annotate(speech.sound, Transcription(()), language="en") == VowelResult((), (), ())


def test_a_pitch_far_above_the_speakers_range_is_measured_again(klatt):
    time = np.arange(4800) / 16_000
    whistled = np.sin(2 * np.pi * 440 * time) + 0.002 * np.sin(2 * np.pi * 110 * time)
    sounds = [*[klatt((500, 1500, 2500))] * 5, parselmouth.Sound(whistled / 2, 16_000)]
    said = Transcription((Phone(0.05, 0.25, "a", "a", "vowel"),))
    takes = [Take(Recording.open(sound), said) for sound in sounds]
    settings = Settings.of(only="vowel", language="und")
    alone, pooled = (measure_takes(own, settings)[-1] for own in (takes[-1:], takes))
    assert alone.results["vowel"].vowels[0].f0 == pytest.approx(440, rel=0.01)
    assert pooled.results["vowel"].vowels[0].f0 < 275


def test_a_vowel_whose_voice_ends_early_has_its_pitch():
    time = np.arange(8000) / 16_000
    voice = sum(np.sin(2 * np.pi * 200 * n * time) / n for n in (1, 2, 3)) * (time < 0.2)
    recording = Recording.open(parselmouth.Sound(voice / 4, 16_000))
    take = Take(recording, Transcription((Phone(0.05, 0.42, "a", "a", "vowel"),)))
    [measured] = measure_takes([take], Settings.of(only="vowel", language="und"))
    assert np.isnan(recording.pitch.at(0.235))
    assert measured.results["vowel"].vowels[0].f0 == pytest.approx(200, rel=0.02)
