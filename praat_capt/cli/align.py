"""`praat-capt align`: word and phone tiers alone."""

from dataclasses import replace
from typing import Any

import click

from praat_capt.batch.finding import Inputs
from praat_capt.cli.options import input_options
from praat_capt.cli.running import run_and_exit, run_options


@click.command("align")
@input_options
@run_options
def command(inputs: Inputs, device: str, **options: Any) -> None:
    """Add only word and phone tiers, from a transcript.

    INPUT is a sound file, or a folder that is searched for them. The words come from --text, from a
    word or utterance tier in NAME.TextGrid, or from a transcript such as NAME.txt. Those that
    were not read are listed in problems.csv.

    Correct the result if need be, then run `annotate` with the same input and results folder.
    """
    settings = replace(inputs.settings, only=(), device=device)
    run_and_exit(replace(inputs, settings=settings), **options)
