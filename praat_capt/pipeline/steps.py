"""The steps in their order."""

import contextlib
import functools
import itertools
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any

from praat_capt.corrections import first_release
from praat_capt.corrections.baseline import Baseline
from praat_capt.corrections.edits import (
    capt_tiers,
    compared,
    foreign_tiers,
    refined_tiers,
    with_kept,
    without_capt_tiers,
)
from praat_capt.corrections.marks import marked
from praat_capt.corrections.origin import DECISIVE, origin, unused_edits
from praat_capt.errors import UsageError
from praat_capt.inference import models
from praat_capt.pipeline.drafts import Draft, LabelledSound, Take
from praat_capt.pipeline.finishing import finish
from praat_capt.pipeline.pooling import pool
from praat_capt.pipeline.result import Result
from praat_capt.pipeline.shared_files import shared_files
from praat_capt.pipeline.transcribing import transcribed
from praat_capt.recording import Recording
from praat_capt.settings import Settings
from praat_capt.sharing import shared
from praat_capt.tasks.table import TASKS, VOWEL, Task
from praat_capt.textgrid import Grid
from praat_capt.transcription import Transcription
from praat_capt.turns import Stages, at_once

_PART_S, _PART_PAUSE_S = 420, 1.0
"""Across such a pause, no stop has a bearing on another."""
_SHORT_S = 60
_LONG_S = 600
"""A longer recording's records need the room that the models took, which soon load again."""


def check(settings: Settings) -> None:
    """Refuse a wrong model or shared file before any recording is read."""
    for name in settings.only:
        TASKS[name].steps.check(settings)
    shared_files(settings)
    if settings.transcribe:
        from praat_capt.transcripts import whisper

        whisper.check(settings.whisper_model, settings.language.code)


def annotate(sounds: Sequence[LabelledSound], settings: Settings) -> list[Result]:
    """All the steps, for recordings that are at hand in one process."""
    drafts = [at_once(measuring(sound, settings)) for sound in sounds]
    pooled = iter(pool([take for draft in drafts for take in draft.takes], settings))
    return [
        finish(replace(draft, takes=tuple(itertools.islice(pooled, len(draft.takes)))), settings)
        for draft in drafts
    ]


def measuring(sound: LabelledSound, settings: Settings) -> Stages[Draft]:
    """All that can be done with one recording alone."""
    # A short sound's frames and pitch are made before they are asked for, as stages of their own.
    is_short = sound.recording.duration < _SHORT_S and sound.recording.audio.channels == 1
    is_heard = not settings.only or not all(TASKS[name].is_apart for name in settings.only)
    if is_short and is_heard:
        _ = sound.recording.frames
    yield
    sound = _with_foreign_tiers_kept(sound, settings)
    draft = transcribed(sound, settings)
    yield
    if sound.grid:
        measured = [name for take in draft.takes for name in take.tier_names.values()]
        first, *others = draft.takes
        unused = unused_edits(sound.grid, sound.baseline, measured)
        draft = replace(draft, takes=(replace(first, problems=(*first.problems, *unused)), *others))
    takes = []
    for n, take in enumerate(draft.takes, 1):
        tasks = _tasks(settings, take.histories)
        if is_short and VOWEL.name in tasks:
            _ = take.recording.pitch
        yield
        takes.append((yield from _measuring(take, settings, tasks)))
        take.recording.stop_windows.clear()
        if (rest := draft.takes[n:]) and all(t.recording is not take.recording for t in rest):
            take.recording.forget()  # to make room for the next channel
        if take.recording.duration > _LONG_S:
            models.unload()
    return replace(draft, takes=tuple(takes))


def measure_takes(takes: Sequence[Take], settings: Settings) -> list[Take]:
    """The takes with the pooled `results` of just the tasks asked for, where no tier is wanted."""
    if len(takes) == 1:  # its pitch and frames can stay, for the next model
        return pool([_measured(takes[0], settings)], settings)
    measured = [_measured(take.released(), settings).released() for take in takes]
    return pool(measured, settings)


