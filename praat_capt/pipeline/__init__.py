"""From a sound and its labels to tiers and records, in memory: transcribe, measure, pool, finish.

Pooling is a step apart, since formant ceilings and normalisation need all of a speaker's vowels.
"""

from praat_capt.pipeline.drafts import Draft, LabelledSound, Take
from praat_capt.pipeline.result import Result, SpeakerResult
from praat_capt.pipeline.steps import annotate, check, measure_takes, measuring

__all__ = [
    "Draft",
    "LabelledSound",
    "Result",
    "SpeakerResult",
    "Take",
    "annotate",
    "check",
    "measure_takes",
    "measuring",
]
