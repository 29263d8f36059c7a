"""Rebuild the papers' models: `python -m recipes.papers PREPARED [NAME...]`."""

import functools
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click
import torch

from praat_capt.inference.catalogue import SHIPPED
from praat_capt.research.evaluation.tokens import Token
from praat_capt.research.training import fitting
from praat_capt.research.training.export import save_model
from praat_capt.research.training.recipes import PAPERS, Recipe
from recipes.papers import corpus_tokens

_SEED = 0
_VOWEL_EPOCHS = 12
_REVISED = (
    " Its settings were revised once after a first version had been scored on the test speakers, "
    "so its figures are not strictly held out."
)
_SEARCHED = {"svm-phono", "svm-mfcc", "knn", "naive-bayes"}
"""For the networks, a search would take hours."""

_CREDITS = {
    "librispeech": "LibriSpeech (Panayotov et al. 2015; CC BY 4.0)",
    "hillenbrand": "Hillenbrand et al. (1995; MIT)",
    "speechocean762": "speechocean762 (Zhang et al. 2021; CC BY 4.0)",
}
_LABELS = {
    "vowel": "labelled by the dictionary",
    "aspiration": "rule-labelled by position and stress",
    "proficiency": "in equal levels of speakers by {levels_from}",
}


@click.command()
@click.argument("prepared", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("names", nargs=-1, type=click.Choice([recipe.name for recipe in PAPERS]))
@click.option("-o", "--output", type=Path, default=SHIPPED, help="The folder for the models.")
@click.option("--sentences-only", is_flag=True, help="Leave out Hillenbrand, as the thesis would.")
@click.option("--segment", type=float, help="1 or 2 seconds for the proficiency models, not 0.1.")
def main(
    prepared: Path,
    names: tuple[str, ...],
    output: Path,
    sentences_only: bool,
    segment: float | None,
) -> None:
    """Train the named models, or all of them, on the training speakers of the prepared corpora."""
    torch.set_num_threads(1)  # the order of sums, and so the weights, would depend on the cores
    corpora = {
        "vowel": ("librispeech",) if sentences_only else ("librispeech", "hillenbrand"),
        "aspiration": ("librispeech",),
        "proficiency": ("speechocean762",),
    }
    for recipe in PAPERS:
        if recipe.name in names or not names:
            _rebuild(recipe.with_segments(segment), prepared, corpora[recipe.task], output)


def _rebuild(recipe: Recipe, prepared: Path, corpora: tuple[str, ...], output: Path) -> None:
    tokens = _labelled(recipe, prepared, corpora, "train")
    if recipe.name in _SEARCHED:
        validation = _labelled(recipe, prepared, corpora, "validation")
        recipe = fitting.search(recipe, (tokens, validation), _SEED)
    is_vowel_lstm = recipe.task == "vowel" and "epochs" in recipe.settings
    if is_vowel_lstm:
        recipe = recipe.with_settings(epochs=_VOWEL_EPOCHS)
    trained = fitting.fit(recipe, tokens, _SEED)
    card = replace(
        trained.card,
        training_data=(
            f"A random sample of {' and '.join(_CREDITS[corpus] for corpus in corpora)}: "
            f"{fitting.described(tokens)}, "
            f"{_LABELS[recipe.task].format(levels_from=recipe.levels_from)}."
            f"{_REVISED if is_vowel_lstm else ''}"
        ),
        licence="GPL-3.0-or-later",
    )
    path = output / f"{recipe.task}-{recipe.name}.onnx"
    save_model(trained.graph, card, path)
    click.echo(f"{path.name}: {card.settings}. {card.training_data}")


def _labelled(
    recipe: Recipe, prepared: Path, corpora: tuple[str, ...], split: str
) -> Sequence[Token]:
    tokens = _measured(recipe.task, recipe.features, prepared, corpora, split)
    if recipe.task != "proficiency":
        return tokens
    return corpus_tokens.with_learner_levels(tokens, prepared, recipe.levels_from, recipe.levels)


@functools.lru_cache(maxsize=2)
def _measured(
    task: str, features: str, prepared: Path, corpora: tuple[str, ...], split: str
) -> list[Token]:
    if task == "vowel":
        return corpus_tokens.vowel_tokens(prepared, split, features, corpora)
    if task == "aspiration":
        return corpus_tokens.stop_tokens(prepared, split, features)
    return corpus_tokens.learner_tokens(prepared, split, features)


if __name__ == "__main__":
    main()
