import json
from pathlib import Path

import onnx
import pytest

import praat_capt
from praat_capt.inference import models
from praat_capt.inference.card import METADATA_KEY
from praat_capt.inference.catalogue import model_path
from praat_capt.inference.models import load_model

FIRST_RELEASE = Path(__file__).with_name("trained_with_0_1_0")
"""Models that release 0.1.0 adapted to six eSpeak voices. Their cards name no encoder."""


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"labels": ["IY", "IH"]}, "damaged"),
        ({"features": "mfcc-means"}, "damaged"),
        ({"settings": None}, "damaged"),
        ({"features": "telepathy"}, "unknown features"),
        ({"format": 3}, "newer format"),
        ({"encoder": "capt-later"}, "trained on the encoder capt-later"),
        ({"task": "aspiration"}, "for the aspiration task"),
    ],
)
def test_a_card_that_does_not_fit_its_model_is_refused(speech, tmp_path, change, message):
    model = onnx.load(model_path("vowel", "capt"))
    card = json.loads(model.metadata_props[0].value) | change
    onnx.helper.set_model_props(model, {METADATA_KEY: json.dumps(card)})
    onnx.save(model, tmp_path / "mine.onnx")
    with pytest.raises(praat_capt.UsageError, match=message):
        praat_capt.annotate(speech.sound, speech.textgrid, vowel_model=tmp_path / "mine.onnx")


def test_models_of_the_first_release_give_the_answers_that_they_gave_then(monkeypatch):
    best, probabilities = {}, models.Model.probabilities

    def noting(model, examples):
        rows = probabilities(model, examples)
        best[model.card.task] = rows.max(axis=1)
        return rows

    monkeypatch.setattr(models.Model, "probabilities", noting)
    result = praat_capt.annotate(
        FIRST_RELEASE / "speech.flac",
        FIRST_RELEASE / "speech.TextGrid",
        vowel_model=FIRST_RELEASE / "vowel.onnx",
        proficiency_model=FIRST_RELEASE / "proficiency.onnx",
    )
    assert " ".join(v.predicted for v in result.vowels) == "high low low low high mid high mid"
    assert [utterance.level for utterance in result.utterances] == ["1"]
    # The 8-bit encoder's sums differ a little between processors.
    assert best["vowel"] == pytest.approx(
        [0.99, 0.48, 0.99, 0.98, 0.99, 0.92, 0.99, 0.97], abs=0.04
    )
    assert best["proficiency"] == pytest.approx([0.9], abs=0.04)


def test_after_a_change_of_encoder_only_the_models_that_read_it_are_refused(monkeypatch):
    monkeypatch.setattr(models, "encoder_name", lambda: "capt-later")
    for task in ("vowel", "proficiency"):
        with pytest.raises(praat_capt.UsageError, match=r"capt-0\.1\.0.*capt-later\. Train it"):
            load_model(task, str(FIRST_RELEASE / f"{task}.onnx"))
    assert "encoder" not in json.loads(load_model("vowel", "svm-phono").card.to_json())
