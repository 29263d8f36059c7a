"""How well each model did, as the papers tabulate it."""

import math
import statistics
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from praat_capt.research.evaluation import metrics
from praat_capt.research.evaluation.metrics import Estimate, bootstrap
from praat_capt.research.evaluation.tables import Cell, StudyTable
from praat_capt.research.evaluation.tokens import Token, grouped

Runs = Sequence[Sequence[Token]]
"""One model's answered tokens, by fold and repeat."""

_SKIPPED = "(skipped)"
_CLASS_METRICS = {
    "accuracy": metrics.accuracy,
    "macro precision": metrics.macro_precision,
    "macro recall": metrics.macro_recall,
    "macro F1": metrics.macro_f1,
}


def figures(tokens: Sequence[Token], levels: bool) -> dict[str, tuple[Estimate, float | None]]:
    """Each measure with its interval over speakers, and what the best constant answer scores."""
    speakers, found = [token.speaker for token in tokens], {}

    def add(name: str, metric: metrics.Metric, *columns: metrics.Column) -> None:
        constant = metrics.best_constant(metric, columns[0])[1]
        found[name] = bootstrap(metric, speakers, *columns), constant

    if not any(token.gives_total for token in tokens):
        # Numbers resample far faster than text.
        pairs = [(token.label, token.predicted or _SKIPPED) for token in tokens]
        truth, predicted = np.unique(pairs, return_inverse=True)[1].reshape(-1, 2).T
        for name, metric in _CLASS_METRICS.items():
            add(name, metric, truth, predicted)
        if levels and all(token.label.isdecimal() for token in tokens):
            numbers = np.array([(token.label, token.score) for token in tokens], float)
            add("flexible accuracy", metrics.flexible_accuracy, *numbers.T)
    rated = [token for token in tokens if token.rating is not None]
    return {**found, **(_correlations(rated) if rated else {})}


def described(tokens: Sequence[Token], levels: bool) -> dict[str, str]:
    """The figures in words, as a model's card holds them."""
    return {
        name: str(estimate) + ("" if constant is None else f" (best constant {constant:.3f})")
        for name, (estimate, constant) in figures(tokens, levels).items()
    }


def summary(runs_of: Mapping[str, Runs], levels: bool) -> StudyTable:
    rows: list[list[Cell]] = []
    for model, runs in runs_of.items():
        tokens = pooled(runs)
        counts = [len(tokens), sum(token.predicted is None for token in tokens)]
        counts.append(len({token.speaker for token in tokens}))
        for name, (estimate, constant) in figures(tokens, levels).items():
            rows.append(
                [model, name, estimate.value, estimate.low, estimate.high, constant, *counts]
            )
    columns = ["value", "low", "high", "best_constant", "tokens", "skipped", "speakers"]
    title = "Scores, with 95% intervals over speakers. A skipped token counts as wrong."
    return StudyTable("summary", title, ["model", "measure", *columns], rows)


def details(runs_of: Mapping[str, Runs]) -> Iterator[StudyTable]:
    """The tables below the summary that have anything in them."""
    tokens_of = {model: pooled(runs) for model, runs in runs_of.items()}
    classified = {m: ts for m, ts in tokens_of.items() if not any(t.gives_total for t in ts)}
    tables = [
        _spread({model: runs for model, runs in runs_of.items() if model in classified}),
        _per_class(classified),
        _confusions(classified),
        _per("phone", classified, lambda token: token.phone),
        _per("speaker", tokens_of, lambda token: token.speaker),
    ]
    return (table for table in tables if table.rows)


def predictions(runs_of: Mapping[str, Runs]) -> StudyTable:
    columns = "file speaker model run start end phone label predicted rating score".split()  # noqa: SIM905
    rows: list[list[Cell]] = [
        [t.file, t.speaker, model, n, t.span.start, t.span.end, *_answer(t)]
        for model, runs in runs_of.items()
        for n, run in enumerate(runs, 1)
        for t in run
    ]
    return StudyTable("predictions", "Every answer", columns, rows)


