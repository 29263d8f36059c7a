import random
from itertools import groupby
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest

pytest.importorskip("torch")

import torch

from praat_capt.inference.catalogue import model_path
from praat_capt.inference.cuda import in_floating_point
from praat_capt.inference.frames import STRICT_CLASSES
from recipes.corpora.manifest import CorpusRecording, CorpusWord, write_manifest
from recipes.encoder.spectrum import MEL_BANDS, LogMel
from recipes.encoder.streamlining import streamlined
from recipes.sounds import fit
from recipes.sounds.network import DEPTHS, FrozenLayers, layer_output
from recipes.sounds.spectra import Spectrum, class_weights, load_spectra
from recipes.sounds.splicing import Splicer

EXAMPLE = Path(__file__).parents[2] / "examples" / "day-out.flac"
PHONES = ("SIL", "S", "AA", "T", "IY", "N")


def spectrum(*labels):
    """Each row holds its phone's number."""
    rows = np.repeat([PHONES.index(label) for label in labels], 6)
    mel = np.tile(rows[:, None], MEL_BANDS).astype(np.float16) / 10
    return Spectrum("one", mel, np.arange(len(labels) + 1) * 6, list(labels), [""] * len(labels))


@pytest.fixture
def splicer():
    return Splicer(
        [spectrum("SIL", "S", "AA", "T", "SIL"), spectrum("SIL", "N", "AA", "IY", "SIL")]
    )


def test_splices_keep_their_labels_and_make_new_words(splicer):
    mel, pairs = splicer.stretch(600, "shuffled", random.Random(0))
    labels = [label for label, _ in pairs]
    assert [PHONES[round(float(row) * 10)] for row in mel[:, 0]] == labels
    assert " ".join(["S", *["AA"] * 6, "IY"]) in " ".join(labels)


def test_a_misread_word_has_another_sound_between_the_same_neighbours():
    splicer = Splicer([spectrum("SIL", "AA", "S", "IY", "SIL"), spectrum("N", "AA", "T", "IY")])
    draw = random.Random(0)
    said, misread = (
        " ".join(label for (label, _), _ in groupby(splicer.stretch(20_000, way, draw)[1]))
        for way in ("as said", "misread")
    )
    assert "SIL AA T IY" not in said
    assert "SIL AA T IY" in misread


@pytest.mark.parametrize(("corpus", "accented"), [("natives", 0), ("librispeech-other", 0.15)])
def test_a_speaker_of_unknown_accent_may_not_have_said_the_dictionarys_sound(
    corpus, accented, tmp_path
):
    words = [
        CorpusWord("think", ["TH", "IH1", "NG", "K"], [0.1, 0.2, 0.3, 0.4, 0.5]),
        CorpusWord("of", ["AH1", "V"], [0.5, 0.6, 0.7]),
    ]
    row = CorpusRecording("a", corpus, "a", "train", str(EXAMPLE), words)
    write_manifest([row], tmp_path / f"{corpus}.jsonl")
    (found,) = load_spectra(tmp_path, corpus, "train", tmp_path)
    th, of = (
        dict(zip(STRICT_CLASSES, class_weights(*found.label(n)), strict=True)) for n in (1, 5)
    )
    assert [th["TH"], th["S"], th["M"]] == pytest.approx([1, accented, 0])
    assert of["AH"] == of["AX"] == 1


def test_a_new_head_ships_and_leaves_the_other_outputs_alone(splicer, tmp_path, monkeypatch):
    monkeypatch.setattr(fit, "SHARES", {("natives", "shuffled"): 2})
    encoder = onnx.load(model_path("encoder", "capt"))
    head = fit.fit_head(encoder, {"natives": splicer}, 2, tmp_path / "checkpoint")
    torch.set_flush_denormal(False)
    samples = torch.randn(1, 6400)
    old, new = (
        onnxruntime.InferenceSession(graph.SerializeToString()).run(
            None, {"samples": samples.numpy()}
        )
        for graph in (encoder, fit.with_head(encoder, head))
    )
    assert [np.array_equal(*pair) for pair in zip(old, new, strict=True)] == [1, 1, 0, 1, 1]
    with torch.no_grad():
        mel = LogMel()(samples)
        expected = head(mel, *FrozenLayers(encoder, map(layer_output, DEPTHS))(mel)).numpy()
    assert new[2] == pytest.approx(expected, abs=0.15)


def test_the_streamlined_encoder_hears_the_same():
    encoder = onnx.load(model_path("encoder", "capt"))
    quick = streamlined(encoder)
    assert streamlined(quick).graph.node == quick.graph.node
    assert sum(node.op_type == "MultiHeadAttention" for node in quick.graph.node) == 4
    # Without 8-bit rounding, which magnifies the least difference.
    graphs = (in_floating_point(graph.SerializeToString()) for graph in (encoder, quick))
    sound = {"samples": np.random.default_rng(0).normal(size=(2, 9600)).astype(np.float32)}
    outputs = (onnxruntime.InferenceSession(graph).run(None, sound) for graph in graphs)
    for one, other in zip(*outputs, strict=True):
        np.testing.assert_allclose(one, other, atol=2e-3)
