"""A corpus recording as the three tasks see it."""

from praat_capt.intervals import Interval
from praat_capt.textgrid import transcribe
from praat_capt.transcription import Transcription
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
