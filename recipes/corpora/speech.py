"""A corpus recording as the three tasks see it."""

from itertools import pairwise

from praat_capt.intervals import Interval
from praat_capt.phones import unstressed
from praat_capt.textgrid import transcribe
from praat_capt.transcription import Phone, Transcription
from recipes.corpora.manifest import CorpusRecording


def transcription(recording: CorpusRecording) -> Transcription:
    """The aligned words and their phones, one for one and in the corpus's order."""
    aligned = [word for word in recording.words if word.edges]
    phones = [
        Interval(word.edges[n], word.edges[n + 1], label)
        for word in aligned
        for n, label in enumerate(word.phones)
    ]
    return transcribe(
        phones, [Interval(word.edges[0], word.edges[-1], word.text) for word in aligned]
    )


def phones_of(row: CorpusRecording) -> list[Phone]:
    """Bare ones. Of a label with several classes, such as `EH|EY`, the first is the target."""
    return [
        Phone(start, end, label, unstressed(label.partition("|")[0]))
        for word in row.words
        for (start, end), label in zip(pairwise(word.edges), word.phones, strict=True)
    ]
