"""`praat-capt report`: the HTML report of a results folder."""

from pathlib import Path
from typing import Literal

import click

from praat_capt.cli.running import backups_in, tell_of_backups, warn
from praat_capt.report import write_report


@click.command("report")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--audio",
    type=click.Choice(["embed", "link"]),
    help="Put the speech into the file, or play it from the recordings. "
    "By default, as the last time; at first, up to an hour is embedded.",
)
def command(folder: Path, audio: Literal["embed", "link"] | None) -> None:
    """Write report.html for a results folder."""
    earlier = backups_in(folder)
    click.echo(f"Wrote {write_report(folder, audio, warn=warn)}")
    tell_of_backups(folder, earlier)
