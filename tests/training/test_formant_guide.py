import numpy as np
import pytest

pytest.importorskip("torch")

import torch

from praat_capt.acoustics.formant_previews import power_spectra
from praat_capt.inference.models import load_model
from praat_capt.tasks.vowels.formant_guide import GRID_HZ, FormantOdds
from recipes.formants.__main__ import export
from recipes.formants.corpora import Unlabelled, label
from recipes.formants.fitting import Examples, fit
from recipes.formants.network import Guide, loss
from recipes.formants.synthesis import synthesise


def examples(count):
    frames, hz = synthesise(count, np.random.default_rng(99))
    return Examples(power_spectra(frames), hz)


def test_the_shipped_guide_finds_new_synthetic_formants():
    made = examples(300)
    found = GRID_HZ[FormantOdds.on(made.spectra).probabilities.argmax(axis=-1)]
    assert (np.median(np.abs(found / made.hz - 1), axis=0) < 0.05).all()


def test_training_lowers_the_loss_and_exports_what_it_learnt(tmp_path):
    torch.manual_seed(0)
    made, guide = examples(64), Guide()
    spectra, hz = torch.from_numpy(made.spectra), torch.from_numpy(made.hz).float()
    before = loss(guide(spectra), hz).item()
    fit(guide, [(made, 32)], 30, np.random.default_rng(0))
    assert loss(guide(spectra), hz).item() < 0.85 * before
    export(guide, tmp_path / "guide.onnx")
    (logs,) = load_model("formant", str(tmp_path / "guide.onnx")).run(spectra=made.spectra)
    np.testing.assert_allclose(logs, guide(spectra).detach(), atol=1e-3)


def test_labelling_recovers_known_formants():
    made = examples(300)
    labelled = label(Unlabelled(made.spectra, np.zeros(300), np.arange(300)), FormantOdds.on)
    assert (np.nanmedian(np.abs(labelled.hz / made.hz - 1), axis=0) < 0.07).all()
