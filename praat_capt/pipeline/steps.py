"""The steps in their order."""

import itertools
from collections.abc import Collection, Sequence
from dataclasses import replace

from praat_capt.corrections.edits import foreign_tiers, with_kept
from praat_capt.corrections.marks import marked
from praat_capt.pipeline.drafts import Draft, LabelledSound, Take
from praat_capt.pipeline.finishing import finish
from praat_capt.pipeline.pooling import pool
from praat_capt.pipeline.result import Result
from praat_capt.pipeline.transcribing import shared_files, transcribed
from praat_capt.settings import Settings
from praat_capt.tasks.table import TASKS


def check(settings: Settings) -> None:
    """Refuse a wrong model or shared file before any recording is read."""
    for name in settings.only:
        TASKS[name].steps.check(settings)
    shared_files(settings)


def annotate(sounds: Sequence[LabelledSound], settings: Settings) -> list[Result]:
    """All the steps, for recordings that are at hand in one process."""
    drafts = [measure(sound, settings) for sound in sounds]
    pooled = iter(pool([take for draft in drafts for take in draft.takes], settings))
    return [
        finish(replace(draft, takes=tuple(itertools.islice(pooled, len(draft.takes)))), settings)
        for draft in drafts
    ]


def measure(sound: LabelledSound, settings: Settings) -> Draft:
    """All that can be done with one recording alone."""
    draft = transcribed(_with_foreign_tiers_kept(sound, settings), settings)
    takes = (_measured(take, settings, _tasks(settings, take.histories)) for take in draft.takes)
    return replace(draft, takes=tuple(takes))


def measure_takes(takes: Sequence[Take], settings: Settings) -> list[Take]:
    """The takes with the pooled `results` of just the tasks asked for, where no tier is wanted."""
    return pool([_measured(take, settings, settings.only) for take in takes], settings)


def _tasks(settings: Settings, tiers: Collection[str]) -> tuple[str, ...]:
    """A tier that holds the user's work is always measured, so that the tables agree with it."""
    names = " ".join(tiers).lower()
    return tuple(
        name for name, task in TASKS.items() if name in settings.only or task.tier in names
    )


def _measured(take: Take, settings: Settings, tasks: Sequence[str]) -> Take:
    results, problems = {}, list(take.problems)
    for task in map(TASKS.__getitem__, tasks):
        transcription, left_out = marked(take.transcription, task, take.history(task.tier))
        results[task.name] = task.steps.measure(take.recording, transcription, settings)
        problems += [*left_out, *(() if task.is_pooled else results[task.name].problems)]
    return replace(take, results=results, problems=tuple(problems))


def _with_foreign_tiers_kept(sound: LabelledSound, settings: Settings) -> LabelledSound:
    """Nothing says who wrote such a tier, so a correction is whatever no model would write."""
    foreign = foreign_tiers(sound.grid, sound.baseline) if sound.grid else {}
    if not foreign:
        return sound
    trial = replace(settings, only=_tasks(settings, foreign), formant_tracks=False)
    (fresh,) = annotate([sound.without_capt_tiers()], trial)
    return replace(sound, baseline=with_kept(sound.baseline, foreign, fresh.baseline))
