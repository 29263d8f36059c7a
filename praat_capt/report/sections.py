"""What the page says about one speaker."""

import statistics
from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import cached_property

from praat_capt.errors import CaptError
from praat_capt.figures.drawing import Figure, TableRow, split
from praat_capt.figures.rendering import svg
from praat_capt.figures.vot import VotLine, vot_figure, vot_lines
from praat_capt.figures.vowels import VowelOptions, charted, vowel_figure
from praat_capt.languages import Language, language_of
from praat_capt.report import progress
from praat_capt.report.heard import Heard, heard
from praat_capt.report.passages import Passage, cut
from praat_capt.report.practice import Advice, SaidWord, most_worth_practising
from praat_capt.report.results import RecordingRows, SpeakerRows
from praat_capt.tasks.feedback.tips import Tips

CHART, FONT = 310, 12
"""A chart is as wide as the narrowest phone, so that its text is not made smaller."""

_MODEL_GROUPS = ("native", "model")
_WORDS_SHOWN_AT_FIRST = 400
_NEARLY_ALL = 0.9
_FAR_BELOW = 2.0


@dataclass(frozen=True)
class Section:
    speaker: SpeakerRows
    tips: Tips
    is_own: bool = False
    """It is for the speaker alone, and speaks to them."""

    @cached_property
    def language(self) -> Language:
        return language_of(self.speaker.takes[0].recording.language)

    @property
    def is_model(self) -> bool:
        return self.speaker.summary.group.casefold() in _MODEL_GROUPS

    @property
    def has_sessions(self) -> bool:
        return len(self.speaker.sessions) > 1

    @property
    def latest(self) -> SpeakerRows:
        """Scores and advice are those of the last session."""
        return self.speaker.sessions[-1] if self.has_sessions else self.speaker

    @cached_property
    def recordings(self) -> dict[RecordingRows, list[Passage]]:
        """The latest session first."""
        parts = [*reversed(self.speaker.sessions), self.speaker]
        takes = dict.fromkeys(take for part in parts for take in part.takes)
        return {take: cut(take) for take in takes}

    @cached_property
    def passages(self) -> list[Passage]:
        return [passage for recording in self.recordings.values() for passage in recording]

    @cached_property
    def passage_of(self) -> dict[SaidWord, Passage]:
        return {word: passage for passage in self.passages for word in passage.words}

    @property
    def recordings_shown_at_first(self) -> int:
        words = 0
        for count, take in enumerate(self.recordings, 1):
            words += max(len(take.words), 10)
            if words >= _WORDS_SHOWN_AT_FIRST:
                return count
        return len(self.recordings)

    def words_of(self, part: SpeakerRows) -> list[SaidWord]:
        return [w for take in part.takes for passage in self.recordings[take] for w in passage.read]

    @property
    def has_words(self) -> bool:
        return any(take.words for take in self.speaker.takes)

    @property
    def words_to_work_on(self) -> int:
        return sum(bool(word.faults) for word in self.words_of(self.latest))

    def share_read(self, takes: Iterable[RecordingRows]) -> tuple[int, int] | None:
        """The words read and the words of the text, unless nearly all were read."""
        is_read = [word.start is not None for take in takes for word in take.words]
        return (sum(is_read), len(is_read)) if sum(is_read) < _NEARLY_ALL * len(is_read) else None

    @property
    def is_below_its_words(self) -> bool:
        """Whether the total would seem to contradict the words' scores."""
        scores = [w.row.score for w in self.words_of(self.latest) if w.row.score is not None]
        total = self.latest.summary.total
        return bool(scores) and total is not None and statistics.fmean(scores) - total > _FAR_BELOW

    @cached_property
    def advice(self) -> list[Advice]:
        return most_worth_practising(self.words_of(self.latest), self.tips)

    @cached_property
    def changes(self) -> progress.ScoreChanges:
        return progress.of_scores(self.speaker.sessions) if self.has_sessions else {}

    def habits(self) -> list[progress.HabitChange]:
        return progress.of_habits(list(map(self.words_of, self.speaker.sessions)), self.tips)

    def vowels(self) -> tuple[str, list[tuple[str, str, int, float, float]]] | None:
        """The chart, and each of its marks: vowel, session, tokens, and median F1 and F2."""
        rows, by = self._rows("vowels"), "session" if self.has_sessions else None
        options = VowelOptions(show=("means",), by=by, natives=True, for_learners=True)
        try:
            figure = vowel_figure(rows, self.language, options, Figure(CHART, CHART, FONT))
        except CaptError:  # there are none
            return None
        marks = [
            (vowel, session, len(own), _median(own, "f1_50"), _median(own, "f2_50"))
            for vowel, tokens in split(charted(rows, self.language, options), "vowel").items()
            for session, own in split(tokens, by).items()
        ]
        return svg(figure, "Vowel chart"), sorted(marks, key=lambda mark: mark[0])

    def heard(self) -> list[Heard]:
        return heard(self.latest.vowels, self.language)

    def stops(self) -> tuple[str, list[VotLine]] | None:
        by = "session" if self.has_sessions else None
        if not (lines := vot_lines(self._rows("stops"), self.language, by)):
            return None
        order = [part.summary.session for part in self.speaker.sessions] if by else []
        return svg(vot_figure(lines, Figure(CHART, 0, FONT), order), "Voice onset times"), lines

    def _rows(self, table: str) -> list[TableRow]:
        return [
            {column.name: getattr(token, column.name) for column in fields(token)}
            | {"session": part.summary.session}
            for part in (self.speaker.sessions if self.has_sessions else [self.speaker])
            for token in getattr(part, table)
        ]


def _median(rows: Iterable[TableRow], column: str) -> float:
    return statistics.median(row[column] for row in rows)
