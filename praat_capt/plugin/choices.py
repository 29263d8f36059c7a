"""What the form asked for. It is stored with a result, so that one click can measure it again."""

import contextlib
from dataclasses import dataclass

from praat_capt.errors import CaptError, UsageError
from praat_capt.inference.models import load_model
from praat_capt.plugin.exchange import Request
from praat_capt.settings import Settings
from praat_capt.tasks.table import TASKS

_BOXES = {"vowel": "vowels", "aspiration": "aspiration", "proficiency": "proficiency"}


@dataclass(frozen=True)
class Choices:
    tasks: tuple[str, ...] = tuple(TASKS)
    language: str = Settings.language.code
    phone_tier: str = ""
    word_tier: str = ""
    own_model: str = ""

    @classmethod
    def of(cls, request: Request) -> "Choices":
        tasks = tuple(task for task in TASKS if request.ticked(_BOXES[task]))
        if not tasks:
            raise CaptError("Tick at least one of Vowels, Aspiration and Proficiency.")
        language = request.text("language") or Settings.language.code
        tiers = request.text("phone_tier"), request.text("word_tier")
        return cls(tasks, language, *tiers, str(request.file("own_model") or ""))

    @property
    def settings(self) -> Settings:
        models = (
            {TASKS[task_of(self.own_model)].model_option: self.own_model} if self.own_model else {}
        )
        tiers = {"phone_tier": self.phone_tier or None, "word_tier": self.word_tier or None}
        return Settings.of(only=self.tasks, language=self.language, **tiers, **models)


def task_of(model: str) -> str:
    """A model's card says what it is for, so that the forms need not ask."""
    first, *others = TASKS
    for task in others:
        with contextlib.suppress(UsageError):
            return load_model(task, model).card.task
    return load_model(first, model).card.task
