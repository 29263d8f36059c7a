"""Options that several commands share."""

import functools
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from praat_capt.batch.finding import Inputs
from praat_capt.settings import FILE_OPTIONS, Settings

Command = Callable[..., Any]

_LABEL_OPTIONS = (
    "text",
    "phone_tier",
    "word_tier",
    "language",
    "refine",
    "transcribe",
    "whisper_model",
    *FILE_OPTIONS,
)


def absolute(_context: click.Context, _option: click.Parameter, value: Any) -> Any:
    """A callback for paths. Links are not followed: a recording goes by the name it was given."""
    if isinstance(value, tuple):
        return tuple(path.absolute() for path in value)
    return value and value.absolute()


def _file_option(name: str, metavar: str, text: str) -> Callable[[Command], Command]:
    kind = click.Path(path_type=Path, readable=False)
    return click.option(name, type=kind, callback=absolute, metavar=metavar, help=text)


_INPUT_OPTIONS = (
    click.argument(
        "paths",
        nargs=-1,
        required=True,
        metavar="INPUT...",
        type=click.Path(path_type=Path, readable=False),
        callback=absolute,
    ),
    _file_option("--textgrids", "PATH", "A TextGrid, or a folder that mirrors the audio's."),
    click.option("--text", help="The passage that every recording reads."),
    _file_option("--text-file", "FILE", "The same, from a transcript of any format."),
    click.option("--transcribe", is_flag=True, help="With no text, have Whisper find the words."),
    click.option(
        "--whisper-model",
        default=Settings.whisper_model,
        metavar="MODEL",
        help=f"A folder, or a name on the Hugging Face hub. {Settings.whisper_model} by default.",
    ),
    _file_option("--dictionary", "FILE", "Extra pronunciations: a word and its phones a line."),
    click.option("--phone-tier", metavar="TIER", help="The phone tier's name or number."),
    click.option("--word-tier", metavar="TIER", help="The word tier's name or number."),
    _file_option("--label-map", "FILE.csv", "label,phone: your labels as ARPAbet or IPA."),
    click.option(
        "--language",
        default="en",
        metavar="CODE",
        help="en by default; en-US or en-GB for one accent. Others, such as es, are aligned in "
        "IPA. With und, the text is IPA.",
    ),
    click.option(
        "--refine",
        is_flag=True,
        help="Add capt-phones: your phone tier, with its boundaries where the sound puts them.",
    ),
    _file_option(
        "--speakers", "FILE.csv", "file,speaker, and optionally tier,channel,sex,group,session."
    ),
    click.option("--speaker-from-folder", is_flag=True, help="A folder's name is its speaker."),
    click.option(
        "--speaker-pattern",
        metavar="REGEX",
        help="Its first group, searched for in the recording's relative path, is the speaker.",
    ),
)


def with_options(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    """One decorator that does the work of several."""
    return lambda command: functools.reduce(lambda made, add: add(made), options[::-1], command)


def input_options(command: Command) -> Command:
    """Add INPUT... and the input options, which reach the command as one argument, `inputs`."""

    @functools.wraps(command)
    def with_inputs(**options: Any) -> Any:
        options["settings"] = Settings.of(**{name: options.pop(name) for name in _LABEL_OPTIONS})
        inputs = Inputs(**{field.name: options.pop(field.name) for field in fields(Inputs)})
        return command(inputs=inputs, **options)

    return with_options(*_INPUT_OPTIONS)(with_inputs)


def list_option(name: str, **facts: Any) -> Callable:
    """It takes commas, and may be repeated too. The command gets one text."""
    return click.option(name, multiple=True, callback=lambda *x: ",".join(x[-1]), **facts)
