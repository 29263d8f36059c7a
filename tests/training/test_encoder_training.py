from dataclasses import replace

import numpy as np
import onnxruntime
import pytest

pytest.importorskip("torch")

import torch

from praat_capt.errors import UsageError
from praat_capt.inference.frames import CLASSES
from praat_capt.inference.models import load_model
from recipes.encoder import edits, fit, sampling
from recipes.encoder.batches import Example, collate
from recipes.encoder.clips import SEGMENT, Clip, is_vowel, pause
from recipes.encoder.listener import Listener
from recipes.encoder.network import Shape
from recipes.encoder.shipping import ship_encoder
from recipes.encoder.spectrum import LogMel

TINY = Shape("", 64, 4, 1, 8)


@pytest.fixture
def clip():
    """Each phone's samples hold its class number, so that any edit can be checked by eye."""
    phones = [CLASSES.index(name) for name in ("P", "IY", "S", "K", "AA", "T", "UW")]
    rows = [
        (0.2 + n / 10, 0.3 + n / 10, phone, phone, n // 3, 2, 10, 10, 1, False)
        for n, phone in enumerate(phones)
    ]
    segments = np.concatenate([pause(0, 0.2), np.array(rows, SEGMENT), pause(0.9, 1.1)])
    samples = np.repeat([0, 0, *phones, 0, 0], 1600).astype(np.int16)
    return Clip(samples, segments, np.full(4, 9.0), "librispeech", "1")


def test_labels_follow_swapped_and_stretched_sound(clip):
    swapped = edits.VowelBank([clip]).swap(clip, 1, np.random.default_rng(1), same=0)
    assert swapped.segments["swapped"].any()
    assert (swapped.segments["target"] == clip.segments["target"]).all()
    stretch = np.where(is_vowel(swapped.segments["phone"]), 2.0, 1.0)
    batch = collate([Example(swapped, stretch)])
    heard = batch["samples"][0][((batch["source_rows"][0] + 0.5) * 160).long()] * 32768
    assert (heard.round() == batch["row_phones"][0]).float().mean() > 0.95
    spoken = batch["word"][0] >= 0
    at_points = batch["row_phones"][0][batch["posterior_rows"][0][spoken]]
    assert (at_points == batch["phone"][0][spoken, None]).all()


def test_wrong_targets_lower_the_scores_and_leave_the_sound(clip):
    wrong = edits.with_wrong_targets(clip, clip, np.random.default_rng(3))
    changed = wrong.segments["target"] != clip.segments["target"]
    assert changed.any()
    assert (wrong.segments["score"][changed] < 1).all()
    assert (wrong.segments["phone"] == clip.segments["phone"]).all()
    assert wrong.scores[1] < clip.scores[1]


def test_loud_sound_in_a_pause_is_not_taught_as_silence(clip):
    samples = np.random.default_rng(0).normal(0, 1000, len(clip.samples))
    samples[:3200] = 0
    segments = edits.with_loud_pauses_doubted(replace(clip, samples=samples)).segments
    assert (segments["trust"][0], segments["trust"][-1]) == (1, 0)


def test_the_spectrum_ignores_loudness():
    samples = torch.randn(1, 3200, generator=torch.Generator().manual_seed(0))
    assert torch.allclose(LogMel()(samples), LogMel()(samples / 300), atol=1e-3)


def test_training_goes_on_from_its_checkpoint_and_ships_what_it_learnt(clip, tmp_path, monkeypatch):
    monkeypatch.setattr(sampling, "_NOISES", 3)
    monkeypatch.setattr(fit, "validate", lambda *_: {})
    clips = [replace(clip, corpus=name) for name in ("librispeech", "speechocean762")] * 5
    recipe, checkpoint = fit.Recipe(2, 1e-3, seconds=20, scored=True), tmp_path / "checkpoint"
    trained = fit.fit(recipe, clips, Listener(TINY), None, checkpoint, log=lambda _: None)
    resumed = fit.fit(recipe, clips, Listener(TINY), None, checkpoint)
    assert torch.equal(resumed.scorer.to_phone.weight, trained.scorer.to_phone.weight)
    ship_encoder(trained, tmp_path)
    paths = {path.stem.partition("-")[0]: path for path in tmp_path.glob("*.onnx")}
    name = load_model("encoder", str(paths["encoder"])).card.encoder
    with pytest.raises(UsageError, match=f"trained on the encoder {name}"):
        load_model("vowel", str(paths["vowel"]))
    samples = torch.randn(1, 6400)
    session = onnxruntime.InferenceSession(tmp_path / "encoder-capt.onnx")
    shipped = session.run(None, {"samples": samples.numpy()})[0]
    with torch.no_grad():
        original = trained.encoder(LogMel()(samples)).log_posteriors.numpy()
    assert shipped == pytest.approx(original, abs=0.1)
