"""A recording in stretches that are short enough to show as a paragraph and to play."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from praat_capt.report.results import RecordingRows, WordRow

_LONGEST_S = 30.0
_LONG_SILENCE_S = 10.0


@dataclass
class Passage:
    take: RecordingRows
    start: float | None = None
    """None when none of its words was read."""
    end: float | None = None
    words: list[WordRow] = field(default_factory=list)
    sound: int | None = None
    """Its place among the page's sounds, once it has one."""

    @property
    def duration(self) -> float:
        return (self.end or 0.0) - (self.start or 0.0)

    @property
    def is_mute(self) -> bool:
        return self.start is not None and self.sound is None

    def has_room_for(self, start: float, end: float) -> bool:
        if self.start is None or self.end is None:
            return True
        return end <= max(self.end, self.start + _LONGEST_S) and start - self.end < _LONG_SILENCE_S


def cut(take: RecordingRows) -> list[Passage]:
    """Without words, the passages span whatever was measured."""
    passages = [Passage(take)]
    for start, end, word in _timeline(take):
        if start is not None and end is not None:
            if not passages[-1].has_room_for(start, end):
                passages.append(Passage(take))
            last = passages[-1]
            last.start = start if last.start is None else last.start
            last.end = end if last.end is None else max(end, last.end)
        if word:
            passages[-1].words.append(word)
    return passages


def _timeline(take: RecordingRows) -> Sequence[tuple[float | None, float | None, WordRow | None]]:
    if take.words:
        return [(word.start, word.end, word) for word in take.words]
    tables = (take.utterances, take.vowels, take.stops)
    return sorted((token.start, token.end, None) for table in tables for token in table)
