"""What the page says about one speaker, in passages that are short enough to show and to play."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from praat_capt.languages import Language, language_of
from praat_capt.report import vot_chart, vowel_chart
from praat_capt.report.practice import Advice, most_worth_practising
from praat_capt.report.reference import reference_for
from praat_capt.report.results import RecordingRows, SpeakerRows, WordRow

_LONGEST_S = 30.0
_LONG_SILENCE_S = 10.0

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

    def vowels(self) -> vowel_chart.VowelChart | None:
        return vowel_chart.chart(self.speaker.vowels, self.language)

    def heard(self) -> list[vowel_chart.Heard]:
        return vowel_chart.heard(self.speaker.vowels, self.language)

    def stops(self) -> vot_chart.VotChart | None:
        return vot_chart.chart(self.speaker.stops, reference_for(self.language))
