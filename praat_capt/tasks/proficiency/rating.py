"""A score or a level for one utterance, from whichever model was chosen."""

import re
from dataclasses import dataclass, replace

import numpy as np

from praat_capt.inference.models import Model, load_model
from praat_capt.intervals import Interval
from praat_capt.recording import Recording
from praat_capt.settings import Settings
from praat_capt.tasks.proficiency import scales, scoring
from praat_capt.tasks.proficiency.levels import level_named, level_of
from praat_capt.tasks.proficiency.paper_features import FEATURE_SETS
from praat_capt.tasks.proficiency.records import Utterance

_KNOWN_FEATURES = (scoring.FEATURES, scoring.UTTERANCE_FEATURES, *FEATURE_SETS)
_SCORE = re.compile(r"(\d+(?:[.,]\d*)?)(?:\s*/\s*10)?")


@dataclass(frozen=True)
class Rater:
    """A scorer, a classifier of levels, or both when the levels are read from the scores."""

    features: str
    scorer: Model | None
    classifier: Model | None
    keep_features: bool

    def rate(
        self, recording: Recording, span: Interval, delivery: scales.Delivery
    ) -> tuple[Utterance, scoring.Scores | None]:
        phones, melody, scores = delivery.phones, delivery.melody, None
        utterance = Utterance(
            span.start, span.end, span.label, pitch_range_st=melody.range_st, ending=melody.ending
        )
        if self.scorer:
            scores = scoring.score(self.scorer, recording.frames, phones, delivery.has_targets)
            utterance = _scored(utterance, scores, delivery)
            if self.features == scoring.FEATURES:
                return utterance, scores
            examples = [scoring.utterance_features(recording.frames, phones, scores)]
        else:
            card_settings = self.classifier.card.settings if self.classifier else {}
            examples = FEATURE_SETS[self.features](recording, span, card_settings)
        if self.keep_features:
            utterance = replace(utterance, features=np.stack(examples))
        if self.classifier:
            votes = self.classifier.probabilities(examples).mean(axis=0)
            level = self.classifier.card.labels[votes.argmax()]
            utterance = replace(utterance, level=level, label=f"level {level}", band=False)
        return utterance, scores


def rater(settings: Settings) -> Rater:
    keep = settings.keep_features in _KNOWN_FEATURES
    name = settings.model("proficiency")
    model = None if keep else load_model("proficiency", name, feature_sets=_KNOWN_FEATURES)
    features = model.card.features if model else str(settings.keep_features)
    if features == scoring.FEATURES and model:
        return Rater(features, model, None, keep)
    scorer = None if features in FEATURE_SETS else load_model("proficiency", "capt")
    return Rater(features, scorer, model, keep)


def with_mark(utterance: Utterance, label: str) -> Utterance:
    """The user's label wins: a score from 0 to 10 is the total, and anything else is a level."""
    marked = replace(utterance, label=label, edited=True)
    if label == utterance.label:
        return marked
    number = _SCORE.fullmatch(label.strip())
    if number and (total := float(number[1].replace(",", "."))) <= 10:
        return replace(marked, total=total, level=level_of(total), band=True)
    return replace(marked, total=None, level=level_named(label.strip()), band=False)


def _scored(utterance: Utterance, scores: scoring.Scores, delivery: scales.Delivery) -> Utterance:
    # One decimal, so that the table agrees with the tier.
    total, accuracy, fluency, prosody, nativeness = (
        round(float(value), 1) for value in scales.utterance_scores(scores, delivery)
    )
    return replace(
        utterance,
        total=total,
        accuracy=accuracy,
        fluency=fluency,
        prosody=prosody,
        nativeness=nativeness,
        level=level_of(total),
        band=True,
        label=f"{total:.1f}",
    )
