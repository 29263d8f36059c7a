"""Flag only what is likely wrong: a learner who is corrected when right stops listening."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from praat_capt.intervals import Interval, inside
from praat_capt.phones import ASPIRATED, PREVOICED, UNASPIRATED, to_ipa
from praat_capt.tasks.aspiration.records import Stop
from praat_capt.tasks.feedback.variation import is_error, is_optional_r, is_plain_s_cluster
from praat_capt.tasks.proficiency.records import PhoneScore, ProficiencyResult, WordScore
from praat_capt.tasks.vowels.records import Vowel
from praat_capt.transcription import Transcription

# Chosen on the validation speakers.
_LIKELY_ERROR = 0.45
_WEAK_PHONE = 1.3
_SURE_VOWEL = 0.95
_SURE_STOP = 0.9
_UNCLEAR_WORD = 3.5

_MOST_POINTS = 2


def advise(
    transcription: Transcription,
    vowels: Sequence[Vowel],
    stops: Sequence[Stop],
    proficiency: ProficiencyResult | None,
) -> tuple[list[Interval], list[WordScore]]:
    """The feedback tier, and the word records with their flags. A task may not have been run."""
    words = list(proficiency.words) if proficiency else []
    if transcription.source == "recognised":
        return [], words
    phones = proficiency.phones if proficiency else ()
    scored = {word.start: word for word in words}
    tier = []
    # Without a word tier, each phone stands for its word.
    for span in transcription.words or transcription.phones:
        tokens = inside(vowels, span), inside(stops, span), inside(phones, span)
        talked_over = any(phone.overlap for phone in inside(transcription.phones, span))
        if points := _points(None if talked_over else scored.get(span.start), *tokens):
            tier.append(Interval(span.start, span.end, "; ".join(points[:_MOST_POINTS])))
    labels: dict[float | None, str] = {interval.start: interval.label for interval in tier}
    return tier, [
        replace(word, flagged=word.start in labels, feedback=labels.get(word.start, ""))
        for word in words
    ]


def _points(
    word: WordScore | None,
    vowels: Sequence[Vowel],
    stops: Sequence[Stop],
    phones: Sequence[PhoneScore],
) -> list[str]:
    """What to say about one word, the most definite first."""
    suspect = word is not None and (word.error_probability or 0) >= _LIKELY_ERROR
    if suspect and word and (word.score or 0) < _UNCLEAR_WORD and not any(v.edited for v in vowels):
        return ["hard to recognise: say the whole word again"]
    points = [*_vowel_points(vowels, phones, suspect), *_stop_points(stops, phones)]
    if suspect and not points:
        points += _weakest_sound(phones, [*vowels, *stops])
    return list(dict.fromkeys(points))


def _vowel_points(
    vowels: Sequence[Vowel], phones: Sequence[PhoneScore], suspect: bool
) -> Iterator[str]:
    for vowel in filter(is_error, vowels):
        weak = (_score_of(vowel, phones) or 0) < _WEAK_PHONE
        sure = (vowel.confidence or 0) >= _SURE_VOWEL and not vowel.overlap
        if vowel.edited or (weak and (suspect or sure) and vowel.f1_50 is not None):
            yield f"/{to_ipa(vowel.target or '')}/ sounded like /{to_ipa(vowel.heard or '')}/"


def _stop_points(stops: Sequence[Stop], phones: Sequence[PhoneScore]) -> Iterator[str]:
    for stop in stops:
        if not stop.edited and ((stop.confidence or 0) < _SURE_STOP or stop.overlap):
            continue
        sound = f"/{to_ipa(stop.target or '')}/"
        vot = "" if stop.vot_ms is None else f" ({stop.vot_ms:.0f} ms)"
        if stop.expected == ASPIRATED and stop.heard in (UNASPIRATED, PREVOICED):
            yield f"{sound} needs aspiration{vot}"
        elif stop.expected == UNASPIRATED and stop.heard == ASPIRATED:
            # Natives' /b d g/, and stops before /r/, have long noisy releases too.
            score = _score_of(stop, phones)
            weak = score is not None and score < _WEAK_PHONE
            if stop.edited or weak or is_plain_s_cluster(stop):
                yield f"{sound} should not be aspirated{vot}"


def _score_of(token: Vowel | Stop, phones: Sequence[PhoneScore]) -> float | None:
    found = inside(phones, Interval(token.start, token.end))
    return min((phone.score for phone in found if phone.score is not None), default=None)


def _weakest_sound(phones: Sequence[PhoneScore], tokens: Sequence[Vowel | Stop]) -> list[str]:
    """The phone with the lowest score, unless the user has listened to it and found no fault."""
    weakest = min(phones, key=lambda phone: 2 if phone.score is None else phone.score)
    if is_optional_r(phones, phones.index(weakest)):
        return []
    span = Interval(weakest.start, weakest.end)
    if any(
        t.edited and span.shared_s(Interval(t.start, t.end)) > span.duration / 2 for t in tokens
    ):
        return []
    return [f"/{to_ipa(weakest.target)}/ was unclear"]
