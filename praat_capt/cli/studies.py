"""What the research commands share: their options, their failures and their output."""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from praat_capt.batch.finding import Inputs
from praat_capt.cli.messages import tell, tell_failure
from praat_capt.cli.options import with_options
from praat_capt.errors import Message, UsageError, how_to_add
from praat_capt.ownership import OutputFolder
from praat_capt.research.evaluation.labelling import LabelOptions, ModelNeeds
from praat_capt.research.evaluation.measuring import has_levels
from praat_capt.research.evaluation.ratings import Ratings
from praat_capt.settings import Settings
from praat_capt.tasks.proficiency.paper_features import SEGMENT_LENGTHS_S
from praat_capt.tasks.table import TASKS

if TYPE_CHECKING:
    from praat_capt.research.training.methods import Method

task_argument = click.argument("task", type=click.Choice(list(TASKS), case_sensitive=False))

label_options = with_options(
    click.option("--label-tier", metavar="TIER", help="The name or number of the labels' tier."),
    click.option("--checked", is_flag=True, help="Use only the tokens that you have reviewed."),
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

tables_option = click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Also write the tables here, as CSV, in place of an earlier run's.",
)


def labelling_of(task: str, settings: Settings, options: Mapping[str, Any]) -> LabelOptions:
    tier, table = options["label_tier"], options["labels"]
    if tier and table:
        raise UsageError("--label-tier and --labels both give the labels. Use one of them.")
    if not has_levels(task) and (options["levels_from"] or options["levels"]):
        raise UsageError(f"The {task} task has no levels. Leave out --levels and --levels-from.")
    if has_levels(task) and not settings.language.has_model(task):
        raise UsageError("Proficiency is rated in English only.", "Leave out {--language}.")
    if has_levels(task) and options["checked"]:
        raise UsageError("A review checks phones, and not utterances. Leave out --checked.")
    ratings = table and Ratings.read(table)
    return LabelOptions(
        tier, ratings, options["levels_from"], options["levels"], options["checked"]
    )


def method_of(task: str, name: str, options: Mapping[str, Any]) -> "Method":
    from praat_capt.research.training.methods import find_method

    method = find_method(task, name).with_segments(float(options["segment"] or 0))
    if options["epochs"] and "epochs" in method.settings:
        method = method.with_settings(epochs=options["epochs"])
    chosen = {name: options[name] for name in ("grid_search", "class_weights")}
    return replace(method, levels_from=options["levels_from"] or method.levels_from, **chosen)


def need_of(method: "Method", settings: Settings) -> ModelNeeds:
    settings = settings.with_options(only=method.task, keep_features=method.features)
    return ModelNeeds(settings, method.levels_from, method.levels)


def note_unnamed_speakers(inputs: Inputs) -> None:
    if not (inputs.speakers or inputs.speaker_from_folder or inputs.speaker_pattern):
        remedy = (
            "If some share a speaker, these figures are too high: "
            "{give --speakers, --speaker-from-folder or --speaker-pattern}."
        )
        tell(Message("Each recording counted as a speaker of its own.", remedy))


@contextlib.contextmanager
def reporting_failures() -> Iterator[Callable[[str], None]]:
    """A function that reports a bad recording. If it was called, the exit status is 1."""
    messages = []

    def fail(message: str) -> None:
        messages.append(message)
        tell_failure(message, prefix="")

    yield fail
    if messages:
        raise click.exceptions.Exit(1)


@contextlib.contextmanager
def naming_the_extra() -> Iterator[None]:
    """Decorates a command that may need more libraries than annotating does."""
    try:
        yield
    except ModuleNotFoundError as error:
        library = str(error.name).partition(".")[0]
        extra = "studies" if library in ("scipy", "statsmodels") else "train"
        raise UsageError(
            f"This command needs {library}, which is not installed.", how_to_add(extra)
        ) from None


@contextlib.contextmanager
def output_folder(path: Path) -> Iterator[OutputFolder]:
    """Says what was backed up, even if the writing then fails."""
    folder = OutputFolder(path)
    try:
        yield folder
    finally:
        for backup in folder.backups:
            click.echo(f"A file of yours, or one that you changed, is kept as {backup}")
