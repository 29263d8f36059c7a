"""A transcript, or a tier's words or utterances, laid on a recording."""

import bisect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

import numpy as np

from praat_capt.alignment import fit, gaps, passage, search
from praat_capt.alignment.durations import with_usual_lengths
from praat_capt.alignment.evidence import Stretch
from praat_capt.alignment.fit import Fit
from praat_capt.alignment.search import SpokenWord
from praat_capt.errors import CaptError
from praat_capt.inference.frames import Frames
from praat_capt.intervals import Interval
from praat_capt.languages import ENGLISH, Language
from praat_capt.languages.words import TextToken, check_known
from praat_capt.phones.dictionary import Dictionary
from praat_capt.phones.labels import is_speech
from praat_capt.recording import Recording
from praat_capt.textgrid.transcribing import transcribe
from praat_capt.transcription import Transcription, UnreadWord

_WORD_MARGIN_S = 0.1
"""Less silence than this at the edge of a given word belongs to the word's outer phone."""


@dataclass(frozen=True)
class _Placement:
    """One text laid on one stretch of sound, in seconds."""

    phones: Sequence[Interval] = ()
    words: Sequence[Interval] = ()
    unread: Sequence[UnreadWord] = ()
    added: Sequence[Interval] = ()
    fits: Sequence[Fit] = ()


def align(
    recording: Recording,
    text: str | Sequence[Interval],
    dictionary: Dictionary | None = None,
    other_speech: Sequence[Interval] = (),
    is_unclear: Callable[[Recording], bool] = lambda _: False,
    language: Language = ENGLISH,
    is_rough: bool = False,
) -> Transcription:
    """Words and phones from a transcript, or from one speaker's word or utterance tier.

    A text that fits no better than another is refused, unless the speech `is_unclear`. Intervals
    that are rough are never taken for their words' boundaries.
    """
    spans = [Interval(recording.start, recording.end, text)] if isinstance(text, str) else text
    labelled = (span for span in spans if is_speech(span.label))
    texts = [
        (span, tokens) for span in labelled if (tokens := language.tokenise(span.label, dictionary))
    ]
    if not texts:
        raise CaptError(
            "The transcript has no words. Type what was said, or remove it to have the phones "
            "recognised from the sound."
        )
    check_known([token for _, tokens in texts for token in tokens], language.code)
    word_tier = not (isinstance(text, str) or is_rough) and _is_word_tier(
        [span for span, _ in texts]
    )
    placements = []
    for span, tokens in texts:
        read = _of_word if word_tier and _could_be_word(span) else _of_passage
        placements.append(read(recording.frames, span, tokens))
    found = _joined(placements)
    counts = found.fits, len(found.words), len(found.unread)
    if language.in_arpabet:
        is_wrong = is_doubtful = fit.is_doubtful(*counts)
    else:
        is_wrong, is_doubtful = (fit.is_doubtful(*counts, least) for least in fit.FOREIGN_FITS)
    if is_wrong and not is_unclear(recording):
        raise CaptError(
            "The transcript does not match what is said.",
            "Check {--language} and that it belongs to this recording, or remove it to have "
            "English phones recognised from the sound.",
        )
    if is_doubtful and found.unread:
        # The words that were found are the best ones, and alone would give too good a score.
        blind = [_of_passage(recording.frames, *text, blindly=True) for text in texts]
        found = max(found, _joined(blind), key=lambda whole: len(whole.words))
    aligned = transcribe(
        found.phones,
        found.words,
        source="aligned",
        phone_set="arpabet" if language.in_arpabet else "ipa",
        language=language,
        other_speech=other_speech,
    )
    between = _unlabelled(recording.frames, [*(span for span, _ in texts), *other_speech])
    added = sorted([*found.added, *between], key=lambda run: run.start)
    return replace(aligned, unread=tuple(found.unread), added=tuple(added), is_doubtful=is_doubtful)


def _is_word_tier(spans: Sequence[Interval]) -> bool:
    return sum(len(span.label.split()) == 1 for span in spans) >= 0.8 * len(spans)


def _could_be_word(span: Interval) -> bool:
    """A word tier may have "New York" in one interval, but not a paragraph."""
    return len(span.label.split()) <= 3 and span.duration <= 10


