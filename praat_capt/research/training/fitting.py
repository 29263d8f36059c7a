"""From labelled tokens to a tested ONNX classifier, for shipped models and users' alike."""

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
from praat_capt.research.evaluation import protocols
from praat_capt.research.evaluation.measuring import has_levels
from praat_capt.research.evaluation.metrics import macro_recall
from praat_capt.research.evaluation.protocols import Split
from praat_capt.research.evaluation.tokens import Token
from praat_capt.research.training.adaptation import stacked
from praat_capt.research.training.classifiers import TrainingSet
from praat_capt.research.training.export import to_onnx
from praat_capt.research.training.methods import Method
from praat_capt.settings import DEFAULT_MODEL

_FEWEST_PHONES, _FEWEST_UTTERANCES = 20, 6
_FEW_TOKENS = 2000


@dataclass(frozen=True)
class TrainedModel:
    graph: onnx.ModelProto
    card: Card


def fit(method: Method, tokens: Sequence[Token], seed: int) -> TrainedModel:
    examples = [example for token in tokens for example in token.examples]
    answers = [token.label for token in tokens for _ in token.examples]
    labels = tuple(sorted(set(answers)))
    if len(labels) < 2:
        raise UsageError(
            "With some speakers held out for testing, only one label is left to train on. "
            "Give each label tokens from at least two speakers."
        )
    torch.manual_seed(seed)
    levels = {"levels_from": method.levels_from} if has_levels(method.task) else {}
    card = Card(method.task, method.name, method.features, labels, {**method.settings, **levels})
    if method.name == DEFAULT_MODEL:
        return _adapt(method, card, examples, answers)
    return TrainedModel(_graph(method, examples, answers, labels), card)


def unchanged(task: str) -> TrainedModel:
    """The default model, for a user who has nothing to teach it but boundaries."""
    card = load_model(task, DEFAULT_MODEL).card
    credit = f"Built on the default model: {card.training_data}"
    return TrainedModel(
        onnx.load(model_path(task, DEFAULT_MODEL)), replace(card, training_data=credit)
    )


def predict(trained: TrainedModel, tokens: Sequence[Token]) -> list[Token]:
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


def search(method: Method, validation: Split, seed: int) -> Method:
    """The method with the settings from its grid that give the highest macro recall."""
    candidates = [
        method.with_settings(**dict(zip(method.grid, values, strict=True)))
        for values in itertools.product(*method.grid.values())
    ]

    def score(candidate: Method) -> float:
        found = predict(fit(candidate, validation[0], seed), validation[1])
        return macro_recall([t.label for t in found], [t.predicted for t in found])

    return max(tqdm(candidates, "Grid search", leave=False, disable=None), key=score)


def described(tokens: Sequence[Token]) -> str:
    """How much there is to learn from, for a card."""
    examples = sum(len(token.examples) for token in tokens)
    parts = f"{examples:,} segments of " if examples > len(tokens) else ""
    speakers = len({token.speaker for token in tokens})
    return f"{parts}{len(tokens):,} tokens from {speakers} speaker{'s' * (speakers != 1)}"


def train(method: Method, tokens: Sequence[Token], seed: int) -> TrainedModel:
    """A search holds out some of these same speakers, so it never sees the tested ones."""
    if method.grid_search:
        if len({token.speaker for token in tokens}) < 2:
            raise UsageError("--grid-search needs at least three speakers. Leave it out.")
        method = search(method, protocols.held_out(tokens, seed), seed)
    return fit(method, tokens, seed)


def tested(method: Method, splits: Sequence[Split], seed: int) -> list[list[Token]]:
    """Each split's tested tokens, answered by a model of its other tokens."""
    progress = tqdm(splits, f"Testing {method.name}", leave=False, disable=None)
    return [predict(train(method, known, seed), new) for known, new in progress]


def held_out(method: Method, tokens: Sequence[Token], seed: int) -> list[Token]:
    """A fifth of the speakers, answered. Where that is quick and few, each fifth in turn."""
    is_slow = len(tokens) > _FEW_TOKENS or "epochs" in method.settings
    splits = protocols.fifths(tokens, seed)[: 1 if is_slow else None]
    return [token for run in tested(method, splits, seed) for token in run]


def check(method: Method, tokens: Sequence[Token], one_speaker: bool = False) -> None:
    """Refuse tokens that nothing could be learnt from, or that no test would mean anything on."""
    usable = [token for token in tokens if token.examples]
    labels = Counter(token.label for token in usable)
    fewest = max(_FEWEST_UTTERANCES if has_levels(method.task) else _FEWEST_PHONES, 2 * len(labels))
    if len({token.speaker for token in usable}) == 1 and not one_speaker:
        raise UsageError(
            f"All the labelled tokens are from one speaker, {usable[0].speaker}, so a model could "
            "not be tested on another. Add recordings of other speakers."
        )
    if len(labels) == 1:
        kind = f"level by {method.levels_from}" if has_levels(method.task) else "label"
        raise UsageError(
            f'Every token has the same {kind}, "{usable[0].label}", so there is only one class. '
            "Give tokens of at least two."
        )
    if len(usable) < fewest:
        raise UsageError(
            f"Too few labelled tokens: {len(usable)}, with {len(labels)} different labels. "
            f"Label at least {fewest}."
        )


def _adapt(
    method: Method, card: Card, examples: list[np.ndarray], answers: list[str]
) -> TrainedModel:
    default = load_model(method.task, DEFAULT_MODEL)
    credit = f"Built on the default model: {default.card.training_data}"
    card = replace(card, training_data=credit, licence=default.card.licence, encoder=encoder_name())
    shipped = None if has_levels(method.task) else default  # that one is no classifier
    known = shipped.card.labels if shipped else ()
    # Corrections need not show every shipped label, but a user's own set replaces them all.
    novel = tuple(label for label in card.labels if label not in known)
    labels = known + novel if 2 * len(novel) < len(card.labels) else card.labels
    inherited = np.array([np.array(labels) == label for label in known]).reshape(-1, len(labels))
    if shipped:
        examples = list(np.hstack([examples, shipped.probabilities(examples)]))
    graph = _graph(method.with_settings(inherited=inherited), examples, answers, labels)
    if not shipped:
        return TrainedModel(graph, card)
    return TrainedModel(
        stacked(onnx.load(model_path(method.task, DEFAULT_MODEL)), graph),
        replace(card, labels=labels, settings={**shipped.card.settings, **card.settings}),
    )


def _graph(
    method: Method, examples: Sequence[np.ndarray], answers: Sequence[str], labels: Sequence[str]
) -> onnx.ModelProto:
    counts = Counter(answers)
    weights = np.array([len(answers) / len(counts) / (counts[label] or 1) for label in labels])
    classes = np.array([labels.index(answer) for answer in answers], np.int64)
    data = TrainingSet(examples, classes, weights if method.class_weights else np.ones(len(labels)))
    return to_onnx(method.fit(data, **method.settings), examples[0])
