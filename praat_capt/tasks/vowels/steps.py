"""Measure each recording's vowels, then finish them together with the speaker's others."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from praat_capt.errors import Problem, UsageError
from praat_capt.recording import Recording
from praat_capt.settings import Settings
from praat_capt.tasks.vowels import columns, formant_choice, hearing
from praat_capt.tasks.vowels.analysis import Analysis, analyse_vowel
from praat_capt.tasks.vowels.formant_choice import Choice
from praat_capt.tasks.vowels.records import Vowel, VowelResult
from praat_capt.transcription import Phone, Transcription

CEILINGS_HZ = (2000, 10_000)

_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Measurement:
    """One speaker's vowels in one recording, still without their formants."""

    vowels: tuple[Vowel, ...]
    assessments: np.ndarray
    phone_set: str


def check(settings: Settings) -> None:
    """Refuse a wrong model, choice of vowels or ceiling, before any work is done."""
    hearing.listener(settings)
    lowest, highest = CEILINGS_HZ
    if settings.ceiling_hz is not None and not lowest <= settings.ceiling_hz <= highest:
        raise UsageError(
            f"A formant ceiling of {settings.ceiling_hz:g} Hz is out of range. "
            f"Give one from {lowest} to {highest} Hz, or none to have it chosen."
        )


def measure(recording: Recording, transcription: Transcription, settings: Settings) -> Measurement:
    check(settings)
    tokens = [_as_marked(phone) for phone in transcription.phones if phone.kind == "vowel"]
    f0 = columns.values(recording.pitch.at([token.middle for token in tokens]).round(1))
    vowels = [_record(token, transcription, hz) for token, hz in zip(tokens, f0, strict=True)]
    assessments = formant_choice.assess(recording, tokens, settings.ceiling_hz)
    # Last, since the plugin has the encoder's frames under way on another core.
    listener = hearing.listener(settings)
    if tokens and listener and (features := hearing.FEATURE_SETS.get(listener.features)):
        examples = features(recording, transcription, tokens, listener.card_settings)
        vowels = listener.hear(vowels, examples)
    return Measurement(tuple(vowels), assessments, transcription.phone_set)


def finish(
    takes: Sequence[tuple[Recording, Measurement]], settings: Settings, sex: str | None = None
) -> list[VowelResult]:
    """One speaker's results, take by take: `choose`, `analyse` and `describe` in one process."""
    measurements = [measured for _, measured in takes]
    # Passing copies, so that a speaker's recordings are not all in memory at once.
    analyses = [
        analyse(recording.released() if len(takes) > 1 else recording, measured, plan, settings)
        for (recording, measured), plan in zip(takes, choose(measurements, settings), strict=True)
    ]
    return describe(measurements, analyses, settings, sex)


def choose(measurements: Sequence[Measurement], settings: Settings) -> list[list[Choice]]:
    """The Burg settings for all of one speaker's recordings. It needs no sound."""
    if not any(measured.vowels for measured in measurements):
        return [[] for _ in measurements]
    assessments = np.concatenate([measured.assessments for measured in measurements])
    return _by_take(formant_choice.choose(assessments, settings.ceiling_hz), measurements)


def analyse(
    recording: Recording, measurement: Measurement, plan: Sequence[Choice], settings: Settings
) -> list[Analysis]:
    """Run Praat on one recording's vowels."""
    return [
        analyse_vowel(recording, vowel, choice, settings.formant_tracks)
        for vowel, choice in zip(measurement.vowels, plan, strict=True)
    ]


def describe(
    measurements: Sequence[Measurement],
    analyses: Sequence[Sequence[Analysis]],
    settings: Settings,
    sex: str | None = None,
) -> list[VowelResult]:
    """Normalise over one speaker's recordings. It needs no sound, and only a model uses `sex`."""
    vowels = [vowel for measured in measurements for vowel in measured.vowels]
    if vowels:
        pooled = [analysis for own in analyses for analysis in own]
        vowels = _described(vowels, pooled)
        listener = hearing.listener(settings)
        if listener and (features := hearing.SPEAKER_FEATURE_SETS.get(listener.features)):
            tracks = [analysis.track for analysis in pooled]
            vowels = listener.hear(vowels, features(vowels, tracks, sex, listener.card_settings))
    takes = zip(_by_take(vowels, measurements), analyses, measurements, strict=True)
    return [_result(own, made, measured.phone_set, settings) for own, made, measured in takes]


def _by_take(items: Sequence[_Item], measurements: Sequence[Measurement]) -> list[list[_Item]]:
    rest = iter(items)
    return [list(itertools.islice(rest, len(measured.vowels))) for measured in measurements]


def _as_marked(phone: Phone) -> Phone:
    return replace(phone, start=phone.mark.start, end=phone.mark.end) if phone.mark else phone


def _record(phone: Phone, transcription: Transcription, f0: float | None) -> Vowel:
    return Vowel(
        word=transcription.word_of(phone),
        start=phone.start,
        end=phone.end,
        label=phone.label,
        target=None if transcription.source == "recognised" else phone.target or None,
        stress=phone.stress,
        before=phone.before,
        after=phone.after,
        edited=phone.mark is not None,
        overlap=phone.overlap,
        f0=f0,
        tier_label=phone.mark.label if phone.mark else "",
    )


def _described(vowels: Sequence[Vowel], analyses: Sequence[Analysis]) -> list[Vowel]:
    tracks = [analysis.track for analysis in analyses]
    f0 = np.array([vowel.f0 for vowel in vowels], float)
    table = columns.describe(tracks, f0, [vowel.target or vowel.label for vowel in vowels])
    rows = zip(*map(columns.values, table.values()), strict=True)
    return [
        replace(vowel, **analysis.recipe, **dict(zip(table, row, strict=True)))
        for vowel, analysis, row in zip(vowels, analyses, rows, strict=True)
    ]


def _result(
    vowels: Sequence[Vowel], analyses: Sequence[Analysis], phone_set: str, settings: Settings
) -> VowelResult:
    pairs = list(zip(vowels, analyses, strict=True))
    heard = (replace(v, predicted=None, confidence=None) if a.is_silent else v for v, a in pairs)
    return VowelResult(
        tuple(hearing.with_label(vowel, phone_set, settings.english) for vowel in heard),
        tuple(Problem(v.start, v.end, made.problem) for v, made in pairs if made.problem),
        tuple(point for analysis in analyses for point in analysis.points),
    )
