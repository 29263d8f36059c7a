"""The first step: all that can be measured from one recording alone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from praat_capt.errors import Problem
from praat_capt.pipeline.baseline import (
    ASPIRATION,
    PROFICIENCY,
    TIER_TASKS,
    VOWEL,
    Baseline,
    identity,
)
from praat_capt.pipeline.corrections import giving_way, is_overruled
from praat_capt.pipeline.marks import marked
from praat_capt.pipeline.takes import ChannelOf, Material, Reader, Take
from praat_capt.pipeline.transcribing import transcribed
from praat_capt.settings import Settings
from praat_capt.tasks import aspiration, proficiency, vowels
from praat_capt.tasks.proficiency import ProficiencyResult
from praat_capt.textgrid import Grid

_CHECKS = {"vowel": vowels.check, "aspiration": aspiration.check, "proficiency": proficiency.check}


@dataclass(frozen=True)
class Measured:
    """One speaker in one recording. A task that was not run has None."""

    take: Take
    vowel_measurement: vowels.Measurement | None
    stops: aspiration.StopResult | None
    scores: ProficiencyResult | None
    problems: tuple[Problem, ...]


@dataclass(frozen=True)
class Draft:
    """A recording that waits for its speakers' other recordings. It can be pickled."""

    grid: Grid
    baseline: Baseline
    speakers: tuple[Measured, ...]
    tier_order: tuple[str, ...]
    """The names of the tiers that it came with."""


def check(settings: Settings) -> None:
    """Refuse a wrong model or choice before any recording is read."""
    for task in settings.only:
        _CHECKS[task](settings)


def measure(
    material: Material,
    reader: Reader,
    settings: Settings,
    channel_of: ChannelOf,
) -> Draft:
    found = transcribed(material, reader, channel_of)
    speakers = tuple(_measured(take, settings) for take in found.takes)
    order = tuple(tier.name for tier in material.grid.tiers) if material.grid else ()
    return Draft(found.grid, found.baseline, speakers, order)


def _measured(take: Take, settings: Settings) -> Measured:
    # A tier that holds the user's work is always measured, so that the tables agree with it.
    tasks = {*settings.only, *(TIER_TASKS[tier] for tier in take.histories)}
    measurement = stops = scores = None
    problems = list(take.problems)
    if "vowel" in tasks:
        transcription, left_out = marked(take.transcription, "vowel", take.history(VOWEL))
        measurement = vowels.measure(take.recording, transcription, settings)
        problems += left_out
    if "aspiration" in tasks:
        transcription, left_out = marked(take.transcription, "stop", take.history(ASPIRATION))
        stops = aspiration.measure(take.recording, transcription, settings)
        problems += [*left_out, *stops.problems]
    if "proficiency" in tasks:
        scores = _scored(take, settings)
        problems += scores.problems
    return Measured(take, measurement, stops, scores, tuple(problems))


def _scored(take: Take, settings: Settings) -> ProficiencyResult:
    """The user's utterances, and the automatic ones where the user has left them alone."""
    fresh = proficiency.measure(take.recording, take.transcription, settings)
    history = take.history(PROFICIENCY)
    if not history.is_users:
        return fresh
    marks = history.marks
    as_marked = replace(take.transcription, utterance_marks=marks)
    rescored = proficiency.measure(take.recording, as_marked, settings)
    same = {identity(utterance.interval): utterance for utterance in fresh.utterances}
    utterances = [same.get(identity(item.interval), item) for item in rescored.utterances]
    for utterance in fresh.utterances:
        rest = giving_way(utterance.interval, marks)
        if rest and not is_overruled(utterance.interval, history, marks):
            utterances.append(replace(utterance, start=rest.start, end=rest.end))
    problems = tuple(dict.fromkeys([*fresh.problems, *rescored.problems]))
    return replace(fresh, utterances=_by_time(utterances), problems=problems)


def _by_time(utterances: Sequence[proficiency.Utterance]) -> tuple[proficiency.Utterance, ...]:
    return tuple(sorted(utterances, key=lambda utterance: utterance.start))
