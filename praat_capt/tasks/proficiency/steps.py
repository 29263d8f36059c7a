"""Score one speaker in one recording."""

import bisect
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from praat_capt.errors import NOT_ENGLISH, Message, Problem
from praat_capt.inference.models import load_model
from praat_capt.intervals import Interval, inside
from praat_capt.recording import Recording
from praat_capt.settings import DEFAULT_MODEL, Settings
from praat_capt.sharing import portions
from praat_capt.tasks.proficiency import fluency, melody, scales, scoring, stress, utterances
from praat_capt.tasks.proficiency.likeness import DOUBTFUL_BELOW, LikenessTrack
from praat_capt.tasks.proficiency.rating import Rater, rater, with_mark
from praat_capt.tasks.proficiency.records import PhoneScore, ProficiencyResult, Utterance, WordScore
from praat_capt.transcription import Phone, Transcription

_LEAST_SPEECH_IN_UTTERANCE = 0.2
# A few notes of music can pass for a syllable or two, where no text says that there is speech.
_FEW_PHONES, _LEAST_SPEECH_IN_FEW = 8, 0.93
_LEAST_SPEECH_IN_WORD = 0.02
_BLOCK = 400
_BEST_BACKWARDS_PHONES = 1.7
_NO_SPEECH = "no speech was heard here, so it has no proficiency score"
_TALKED_OVER = "another speaker talks over most of this, so it has no proficiency score"
_BACKWARDS = "the speech sounds as if it were played backwards, so it has no proficiency score"
_HARDLY_ENGLISH = Message(
    "the speech does not sound much like English, so its scores are held down.",
    "Give its language with {--language}, or its text if it is English.",
)


@dataclass
class _Ratings:
    utterances: list[Utterance] = field(default_factory=list)
    phones: dict[Phone, tuple[float, float, float]] = field(default_factory=dict)
    """Each phone's score, its word's score, and its word's error probability."""
    stresses: dict[int, stress.WordStress] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)


def check(settings: Settings) -> None:
    """Refuse a bad model before any recording is read."""
    if settings.language.has_model("proficiency"):
        rater(settings)


def measure(
    recording: Recording, transcription: Transcription, settings: Settings
) -> ProficiencyResult:
    """The user's marked utterances follow the automatic ones, and are `edited`."""
    timing = fluency.measure(transcription, settings)
    if not settings.language.has_model("proficiency"):
        return ProficiencyResult((), (), (), timing, None, ())
    chosen = rater(settings)
    every_phone = timing.syllables_per_s is not None
    has_symbols = any(phone.target for phone in transcription.phones)
    speech = transcription if every_phone and has_symbols else _recognised(recording, transcription)
    spans = utterances.with_text(utterances.cut(speech), transcription.words)
    rated = _rate(chosen, recording, speech, spans)
    found, problems = rated.utterances, rated.problems
    if [problem.reason for problem in problems] == [NOT_ENGLISH] * max(len(spans), 1):
        problems = [Problem(None, None, NOT_ENGLISH)]
    if marks := transcription.utterance_marks:
        spans = utterances.with_text(marks, transcription.words)
        scored = {(item.start, item.end): item for item in found}
        new = [span for span in spans if (span.start, span.end) not in scored]
        more = _rate(chosen, recording, speech, new) if new else _Ratings()
        scored |= {(item.start, item.end): item for item in more.utterances}
        found += [with_mark(scored[mark.start, mark.end], mark.label) for mark in marks]
        problems += more.problems
    problems += [
        Problem(item.start, item.end, f"'{item.label}' is no score from 0 to 10, so it is a level")
        for item in found
        if item.edited and item.level == item.label.strip() and not item.band
    ]
    return ProficiencyResult(
        tuple(_phone_scores(transcription, rated)),
        tuple(_word_scores(transcription, rated)),
        tuple(item for item in found if item.label or item.features is not None),
        timing,
        _completeness(recording, transcription) if every_phone else None,
        tuple(problems),
    )


def _recognised(recording: Recording, transcription: Transcription) -> Transcription:
    """This speaker's phones from the sound, for a grid that marks only some of them."""
    from praat_capt.alignment import recognise  # seldom needed, and slow to import

    heard = recognise(recording)
    others = transcription.other_speech
    own = [phone for phone in heard.phones if not _within(others, phone.middle)]
    return replace(heard, phones=tuple(own), other_speech=others)


def _within(intervals: Sequence[Interval], time: float) -> bool:
    index = bisect.bisect(intervals, time, key=lambda interval: interval.start)
    return index > 0 and time < intervals[index - 1].end


