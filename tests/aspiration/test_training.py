import numpy as np
import pytest

pytest.importorskip("torch")

from praat_capt.acoustics.burst_frames import burst_frames
from praat_capt.inference.models import load_model
from praat_capt.tasks.aspiration.decoding import BurstSearch, find_landmarks
from praat_capt.transcription import Phone
from recipes.stops import classifier, examples, vot
from recipes.stops.corpus import CorpusStop
from recipes.stops.degrading import FRAMES, Degrader
from recipes.stops.network import VotNetwork, loss, targets
from recipes.stops.splicing import splice
from recipes.stops.tokens import StopClip


@pytest.fixture(scope="module")
def edited(klatt_stop):
    rng = np.random.default_rng(0)
    sounds = {vot_ms: klatt_stop(vot_ms, 220).values[0].astype(np.float32) for vot_ms in (15, 70)}
    tokens = [StopClip(samples, 300, 560, 399, 402 + vot_ms) for vot_ms, samples in sounds.items()]
    voice = tokens[0].samples[7000:11000]
    degrade = Degrader(rng, [voice])
    return [degrade(splice(rng, token, tokens, voice)) for token in tokens * 40]


def test_landmarks_follow_the_sound_through_splicing_and_degrading(edited):
    model, errors = load_model("vot", "capt"), []
    for token in edited:
        found = find_landmarks(
            model, burst_frames(token.samples), BurstSearch(0, FRAMES, 8, FRAMES - 8)
        )
        errors.append(((found.burst or 0) - token.burst, (found.pulse or 0) - token.vowel))
    assert np.mean(np.abs(errors) < 5) > 0.85
    assert any(token.lead for token in edited)
    assert np.std([token.burst for token in edited]) > 30  # its place in the clip tells nothing


def test_the_network_learns_and_exports(edited, tmp_path):
    import torch

    torch.manual_seed(0)
    network, tokens = VotNetwork(), edited[:8]
    frames = torch.from_numpy(np.stack([burst_frames(token.samples).stacked() for token in tokens]))
    optimiser, errors = torch.optim.Adam(network.parameters(), 5e-3), []
    for _ in range(25):
        optimiser.zero_grad()
        errors.append(loss(network(frames), targets(tokens)))
        errors[-1].backward()
        optimiser.step()
    assert errors[-1] < errors[0] / 2
    vot.save(network, tmp_path / "vot.onnx")
    shorter = frames[:1, :, :200]
    (scores,) = load_model("vot", str(tmp_path / "vot.onnx")).run(frames=shorter.numpy())
    assert scores == pytest.approx(network(shorter).detach().numpy(), abs=1e-3)


def corpus_stop(sound, expected, native):
    samples = sound.values[0, 1600:11200].astype(np.float32)  # the burst is 60 ms into the phone
    return CorpusStop(samples, "1", Phone(0, 0.13, "P", "P", "stop"), True, native, expected)


@pytest.mark.parametrize(
    ("vot_ms", "expected", "native", "aspirated"),
    [
        (8, "aspirated", True, False),
        (90, "unaspirated", True, True),
        (33, "aspirated", True, True),
        (55, "unaspirated", True, False),
        (55, "unaspirated", False, True),
        (33, "aspirated", False, None),
    ],
)
def test_position_labels_only_a_native_s_middling_lag(
    klatt_stop, vot_ms, expected, native, aspirated
):
    stop = corpus_stop(klatt_stop(vot_ms), expected, native)
    unedited = next(examples.labelled([stop], load_model("vot", "capt"), 0), None)
    assert (unedited and unedited.aspirated) is aspirated


def test_the_classifier_learns_and_exports(klatt_stop, tmp_path, monkeypatch):
    monkeypatch.setattr(classifier, "_STEPS", 40)
    kinds = ((12, "unaspirated"), (70, "aspirated"))
    stops = [corpus_stop(klatt_stop(vot_ms), expected, True) for vot_ms, expected in kinds] * 10
    labelled = list(examples.labelled(stops, load_model("vot", "capt"), 0))
    assert len(labelled) > 2 * len(stops)  # each is also degraded, cut or moved
    classifier.train(labelled, tmp_path / "model.onnx", 0)
    model = load_model("aspiration", str(tmp_path / "model.onnx"))
    heard = model.probabilities([example.features for example in labelled]).argmax(axis=1)
    assert np.mean(heard == [example.aspirated for example in labelled]) > 0.95
