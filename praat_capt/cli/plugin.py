"""`praat-capt plugin`: the Praat menus."""

from pathlib import Path

import click

from praat_capt.plugin import installation

_preferences = click.option(
    "--pref-dir",
    "preferences",
    type=click.Path(file_okay=False, path_type=Path),
    help="Praat's preferences folder, if you start Praat with --pref-dir.",
)


@click.group("plugin")
def command() -> None:
    """Add the CAPT menus to Praat, check them, or remove them."""


@command.command()
@_preferences
def install(preferences: Path | None) -> None:
    """Add the menus to Praat 6 and 7. Run it again after an upgrade."""
    earlier = installation.installed(preferences)
    click.echo(f"Installed in {installation.install(preferences)}")
    _note_backups(earlier)
    click.echo("Start Praat again, select a Sound and its TextGrid, and click CAPT annotate.")


@command.command()
@_preferences
def check(preferences: Path | None) -> None:
    """Say what is wrong with the plugin, and how to put it right."""
    from praat_capt.plugin.diagnosis import faults

    if found := list(faults(preferences)):
        click.echo("\n".join(found), err=True)
        raise SystemExit(1)
    click.echo(f"The plugin in {installation.installed(preferences)[0]} is ready.")


@command.command()
@_preferences
def uninstall(preferences: Path | None) -> None:
    """Remove the menus from Praat."""
    copies = installation.uninstall(preferences)
    for plugin in copies:
        click.echo(f"Removed {plugin}" + plugin.exists() * ", but for the files of yours in it")
    _note_backups(copies)
    if not copies:
        click.echo("The plugin was not installed.")


def _note_backups(copies: list[Path]) -> None:
    for backups in (plugin / "backups" for plugin in copies):
        if backups.exists():
            click.echo(f"Scripts that may hold changes of yours are kept in {backups}")
