"""The table of tasks, which everything else reads. Importing it loads none of their code."""

import importlib
from collections.abc import Mapping
from dataclasses import dataclass
from types import ModuleType

from praat_capt.transcription import PhoneKind

NO_COLUMN = {"column": False}
"""The metadata of a record's field that its table leaves out."""


@dataclass(frozen=True)
class Task:
    name: str
    """In `--only`, in `--NAME-model`, in the tier `capt-NAME` and on its models' cards."""
    package: str
    """Under `praat_capt.tasks`. It has `check(settings)`, and `measure(recording, transcription,
    settings)`, whose result has `problems` and an attribute for each table."""
    records: Mapping[str, str]
    """Each table's record class in that package. The first has a row for each of the tier's
    intervals, with `start`, `end`, `edited` and `interval`."""
    phone_kind: PhoneKind | None = None
    """The phones that are its tokens. Without one, they are stretches of speech."""
    reach_s: float = 0.0
    """How far outside its phone a token's interval may lie."""
    is_pooled: bool = False
    """What `measure` gives is not yet the result: the package's `pool(measurements, settings,
    speaker)` makes the results of all one speaker's recordings together."""
    is_apart: bool = False
    """It needs neither frames nor pitch, so other processes can measure it beside the others.

    They take a long recording in parts, and the results' fields are joined.
    """

    @property
    def tier(self) -> str:
        return f"capt-{self.name}"

    @property
    def table(self) -> str:
        return next(iter(self.records))

    @property
    def model_option(self) -> str:
        return f"{self.name}_model"

    @property
    def steps(self) -> ModuleType:
        return importlib.import_module(f"{__package__}.{self.package}")


VOWEL = Task(
    "vowel", "vowels", {"vowels": "Vowel", "tracks": "TrackPoint"}, "vowel", is_pooled=True
)
ASPIRATION = Task(
    "aspiration", "aspiration", {"stops": "Stop"}, "stop", reach_s=0.05, is_apart=True
)
PROFICIENCY = Task(
    "proficiency",
    "proficiency",
    {"utterances": "Utterance", "phones": "PhoneScore", "words": "WordScore"},
)
CONSONANT = Task("consonant", "consonants", {"consonants": "Consonant"}, "consonant")
TASKS = {task.name: task for task in (VOWEL, ASPIRATION, PROFICIENCY, CONSONANT)}

FEEDBACK_TIER = "capt-feedback"
TIERS = (VOWEL.tier, ASPIRATION.tier, PROFICIENCY.tier, FEEDBACK_TIER, CONSONANT.tier)
"""In the order of a grid. Users' scripts count on it, so a new tier comes last."""
REFINED_TIER = "capt-phones"
"""The user's phone tier with its boundaries moved. It is an alignment, and no task's tier."""
REVIEW_TIER = "capt-review"
"""The point tier that only a review adds."""
TABLES = tuple(table for task in TASKS.values() for table in task.records)
