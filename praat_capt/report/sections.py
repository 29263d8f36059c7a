"""What the page says about one speaker, in passages that are short enough to show and to play."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property

from praat_capt.figures.drawing import Figure
from praat_capt.figures.rendering import svg
from praat_capt.figures.vot import vot_figure, vot_lines
from praat_capt.figures.vowels import VowelOptions, charted, vowel_figure
from praat_capt.languages import Language, language_of
from praat_capt.report.heard import Heard, heard
from praat_capt.report.practice import Advice, most_worth_practising
from praat_capt.report.results import RecordingRows, SpeakerRows, WordRow

_LONGEST_S = 30.0
_LONG_SILENCE_S = 10.0

_CHART, _FONT = 310, 12
"""A chart is as wide as the narrowest phone, so that its text is not made smaller."""
_MOST_CLASSES = 14
"""With more vowels than this, their labels need a larger chart."""
_EXAMPLES = 4
_WORDS_SHOWN_AT_FIRST = 400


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


@dataclass(frozen=True)
class Section:
    speaker: SpeakerRows

    @cached_property
    def language(self) -> Language:
        return language_of(self.speaker.takes[0].recording.language)

    @cached_property
    def recordings(self) -> list[list[Passage]]:
        return [cut(take) for take in self.speaker.takes]

    @cached_property
    def passages(self) -> list[Passage]:
        return [passage for recording in self.recordings for passage in recording]

    @property
    def recordings_shown_at_first(self) -> int:
        words = 0
        for count, take in enumerate(self.speaker.takes, 1):
            words += max(len(take.words), 10)
            if words >= _WORDS_SHOWN_AT_FIRST:
                return count
        return len(self.speaker.takes)

    @cached_property
    def flagged(self) -> list[tuple[Passage, WordRow]]:
        """The lowest scores first, so that they win among equally common points."""
        found = [(part, word) for part in self.passages for word in part.words if word.flagged]
        return sorted(found, key=lambda pair: pair[1].score or 0)

    @property
    def has_words(self) -> bool:
        return any(take.words for take in self.speaker.takes)

    @cached_property
    def advice(self) -> list[Advice]:
        return most_worth_practising(word.feedback for _, word in self.flagged)

    def examples(self, advice: Advice) -> list[tuple[Passage, WordRow]]:
        """A few different words that the advice was given for."""
        different: dict[str, tuple[Passage, WordRow]] = {}
        for place in advice.words:
            different.setdefault(self.flagged[place][1].word.lower(), self.flagged[place])
        return list(different.values())[:_EXAMPLES]

    def vowels(self) -> str | None:
        """As SVG, like the stops."""
        options = VowelOptions(show=("means",), natives=True, for_learners=True)
        rows = list(map(asdict, self.speaker.vowels))
        if not (classes := len({row["vowel"] for row in charted(rows, self.language, options)})):
            return None
        side = _CHART * max(classes / _MOST_CLASSES, 1) ** 0.5
        figure = vowel_figure(rows, self.language, options, Figure(side, side, _FONT))
        return svg(figure, "Vowel chart")

    def heard(self) -> list[Heard]:
        return heard(self.speaker.vowels, self.language)

    def stops(self) -> str | None:
        lines = vot_lines(list(map(asdict, self.speaker.stops)), self.language)
        return (
            svg(vot_figure(lines, Figure(_CHART, 0, _FONT)), "Voice onset times") if lines else None
        )