def _answer(token: Token) -> tuple[Cell, ...]:
    return token.phone, token.label, token.predicted, token.rating, token.score


def _correlations(tokens: Sequence[Token]) -> dict[str, tuple[Estimate, None]]:
    by_speaker = grouped(tokens, lambda token: token.speaker)
    pairs = np.array([(token.rating, token.score) for token in tokens], float)
    means = np.array([_means(own) for own in by_speaker.values()])
    speakers = [token.speaker for token in tokens]
    return {
        "Pearson r, utterances": (bootstrap(metrics.pearson, speakers, *pairs.T), None),
        "Pearson r, speakers": (bootstrap(metrics.pearson, list(by_speaker), *means.T), None),
    }


def _means(tokens: Sequence[Token]) -> list[float]:
    """The mean rating and the mean score."""
    columns = zip(*((token.rating, token.score) for token in tokens), strict=True)
    known = ([value for value in column if value is not None] for column in columns)
    return [statistics.fmean(values) if values else math.nan for values in known]


def _spread(runs_of: Mapping[str, Runs]) -> StudyTable:
    rows: list[list[Cell]] = []
    for model, runs in runs_of.items():
        if len(runs) > 1:
            scores = [_accuracy(run) for run in runs]
            mean = metrics.mean_of_runs(scores)
            spread = statistics.stdev(scores), min(scores), max(scores)
            rows.append([model, len(runs), mean.value, mean.low, mean.high, *spread])
    columns = ["model", "runs", "mean", "low", "high", "sd", "worst", "best"]
    return StudyTable(
        "runs", "Accuracy over folds and repeats, with a 95% t interval", columns, rows
    )


def _per_class(tokens_of: Mapping[str, Sequence[Token]]) -> StudyTable:
    rows: list[list[Cell]] = []
    for model, tokens in tokens_of.items():
        truth = [token.label for token in tokens]
        scores = metrics.class_scores(truth, [token.predicted for token in tokens])
        rows += ([model, label, truth.count(label), *row] for label, row in scores.items())
    columns = ["model", "label", "tokens", "precision", "recall", "f1"]
    return StudyTable("classes", "By label", columns, rows)


def _confusions(tokens_of: Mapping[str, Sequence[Token]]) -> StudyTable:
    counts = Counter(
        (model, token.label, token.predicted or _SKIPPED)
        for model, tokens in tokens_of.items()
        for token in tokens
    )
    answers = sorted({label for _, *labels in counts for label in labels})
    rows: list[list[Cell]] = [
        [model, label, *(counts[model, label, answer] for answer in answers)]
        for model, tokens in tokens_of.items()
        for label in sorted({token.label for token in tokens})
    ]
    title = "Confusions: a row is the true label, and a column is the answer"
    return StudyTable("confusions", title, ["model", "true label", *answers], rows)


def _per(
    name: str, tokens_of: Mapping[str, Sequence[Token]], key: Callable[[Token], str]
) -> StudyTable:
    rated = any(token.rating is not None for tokens in tokens_of.values() for token in tokens)
    rows: list[list[Cell]] = [
        [model, kind, len(own), _accuracy(own), *(_means(own) if rated else [])]
        for model, tokens in tokens_of.items()
        for kind, own in sorted(grouped(tokens, key).items())
        if kind
    ]
    columns = ["model", name, "tokens", "accuracy", *(["rating", "score"] if rated else [])]
    return StudyTable(f"by_{name}", f"By {name}", columns, rows)


def _accuracy(tokens: Sequence[Token]) -> float:
    if any(token.gives_total for token in tokens):
        return math.nan
    return metrics.accuracy([t.label for t in tokens], [t.predicted for t in tokens])


def pooled(runs: Runs) -> list[Token]:
    return [token for run in runs for token in run]
