"""What differs from one language to another. Importing this loads neither numpy nor Praat."""

import re
from dataclasses import dataclass

from praat_capt.errors import UsageError

_CODE = re.compile(r"([A-Za-z]{2,3})([-_]\w+)*")


@dataclass(frozen=True)
class Language:
    """A language of which nothing is known but what its phones' symbols say."""

    code: str
    """BCP 47, as the user gave it."""


class English(Language):
    """The language that the shipped models know."""


ENGLISH = English("en")


def language_of(code: str) -> Language:
    found = _CODE.fullmatch(code)
    if not found:
        raise UsageError(f'"{code}" is no code. Give one such as en or es.', about="--language")
    return (English if found[1].lower() in ("en", "eng") else Language)(code)
