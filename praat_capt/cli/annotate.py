"""`praat-capt annotate`: the tiers and the tables."""

from dataclasses import replace
from typing import Any

import click

from praat_capt.batch.finding import Inputs
from praat_capt.cli.options import input_options, list_option, with_options
from praat_capt.cli.running import RUN_OPTIONS, run_and_exit, run_options
from praat_capt.settings import DEFAULT_MODEL, Settings
from praat_capt.tasks.table import TASKS

_model_options = with_options(
    *(
        click.option(
            f"--{task}-model",
            default=DEFAULT_MODEL,
            metavar="MODEL",
            help="A name from `praat-capt models`, or an .onnx file.",
        )
        for task in TASKS
    )
)


@click.command("annotate")
@input_options
@list_option("--only", default=list(TASKS), metavar="TASKS", help=f"Of {','.join(TASKS)}.")
@list_option("--vowels", metavar="IY,IH,...", help="Choose only among these vowels.")
@_model_options
@click.option("--ceiling", type=float, metavar="HZ", help="One formant ceiling for every vowel.")
@click.option("--tracks", is_flag=True, help="Also write tracks.csv: formants every 5 ms.")
@click.option(
    "--pause",
    type=float,
    default=Settings.pause_s,
    metavar="SECONDS",
    help=f"The shortest silence that is a pause, {Settings.pause_s} by default.",
)
@click.option("--report", is_flag=True, help="Also write report.html.")
@run_options
def command(inputs: Inputs, **options: Any) -> None:
    """Add vowel, consonant, VOT and score tiers, and write tables.

    INPUT is a sound file, or a folder that is searched for them. NAME.wav is read with
    NAME.TextGrid, else with a transcript such as NAME.txt, .eaf or .srt, else on its own.

    Run it again to finish an interrupted run, or to bring the tables in line with your
    corrections, which are kept.
    """
    how = {name: options.pop(name) for name in (*RUN_OPTIONS, "report")}
    run_and_exit(replace(inputs, settings=inputs.settings.with_options(**options)), **how)
