"""What goes wrong in ways that a user can put right."""

import errno
import re
from dataclasses import dataclass

NOTHING_MEASURED = "nothing was measured"
"""Ends the note on a recording that gave no result, by which a run knows of it."""

_OPTION = re.compile(r"\{((?:\w+ )*--?[a-z][\w ,-]*)\}")


class Message(str):
    """The command's wording. It keeps its parts, so that the menus can name fields for options.

    `cause` is taken as it is, since it may hold a user's text. In `remedy`, braces mark each
    option: "Give {--language}." `about` is an option that heads the message.
    """

    parts: tuple[str, ...]
    """Plain text and options, in turn."""

    def __new__(cls, cause: str, remedy: str = "", about: str = "") -> "Message":
        first, *rest = parts_of(remedy) if isinstance(remedy, Message) else _OPTION.split(remedy)
        *start, last = ("", about, f": {cause}") if about else parts_of(cause)
        parts = (*start, f"{last} {first}" if remedy else last, *rest)
        message = super().__new__(cls, "".join(parts))
        message.parts = parts
        return message


def parts_of(text: str) -> tuple[str, ...]:
    return text.parts if isinstance(text, Message) else (text,)


class CaptError(Exception):
    """Bad input. The message is one or two lines that name the file, the cause and the remedy."""

    def __init__(self, cause: str, remedy: str = "", about: str = "") -> None:
        self.message = Message(cause, remedy, about)
        super().__init__(self.message)


class UsageError(CaptError):
    """A wrong call, as opposed to one bad recording: nothing is done, and the exit status is 2."""


@dataclass(frozen=True)
class Problem:
    """A token or stretch that was skipped: a row of problems.csv."""

    start: float | None
    end: float | None
    reason: str


NOT_ENGLISH = Message(
    "the speech does not sound like English, so it has no proficiency score.",
    "Give its language with {--language}, or its text if it is English.",
)
"""A problem's reason that the command repeats at the end of a run."""

_REMEDIES = {
    errno.ENOSPC: "Free some space and run the same command again.",
    errno.EDQUOT: "Free some space and run the same command again.",
    errno.EACCES: "Check its permissions, and close any program that has it open.",
    errno.EPERM: "Check its permissions, and close any program that has it open.",
    errno.EROFS: "Choose a folder that can be written to.",
}


def explain(error: Exception) -> str:
    if isinstance(error, CaptError):
        return error.message
    if isinstance(error, OSError) and error.strerror:
        path = error.filename2 or error.filename
        remedy = _REMEDIES.get(error.errno or 0, "Check the path and run the same command again.")
        return f"{f'{path}: ' if path else ''}{error.strerror}. {remedy}"
    if isinstance(error, ImportError) and "DLL load failed" in str(error):
        return (
            f"Windows lacks the Visual C++ runtime ({error}). "
            "Install it from https://aka.ms/vs/17/release/vc_redist.x64.exe and try again."
        )
    if isinstance(error, ImportError):
        return f"A part of praat-capt is missing or damaged ({error}). Install praat-capt again."
    if isinstance(error, MemoryError):
        return Message(
            "There was not enough memory.", "{Try fewer --jobs, or cut} the recording in parts."
        )
    cause = " ".join(f"{type(error).__name__}: {error}".split())
    return f"praat-capt itself failed ({cause}). Please report this, with the recording."


def how_to_add(extra: str) -> str:
    return (
        f"In the praat-capt folder, run the installer with the word {extra}, "
        f'or pip install ".[{extra}]".'
    )
