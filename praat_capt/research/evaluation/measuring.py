"""One speaker's recordings as tokens, measured and predicted by the code that annotates."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from praat_capt.batch.takes import Take
from praat_capt.intervals import Interval
from praat_capt.research.evaluation.tokens import Token
from praat_capt.settings import Settings
from praat_capt.tasks import aspiration, proficiency, vowels
from praat_capt.tasks.aspiration.expectation import expected
from praat_capt.tasks.proficiency import Utterance, fluency

VOICELESS = ("P", "T", "K")

_BARK_DIFFERENCES = ("f1_f0_bark", "f2_f1_bark", "f3_f2_bark", "f4_f2_bark", "f4_f3_bark")


def tokens_of(takes: Sequence[Take], settings: Settings) -> list[list[Token]]:
    """Each take's tokens for the one task of `settings.only`.

    A vowel or a stop is labelled by its `capt-` interval, or else with what the speaker meant.
    """
    (task,) = settings.only
    if task == "vowel":
        return _vowels(takes, settings)
    if task == "aspiration":
        return [list(_stops(take, settings)) for take in takes]
    return _utterances(takes, settings)


def _vowels(takes: Sequence[Take], settings: Settings) -> list[list[Token]]:
    measured = [
        (take.recording, vowels.measure(take.recording, take.transcription, settings))
        for take in takes
    ]
    results = vowels.finish(measured, settings, takes[0].sex)
    return [
        [_vowel(take, vowel) for vowel in result.vowels]
        for take, result in zip(takes, results, strict=True)
    ]


def _vowel(take: Take, vowel: vowels.Vowel) -> Token:
    return Token(
        take.file,
        take.speaker,
        Interval(vowel.start, vowel.end),
        vowel.target or "",
        (vowel.heard if vowel.edited else vowel.target) or "",
        examples=() if vowel.features is None else (vowel.features,),
        measures={name: getattr(vowel, name) for name in _BARK_DIFFERENCES},
        predicted=vowel.predicted,
        corrected=vowel.edited,
    )


def _stops(take: Take, settings: Settings) -> Iterator[Token]:
    """A stop that could not be measured is a token too, so that it counts as wrong."""
    said = take.transcription
    stops = aspiration.measure(take.recording, said, settings).stops
    measured = {(stop.start, stop.end): stop for stop in stops}
    for n, phone in enumerate(said.phones):
        if phone.kind != "stop":
            continue
        label = phone.target
        if settings.english:
            is_certain = phone.target in VOICELESS and said.source != "recognised"
            label = (is_certain and expected(said, n)) or ""
        label = phone.mark.label.strip() if phone.mark else label
        span, corrected = Interval(phone.start, phone.end), phone.mark is not None
        token = Token(take.file, take.speaker, span, phone.target, label, corrected=corrected)
        if stop := measured.get((phone.start, phone.end)):
            token = replace(
                token,
                span=Interval(phone.start, max(phone.end, stop.interval.end)),
                examples=() if stop.features is None else (stop.features,),
                measures={"vot_ms": stop.vot_ms},
                predicted=stop.predicted,
            )
        yield token


def _utterances(takes: Sequence[Take], settings: Settings) -> list[list[Token]]:
    # Without the marks, which would take the place of the model's answers.
    said = (replace(take.transcription, utterance_marks=None) for take in takes)
    results = [
        proficiency.measure(take.recording, speech, settings)
        for take, speech in zip(takes, said, strict=True)
    ]
    timing = fluency.pool(result.timing for result in results)
    words = timing.sums.words
    # Per word, since speakers who read different texts cannot be ranked by their totals.
    measures = {
        "pauses": timing.sums.pauses / words if words else None,
        "pause-length": timing.sums.pause_s / words if words else None,
        "wpm": timing.wpm,
    }
    return [
        [replace(_utterance(take, item), measures=measures) for item in result.utterances]
        for take, result in zip(takes, results, strict=True)
    ]


def _utterance(take: Take, utterance: Utterance) -> Token:
    token = Token(take.file, take.speaker, Interval(utterance.start, utterance.end))
    if utterance.features is not None:
        return replace(token, examples=tuple(utterance.features))
    if utterance.band:
        return replace(token, predicted=utterance.level, score=utterance.total, gives_total=True)
    return token.answered(utterance.level)
