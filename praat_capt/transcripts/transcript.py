"""What was said, with whatever its file knows of when and by whom."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from praat_capt.intervals import Interval, in_order

_NOT_SAID = re.compile(r"(?<!\S)[+*~^](?=\w)|\b[xX]{3,}\b")
"""FAVE's flags on a word, and the usual stand-in for one that could not be made out."""
_REMARK = re.compile(r"\[[^][]*\]|\{[^{}]*\}|<[^<>]*>|\([^()]*\)")


@dataclass(frozen=True, slots=True)
class Cue(Interval):
    """Some words, timed from the start of the sound."""

    speaker: str = ""


@dataclass(frozen=True)
class Transcript:
    text: str
    cues: tuple[Cue, ...] = ()
    """The same words in time order, or none if the file has no times."""
    is_rough: bool = False
    """Marked times hold their words. Those of subtitles, and Whisper's, may cut through them."""
    model: str = ""
    """The Whisper model that recognised it in this run or an earlier one."""
    passed_over: tuple[str, ...] = ()
    """The names of its tiers that do not seem to be speech."""
    name: str = ""
    """What messages call it."""

    @classmethod
    def of(cls, cues: Iterable[Cue], is_rough: bool = False) -> "Transcript":
        tidy = [
            replace(cue, label=" ".join(_NOT_SAID.sub("", cue.label).split()))
            for cue in in_order(cues)
        ]
        talkers = {cue.speaker for cue in tidy if _has_words(cue.label)}
        said = tuple(cue for cue in tidy if cue.label and cue.speaker in talkers)
        return cls("\n".join(cue.label for cue in said), said, is_rough)


def _has_words(text: str) -> bool:
    """Someone who only laughs is no speaker."""
    return any(map(str.isalnum, _REMARK.sub("", text)))


def seconds(stamp: str) -> float:
    """Of 1:02:03.5, 02:03,5 or 3723.5."""
    parts = reversed(stamp.replace(",", ".").split(":"))
    return sum(float(part) * 60**n for n, part in enumerate(parts))
