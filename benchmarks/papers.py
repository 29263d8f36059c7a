"""The papers' models on held-out speakers: `python -m benchmarks.papers --help`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from benchmarks.corpus_runs import FOLDER
from praat_capt.inference.catalogue import SHIPPED
from praat_capt.inference.models import load_model
from praat_capt.phones import ASPIRATED, HILLENBRAND_VOWELS, THESIS_VOWELS, UNASPIRATED
from praat_capt.research.evaluation import metrics, scores
from praat_capt.research.evaluation.agreement import cohen_kappa
from praat_capt.research.evaluation.tokens import Token, grouped
from praat_capt.settings import Settings
from recipes.corpora.manifest import read_manifest
from recipes.papers.corpus_tokens import by_speaker, measured, with_learner_levels

Row = tuple[Path, str, str]
"""The model, the test and its result."""


def answers(
    prepared: Path, corpus: str, split: str, settings_of: Mapping[Path, Settings]
) -> dict[Path, list[Token]]:
    """Every model hears a speaker in turn, so that the sounds are read once."""
    found: dict[Path, list[Token]] = {model: [] for model in settings_of}
    for takes in by_speaker(prepared, corpus, split):
        for model, settings in settings_of.items():
            found[model] += measured(takes, settings)
    return found


def rows_of(model: Path, test: str, tokens: Sequence[Token], *wanted: str) -> Iterator[Row]:
    figures = scores.described(tokens, levels="flexible accuracy" in wanted)
    counts = f"{len(tokens)} tokens, {sum(token.predicted is None for token in tokens)} skipped"
    for name in wanted:
        yield model, f"{test}: {name}", f"{figures[name]}; {counts}"


def vowel_rows(prepared: Path, split: str, models: Sequence[Path]) -> Iterator[Row]:
    votes = {item.name: item.listener_votes for item in read_manifest(prepared, "hillenbrand")}
    for corpus, test, vowels in (
        ("librispeech", "LibriSpeech, 10 vowels", THESIS_VOWELS),
        ("hillenbrand", "Hillenbrand, 12 vowels", HILLENBRAND_VOWELS),
    ):
        settings = {m: Settings.of(only="vowel", vowel_model=str(m), vowels=vowels) for m in models}
        for model, tokens in answers(prepared, corpus, split, settings).items():
            tokens = [token for token in tokens if token.label in vowels]
            yield from rows_of(model, test, tokens, "accuracy", "macro recall")
            if corpus == "hillenbrand":
                pairs = [
                    (vowel, token.predicted or "")
                    for token in tokens
                    for vowel, count in votes[token.file].items()
                    for _ in range(count)
                ]
                yield model, f"{test}: kappa with listeners", f"{cohen_kappa(pairs).value:.3f}"


def aspiration_rows(prepared: Path, split: str, models: Sequence[Path]) -> Iterator[Row]:
    settings = {m: Settings.of(only="aspiration", aspiration_model=str(m)) for m in models}
    for model, found in answers(prepared, "librispeech", split, settings).items():
        tokens = [
            token.answered(token.predicted if token.predicted in (ASPIRATED, None) else UNASPIRATED)
            for token in found
            if token.label
        ]
        yield from rows_of(model, "LibriSpeech /p t k/", tokens, "accuracy", "macro recall")
        for phone, own in sorted(grouped(tokens, lambda token: token.phone).items()):
            yield from rows_of(model, f"LibriSpeech /{phone.lower()}/", own, "macro recall")


def proficiency_rows(prepared: Path, split: str, models: Sequence[Path]) -> Iterator[Row]:
    loaded = {model: load_model("proficiency", str(model)) for model in models}
    settings = {m: Settings.of(only="proficiency", proficiency_model=str(m)) for m in models}
    for name in {model.card.features for model in loaded.values()}:
        settings[Path(name)] = Settings.of(only="proficiency", keep_features=name)
    found = answers(prepared, "speechocean762", split, settings)
    for path, model in loaded.items():
        levels = prepared, model.card.settings["levels_from"], len(model.card.labels)
        tokens = with_learner_levels(found[path], *levels)
        wanted = "accuracy", "flexible accuracy", "Pearson r, utterances", "Pearson r, speakers"
        yield from rows_of(path, "speechocean762", tokens, *wanted)
        # The paper scores each segment by itself.
        whole = with_learner_levels(found[Path(model.card.features)], *levels)
        segments = [replace(t, examples=(example,)) for t in whole for example in t.examples]
        heard = model.probabilities([t.examples[0] for t in segments]).argmax(axis=1) + 1
        truth = np.array([int(token.label) for token in segments])
        for metric in (metrics.accuracy, metrics.flexible_accuracy):
            estimate = metrics.bootstrap(metric, [t.speaker for t in segments], truth, heard)
            result = f"{estimate} (best constant {metrics.best_constant(metric, truth)[1]:.3f})"
            yield path, f"speechocean762, segments: {metric.__name__.replace('_', ' ')}", result


_ROWS = {"vowel": vowel_rows, "aspiration": aspiration_rows, "proficiency": proficiency_rows}


@click.command()
@click.argument("prepared", type=FOLDER)
@click.argument("tasks", nargs=-1, type=click.Choice(list(_ROWS)))
@click.option("--models", "folder", type=FOLDER, default=SHIPPED, help="Of TASK-NAME.onnx files.")
@click.option("--development", is_flag=True, help="Use the speakers that settings are chosen on.")
@click.option("--write-cards", is_flag=True, help="Put the figures in the models' cards.")
def main(
    prepared: Path, tasks: tuple[str, ...], folder: Path, development: bool, write_cards: bool
) -> None:
    """PREPARED holds the corpus manifests. Each corpus speaker's recordings are pooled."""
    for task in tasks or _ROWS:
        models = sorted(set(folder.glob(f"{task}-*.onnx")) - {folder / f"{task}-capt.onnx"})
        rows = _ROWS[task](prepared, "validation" if development else "test", models)
        for model, own in grouped(rows, lambda row: str(row[0])).items():
            figures = {test: result for _, test, result in own}
            click.echo(
                "\n".join([Path(model).stem, *(f"  {k:<52}{v}" for k, v in figures.items())])
            )
            if write_cards:
                from recipes.figures import add_figures

                add_figures(Path(model), figures)


if __name__ == "__main__":
    main()