def _rate(
    chosen: Rater, recording: Recording, speech: Transcription, spans: Sequence[Interval]
) -> _Ratings:
    rated, has_targets = _Ratings(), speech.has_text
    known = [phone for phone in speech.phones if phone.target in scoring.COLUMNS]
    track = LikenessTrack(recording.frames, known)
    for span in spans:
        phones = inside(known, span)
        reason = _why_not_rated(recording, phones, has_targets)
        if not reason and (likeness := track.of(span)).is_foreign(has_targets):
            reason = _why_not_english(recording, phones, has_targets)
        if reason:
            rated.problems.append(Problem(span.start, span.end, reason))
            rated.utterances.append(Utterance(span.start, span.end, span.label))
            continue
        if not has_targets and likeness.english < DOUBTFUL_BELOW:
            rated.problems.append(Problem(span.start, span.end, _HARDLY_ENGLISH))
        stresses = stress.hear(recording, speech, inside(speech.phones, span))
        tune = melody.measure(recording.pitch, phones)
        delivery = scales.Delivery(phones, has_targets, likeness, tune, stresses.values())
        utterance, scores = chosen.rate(recording, span, delivery)
        rated.utterances.append(utterance)
        rated.stresses |= stresses
        if scores and has_targets:
            columns = (scores.phones.tolist(), scores.words.tolist(), scores.word_errors.tolist())
            rated.phones.update(zip(phones, zip(*columns, strict=True), strict=True))
    return rated


def _why_not_english(
    recording: Recording, phones: Sequence[Phone], has_targets: bool
) -> str | None:
    """A few learners' voices sound reversed, but only theirs then fit the text's phones well."""
    if not has_targets:
        return NOT_ENGLISH
    scorer = load_model("proficiency", DEFAULT_MODEL)
    scores = scoring.score(scorer, recording.frames, phones, has_targets)
    return _BACKWARDS if scores.phones.mean() < _BEST_BACKWARDS_PHONES else None


def _why_not_rated(recording: Recording, phones: Sequence[Phone], has_targets: bool) -> str | None:
    doubtful = not has_targets and len(phones) < _FEW_PHONES
    least = _LEAST_SPEECH_IN_FEW if doubtful else _LEAST_SPEECH_IN_UTTERANCE
    if not phones or scoring.speech_share(recording.frames, phones) < least:
        return _NO_SPEECH
    mixed = not recording.is_isolated
    return _TALKED_OVER if mixed and 2 * sum(p.overlap for p in phones) > len(phones) else None


def _phone_scores(transcription: Transcription, rated: _Ratings) -> list[PhoneScore]:
    has_targets = transcription.has_text
    return [
        PhoneScore(
            transcription.word_of(phone),
            phone.start,
            phone.end,
            phone.target if has_targets else "",
            round(rated.phones[phone][0], 2) if phone in rated.phones else None,
            phone.label,
        )
        for phone in transcription.phones
    ]


def _word_scores(transcription: Transcription, rated: _Ratings) -> list[WordScore]:
    """The spoken words, with the unread ones in their places."""
    by_word = {phone.word: values[1:] for phone, values in rated.phones.items()}
    placed = [
        (word.position, WordScore(word.label, None, None, None)) for word in transcription.unread
    ]
    for n, word in enumerate(transcription.words):
        record = WordScore(word.label, word.start, word.end, None)
        if n in by_word:
            score, error = by_word[n]
            record = replace(record, score=round(score, 2), error_probability=round(error, 3))
        if heard := rated.stresses.get(n):
            record = replace(
                record,
                stress_expected=heard.expected,
                stress_heard=heard.heard,
                stress_confidence=round(heard.confidence, 3),
                misstressed=heard.is_wrong,
            )
        placed.append((n, record))
    return [record for _, record in sorted(placed, key=lambda pair: pair[0])]


def _completeness(recording: Recording, transcription: Transcription) -> float | None:
    """The share of the transcript that was read, from 0 to 10."""
    words = transcription.words
    if not words:
        return None
    read = len(words)
    if transcription.source == "given":
        # Other aligners squeeze the words that were not read into silence.
        shares = (scoring.speech_shares(recording.frames, part) for part in portions(words, _BLOCK))
        read = sum(int(np.count_nonzero(own >= _LEAST_SPEECH_IN_WORD)) for own in shares)
    return round(10 * read / (len(words) + len(transcription.unread)), 2)
