"""Flag only what is likely wrong: a learner who is corrected when right stops listening."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from praat_capt.intervals import Interval, inside, touching
from praat_capt.phones import ASPIRATED
from praat_capt.phones.english import NOTHING, table
from praat_capt.tasks.aspiration import Stop
from praat_capt.tasks.consonants import Consonant
from praat_capt.tasks.feedback import wording
from praat_capt.tasks.feedback.habits import Habits
from praat_capt.tasks.feedback.records import ErrorKind, Mispronunciation
from praat_capt.tasks.feedback.suspects import (
    ADDITION,
    Sound,
    Suspect,
    misaspiration,
    odds_of,
    suspects_in,
)
from praat_capt.tasks.proficiency import PhoneScore, WordScore
from praat_capt.tasks.vowels import Vowel
from praat_capt.transcription import Transcription

_LIKELY = 0.6
_UNCLEAR_WORD = 5.0
_BEST_WRONG_WORD = 8.3
_BEST_WRONG_PHONE = 1.5
_WORST_RIGHT_WORD, _WORST_RIGHT_PHONE = 6.0, 1.0

_Scored = TypeVar("_Scored", WordScore, PhoneScore)
_Key = tuple[type, float]
_MOST_POINTS = 2
_OTHER_VOICING = table("P=B T=D K=G B=P D=T G=K")


def advise(
    transcription: Transcription,
    habits: Habits,
    vowels: Sequence[Vowel],
    consonants: Sequence[Consonant],
    stops: Sequence[Stop],
    words: Sequence[WordScore],
    phones: Sequence[PhoneScore],
) -> tuple[list[Mispronunciation], list[Interval]]:
    """The errors in time order, and the feedback tier. A task that was not run has no records."""
    scored = {word.start: word for word in words}
    likely = _likely_errors([*vowels, *consonants], habits, phones)
    errors, tier = [], []
    # Without a word tier, each phone stands for its word.
    for span in transcription.words or transcription.phones:
        sounds: list[Sound] = [*inside(vowels, span), *inside(consonants, span)]
        own = list(_of_sounds(sounds, inside(stops, span), habits, likely))
        talked_over = any(phone.overlap for phone in inside(transcription.phones, span))
        if not talked_over:
            is_explained = bool(own) or any(sound.edited for sound in sounds)
            # The scorer knows few accents, so it cannot blame a word whose sounds were all right.
            is_suspect = not sounds or any(suspects_in(sounds))
            own += _of_word(scored.get(span.start), habits, is_suspect and not is_explained)
        if own:
            errors += sorted(own, key=lambda error: error.start + error.end)
            tier.append(Interval(span.start, span.end, _label(own)))
    return errors, tier


def _label(errors: Sequence[Mispronunciation]) -> str:
    surest = sorted(errors, key=lambda error: -error.confidence)
    return "; ".join(list(dict.fromkeys(error.point for error in surest))[:_MOST_POINTS])


def _error(
    about: Sound | Stop, kind: ErrorKind, target: str, heard: str, confidence: float, *words: str
) -> Mispronunciation:
    point, advice = words
    times = about.start, about.end
    return Mispronunciation(
        about.word, *times, kind, target, heard, round(confidence, 3), advice, point
    )


def _likely_errors(
    sounds: Sequence[Sound], habits: Habits, phones: Sequence[PhoneScore]
) -> dict[_Key, Mispronunciation]:
    """One for a sound at most: its own error comes before a vowel beside it."""
    scores, suspects = {phone.start: phone.score for phone in phones}, list(suspects_in(sounds))
    errors: dict[_Key, Mispronunciation] = {}
    added_until = -math.inf
    for suspect, odds in zip(suspects, odds_of(suspects), strict=True):
        probability = habits.probability(suspect, odds, scores.get(suspect.sound.start))
        if probability < _LIKELY or _key(suspect.sound) in errors:
            continue
        if suspect.outcome == ADDITION:
            # The consonants on either side may each have heard a part of one added vowel.
            if suspect.start <= added_until:
                continue
            added_until = suspect.end
        errors[_key(suspect.sound)] = _of_suspect(suspect, probability)
    return errors


def _key(sound: Sound) -> _Key:
    return type(sound), sound.start


def _of_sounds(
    sounds: Sequence[Sound],
    stops: Sequence[Stop],
    habits: Habits,
    likely: Mapping[_Key, Mispronunciation],
) -> Iterator[Mispronunciation]:
    released = {error.start: error for stop in stops if (error := _of_stop(stop, habits))}
    aspirated = {stop.start for stop in stops if stop.heard == stop.expected == ASPIRATED}
    aspirated -= {sound.start for sound in sounds if sound.edited or sound.checked}
    for error in filter(None, (likely.get(_key(sound)) for sound in sounds)):
        is_voicing = error.heard == _OTHER_VOICING.get(error.target)
        if is_voicing and error.start in aspirated:
            continue  # its VOT, which was measured, says otherwise
        if is_voicing and error.start in released:
            # One fault, of which the aspiration says more.
            released[error.start] = replace(released[error.start], heard=error.heard)
        else:
            released.pop(error.start, None)
            yield error
    yield from released.values()


def _of_suspect(suspect: Suspect, probability: float) -> Mispronunciation:
    sound, target, heard = suspect.sound, suspect.evidence.norm.target, suspect.heard
    kind: ErrorKind = "vowel" if isinstance(sound, Vowel) else "consonant"
    if target == NOTHING:
        error = _error(sound, "added", "", heard, probability, *wording.added(sound.word, heard))
        return replace(error, start=suspect.start, end=suspect.end)
    if heard == NOTHING:
        words = wording.omitted(sound.word, target)
        return _error(sound, "omitted", target, "", probability, *words)
    words = wording.replaced(sound.word, target, heard)
    return _error(sound, kind, target, heard, probability, *words)


def _of_stop(stop: Stop, habits: Habits) -> Mispronunciation | None:
    confidence = habits.probability_of_aspiration(misaspiration(stop))
    if not stop.target or confidence < _LIKELY:
        return None
    words = wording.aspiration(stop.word, stop.target, stop.expected == ASPIRATED, stop.vot_ms)
    return _error(stop, "aspiration", stop.target, stop.target, confidence, *words)


def _of_word(
    word: WordScore | None, habits: Habits, may_be_unclear: bool
) -> list[Mispronunciation]:
    """Its stress, or else that it is far from its text, though no one sound can be blamed."""
    if not word or word.start is None or word.end is None:
        return []
    kind: ErrorKind
    confidence = habits.probability_of_stress(word.stress_confidence or 0)
    if word.misstressed and confidence >= _LIKELY and word.stress_expected and word.stress_heard:
        kind = "stress"
        point, advice = wording.stress(word.word, word.stress_expected, word.stress_heard)
    elif may_be_unclear and word.score is not None and word.score < _UNCLEAR_WORD:
        kind, confidence = "word", word.error_probability or 0
        point, advice = wording.unclear()
    else:
        return []
    times, confidence = (word.start, word.end), round(confidence, 3)
    return [Mispronunciation(word.word, *times, kind, "", "", confidence, advice, point)]


def as_reviewed(
    errors: Sequence[Mispronunciation], tier: Sequence[Interval], words: Sequence[Interval]
) -> list[Mispronunciation]:
    """The errors that the feedback tier still shows. A label of the user's own is a row."""
    rows: list[Mispronunciation] = []
    for span in tier:
        own = inside(errors, span)
        points = [point.strip() for point in span.label.split(";")]
        shown = _label(own).split("; ")
        rows += own if points == shown else (error for error in own if error.point in points)
        word = " ".join(word.label for word in words if word.mostly_overlaps(span))
        rows += (
            Mispronunciation(word, span.start, span.end, "word", "", "", 1.0, point, point)
            for point in points
            if point and point not in {error.point for error in own}
        )
    return rows


