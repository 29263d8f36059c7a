"""Each exported graph against the scikit-learn or torch model that it stands for."""

import numpy as np
import onnxruntime
import pytest

pytest.importorskip("torch")

import torch
from scipy.special import softmax
from sklearn.neighbors import KernelDensity, KNeighborsClassifier

from praat_capt.inference.card import Card
from praat_capt.inference.models import Model
from praat_capt.research.training.classifiers import (
    KernelBayes,
    NearestNeighbours,
    Scaler,
    TrainingSet,
    fit_svm,
)
from praat_capt.research.training.export import to_onnx
from praat_capt.research.training.methods import PAPERS, find_method


def blobs(labels, count=300, shape=lambda n: (6,), seed=0, shift=1.5):
    generator = np.random.default_rng(seed)
    classes = np.arange(count) % labels
    examples = [
        (
            generator.normal(size=shape(n))
            + shift * (np.linspace(0, labels - 0.01, shape(n)[-1]) // 1 == label)
        )
        for n, label in enumerate(classes)
    ]
    return TrainingSet([e.astype(np.float32) for e in examples], classes, np.ones(labels))


def exported(classifier, data, examples):
    graph = to_onnx(classifier, data.examples[0])
    assert {node.domain for node in graph.graph.node} == {""}
    card = Card("", "", "", tuple(map(str, range(data.label_count))))
    session = onnxruntime.InferenceSession(graph.SerializeToString())
    return Model(card, session).probabilities(examples)


def scaled(classifier, examples):
    return classifier.scaler(torch.from_numpy(np.stack(examples))).numpy()


@pytest.mark.parametrize("labels", [2, 5])
def test_svm_matches_scikit_learn(labels):
    data, tested = blobs(labels), blobs(labels, seed=1).examples
    machine = fit_svm(data, c=10, gamma_scale=1)
    original, points = machine.original, scaled(machine, tested)

    found = exported(machine, data, tested)

    assert found.argmax(axis=1).tolist() == original.predict(points).tolist()
    pairs = original.set_params(decision_function_shape="ovo").decision_function(points)
    margins = np.zeros((len(tested), labels, labels))
    margins[:, *np.triu_indices(labels, 1)] = -pairs[:, None] if labels == 2 else pairs
    coupled = 1 / np.exp(-2 * (margins - margins.transpose(0, 2, 1))).sum(axis=2)
    agreed = coupled.argmax(axis=1) == found.argmax(axis=1)
    expected = coupled / coupled.sum(axis=1, keepdims=True)
    assert found[agreed] == pytest.approx(expected[agreed], abs=0.003)


def test_knn_matches_scikit_learn():
    data, tested = blobs(3), blobs(3, seed=1).examples
    neighbours = NearestNeighbours(data, k=7)
    original = KNeighborsClassifier(7).fit(neighbours.scaler.points(data.examples), data.classes)
    expected = original.predict_proba(scaled(neighbours, tested))
    assert exported(neighbours, data, tested) == pytest.approx(expected, abs=1e-6)


def test_naive_bayes_matches_scikit_learns_kernel_densities():
    data, tested = blobs(3), blobs(3, 50, seed=1).examples
    bayes = KernelBayes(data, bandwidth=0.3)
    columns = list(zip(bayes.points.numpy(), scaled(bayes, tested).T, strict=True))
    logs = [
        sum(
            KernelDensity(bandwidth=0.3)
            .fit(known[data.classes == label, None])
            .score_samples(new[:, None])
            for known, new in columns
        )
        for label in range(3)
    ]
    assert exported(bayes, data, tested) == pytest.approx(softmax(logs, axis=0).T, abs=1e-4)


@pytest.mark.parametrize(
    ("task", "name", "shape"),
    [
        ("vowel", "blstm-mfcc", lambda n: (3 + n % 5, 25)),
        ("proficiency", "lstm-pauses", lambda n: (10 - n % 2, 14)),
        ("aspiration", "cnn", lambda n: (2, 24, 25)),
    ],
)
def test_a_network_learns_and_matches_torch_in_padded_batches(task, name, shape):
    torch.manual_seed(0)
    data, tested = blobs(2, 200, shape, shift=4), blobs(2, 20, shape, seed=1, shift=4)
    method = find_method(task, name).with_settings(epochs=8)
    network = method.fit(data, **method.settings)
    with torch.no_grad():
        alone = [network(torch.from_numpy(example)[None])[0].numpy() for example in tested.examples]

    found = exported(network, data, tested.examples)

    assert found == pytest.approx(np.array(alone), abs=1e-4)
    assert np.mean(found.argmax(axis=1) == tested.classes) >= 0.9


def test_a_missing_value_is_taken_for_the_training_mean():
    data = blobs(3)
    data.examples[0][1] = np.nan
    machine = fit_svm(data, c=1, gamma_scale=1)
    filled = np.nan_to_num(data.examples[0], nan=np.nanmean(data.examples, axis=0)[1])
    missing, mean = exported(machine, data, [data.examples[0], filled])
    assert missing == pytest.approx(mean, abs=1e-5)


def test_yes_or_no_features_are_not_stretched():
    scaler = Scaler.standardising([np.array([n == 0, 100.0 * n]) for n in range(50)])
    assert scaler(torch.tensor([1.0, 2450.0])).tolist() == [1, 0]


def test_there_is_a_recipe_for_each_of_the_papers_thirteen_models():
    assert len({method.name for method in PAPERS}) == 13
