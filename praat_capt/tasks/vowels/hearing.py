"""Which vowel was heard: the model's prediction, unless the user has said otherwise."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from praat_capt import phones
from praat_capt.errors import UsageError
from praat_capt.inference.catalogue import shipped_names
from praat_capt.inference.models import Model, load_model
from praat_capt.languages import Language
from praat_capt.settings import Settings
from praat_capt.tasks.vowels.features import FEATURE_SETS, SPEAKER_FEATURE_SETS
from praat_capt.tasks.vowels.records import VowelToken


@dataclass(frozen=True)
class VowelClassifier:
    """A feature set and the model that reads it. With no model, the features are kept instead."""

    features: str
    model: Model | None = None
    allowed: np.ndarray | None = None
    """Which of the model's labels it may choose."""

    @property
    def card_settings(self) -> dict[str, Any]:
        return self.model.card.settings if self.model else {}

    def hear(
        self, vowels: Sequence[VowelToken], examples: Sequence[np.ndarray]
    ) -> list[VowelToken]:
        if self.model is None:
            return [replace(v, features=item) for v, item in zip(vowels, examples, strict=True)]
        labels, heard = self.model.card.labels, []
        for vowel, row in zip(vowels, self.model.probabilities(examples), strict=True):
            # The floor keeps the choice defined when the model rules out every allowed vowel.
            odds = (row.astype(float) + 1e-30) * self.allowed
            predicted, confidence = labels[odds.argmax()], round(float(odds.max() / odds.sum()), 4)
            likelihoods = dict(zip(labels, row.tolist(), strict=True))
            evidence = vowel.evidence and vowel.evidence.given(likelihoods, predicted)
            heard.append(
                replace(vowel, predicted=predicted, confidence=confidence, evidence=evidence)
            )
        return heard


def classifier(settings: Settings) -> VowelClassifier | None:
    """What the settings ask for, or None where the English models have nothing to say."""
    known = FEATURE_SETS.keys() | SPEAKER_FEATURE_SETS.keys()
    if settings.keep_features in known:
        return VowelClassifier(str(settings.keep_features))
    name = settings.model("vowel")
    if not settings.language.has_model("vowel") and name in shipped_names("vowel"):
        if settings.vowels:
            raise UsageError(
                "--vowels: the shipped models do not predict under --language "
                f"{settings.language.code}. Leave it out, or give your own --vowel-model."
            )
        return None
    model = load_model("vowel", name, feature_sets=known)
    return VowelClassifier(model.card.features, model, _allowed(model.card.labels, settings.vowels))


def _allowed(labels: Sequence[str], wanted: Sequence[str]) -> np.ndarray:
    names = [_as_label(name.strip(), labels) for name in wanted]
    if unknown := [name for name in names if name not in labels]:
        raise UsageError(
            f"--vowels: the model does not know {', '.join(unknown)}. "
            f"Choose among {','.join(labels)}."
        )
    return np.array([not names or label in names for label in labels])


def _as_label(name: str, labels: Sequence[str]) -> str:
    """The name itself comes first, since case matters in labels such as X-SAMPA's i and I."""
    readings = (phones.parse(name.upper(), "arpabet"), phones.parse(name, "ipa"))
    spellings = (name, name.upper(), *(reading.target for reading in readings if reading))
    return next((spelling for spelling in spellings if spelling in labels), name)


def labels_of(vowel: VowelToken, phone_set: str, language: Language) -> dict[str, Any]:
    """Its `heard` and its tier's label. An edited vowel arrives with its tier label."""
    if vowel.edited:
        reading = phones.parse(vowel.tier_label, phone_set) if language.in_arpabet else None
        return {"heard": (reading.target if reading else "") or vowel.tier_label}
    if vowel.predicted is None:
        return {"heard": vowel.target or vowel.label, "tier_label": vowel.label}
    spelled = vowel.predicted
    if language.in_arpabet:
        spelled = phones.spell(spelled, phone_set, vowel.stress)
    return {"heard": vowel.predicted, "tier_label": spelled}
