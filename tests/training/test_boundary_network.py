import numpy as np
import pytest

pytest.importorskip("torch")

from praat_capt.acoustics.bands import BANDS
from praat_capt.inference.models import load_model
from praat_capt.phones.manners import MANNERS
from recipes.boundaries.__main__ import export, fit
from recipes.boundaries.examples import relabelled
from recipes.boundaries.landmarks import Cues, candidates
from recipes.corpora.manifest import CorpusRecording, CorpusWord


@pytest.mark.parametrize("other", ["voiceless stop", "nasal", "voiceless sibilant", "pause"])
def test_the_cues_find_a_vowels_edges_from_a_poor_guess(other):
    power = np.full((300, BANDS), 1e-4)
    power[:, -5:] = 0.1 if other.endswith("sibilant") else 1e-4
    power[100:200] = np.geomspace(1, 1e-3, BANDS)
    start = candidates(Cues(power), (other, "vowel"), (40, 90, 210))
    end = candidates(Cues(power), ("vowel", other), (90, 210, 280))
    assert [np.median(start), np.median(end)] == pytest.approx([100, 200], abs=4)


def test_the_recipe_makes_a_network_that_the_pipeline_can_run(speech, tmp_path):
    words = [CorpusWord("", [phone.label], [phone.start, phone.end]) for phone in speech.phones]
    row = CorpusRecording("a", "b", "c", "train", str(speech.save(tmp_path)), words)
    export(fit([relabelled(row)], steps=3, seed=0), tmp_path / "boundary.onnx")
    model = load_model("boundary", str(tmp_path / "boundary.onnx"))
    (scores,) = model.run(levels=np.zeros((1, BANDS, 80), np.float32))
    assert scores.shape == (1, 3, len(MANNERS), 80)
    assert np.isfinite(scores).all()
    assert load_model("boundary", "capt").card.labels == MANNERS
