"""Hear one speaker's consonants."""

from dataclasses import replace
from typing import Any

from praat_capt import phones
from praat_capt.inference.models import Model, load_model
from praat_capt.phones.english import EXTRA_IPA, NOTHING
from praat_capt.recording import Recording
from praat_capt.settings import Settings
from praat_capt.sharing import portions
from praat_capt.tasks.consonants.additions import added_vowel
from praat_capt.tasks.consonants.features import FEATURES, consonant_features, likelihoods
from praat_capt.tasks.consonants.records import Consonant, ConsonantResult
from praat_capt.tasks.evidence import evidence_of
from praat_capt.transcription import Phone, Transcription

_HEARD_TOGETHER = 1024
_NAMES = {spelling: name for name, symbol in EXTRA_IPA.items() for spelling in (name, symbol)}
_NAMES |= {"dx": "DX"} | dict.fromkeys(("∅", "Ø", "ø", "0", "-"), NOTHING)


def check(settings: Settings) -> None:
    """Refuse a bad consonant model before any recording is read."""
    _classifier(settings)


def measure(
    recording: Recording, transcription: Transcription, settings: Settings
) -> ConsonantResult:
    """Outside English there are none, as the model knows only what English asks for."""
    said = [phone.as_marked() for phone in transcription.phones]
    indices = [n for n, phone in enumerate(said) if phone.is_a("consonant")]
    if not indices or not settings.language.has_model("consonant"):
        return ConsonantResult()
    frames, norms = recording.frames, settings.language.norms(transcription)
    model, consonants = _classifier(settings), []
    for part in portions(indices, _HEARD_TOGETHER):
        found = evidence_of(frames, [said[n] for n in part], [norms[n] for n in part])
        evidence = dict(zip(part, found, strict=True))
        features = list(consonant_features(frames, said, evidence))
        for n, example, row in zip(part, features, model.probabilities(features), strict=True):
            predicted, own = model.card.labels[row.argmax()], evidence[n]
            consonant = _record(
                transcription,
                said[n],
                predicted=predicted,
                confidence=round(float(row.max()), 4),
                features=example if settings.keep_features == FEATURES else None,
                evidence=own and own.given(likelihoods(example, model.card.labels, row), predicted),
                added=added_vowel(frames, transcription, n) if own else None,
            )
            consonants.append(_with_label(consonant, transcription.phone_set))
    return ConsonantResult(tuple(consonants))


def _classifier(settings: Settings) -> Model:
    return load_model("consonant", settings.model("consonant"), feature_sets=[FEATURES])


def _record(transcription: Transcription, phone: Phone, **heard: Any) -> Consonant:
    return Consonant(
        word=transcription.word_of(phone),
        start=phone.start,
        end=phone.end,
        label=phone.label,
        target=transcription.target_of(phone),
        before=phone.before,
        after=phone.after,
        edited=phone.mark is not None,
        overlap=phone.overlap,
        tier_label=phone.mark.label if phone.mark else "",
        **heard,
    )


def _with_label(consonant: Consonant, phone_set: str) -> Consonant:
    """Fill `heard` and the tier's label. An edited consonant arrives with its tier label."""
    if consonant.edited:
        label = consonant.tier_label.strip()
        reading = phones.parse(label, phone_set)
        return replace(consonant, heard=_NAMES.get(label) or (reading and reading.target) or label)
    heard = consonant.predicted or ""
    spelled = phones.spell(heard, phone_set)
    if not phone_set.startswith("arpabet"):
        spelled = EXTRA_IPA.get(heard, spelled)
    return replace(consonant, heard=heard, tier_label=spelled)
