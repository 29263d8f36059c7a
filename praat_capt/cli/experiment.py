"""`praat-capt experiment`: listening experiments that run in Praat."""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from praat_capt.batch.inputs import Inputs
from praat_capt.batch.takes import Take, speaker_takes
from praat_capt.cli.extras import train_extra
from praat_capt.cli.options import input_options, with_options
from praat_capt.research.experiments import choice, dictation, folder, nativeness, phrases, takes
from praat_capt.research.experiments.design import Design
from praat_capt.settings import Settings

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

_common_options = with_options(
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


class _Creation:
    """One run of `experiment create`, which goes on past a bad recording."""

    def __init__(self, inputs: Inputs, output: Path, seed: int, listeners: int) -> None:
        folder.check_is_free(output)
        self.inputs, self.output, self.seed, self.listeners = inputs, output, seed, listeners
        self.settings = Settings(language=inputs.language)
        self.rng = random.Random(seed)
        self.failed = False

    def speakers(self) -> Iterator[list[Take]]:
        return speaker_takes(self.inputs, self._fail)

    def write(self, design: Design) -> None:
        stimuli = folder.write(design, self.seed, self.settings.english, self.output)
        for note in design.notes:
            click.echo(note)
        click.echo(
            f"Stimuli: {len(stimuli)}. Speakers: {len({item.take.speaker for item in stimuli})}. "
            f"Trials for each listener: {len(design.orders[0])}.\n"
            f"For each listener, open {self.output / 'run.praat'} in Praat and run it."
        )
        if self.failed:
            raise SystemExit(1)

    def _fail(self, _file: str, message: str) -> None:
        self.failed = True
        click.echo(message, err=True)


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
@_common_options
def create_choice(
    words: str, word_sets: Path | None, models: tuple[str, ...], **common: Any
) -> None:
    """Pick among four words that differ in vowel and coda voicing."""
    run = _Creation(**common)
    sets = choice.read_word_sets(word_sets or choice.WORD_SETS, run.settings.english)
    chosen = takes.vowel_models(models, run.settings)
    found = [take for own in run.speakers() for take in takes.with_vowels(own, chosen)]
    run.write(choice.design(found, sets, words.replace(",", " ").split(), run.listeners, run.rng))


@create.command("nativeness")
@_common_options
def create_nativeness(**common: Any) -> None:
    """Rate each speaker from 1 to 7."""
    run = _Creation(**common)
    found = [take for own in run.speakers() for take in takes.plain(own)]
    run.write(nativeness.design(found, run.listeners, run.rng))


@create.command("dictation")
@click.option("--phrases", "listed", type=_FILE, metavar="FILE", help="Your phrases, one a line.")
@click.option("--native", metavar="SPEAKER", help="The native speaker of the practice item.")
@_common_options
def create_dictation(listed: Path | None, native: str | None, **common: Any) -> None:
    """Type short phrases, each heard from one speaker and at most twice."""
    run = _Creation(**common)
    given = phrases.read(listed) if listed else []
    found = [take for own in run.speakers() for take in takes.plain(own)]
    run.write(dictation.design(found, given, native, run.settings.english, run.listeners, run.rng))


@command.command()
@click.argument("experiment", metavar="DIR", type=click.Path(path_type=Path))
@click.argument("results", nargs=-1, type=click.Path(path_type=Path))
def score(experiment: Path, results: tuple[Path, ...]) -> None:
    """Score the listeners' result files: those in DIR/results, or else RESULTS."""
    with train_extra():
        from praat_capt.research.evaluation.saving import save_tables
        from praat_capt.research.experiments import scoring

    tables, notes = scoring.score(experiment, results)
    save_tables(tables, experiment / "scores")
    shown = [table.text() for table in tables if table.name != "answers"]
    click.echo("\n\n".join([*shown, *notes, f"The tables are in {experiment / 'scores'}."]))
