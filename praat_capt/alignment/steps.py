"""Alignment and recognition of a whole recording."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from praat_capt.alignment import fit, reading, recognition
from praat_capt.alignment.evidence import Stretch
from praat_capt.alignment.text import tokenise
from praat_capt.errors import CaptError
from praat_capt.inference.frames import CLASSES
from praat_capt.intervals import Interval
from praat_capt.phones import spell
from praat_capt.phones.dictionary import Dictionary
from praat_capt.phones.labels import is_speech
from praat_capt.recording import Recording
from praat_capt.textgrid.transcribing import transcribe
from praat_capt.transcription import Transcription


def align(
    recording: Recording,
    text: str | Sequence[Interval],
    dictionary: Dictionary | None = None,
    other_speech: Sequence[Interval] = (),
    is_unclear: Callable[[Recording], bool] = lambda _: False,
) -> Transcription:
    """Words and phones from a transcript, or from one speaker's word or utterance tier.

    A text that fits no better than another is refused, unless the speech `is_unclear`.
    """
    spans = [Interval(recording.start, recording.end, text)] if isinstance(text, str) else text
    labelled = (span for span in spans if is_speech(span.label))
    texts = [(span, tokens) for span in labelled if (tokens := tokenise(span.label, dictionary))]
    if not texts:
        raise CaptError(
            "The transcript has no words. Type what was said, or remove it to have the phones "
            "recognised from the sound."
        )
    word_tier = not isinstance(text, str) and _is_word_tier([span for span, _ in texts])
    readings = []
    for span, tokens in texts:
        read = reading.of_word if word_tier and _could_be_word(span) else reading.of_passage
        readings.append(read(recording.frames, span, tokens))
    found = reading.joined(readings)
    is_doubtful = fit.is_doubtful(found.fits, len(found.words), len(found.unread))
    if is_doubtful and not is_unclear(recording):
        raise CaptError(
            "The transcript does not match what is said. Check that it belongs to this "
            "recording, or remove it to have the phones recognised from the sound."
        )
    if is_doubtful and found.unread:
        # The words that were found are the best ones, and alone would give too good a score.
        blind = [reading.of_passage(recording.frames, *text, blindly=True) for text in texts]
        found = max(found, reading.joined(blind), key=lambda whole: len(whole.words))
    aligned = transcribe(found.phones, found.words, source="aligned", other_speech=other_speech)
    between = reading.unlabelled(recording.frames, [*(span for span, _ in texts), *other_speech])
    added = sorted([*found.added, *between], key=lambda run: run.start)
    return replace(aligned, unread=tuple(found.unread), added=tuple(added), is_doubtful=is_doubtful)


def recognise(recording: Recording) -> Transcription:
    """The phones that are heard, with no words. Silence, noise and music have none."""
    frames = recording.frames
    stretch = Stretch.without_long_pauses(frames, frames.rows(recording.start, recording.end))
    phones = []
    for column, first, last in recognition.heard(stretch):
        start, end = stretch.times(first, last)
        phones.append(Interval(start, min(end, recording.end), spell(CLASSES[column], "arpabet")))
    return transcribe(phones, source="recognised")


def _is_word_tier(spans: Sequence[Interval]) -> bool:
    return sum(len(span.label.split()) == 1 for span in spans) >= 0.8 * len(spans)


def _could_be_word(span: Interval) -> bool:
    """A word tier may have "New York" in one interval, but not a paragraph."""
    return len(span.label.split()) <= 3 and span.duration <= 10
