"""`praat-capt report`: the HTML report of a results folder."""

from pathlib import Path

import click

from praat_capt.cli.running import backups_in, tell_of_backups, warn
from praat_capt.report.page import OWN_PAGES, Audio, write_report
from praat_capt.tasks.feedback.tips import SHIPPED_TIPS


@click.command("report")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--audio",
    type=click.Choice(["embed", "link"]),
    help="Put the speech into the file, or play it from the recordings. "
    "By default, as the last time; at first, up to an hour is embedded.",
)
@click.option(
    "--each-speaker",
    is_flag=True,
    help=f"Also write {OWN_PAGES}/SPEAKER.html, with nothing of anyone else in it.",
)
@click.option(
    "--copy-tips", is_flag=True, help="Put tips.csv into DIR, for you to change or translate."
)
def command(folder: Path, audio: Audio, each_speaker: bool, copy_tips: bool) -> None:
    """Write report.html for a results folder."""
    earlier = backups_in(folder)
    path = write_report(folder, audio, each_speaker=each_speaker, copy_tips=copy_tips, warn=warn)
    click.echo(f"Wrote {path}")
    if each_speaker:
        click.echo(f"Each speaker's own page is in {folder / OWN_PAGES}")
    if copy_tips:
        click.echo(f"Edit {folder / SHIPPED_TIPS.name}, and make the report again.")
    tell_of_backups(folder, earlier)
