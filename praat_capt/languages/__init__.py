"""What differs from one language to another. Importing this loads neither numpy nor Praat.

So that it stays light, each method imports what it needs.
"""

from __future__ import annotations

import contextlib
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from praat_capt.errors import CaptError, UsageError
from praat_capt.tasks.table import ASPIRATION

if TYPE_CHECKING:
    from praat_capt.intervals import Interval
    from praat_capt.languages.norms import Norm
    from praat_capt.languages.words import TextToken
    from praat_capt.phones import Reading
    from praat_capt.phones.dictionary import Dictionary, Pronunciation
    from praat_capt.transcription import Transcription

_CODE = re.compile(r"([A-Za-z]{2,3})([-_]\w+)*")


@dataclass(frozen=True)
class Language:
    """A language of which only eSpeak's pronunciations are known, and what its symbols say."""

    code: str
    """BCP 47, as the user gave it."""

    in_arpabet: ClassVar[bool] = False
    """Whether targets are ARPAbet, or else the user's own labels."""
    has_native_norms: ClassVar[bool] = False
    """Whether it is known what natives say, which feedback and the charts' references need."""
    voices_closures_passively: ClassVar[bool] = False
    """If not, voicing that runs unbroken up to a burst is a voicing lead."""

    def has_model(self, task: str) -> bool:
        """Whether the shipped models of a task answer for this language."""
        return task == ASPIRATION.name

    def tokenise(self, text: str, dictionary: Dictionary | None = None) -> list[TextToken]:
        """The words, numbers and signs of a text, each with the ways to say it."""
        from praat_capt.languages.spelling import tokenise

        return tokenise(text, self.code, dictionary or {})

    def can_pronounce(self, word: str) -> bool:
        """Without a dictionary of the user's."""
        from praat_capt.languages.voices import can_read

        return self.in_arpabet or self.code.lower().startswith("und") or can_read(word, self.code)

    def spelt_out(self, word: str) -> list[str]:
        """The words of a number that is in digits. Any other word stays as it is."""
        return [word]

    def look_up(self, word: str) -> Sequence[Pronunciation]:
        """The dictionary's pronunciations, the commonest first."""
        return ()

    def phone_set(
        self, labels: Iterable[str], in_words: Collection[str] = (), beside: Iterable[str] = ()
    ) -> str:
        from praat_capt.phones.sets import detect_foreign_set

        return detect_foreign_set(labels, in_words, beside)

    def rules_out(self, readings: Sequence[Reading], words: Sequence[str]) -> bool:
        """Whether a phone tier is plainly in another language."""
        return False

    def settled(
        self,
        readings: list[Reading],
        word_numbers: Sequence[int | None],
        words: Sequence[Interval],
        dictionary: Dictionary | None,
    ) -> list[Reading]:
        """With the stress and identity that their words give them, where labels leave it open."""
        return readings

    def symbol(self, target: str) -> str:
        """How a target is shown."""
        return target

    def expected_of_stop(self, transcription: Transcription, index: int) -> str | None:
        """Aspirated or unaspirated, for phone number `index`. None where either will do."""
        return None

    def norms(self, transcription: Transcription) -> Sequence[Norm | None]:
        """What natives may say for each phone, where that is known."""
        return [None] * len(transcription.phones)


class English(Language):
    """The language that the shipped models know."""

    in_arpabet = has_native_norms = voices_closures_passively = True

    def has_model(self, task: str) -> bool:
        return True

    def tokenise(self, text: str, dictionary: Dictionary | None = None) -> list[TextToken]:
        from praat_capt.languages.english.text import tokenise

        return tokenise(text, dictionary)

    def spelt_out(self, word: str) -> list[str]:
        if word[0] in "0123456789":
            with contextlib.suppress(CaptError):
                return [w.label.lower() for token in self.tokenise(word) for w in token.readings[0]]
        return [word]

    def look_up(self, word: str) -> Sequence[Pronunciation]:
        from praat_capt.phones.dictionary import look_up

        return look_up(word)

    def phone_set(
        self, labels: Iterable[str], in_words: Collection[str] = (), beside: Iterable[str] = ()
    ) -> str:
        from praat_capt.phones import detect_phone_set

        return detect_phone_set(labels, in_words, beside)

    def rules_out(self, readings: Sequence[Reading], words: Sequence[str]) -> bool:
        from praat_capt.languages.english.labels import is_plainly_foreign

        return is_plainly_foreign(readings, words)

    def settled(
        self,
        readings: list[Reading],
        word_numbers: Sequence[int | None],
        words: Sequence[Interval],
        dictionary: Dictionary | None,
    ) -> list[Reading]:
        from praat_capt.languages.english.labels import settled

        return settled(readings, word_numbers, words, dictionary)

    def symbol(self, target: str) -> str:
        from praat_capt.phones import to_ipa

        return to_ipa(target)

    def expected_of_stop(self, transcription: Transcription, index: int) -> str | None:
        from praat_capt.languages.english.stops import expected

        return expected(transcription, index)

    def norms(self, transcription: Transcription) -> Sequence[Norm | None]:
        from praat_capt.languages.english.accents import norms

        if not transcription.has_text:
            return super().norms(transcription)
        return [norm if norm.target else None for norm in norms(transcription, self.code)]


ENGLISH = English("en")
UNDETERMINED = Language("und")


def language_of(code: str) -> Language:
    found = _CODE.fullmatch(code)
    if not found:
        raise UsageError(f'"{code}" is no code. Give one such as en or es.', about="--language")
    return (English if found[1].lower() in ("en", "eng") else Language)(code)
