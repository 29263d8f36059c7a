"""`praat-capt experiment`: listening experiments that run in Praat."""

import functools
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from typing import Any

import click

from praat_capt.batch.finding import Inputs
from praat_capt.batch.reading import speaker_takes
from praat_capt.cli import studies
from praat_capt.cli.messages import tell
from praat_capt.cli.options import Command, input_options, with_options
from praat_capt.pipeline import Take
from praat_capt.research.evaluation.tables import replace_tables
from praat_capt.research.experiments import choice, dictation, folder, nativeness, phrases, scoring
from praat_capt.research.experiments.design import Design
from praat_capt.settings import Settings

_Speakers = Iterator[list[Take]]
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

_creation_options = with_options(
    click.option(
        "-o",
        "--output",
        type=click.Path(path_type=Path),
        default="capt_experiment",
        metavar="DIR",
        help="A new folder for the experiment, capt_experiment by default.",
    ),
    click.option("--seed", default=0, help="The same seed gives the same orders."),
    click.option(
        "--listeners",
        type=click.IntRange(1, 1000),
        default=10,
        show_default=True,
        help="How many different orders to make.",
    ),
    input_options,
)


def _creating(design_of: Callable[..., Design]) -> Command:
    """A command that writes a design, which is made from one speaker's takes at a time."""

    @functools.wraps(design_of)
    def run(inputs: Inputs, output: Path, seed: int, **options: Any) -> None:
        folder.check_is_free(output)
        with studies.reporting_failures() as fail:
            speakers, settings = speaker_takes(inputs, fail), inputs.settings
            design = design_of(speakers, settings, Random(seed), **options)
            stimuli = folder.write(design, seed, settings.language, output)
            voices = {item.take.speaker.name for item in stimuli}
            for note in design.notes:
                tell(note)
            click.echo(
                f"Stimuli: {len(stimuli)}. Speakers: {len(voices)}. "
                f"Trials for each listener: {len(design.orders[0])}.\n"
                f"For each listener, open {output / folder.SCRIPT} in Praat and run it."
            )

    return _creation_options(run)


def _released(speakers: _Speakers) -> list[Take]:
    return [take.released() for own in speakers for take in own]


@click.group("experiment")
def command() -> None:
    """Create and score listening experiments that run in Praat."""


@command.group()
def create() -> None:
    """Cut an experiment's stimuli from recordings, and write it for Praat."""


@create.command("choice")
@click.option("--words", default="", metavar="pat,pet,...", help="The target words.")
@click.option("--word-sets", type=_FILE, metavar="FILE.csv", help="Your own sets of four choices.")
@click.option(
    "--vowel-model",
    "models",
    multiple=True,
    metavar="NAME",
    help="A model to compare with the listeners; can be repeated. By default, all shipped ones.",
)
@_creating
def create_choice(speakers: _Speakers, settings: Settings, rng: Random, **options: Any) -> Design:
    """Pick among four words that differ in vowel and coda voicing."""
    sets = choice.read_word_sets(options["word_sets"] or choice.WORD_SETS, settings.language)
    models = choice.vowel_models(options["models"], settings)
    said = [word for takes in speakers for word in choice.monosyllables(takes, models)]
    targets = options["words"].replace(",", " ").split()
    return choice.design(said, sets, targets, options["listeners"], rng)


@create.command("nativeness")
@_creating
def create_nativeness(speakers: _Speakers, _: Settings, rng: Random, listeners: int) -> Design:
    """Rate each speaker from 1 to 7."""
    return nativeness.design(_released(speakers), listeners, rng)


@create.command("dictation")
@click.option("--phrases", "listed", type=_FILE, metavar="FILE", help="Your phrases, one a line.")
@click.option("--native", metavar="SPEAKER", help="The native speaker of the practice item.")
@_creating
def create_dictation(
    speakers: _Speakers, settings: Settings, rng: Random, **options: Any
) -> Design:
    """Type short phrases, each heard from one speaker and at most twice."""
    given = phrases.read(options["listed"]) if options["listed"] else []
    native, listeners = options["native"], options["listeners"]
    return dictation.design(_released(speakers), given, native, settings.language, listeners, rng)


@command.command()
@click.argument("experiment", metavar="DIR", type=click.Path(path_type=Path))
@click.argument("results", nargs=-1, type=click.Path(path_type=Path))
@studies.naming_the_extra()
def score(experiment: Path, results: tuple[Path, ...]) -> None:
    """Score the listeners' result files: those in DIR/results, or else RESULTS."""
    tables, notes = scoring.score(experiment, results)
    with studies.output_folder(experiment / "scores") as scores:
        replace_tables(scores, "score", tables)
    shown = [table.text() for table in tables if table.name != "answers"]
    click.echo("\n\n".join([*shown, *notes, f"The tables are in {scores.path}."]))
