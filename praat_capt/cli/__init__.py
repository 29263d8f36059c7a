"""The command line. Each command is a module that is imported only when it runs."""

import atexit
import gc
import glob
import importlib
import io
import os
import sys
from typing import Any

import click

from praat_capt import ONE_BLAS_THREAD, RARE_COLLECTIONS
from praat_capt.cli.messages import messages_option, tell_failure
from praat_capt.errors import CaptError, UsageError, explain

_COMMANDS = {
    "annotate": "Add vowel, consonant, VOT and score tiers, and write tables.",
    "align": "Add only word and phone tiers, from a transcript.",
    "report": "Write the HTML report of a results folder.",
    "draw": "Draw a results folder's vowels, VOTs or pitch, as PDF and PNG.",
    "models": "List the models, their training data and held-out figures.",
    "train": "Train or adapt a model on labelled TextGrids.",
    "evaluate": "Score models against labelled TextGrids.",
    "agree": "Measure agreement between tiers, label sets or listeners.",
    "experiment": "Create and score listening experiments that run in Praat.",
    "plugin": "Install, check or uninstall the Praat menus.",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        return importlib.import_module(f"{__name__}.{cmd_name}").command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.exceptions.NoArgsIsHelpError:
            raise
        except click.UsageError as error:  # click's own form takes four lines
            cause, command = " ".join(error.format_message().split()), error.ctx or ctx
            tell_failure(f"{cause}\nSee `{command.command_path} --help`.")
            ctx.exit(2)
        except BrokenPipeError:
            raise  # click ends quietly when the reader of a pipe has left
        except (CaptError, OSError, ImportError) as error:
            tell_failure(explain(error))
            ctx.exit(2 if isinstance(error, UsageError) else 1)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="praat-capt", message="praat-capt %(version)s")
@messages_option
def cli() -> None:
    """Vowel, aspiration and proficiency tiers for Praat TextGrids.

    The exit status is 0 when every recording was done, 1 when some failed and 2 for a wrong call.
    """


def main(arguments: list[str] | None = None) -> None:
    os.environ.update(ONE_BLAS_THREAD | os.environ)
    gc.set_threshold(RARE_COLLECTIONS)
    atexit.register(gc.freeze)  # spares the last collection, which would go through every module
    # On Windows a redirected stream would otherwise refuse IPA and most file names.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if arguments is None and sys.platform == "win32":
        arguments = [name for typed in sys.argv[1:] for name in expanded(typed)]
    cli(arguments, prog_name="praat-capt")


def expanded(argument: str) -> list[str]:
    """Windows' shells leave wildcards to us. click's way takes `Class [A]` for `Class A`."""
    pattern = argument.replace("[", "[[]")
    found = glob.glob(pattern, recursive=True) if {"*", "?"} & set(argument) else []  # noqa: PTH207
    return sorted(found) or [argument]
