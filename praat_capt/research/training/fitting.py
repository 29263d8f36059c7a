"""The one path from labelled tokens to an ONNX classifier, for shipped models and users' alike."""

import itertools
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import onnx
import onnxruntime
import torch
from tqdm import tqdm

from praat_capt.errors import UsageError
from praat_capt.inference.card import Card
from praat_capt.inference.catalogue import model_path
from praat_capt.inference.models import Model, encoder_name, load_model
from praat_capt.research.evaluation.metrics import macro_recall
from praat_capt.research.evaluation.protocols import Split
from praat_capt.research.evaluation.tokens import Token
from praat_capt.research.training.classifiers.adaptation import stacked
from praat_capt.research.training.classifiers.data import TrainingSet
from praat_capt.research.training.classifiers.exporting import to_onnx
from praat_capt.research.training.recipes import ADAPTED, Recipe


@dataclass(frozen=True)
class Trained:
    graph: onnx.ModelProto
    card: Card


def fit(recipe: Recipe, tokens: Sequence[Token], seed: int, weighted: bool = True) -> Trained:
    """`weighted` makes every label count alike, however few its tokens."""
    examples = [example for token in tokens for example in token.examples]
    answers = [token.label for token in tokens for _ in token.examples]
    labels = tuple(sorted(set(answers)))
    if len(labels) < 2:
        raise UsageError(
            "With some speakers held out for testing, only one label is left to train on. "
            "Give each label tokens from at least two speakers."
        )
    torch.manual_seed(seed)
    levels = {"levels_from": recipe.levels_from} if recipe.task == "proficiency" else {}
    card = Card(recipe.task, recipe.name, recipe.features, labels, {**recipe.settings, **levels})
    if recipe.name == ADAPTED:
        return _adapt(recipe, card, examples, answers, weighted)
    classifier = recipe.fit(_training_set(examples, answers, labels, weighted), **recipe.settings)
    return Trained(to_onnx(classifier, examples[0]), card)


def predict(trained: Trained, tokens: Sequence[Token]) -> list[Token]:
    """The tokens with the ONNX graph's answers. An utterance's segments are averaged."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    session = onnxruntime.InferenceSession(
        trained.graph.SerializeToString(), options, ["CPUExecutionProvider"]
    )
    rows = Model(trained.card, session).probabilities([e for t in tokens for e in t.examples])
    parts = np.split(rows, np.cumsum([len(token.examples) for token in tokens])[:-1])
    return [
        token.answered(trained.card.labels[part.mean(axis=0).argmax()] if len(part) else None)
        for token, part in zip(tokens, parts, strict=True)
    ]


def search(recipe: Recipe, validation: Split, seed: int, weighted: bool = True) -> Recipe:
    """The recipe with the settings from its grid that give the highest macro recall."""
    candidates = [
        recipe.with_settings(**dict(zip(recipe.grid, values, strict=True)))
        for values in itertools.product(*recipe.grid.values())
    ]

    def score(candidate: Recipe) -> float:
        tested = predict(fit(candidate, validation[0], seed, weighted), validation[1])
        return macro_recall([t.label for t in tested], [t.predicted for t in tested])

    return max(tqdm(candidates, "Grid search", leave=False, disable=None), key=score)


def described(tokens: Sequence[Token]) -> str:
    """How much there is to learn from, for a card."""
    examples = sum(len(token.examples) for token in tokens)
    parts = f"{examples:,} segments of " if examples > len(tokens) else ""
    return f"{parts}{len(tokens):,} tokens from {len({token.speaker for token in tokens})} speakers"


def _adapt(
    recipe: Recipe, card: Card, examples: list[np.ndarray], answers: list[str], weighted: bool
) -> Trained:
    default = load_model(recipe.task, ADAPTED)
    credit = f"Built on the default model: {default.card.training_data}"
    card = replace(card, training_data=credit, licence=default.card.licence, encoder=encoder_name())
    shipped = None if recipe.task == "proficiency" else default  # that one is no classifier
    known = shipped.card.labels if shipped else ()
    # Corrections need not show every shipped label, but a user's own set replaces them all.
    novel = tuple(label for label in card.labels if label not in known)
    labels = known + novel if 2 * len(novel) < len(card.labels) else card.labels
    inherited = np.array([np.array(labels) == label for label in known]).reshape(-1, len(labels))
    if shipped:
        examples = list(np.hstack([examples, shipped.probabilities(examples)]))
    data = _training_set(examples, answers, labels, weighted)
    graph = to_onnx(recipe.fit(data, **recipe.settings, inherited=inherited), examples[0])
    if not shipped:
        return Trained(graph, card)
    return Trained(
        stacked(onnx.load(model_path(recipe.task, ADAPTED)), graph),
        replace(card, labels=labels, settings={**shipped.card.settings, **card.settings}),
    )


def _training_set(
    examples: Sequence[np.ndarray], answers: Sequence[str], labels: Sequence[str], weighted: bool
) -> TrainingSet:
    counts = Counter(answers)
    weights = [len(answers) / len(counts) / (counts[label] or 1) for label in labels]
    index = {label: n for n, label in enumerate(labels)}
    classes = np.array([index[answer] for answer in answers], np.int64)
    return TrainingSet(examples, classes, np.array(weights) if weighted else np.ones(len(labels)))
