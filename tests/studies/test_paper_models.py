"""The papers' features, and the shipped models that read them."""

from dataclasses import replace

import numpy as np
import parselmouth
import pytest

pytest.importorskip("torch")

import praat_capt
from praat_capt.acoustics.formants import PERCENTS, Track
from praat_capt.inference.catalogue import model_path
from praat_capt.inference.models import load_model
from praat_capt.intervals import Interval
from praat_capt.recording import Recording
from praat_capt.research.training.methods import PAPERS
from praat_capt.tasks.aspiration.features import time_domain
from praat_capt.tasks.proficiency.paper_features import FEATURE_SETS
from praat_capt.tasks.vowels import Vowel
from praat_capt.tasks.vowels.features import phonological
from praat_capt.transcription import Phone

RECORDS = {"vowel": "vowels", "aspiration": "stops", "proficiency": "utterances"}


def answers(method, sound, grid):
    options = {"only": method.task, f"{method.task}_model": method.name}
    records = getattr(praat_capt.annotate(sound, grid, **options), RECORDS[method.task])
    return [r.level if method.task == "proficiency" else r.predicted for r in records]


@pytest.mark.parametrize("method", PAPERS, ids=lambda method: method.name)
def test_a_shipped_model_is_its_recipes_and_does_not_hear_loudness(method, speech):
    card = load_model(method.task, method.name).card
    assert (card.name, card.features) == (method.name, method.features)
    assert card.training_data and card.licence and card.figures

    found = answers(method, speech.sound, speech.textgrid)
    assert set(found) & set(card.labels)
    assert answers(method, speech.sound * 0.25, speech.textgrid) == found


def test_the_papers_models_stay_small():
    assert sum(model_path(method.task, method.name).stat().st_size for method in PAPERS) < 12e6


def test_the_six_features_of_a_known_stop():
    samples = np.zeros(16000)
    samples[8600:8700] = 0.5
    recording = Recording.open(parselmouth.Sound(samples, 16000))
    (found,) = time_domain(recording, None, [Phone(0.5, 0.6)], {})
    assert found == pytest.approx([1600, 2, 649.5, 100, 100, 100])


@pytest.mark.parametrize(
    ("name", "seconds", "shape"),
    [
        ("mfcc-f0-0.1s", 2.55, (25, 10, 14)),
        ("mfcc-f0-1s", 2.55, (2, 100, 14)),
        ("mfcc-f0-2s", 0.5, (1, 50, 14)),
    ],
)
def test_an_utterance_is_cut_into_whole_segments(speech, name, seconds, shape):
    segments = np.array(FEATURE_SETS[name](speech.recording, Interval(0, seconds), {}))
    assert segments.shape == shape
    assert 70 < np.median(segments[..., -1][segments[..., -1] > 0]) < 160


def test_lobanov_leans_on_a_typical_speaker_until_there_are_enough_vowels():
    def f1_scores(hz):
        shape = (len(PERCENTS), 4)
        blank = Track.unmeasured(Interval(0, 0.1))
        tracks = [replace(blank, hz=np.full(shape, f1), bandwidths_hz=np.ones(shape)) for f1 in hz]
        vowels = [Vowel("", 0, 0.1, f0=110)] * len(hz)
        return [vector[0] for vector in phonological(vowels, tracks, None, {})]

    assert f1_scores([800.0])[0] > 1.5
    assert f1_scores([700.0, 900.0] * 500)[:2] == pytest.approx([-1, 1], abs=0.05)
