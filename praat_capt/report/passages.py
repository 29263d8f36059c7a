"""A recording in passages that are short enough to show and to play."""

from dataclasses import dataclass, field

from praat_capt.report.practice import SaidWord, said_words
from praat_capt.report.results import RecordingRows

_LONGEST_S = 30.0
_LONG_SILENCE_S = 10.0


@dataclass(eq=False)
class Passage:
    take: RecordingRows
    start: float | None = None
    """None when none of its words was read."""
    end: float | None = None
    words: list[SaidWord] = field(default_factory=list)
    sound: int | None = None
    """Its place among the page's sounds, once it has one."""

    @property
    def duration(self) -> float:
        return (self.end or 0.0) - (self.start or 0.0)

    @property
    def is_mute(self) -> bool:
        return self.start is not None and self.sound is None

    @property
    def read(self) -> list[SaidWord]:
        return [word for word in self.words if word.row.start is not None]

    def has_room_for(self, start: float, end: float) -> bool:
        if self.start is None or self.end is None:
            return True
        return end <= max(self.end, self.start + _LONGEST_S) and start - self.end < _LONG_SILENCE_S


def cut(take: RecordingRows) -> list[Passage]:
    """Without words, the passages span whatever was measured."""
    passages = [Passage(take)]
    timeline: list[tuple[float | None, float | None, SaidWord | None]]
    timeline = [(word.row.start, word.row.end, word) for word in said_words(take)]
    for start, end, word in timeline or [(*span, None) for span in take.spans]:
        if start is not None and end is not None:
            if not passages[-1].has_room_for(start, end):
                passages.append(Passage(take))
            last = passages[-1]
            last.start = start if last.start is None else last.start
            last.end = end if last.end is None else max(end, last.end)
        if word:
            passages[-1].words.append(word)
    return passages
