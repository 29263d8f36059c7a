from dataclasses import replace

import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper

pytest.importorskip("torch")

from praat_capt.errors import UsageError
from praat_capt.inference.card import Card
from praat_capt.intervals import Interval
from praat_capt.research.training.export import OPSET, save_model
from praat_capt.settings import Settings
from praat_capt.tasks import vowels


@pytest.fixture
def model(tmp_path):
    """Make a model that always gives the same probabilities."""

    def make(probabilities, features="mfcc-means"):
        row = np.array([list(probabilities.values())], np.float32)
        nodes = [
            helper.make_node("Shape", ["features"], ["count"], end=1),
            helper.make_node("Concat", ["count", "one"], ["shape"], axis=0),
            helper.make_node("Expand", ["row", "shape"], ["probabilities"]),
        ]
        graph = helper.make_graph(
            nodes,
            "constant",
            [helper.make_tensor_value_info("features", TensorProto.FLOAT, [None, None])],
            [helper.make_tensor_value_info("probabilities", TensorProto.FLOAT, None)],
            [numpy_helper.from_array(row, "row"), numpy_helper.from_array(np.array([1]), "one")],
        )
        path = tmp_path / "mine.onnx"
        proto = helper.make_model(graph, opset_imports=[helper.make_opsetid("", OPSET)])
        save_model(proto, Card("vowel", "mine", features, tuple(probabilities)), path)
        return str(path)

    return make


@pytest.fixture
def first(annotate, speech):
    """The vowel of "keep"."""

    def run(said=None, language="en", **options):
        said = said or speech.transcription
        return annotate(speech.sound, said, language=language, **options).vowels[0]

    return run


def marked(said, mark):
    return replace(said, phones=(replace(said.phones[1], mark=mark),))


@pytest.mark.parametrize("features", ["mfcc-means", "phono"])
def test_the_likeliest_vowel_is_heard(first, model, features):
    vowel = first(vowel_model=model({"AE": 0.6, "IY": 0.3, "IH": 0.1}, features))
    assert (vowel.target, vowel.predicted, vowel.heard, vowel.confidence) == ("IY", "AE", "AE", 0.6)
    assert (vowel.word, vowel.before, vowel.after, vowel.edited) == ("keep", "K", "P", False)


@pytest.mark.parametrize("features", ["mfcc-means", "phono"])
def test_nothing_is_predicted_in_digital_silence(annotate, model, speech, features):
    sound, muted = speech.sound.copy(), speech.transcription.phones[1]
    sound.set_to_zero(muted.start - 0.001, muted.end + 0.001, False)
    chosen = model({"AE": 1}, features)
    result = annotate(sound, speech.transcription, language="en", vowel_model=chosen)
    silent, following = result.vowels[:2]
    assert (silent.predicted, silent.confidence, silent.f1_50) == (None, None, None)
    assert (silent.interval.label, following.predicted) == (muted.label, "AE")
    assert "digital silence" in result.problems[0].reason


@pytest.mark.parametrize("names", [("ih", "IY"), ("ɪ", "i"), ("IH0", "iy1")])
def test_a_forced_choice_is_renormalised(first, model, names):
    vowel = first(vowel_model=model({"AE": 0.6, "IY": 0.3, "IH": 0.1}), vowels=names)
    assert (vowel.heard, vowel.confidence) == ("IY", 0.75)


def test_a_forced_choice_among_ruled_out_vowels_is_a_toss_up(first, model):
    vowel = first(vowel_model=model({"AE": 1, "IY": 0, "IH": 0}), vowels=("IH", "IY"))
    assert vowel.confidence == 0.5


def test_wrong_calls_are_refused(model):
    with pytest.raises(UsageError, match="does not know XX"):
        vowels.check(Settings.of(vowels=("IY", "XX")))
    with pytest.raises(UsageError, match="--language es"):
        vowels.check(Settings.of(vowels=("IY",), language="es"))
    with pytest.raises(UsageError, match="unknown features 'palms'"):
        vowels.check(Settings.of(vowel_model=model({"IY": 1}, "palms")))


@pytest.mark.parametrize(("phone_set", "label"), [("arpabet", "AE1"), ("ipa", "æ")])
def test_the_tier_is_spelled_in_the_grids_phone_set(first, model, speech, phone_set, label):
    said = replace(
        speech.transcription, phones=(replace(speech.transcription.phones[1], stress=1),)
    )
    vowel = first(replace(said, phone_set=phone_set), vowel_model=model({"AE": 1}))
    assert (vowel.heard, vowel.interval) == ("AE", Interval(vowel.start, vowel.end, label))


@pytest.mark.parametrize(("label", "heard"), [("IH1", "IH"), ("ɪ", "IH"), ("unsure?", "unsure?")])
def test_a_mark_wins_and_the_model_still_predicts(first, model, speech, label, heard):
    elsewhere = next(phone for phone in speech.transcription.phones if phone.target == "AE")
    mark = Interval(elsewhere.start, elsewhere.end, label)
    vowel = first(marked(speech.transcription, mark), vowel_model=model({"AE": 1}))
    assert (vowel.heard, vowel.predicted, vowel.target, vowel.edited) == (heard, "AE", "IY", True)
    assert vowel.interval == mark
    assert vowel.f1_50 > 1.5 * first(language="und").f1_50


def test_another_language_keeps_its_labels_unless_it_brings_a_model(first, model):
    plain = first(language="de")
    assert (plain.predicted, plain.confidence, plain.interval.label) == (None, None, plain.label)
    own = first(language="de", vowel_model=model({"y": 0.3, "Y": 0.7}), vowels=("y",))
    assert (own.heard, own.interval.label) == ("y", "y")


def test_a_recognised_vowel_has_no_target(first, speech):
    assert first(replace(speech.transcription, source="recognised")).target is None


@pytest.mark.parametrize("features", ["mfcc-means", "phono"])
def test_features_are_kept_without_a_model(first, features):
    vowel = first(vowel_model="none at all", keep_features=features)
    assert vowel.features.ndim == 1
    assert vowel.predicted is None
