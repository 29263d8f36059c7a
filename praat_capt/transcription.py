"""What one speaker says in one recording: the tasks' input, wherever it came from."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from praat_capt.intervals import Interval

Source = Literal["given", "aligned", "recognised"]
PhoneKind = Literal["vowel", "stop", "consonant", "other"]
"""Only English consonants are told from other sounds."""

TOUCHING_S = 0.002
"""Aligners that round their times leave slivers between phones."""


@dataclass(frozen=True, slots=True)
class Verdict:
    """The user has checked a token. For a vowel, this says how its formants are to be measured."""

    is_fix: bool = False
    """The values are the user's, and not just those that they saw and kept."""
    ceiling_hz: float | None = None
    n_formants: float | None = None
    typed_hz: tuple[float | None, ...] = (None, None, None)
    """F1 to F3 at the midpoint."""


@dataclass(frozen=True, slots=True)
class Phone(Interval):
    """A speech sound, never a pause. `label` is what the grid says."""

    target: str = ""
    """ARPAbet without stress, with AX for schwa. Outside English, the user's own label. Empty
    where the label is no phone symbol.

    In a recognised transcription it is what was heard, and tables leave their target empty.
    """
    kind: PhoneKind = "other"
    stress: int | None = None
    word: int | None = None
    """Its index in the transcription's words."""
    before: str = ""
    """The target of the phone that touches this one, or empty at a pause; `after` likewise."""
    after: str = ""
    overlap: bool = False
    """Another speaker is talking."""
    mark: Interval | None = None
    """The user's own `capt-` interval for this token. It wins over any prediction.

    A stop's has no label where it is a VOT from another of their tiers, which gives only times.
    """
    item: str = ""
    """On a tier without phone symbols, the label that names it. It stands in for a word."""
    symbol: str = field(default="", compare=False)
    """In IPA, or empty where the label is no known phone."""
    encoder_shifts: tuple[float, float] = field(default=(0.0, 0.0), compare=False)
    """From its start and its end to where the models should read the encoder's frames."""
    verdict: Verdict | None = None

    def as_marked(self) -> "Phone":
        """With the times of the user's interval, if it has one."""
        return replace(self, start=self.mark.start, end=self.mark.end) if self.mark else self

    def is_a(self, kind: PhoneKind) -> bool:
        return self.kind == kind or (self.kind, kind) == ("stop", "consonant")


@dataclass(frozen=True, slots=True)
class UnreadWord:
    """A word of the transcript that is not in the sound."""

    label: str
    position: int
    """How many of the spoken words come before it."""


@dataclass(frozen=True)
class Transcription:
    """Phones and words, in time order. A grid that marks only some tokens has gaps."""

    phones: tuple[Phone, ...]
    words: tuple[Interval, ...] = ()
    source: Source = "given"
    phone_set: str = "arpabet"
    unread: tuple[UnreadWord, ...] = ()
    added: tuple[Interval, ...] = ()
    """Speech that is not in the transcript: a name, a filler, a false start."""
    is_doubtful: bool = False
    """The transcript fits no better than another might."""
    has_recognised_words: bool = False
    """The words are Whisper's, though the user may have corrected them."""
    other_speech: tuple[Interval, ...] = ()
    """When the recording's other speakers talk."""
    utterance_marks: tuple[Interval, ...] | None = None
    """The user's own `capt-proficiency` intervals, which are scored besides the automatic cuts."""

    @property
    def has_text(self) -> bool:
        """Whether the phones say what was meant, and not just what was heard."""
        return self.source != "recognised"

    def parts(self, least_s: float, pause_s: float) -> Iterator["Transcription"]:
        """Its phones in stretches of at least this length, cut at pauses. Each has all words."""
        phones, first = self.phones, 0
        for n in range(1, len(phones)):
            last, following = phones[n - 1], phones[n]
            is_free = last.word is None or last.word != following.word
            is_free = is_free and not (last.mark or following.mark)
            is_due = last.end - phones[first].start >= least_s
            if is_due and is_free and following.start - last.end >= pause_s:
                yield replace(self, phones=phones[first:n])
                first = n
        yield replace(self, phones=phones[first:])

    def word_of(self, phone: Phone) -> str:
        return phone.item if phone.word is None else self.words[phone.word].label

    def target_of(self, phone: Phone) -> str | None:
        """As tables give it."""
        return phone.target or None if self.has_text else None
