"""Measure each recording's vowels, then finish them together with the speaker's others."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from praat_capt.acoustics.formants import Track
from praat_capt.acoustics.pitch import CEILING_HZ, PitchTrack, track_pitch
from praat_capt.errors import Problem
from praat_capt.intervals import Interval
from praat_capt.languages.norms import Evidence
from praat_capt.recording import Recording
from praat_capt.settings import Settings
from praat_capt.sharing import shared
from praat_capt.speakers import Speaker
from praat_capt.tasks.evidence import evidence_of
from praat_capt.tasks.vowels import columns, formant_choice, hearing
from praat_capt.tasks.vowels.analysis import FormantAnalysis, analyse_vowel
from praat_capt.tasks.vowels.formant_choice import BurgChoice
from praat_capt.tasks.vowels.records import Vowel, VowelResult, VowelToken
from praat_capt.transcription import Phone, Transcription

_ABOVE_UPPER_QUARTILE = 2.5
"""A pitch ceiling with room for expressive speech, as a multiple of its upper quartile."""
_ANALYSED_TOGETHER = 300
_HEARD_TOGETHER = 512

_Item = TypeVar("_Item")
_Plan = tuple[list[BurgChoice], float]
"""Each vowel's Burg settings, and the speaker's pitch ceiling."""


@dataclass(frozen=True)
class MeasuredVowels:
    """One speaker's vowels in one recording, whose columns wait for the speaker's others."""

    tokens: tuple[VowelToken, ...]
    assessments: np.ndarray
    phone_set: str
    analyses: tuple[FormantAnalysis, ...] = ()

    @property
    def vowels(self) -> list[Vowel]:
        """As records, still without those columns."""
        return [Vowel.of(token, {}) for token in self.tokens]


def check(settings: Settings) -> None:
    """Refuse a wrong model or choice of vowels, before any work is done."""
    hearing.classifier(settings)


def measure(
    recording: Recording, transcription: Transcription, settings: Settings
) -> MeasuredVowels:
    tokens = [phone.as_marked() for phone in transcription.phones if phone.kind == "vowel"]
    assessments = formant_choice.assess(recording, tokens, settings.ceiling_hz)
    f0 = _f0(recording.pitch, tokens) if tokens else []
    every = zip(transcription.phones, settings.language.norms(transcription), strict=True)
    norms = [norm for phone, norm in every if phone.kind == "vowel"]
    evidence = evidence_of(recording.frames, tokens, norms) if any(norms) else [None] * len(norms)
    vowels = [_record(transcription, *facts) for facts in zip(tokens, f0, evidence, strict=True)]
    classifier = hearing.classifier(settings)
    if tokens and classifier and (features := hearing.FEATURE_SETS.get(classifier.features)):
        for first in range(0, len(tokens), _HEARD_TOGETHER):  # their features are large
            part = slice(first, first + _HEARD_TOGETHER)
            examples = features(recording, transcription, tokens[part], classifier.card_settings)
            vowels[part] = classifier.hear(vowels[part], examples)
    return MeasuredVowels(tuple(vowels), assessments(), transcription.phone_set)


def choose(measurements: Sequence[MeasuredVowels], settings: Settings) -> list[_Plan | None]:
    """For each of one speaker's recordings that has vowels. It needs no sound."""
    if not any(measured.tokens for measured in measurements):
        return [None for _ in measurements]
    assessments = np.concatenate([measured.assessments for measured in measurements])
    choices = _by_take(formant_choice.choose(assessments, settings.ceiling_hz), measurements)
    f0 = [vowel.f0 for measured in measurements for vowel in measured.tokens if vowel.f0]
    ceiling_hz = _ABOVE_UPPER_QUARTILE * np.percentile(f0, 75) if f0 else CEILING_HZ
    return [(own, float(ceiling_hz)) for own in choices]


