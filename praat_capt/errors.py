"""What goes wrong in ways that a user can put right."""

import errno
from dataclasses import dataclass


class CaptError(Exception):
    """Bad input. The message is one or two lines that name the file, the cause and the remedy."""


class UsageError(CaptError):
    """A wrong call, as opposed to one bad recording: nothing is done, and the exit status is 2."""


@dataclass(frozen=True)
class Problem:
    """A token or stretch that was skipped: a row of problems.csv."""

    start: float | None
    end: float | None
    reason: str


_REMEDIES = {
    errno.ENOSPC: "Free some space and run the same command again.",
    errno.EDQUOT: "Free some space and run the same command again.",
    errno.EACCES: "Check its permissions, and close any program that has it open.",
    errno.EPERM: "Check its permissions, and close any program that has it open.",
    errno.EROFS: "Choose a folder that can be written to.",
}


def explain(error: Exception) -> str:
    if isinstance(error, CaptError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        path = error.filename2 or error.filename
        remedy = _REMEDIES.get(error.errno or 0, "Check the path and run the same command again.")
        return f"{f'{path}: ' if path else ''}{error.strerror}. {remedy}"
    if isinstance(error, MemoryError):
        return "There was not enough memory. Try fewer --jobs, or cut the recording in parts."
    cause = " ".join(f"{type(error).__name__}: {error}".split())
    return f"praat-capt itself failed ({cause}). Please report this, with the recording."