def with_scores_in_step(
    errors: Sequence[Mispronunciation], words: Sequence[WordScore], phones: Sequence[PhoneScore]
) -> tuple[tuple[WordScore, ...], tuple[PhoneScore, ...]]:
    """A score must not belie an error, nor be low in a word of which nothing is said."""
    spans = (Interval(w.start, w.end) for w in words if w.start is not None and w.end is not None)
    right = [span for span in spans if not inside(errors, span)]
    sounds = [error for error in errors if error.target or error.heard]
    named = [error for error in errors if error.target or error.heard or error.kind == "stress"]
    return (
        tuple(_in_step(x, named, _BEST_WRONG_WORD, right, _WORST_RIGHT_WORD) for x in words),
        tuple(_in_step(x, sounds, _BEST_WRONG_PHONE, right, _WORST_RIGHT_PHONE) for x in phones),
    )


def _in_step(
    scored: _Scored,
    errors: Sequence[Mispronunciation],
    best: float,
    right_words: Sequence[Interval],
    worst: float,
) -> _Scored:
    if scored.start is None or scored.end is None or scored.score is None:
        return scored
    span = Interval(scored.start, scored.end)
    if scored.score <= best:
        is_right = scored.score < worst and any(
            right_words[n].start <= span.middle < right_words[n].end
            for n in touching(right_words, span)
        )
        return replace(scored, score=worst) if is_right else scored
    confidence = max((error.confidence for error in inside(errors, span)), default=0)
    if not confidence:
        return scored
    return replace(scored, score=round(scored.score - confidence * (scored.score - best), 3))
