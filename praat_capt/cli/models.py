"""`praat-capt models`: what each shipped model's card says."""

import click

from praat_capt.inference.catalogue import PARTS, shipped_names
from praat_capt.inference.models import load_model
from praat_capt.settings import DEFAULT_MODEL
from praat_capt.tasks.table import TASKS


@click.command("models")
def command() -> None:
    """List the models, their training data and held-out figures.

    Choose one with its task's option, such as --vowel-model.
    """
    for task in TASKS:
        for name in sorted(shipped_names(task), key=lambda name: name != DEFAULT_MODEL):
            _describe(task, name, f"{task}  {name}{'  (default)' * (name == DEFAULT_MODEL)}")
    click.echo("The models above build on these parts, which no option replaces.\n")
    for part in PARTS:
        _describe(part, DEFAULT_MODEL, part)


def _describe(task: str, name: str, heading: str) -> None:
    card = load_model(task, name).card
    click.echo(heading)
    facts = {"trained on": card.training_data, "licence": card.licence, **card.figures}
    for what, fact in facts.items():
        click.echo(f"    {what}: {fact}")
    click.echo()