def likely_baselines(sound: LabelledSound, result: Grid, settings: Settings) -> list[Baseline]:
    """Where nothing records what was predicted for a result: what would be predicted now.

    If many of its vowels differ from that, they may have been a forced choice among themselves.
    """
    # It was refined if it has the tier for that, whatever this run asks. The tier may be gone too.
    ways = dict.fromkeys([bool(refined_tiers(result)), settings.refine])
    settings, *others = (replace(settings, formant_tracks=False, refine=way) for way in ways)
    baselines = [annotate([sound], way)[0].baseline for way in (settings, *others)]
    tiers = {name: result.tiers[n] for name, n in capt_tiers(result).items() if VOWEL.tier in name}

    def differences(baseline: Baseline) -> int:
        known = tiers.keys() & baseline.histories.keys()
        return sum(len(compared(tiers[name], baseline.histories[name]).marks) for name in known)

    if differences(baselines[0]) and (earlier := first_release.its_settings(result, settings)):
        baselines.append(annotate([sound], earlier)[0].baseline)
        is_nearer = differences(baselines[-1]) < differences(baselines[0])
        if is_nearer and first_release.could_be_its_result(result):
            baselines.insert(0, baselines.pop())
        settings = earlier if is_nearer else settings
    if min(map(differences, baselines)) >= DECISIVE:
        counts = Counter(x.label.rstrip("12") for tier in tiers.values() for x in tier.labelled)
        for labels in dict.fromkeys([(), tuple(counts), tuple(v for v in counts if counts[v] > 1)]):
            if len(labels) != 1 and labels != settings.vowels:
                with contextlib.suppress(UsageError):  # they are not the model's labels
                    baselines.append(
                        annotate([sound], replace(settings, vowels=labels))[0].baseline
                    )
    return baselines


def _tasks(settings: Settings, tiers: Collection[str]) -> tuple[str, ...]:
    """A tier that holds the user's work is always measured, so that the tables agree with it."""
    names = " ".join(tiers).lower()
    return tuple(
        name for name, task in TASKS.items() if name in settings.only or task.tier in names
    )


def _measured(take: Take, settings: Settings) -> Take:
    return at_once(_measuring(take, settings, settings.only))


def _measuring(take: Take, settings: Settings, tasks: Sequence[str]) -> Stages[Take]:
    begun = []
    for task in map(TASKS.__getitem__, tasks):
        transcription, left_out = marked(take.transcription, task, take.history(task.tier))
        begun.append((task, left_out, _begin(task, take.recording, transcription, settings)))
        yield
    results, problems = {}, list(take.problems)
    for task, left_out, parts in begun:
        results[task.name] = functools.reduce(_joined, parts)
        problems += [*left_out, *(() if task.is_pooled else results[task.name].problems)]
    return replace(take, results=results, problems=tuple(problems))


def _begin(
    task: Task, recording: Recording, transcription: Transcription, settings: Settings
) -> Iterable[Any]:
    if not task.is_apart:
        return [task.steps.measure(recording, transcription, settings)]
    calls = ((recording, part, settings) for part in transcription.parts(_PART_S, _PART_PAUSE_S))
    return shared(task.steps.measure, calls, recording.duration)


def _joined(one: Any, other: Any) -> Any:
    return replace(one, **{name: own + getattr(other, name) for name, own in vars(one).items()})


def _with_foreign_tiers_kept(sound: LabelledSound, settings: Settings) -> LabelledSound:
    """`capt-` tiers that came with the input. Only what no model wrote in them is `edited`."""
    if not sound.grid or not (foreign := foreign_tiers(sound.grid, sound.baseline)):
        return sound
    known = [baseline for baseline in sound.earlier if foreign.keys() <= baseline.histories.keys()]
    trial = replace(settings, only=_tasks(settings, foreign))
    bare = replace(sound, grid=without_capt_tiers(sound.grid))
    candidates = known or likely_baselines(bare, sound.grid, trial)
    predicted = origin(sound.grid, candidates)[0]
    baseline = with_kept(sound.baseline, foreign, predicted)
    if not known and first_release.could_be_its_result(sound.grid):
        baseline = first_release.with_its_answers_unedited(baseline, predicted, foreign)
    return replace(sound, baseline=baseline)