def analyse(
    recording: Recording, measurement: MeasuredVowels, plan: _Plan, settings: Settings
) -> MeasuredVowels:
    """Run Praat on one recording's vowels."""
    choices, pitch_ceiling_hz = plan
    vowels = tuple(_in_range(recording, vowel, pitch_ceiling_hz) for vowel in measurement.tokens)
    pairs = zip(vowels, choices, strict=True)
    calls = ((recording, *pair, settings.formant_tracks) for pair in pairs)
    analyses = shared(analyse_vowel, calls, recording.duration, together=_ANALYSED_TOGETHER)
    return replace(measurement, tokens=vowels, analyses=tuple(analyses))


def pool(
    measurements: Sequence[MeasuredVowels], settings: Settings, speaker: Speaker
) -> list[VowelResult]:
    """Normalise over one speaker's analysed recordings. It needs no sound."""
    vowels = [vowel for measured in measurements for vowel in measured.tokens]
    tracks = [analysis.track for measured in measurements for analysis in measured.analyses]
    classifier = hearing.classifier(settings) if vowels else None
    if classifier and (features := hearing.SPEAKER_FEATURE_SETS.get(classifier.features)):
        records = [vowel for measured in measurements for vowel in measured.vowels]
        examples = features(records, tracks, speaker.sex, classifier.card_settings)
        vowels = classifier.hear(vowels, examples)
    rows = _rows(vowels, tracks)
    takes = zip(_by_take(vowels, measurements), measurements, strict=True)
    return [_result(own, rows, measured, settings) for own, measured in takes]


def _in_range(recording: Recording, vowel: VowelToken, ceiling_hz: float) -> VowelToken:
    """A pitch above the speaker's range is a harmonic or a formant, so it is measured again."""
    if (vowel.f0 or 0) <= ceiling_hz:
        return vowel
    track = track_pitch(recording.samples, vowel.start, vowel.end, ceiling_hz)
    return replace(vowel, f0=_f0(track, [vowel.interval])[0])


def _f0(track: PitchTrack, spans: Sequence[Interval]) -> list[float | None]:
    """At the middle, or as near to it as there is voice, as in a vowel that ends in creak."""
    start, end = np.array([(span.start, span.end) for span in spans]).T[..., None]
    hz = track.at(start + (end - start) * np.array([0.5, 0.4, 0.6, 0.3, 0.7]))
    return [next(filter(None, row), None) for row in columns.values(hz.round(1))]


def _by_take(items: Sequence[_Item], measurements: Sequence[MeasuredVowels]) -> list[list[_Item]]:
    rest = iter(items)
    return [list(itertools.islice(rest, len(measured.tokens))) for measured in measurements]


def _record(
    transcription: Transcription, phone: Phone, f0: float | None, evidence: Evidence | None
) -> VowelToken:
    return VowelToken(
        word=transcription.word_of(phone),
        start=phone.start,
        end=phone.end,
        label=phone.label,
        target=transcription.target_of(phone),
        stress=phone.stress,
        before=phone.before,
        after=phone.after,
        edited=phone.mark is not None,
        overlap=phone.overlap,
        f0=f0,
        evidence=evidence,
        verdict=phone.verdict,
        tier_label=phone.mark.label if phone.mark else "",
    )


def _rows(vowels: Sequence[VowelToken], tracks: Sequence[Track]) -> Iterator[dict[str, Any]]:
    f0 = np.array([vowel.f0 for vowel in vowels], float)
    qualities = [vowel.target or vowel.label for vowel in vowels]
    yield from columns.rows(columns.describe(tracks, f0, qualities, any(v.target for v in vowels)))


def _result(
    vowels: Sequence[VowelToken],
    rows: Iterator[dict[str, Any]],
    measured: MeasuredVowels,
    settings: Settings,
) -> VowelResult:
    """It takes a row for each of its vowels."""
    finished, problems = [], []
    for vowel, analysis in zip(vowels, measured.analyses, strict=True):
        if analysis.is_silent:
            vowel = replace(vowel, predicted=None, confidence=None)
        labels = hearing.labels_of(vowel, measured.phone_set, settings.language)
        finished.append(Vowel.of(vowel, labels | analysis.recipe | next(rows)))
        if analysis.problem:
            problems.append(Problem(vowel.start, vowel.end, analysis.problem))
    points = tuple(point for analysis in measured.analyses for point in analysis.points)
    return VowelResult(tuple(finished), tuple(problems), points)
