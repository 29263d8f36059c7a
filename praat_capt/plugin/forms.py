"""The scripts' forms: what they remember, and the field for a model of the user's."""

import contextlib
import re

from praat_capt.errors import CaptError
from praat_capt.inference.models import card_of
from praat_capt.ownership import OutputFolder
from praat_capt.plugin.exchange import Request
from praat_capt.tasks.table import TASKS

_FIELD = re.compile(
    r"^( +(boolean|word|sentence|text|natural|positive|optionmenu|infile|folder) (\S+)).*$", re.M
)
_FORGOTTEN = {
    "what_was_said",
    "transcript",
    "speaker",
    "phone_tier",
    "word_tier",
    "all_sounds_are_one_speaker",
    "start_afresh",
    "model_name",
    "save_as",
}
"""These describe one selection or run, and would be wrong for the next."""


def own_model(request: Request) -> dict[str, str]:
    """As an option. A model's card says what it is for, so that the forms need not ask."""
    if not (path := request.file("own_model")):
        return {}
    if not path.is_file() or (task := card_of(path).task) not in TASKS:
        raise CaptError(f"{path} is no model of yours. Choose one that CAPT train a model made.")
    return {TASKS[task].model_option: str(path)}


def remember(request: Request) -> None:
    """Praat forgets what was typed in a script's form, so it is written back as the defaults."""
    plugin, script = OutputFolder(request.plugin), f"{request.command}.praat"
    if not plugin.wrote(script):  # a form that the user has changed keeps their defaults
        return
    form, endform, body = (plugin.path / script).read_text("utf-8").partition("\nendform\n")
    filled = _FIELD.sub(lambda field: _with_default(field, request), form)
    if endform and filled != form:
        # A failure is no reason to give up the user's job.
        with contextlib.suppress(CaptError, OSError), plugin.replacing(script) as file:
            file.write((filled + endform + body).encode())


def _with_default(field: re.Match[str], request: Request) -> str:
    head, kind, label = field.groups()
    name = label.partition("(")[0].rstrip("_").lower()
    if name not in request.fields or name in _FORGOTTEN:
        return field[0]
    if kind == "optionmenu":
        options = re.findall(r"^ +option (.+)$", field.string[field.end() :], re.M)
        value = str(options.index(request.text(name)) + 1)
    elif kind in ("infile", "folder"):
        value = str((request.file(name) if kind == "infile" else request.path(name)) or "")
    else:
        value = request.text(name)
    # Praat takes the rest of the line as it is. A second line would be script.
    return " ".join([head, *value.splitlines()])
