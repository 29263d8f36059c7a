import numpy as np
import onnxruntime
import pytest

from praat_capt.errors import UsageError
from praat_capt.inference import cuda, encoder
from praat_capt.inference.catalogue import SHIPPED, model_path
from praat_capt.inference.frames import CLASSES
from praat_capt.inference.models import Model, load_model


def test_the_shipped_models_stay_under_40_mb():
    assert sum(path.stat().st_size for path in SHIPPED.glob("*.onnx")) < 40e6


@pytest.mark.parametrize("seconds", [0.001, 0.5, 8.5, 8.52, 31])
def test_every_row_of_any_length_gets_a_posterior(seconds):
    def noise(start, end):
        return np.random.default_rng(0).normal(size=round((end - start) * 16000)).astype("f4")

    frames = encoder.encode(noise, 2, 2 + seconds)
    rows = 2 * int(np.ceil(round(seconds / 0.02, 6)))
    assert frames.log_posteriors.shape == (rows, len(CLASSES))
    assert np.exp(frames.log_posteriors.astype(float)).sum(axis=1) == pytest.approx(1, abs=0.01)


def test_the_gpu_graph_in_batches_hears_what_the_8_bit_one_does(speech, monkeypatch):
    def looped(start, end):
        positions = round(start * 16000) + np.arange(round((end - start) * 16000))
        return speech.recording.samples(0, 5).take(positions, mode="wrap")

    expected = encoder.encode(looped, 0, 25).log_posteriors.argmax(axis=1)
    graph = cuda.in_floating_point(model_path("encoder", "capt").read_bytes())
    shipped = load_model("encoder", "capt")
    # Its options keep onnxruntime from warning of unused weights, which crashes it under Wine.
    session = onnxruntime.InferenceSession(graph, shipped.session.get_session_options())
    model = Model(shipped.card, session)
    monkeypatch.setattr(encoder, "load_model", lambda *_: model)
    found = encoder.encode(looped, 0, 25, "cuda").log_posteriors.argmax(axis=1)
    assert (found == expected).mean() > 0.97


@pytest.mark.skipif(cuda.PROVIDER in onnxruntime.get_available_providers(), reason="has CUDA")
def test_a_missing_gpu_is_an_error_and_no_fallback():
    with pytest.raises(UsageError, match="onnxruntime-gpu"):
        load_model("encoder", "capt", "cuda")
