"""Failures, and notes that name an option. The plugin takes them as data, to word them itself."""

import json

import click

from praat_capt.errors import parts_of

messages_option = click.option(
    "--messages-to",
    type=click.File("a", lazy=False),
    hidden=True,
    expose_value=False,
    callback=lambda context, _, file: context.meta.update(messages=file),
)


def tell(message: str) -> None:
    if not _is_sent("note", message):
        click.echo(message)


def tell_failure(message: str, prefix: str = "Error: ") -> None:
    if not _is_sent("failure", message):
        click.echo(prefix + message, err=True)


def _is_sent(kind: str, message: str) -> bool:
    if file := click.get_current_context().meta.get("messages"):
        click.echo(json.dumps([kind, parts_of(message)]), file)
    return bool(file)
