"""A model to hear: the same word or sentence from a native speaker of the run, or the teacher."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from praat_capt.errors import CaptError
from praat_capt.figures.drawing import Figure
from praat_capt.figures.pitch import PitchCurve, pitch_figure
from praat_capt.figures.rendering import svg
from praat_capt.intervals import Interval
from praat_capt.report.passages import Passage
from praat_capt.report.practice import SaidWord
from praat_capt.report.sections import CHART, FONT, Section
from praat_capt.report.sounds import opened

_MOST_SENTENCES = 2
_FEWEST_WORDS, _MOST_WORDS = 2, 16
_MOST_CANDIDATES = 50


@dataclass(frozen=True)
class Excerpt:
    """Words that follow each other in a passage."""

    passage: Passage
    words: Sequence[SaidWord]

    @property
    def start(self) -> float:
        return self.words[0].row.start

    @property
    def end(self) -> float:
        return self.words[-1].row.end

    @property
    def keys(self) -> list[str]:
        return [word.key for word in self.words]


@dataclass(frozen=True)
class Comparison:
    own: Excerpt
    model: Excerpt
    chart: str


class Examples:
    """The models' words. They are found once the passages have their sounds."""

    def __init__(self, folder: Path, models: Sequence[Section]) -> None:
        self._folder = folder
        self._places: dict[str, list[tuple[Passage, list[SaidWord], int]]] = {}
        for passage in (p for model in models for p in model.passages if p.sound is not None):
            for place, word in enumerate(read := passage.read):
                if not any(sound.overlap for sound in word.sounds.values()):
                    self._places.setdefault(word.key, []).append((passage, read, place))

    def __bool__(self) -> bool:
        return bool(self._places)

    def of_word(self, word: SaidWord, passage: Passage) -> Excerpt | None:
        """From the same text if possible, as "read" and "record" are each two words."""
        text = {other.key for other in passage.words} if word.key in self._places else set()
        places = self._places.get(word.key, [])[:_MOST_CANDIDATES]

        def fit(where: tuple[Passage, list[SaidWord], int]) -> int:
            _, read, place = where
            return sum(other.key in text for other in read[max(place - 2, 0) : place + 3])

        best = max((p for p in places if not p[1][p[2]].faults), key=fit, default=None)
        return best and Excerpt(best[0], [best[1][best[2]]])

    def of_sentence(self, own: Excerpt) -> Excerpt | None:
        found = (
            Excerpt(passage, read[place : place + len(own.words)])
            for passage, read, place in self._places.get(own.words[0].key, [])
        )
        return next((excerpt for excerpt in found if excerpt.keys == own.keys), None)

    def comparisons(self, section: Section) -> list[Comparison]:
        """The sentences with the lowest prosody, of those that a model said too."""
        found: list[Comparison] = []
        for own in _sentences(section) if self and not section.is_model else ():
            if len(found) < _MOST_SENTENCES and (model := self.of_sentence(own)):
                with contextlib.suppress(CaptError):  # a whisper has no pitch
                    curves = [self._curve("Learner", own), self._curve("Model", model)]
                    chart = svg(pitch_figure(curves, Figure(CHART, 0, FONT)), "Two pitch curves")
                    found.append(Comparison(own, model, chart))
        return found

    def _curve(self, name: str, excerpt: Excerpt) -> PitchCurve:
        row = excerpt.passage.take.recording
        lag = row.lag_s or 0
        words = [Interval(w.row.start + lag, w.row.end + lag, _stressed(w)) for w in excerpt.words]
        span = Interval(words[0].start, words[-1].end)
        return PitchCurve.of(name, opened(self._folder, row), span, words)


def _sentences(section: Section) -> Iterator[Excerpt]:
    rows = [(row, take) for take in section.latest.takes for row in take.utterances]
    for row, take in sorted(rows, key=lambda pair: pair[0].prosody or 0):
        for passage in section.recordings[take]:
            words = [
                w for w in passage.read if row.start <= (w.row.start + w.row.end) / 2 < row.end
            ]
            if passage.sound is not None and len(words) >= _FEWEST_WORDS:
                yield Excerpt(passage, words[:_MOST_WORDS])


def _stressed(word: SaidWord) -> str:
    """As in "baNAna"."""
    pieces = word.stressed_on(word.row.stress_heard)
    return "".join(text.upper() if is_marked else text.lower() for text, is_marked in pieces)
