"""What `train` and `evaluate` share: where the labels are, and how a model is trained."""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from praat_capt.batch.inputs import Inputs
from praat_capt.cli.extras import train_extra
from praat_capt.cli.options import with_options
from praat_capt.errors import UsageError
from praat_capt.research.evaluation.labelling import Labelling, Need
from praat_capt.research.evaluation.ratings import Ratings
from praat_capt.settings import TASKS, Settings
from praat_capt.tasks.proficiency.paper_features import SEGMENT_LENGTHS_S

if TYPE_CHECKING:
    from praat_capt.research.training.study import Method

task_argument = click.argument("task", type=click.Choice(TASKS, case_sensitive=False))

label_options = with_options(
    click.option("--label-tier", metavar="TIER", help="The name or number of the labels' tier."),
    click.option(
        "--labels",
        type=click.Path(path_type=Path),
        metavar="FILE.csv",
        help="Ratings: a column `file` or `speaker`, and a column of numbers or level names.",
    ),
    click.option(
        "--levels-from",
        metavar="MEASURES",
        help="What proficiency levels rank: pauses, pause-length, wpm, a column of --labels, "
        "or a weighted mix such as wpm=1,nativeness=2. By default, what the model is named after.",
    ),
    click.option("--levels", type=click.IntRange(2, 20), help="How many: 4, or 5 for nativeness."),
)

training_options = with_options(
    click.option("--grid-search", is_flag=True, help="Choose the settings on validation speakers."),
    click.option(
        "--class-weights/--no-class-weights",
        default=True,
        help="Make every label count alike, however rare. On by default.",
    ),
    click.option("--epochs", type=click.IntRange(1), help="For a network: instead of its paper's."),
    click.option(
        "--segment",
        type=click.Choice([f"{seconds:g}" for seconds in SEGMENT_LENGTHS_S]),
        help="For a proficiency LSTM: the seconds that it hears at a time, 0.1 by default.",
    ),
    click.option("--seed", type=click.IntRange(0, 2**31), default=0, help="0 by default."),
)


def labelling_of(task: str, language: str, options: Mapping[str, Any]) -> Labelling:
    tier, table = options["label_tier"], options["labels"]
    if tier and table:
        raise UsageError("--label-tier and --labels both give the labels. Use one of them.")
    if task != "proficiency" and (options["levels_from"] or options["levels"]):
        raise UsageError(f"The {task} task has no levels. Leave out --levels and --levels-from.")
    if task == "proficiency" and not Settings(language=language).english:
        raise UsageError("Proficiency is rated in English only. Leave out --language.")
    return Labelling(tier, table and Ratings.read(table), options["levels_from"], options["levels"])


def method_of(task: str, name: str, options: Mapping[str, Any]) -> "Method":
    with train_extra():
        from praat_capt.research.training.recipes import find_recipe
        from praat_capt.research.training.study import Method

    recipe = find_recipe(task, name).with_segments(float(options["segment"] or 0))
    if options["epochs"] and "epochs" in recipe.settings:
        recipe = recipe.with_settings(epochs=options["epochs"])
    recipe = replace(recipe, levels_from=options["levels_from"] or recipe.levels_from)
    return Method(recipe, options["grid_search"], options["class_weights"])


def need_of(method: "Method", language: str) -> Need:
    recipe = method.recipe
    settings = Settings((recipe.task,), language, keep_features=recipe.features)
    return Need(settings, recipe.levels_from, recipe.levels)


def note_unnamed_speakers(inputs: Inputs) -> None:
    if not (inputs.speakers or inputs.speaker_from_folder or inputs.speaker_pattern):
        click.echo(
            "Each recording counted as a speaker of its own. If some share a speaker, these "
            "figures are too high: give --speakers, --speaker-from-folder or --speaker-pattern."
        )


@contextlib.contextmanager
def reporting_failures() -> Iterator[Callable[[str], None]]:
    """A function that reports a bad recording. If it was called, the exit status is 1."""
    messages = []

    def fail(message: str) -> None:
        messages.append(message)
        click.echo(message, err=True)

    yield fail
    if messages:
        raise click.exceptions.Exit(1)