def _of_passage(
    frames: Frames, span: Interval, tokens: Sequence[TextToken], blindly: bool = False
) -> _Placement:
    """Words anywhere inside the span, where the reader may skip, repeat or add some.

    `blindly` spreads them all over the speech, for a reader whom the search cannot follow.
    """
    stretch = Stretch.without_long_pauses(frames, frames.rows(span.start, span.end))
    words = gaps.fill(stretch, tokens, [] if blindly else passage.follow(stretch, tokens))
    words = with_usual_lengths(stretch, words)
    return _Placement(
        phones=[phone for word in words for phone in _phones(stretch, word, span)],
        words=[_timed(stretch, word.start, word.end, span, word.label) for word in words],
        unread=_unread(tokens, words),
        added=[_timed(stretch, *run, span) for run in gaps.added(stretch, words)],
        fits=[Fit.of(stretch, words)],
    )


def _of_word(frames: Frames, word: Interval, tokens: Sequence[TextToken]) -> _Placement:
    """The phones of a word whose boundaries the user has given."""
    rows = frames.rows(word.start, word.end)
    stretch = Stretch(frames, np.arange(rows.start, rows.stop))
    tokens = [replace(token, optional=False) for token in tokens]
    every = range(len(tokens))
    parts = search.force(stretch, tokens, every) or search.force(stretch, tokens, every, shortest=1)
    parts = with_usual_lengths(stretch, parts)
    phones = [phone for part in parts for phone in _phones(stretch, part, word)]
    if phones and all(phone.duration > 0 for phone in phones):
        if phones[0].start - word.start < _WORD_MARGIN_S:
            phones[0] = replace(phones[0], start=word.start)
        if word.end - phones[-1].end < _WORD_MARGIN_S:
            phones[-1] = replace(phones[-1], end=word.end)
    else:  # under 10 ms of sound a phone, so each will be reported as too short to measure
        labels = [phone for token in tokens for phone in token.phones]
        edges = pairwise(np.linspace(word.start, word.end, len(labels) + 1).tolist())
        phones = [Interval(*times, label) for times, label in zip(edges, labels, strict=True)]
    return _Placement(phones, [word], fits=[Fit.of(stretch, parts)])


def _unlabelled(frames: Frames, labelled: Sequence[Interval]) -> list[Interval]:
    """The speech that lies between intervals, as when a word tier marks only key words."""
    spans = sorted(labelled, key=lambda span: span.start)
    ends = accumulate((span.end for span in spans), max)
    found = []
    for end, following in zip(ends, spans[1:], strict=False):
        gap = Interval(end, following.start)
        if gap.duration > _WORD_MARGIN_S:
            stretch = Stretch.without_long_pauses(frames, frames.rows(gap.start, gap.end))
            found += [_timed(stretch, *run, gap) for run in gaps.added(stretch, [])]
    return found


def _joined(placements: Sequence[_Placement]) -> _Placement:
    """Placements that follow one another, as one."""
    words_before = accumulate((len(placement.words) for placement in placements), initial=0)
    return _Placement(
        phones=[phone for placement in placements for phone in placement.phones],
        words=[word for placement in placements for word in placement.words],
        unread=[
            UnreadWord(word.label, word.position + offset)
            for placement, offset in zip(placements, words_before, strict=False)
            for word in placement.unread
        ],
        added=[run for placement in placements for run in placement.added],
        fits=[fit for placement in placements for fit in placement.fits],
    )


def _phones(stretch: Stretch, word: SpokenWord, span: Interval) -> list[Interval]:
    phones = zip(pairwise(word.edges), word.phones, strict=True)
    return [_timed(stretch, first, last, span, label) for (first, last), label in phones]


def _timed(stretch: Stretch, first: int, last: int, span: Interval, label: str = "") -> Interval:
    start, end = stretch.times(first, last)
    return Interval(max(start, span.start), min(end, span.end), label)


def _unread(tokens: Sequence[TextToken], words: Sequence[SpokenWord]) -> list[UnreadWord]:
    said = {word.token for word in words}
    furthest = list(accumulate((word.token for word in words), max))
    return [
        UnreadWord(token.label, bisect.bisect(furthest, index))
        for index, token in enumerate(tokens)
        if index not in said and not token.optional
    ]
