from dataclasses import replace

import numpy as np
import onnx
import pytest

pytest.importorskip("torch")

import praat_capt
from praat_capt.errors import UsageError
from praat_capt.inference.catalogue import model_path
from praat_capt.inference.models import load_model
from praat_capt.research.training.export import save_model

TEXT = "Pat took two cups to Pete. Kate put a tall pot by a cat. " * 2 + "Tom can pay a big tax."


@pytest.fixture
def lab(tmp_path, synthesise, save):
    """lab(voice, late_ms) -> a folder in which every voicing onset was moved, and its stops."""

    def lab(voice, late_ms, label=None, count=None):
        speech, path = synthesise(TEXT, voice), tmp_path / voice / voice
        save(path, speech.sound, words=speech.words, phones=speech.phones)
        stops = [stop for stop in stops_of(path.parent) if (stop.vot_ms or 0) > 0]
        marks = [
            replace(s.interval, end=s.voicing + late_ms / 1000, label=label or s.heard)
            for s in stops[:count]
        ]
        tiers = {"words": speech.words, "phones": speech.phones, "capt-aspiration": marks}
        save(tmp_path / "checked" / voice, speech.sound, **tiers)
        return tmp_path / "checked"

    return lab


def stops_of(folder, **options):
    (sound,) = folder.glob("*.wav")
    return praat_capt.annotate(
        sound, sound.with_suffix(".TextGrid"), only="aspiration", **options
    ).stops


@pytest.mark.parametrize("label", [None, "aspirated"])
def test_one_speaker_s_corrections_move_another_s_boundaries(lab, run, tmp_path, label):
    model = tmp_path / "lab.onnx"
    printed = run("train", "aspiration", lab("Male1", 8, label), "-o", model)
    assert "Learnt your VOT boundaries" in printed and "one speaker's" in printed
    assert ("labels stay the default" in printed) == bool(label)
    assert "Held-out VOT within 5 ms" in load_model("aspiration", str(model)).card.figures

    lab("Female1", 0)
    default, own = (stops_of(tmp_path / "Female1", aspiration_model=m) for m in ("capt", model))
    pairs = [(a, b) for a, b in zip(default, own, strict=True) if (a.vot_ms or 0) > 0]
    assert np.mean([abs(b.vot_ms - a.vot_ms - 8) <= 2 for a, b in pairs]) > 0.85
    if label:
        assert [stop.heard for stop in own] == [stop.heard for stop in default]


def test_unmoved_intervals_leave_the_boundaries_alone(lab, run, tmp_path):
    printed = run("train", "aspiration", lab("Male1", 0), "-o", tmp_path / "lab.onnx")
    assert "boundaries stay the default" in printed
    assert "boundaries" not in load_model("aspiration", str(tmp_path / "lab.onnx")).card.settings


def test_too_few_intervals_are_refused(lab, run, tmp_path):
    printed = run(
        "train", "aspiration", lab("Male1", 8, count=6), "-o", tmp_path / "m.onnx", status=2
    )
    assert "6 stops are marked, and it takes 20" in printed


@pytest.mark.parametrize("stored", [3, {"vowel": {"shift": 1, "weights": [1]}}, {"nose": {}}])
def test_damaged_boundaries_are_refused(tmp_path, stored):

    card = replace(load_model("aspiration", "capt").card, settings={"boundaries": stored})
    save_model(onnx.load(model_path("aspiration", "capt")), card, tmp_path / "bad.onnx")
    with pytest.raises(UsageError, match="damaged boundaries"):
        praat_capt.annotate(tmp_path / "unread.wav", aspiration_model=tmp_path / "bad.onnx")
