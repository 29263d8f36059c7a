"""What a task makes of all the recordings that a speaker is in.

`pool` has three parts, so that the one that reads sound can be shared among workers. Only the
vowels need the first two: their formant ceilings are chosen for the speaker, and then analysed.
Each part gives a value for each take.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from praat_capt.pipeline.drafts import Take
from praat_capt.settings import Settings
from praat_capt.tasks import feedback, vowels
from praat_capt.tasks.table import PROFICIENCY, TASKS, VOWEL, Task
from praat_capt.transcription import Transcription

_Described = tuple[dict[str, Any], feedback.Habits]
"""The pooled tasks' final results, and the speaker's habits."""


def pool(takes: Sequence[Take], settings: Settings) -> list[Take]:
    analysed = analyse(takes, choose(takes, settings), settings)
    return with_results(takes, describe(analysed, settings))


def stripped(take: Take) -> Take:
    """As little of a take as the three parts need, to send to another worker."""
    results = dict(take.results)
    if scores := results.get(PROFICIENCY.name):
        results[PROFICIENCY.name] = replace(scores, phones=(), words=())
    return Take(take.recording, Transcription(()), take.speaker, results=results)


def choose(takes: Sequence[Take], settings: Settings) -> list[Any]:
    plans: dict[int, Any] = {}
    for own in _by_speaker(takes, VOWEL):
        plans.update(zip(own, vowels.choose(list(own.values()), settings), strict=True))
    return [plans.get(n) for n in range(len(takes))]


def analyse(takes: Sequence[Take], plans: Sequence[Any], settings: Settings) -> list[Take]:
    several = len({take.file for take in takes}) > 1  # which are not all to stay in memory

    def analysed(take: Take, plan: Any) -> Take:
        recording = take.recording.released() if several else take.recording
        measurement = vowels.analyse(recording, take.results[VOWEL.name], plan, settings)
        return replace(take, results={**take.results, VOWEL.name: measurement})

    return [analysed(take, plan) if plan else take for take, plan in zip(takes, plans, strict=True)]


def describe(takes: Sequence[Take], settings: Settings) -> list[_Described]:
    results: list[dict[str, Any]] = [{} for _ in takes]
    for task in (task for task in TASKS.values() if task.is_pooled):
        for own in _by_speaker(takes, task):
            pooled = task.steps.pool(list(own.values()), settings, takes[min(own)].speaker)
            for n, result in zip(own, pooled, strict=True):
                results[n][task.name] = result
    # An old habit is no evidence in a later session, where it would hide the learner's progress.
    sessions = [(take.speaker.name, take.speaker.session) for take in takes]
    records: dict[object, dict[str, list[Any]]] = {x: defaultdict(list) for x in sessions}
    for take, pooled, session in zip(takes, results, sessions, strict=True):
        for name, result in {**take.results, **pooled}.items():
            records[session][TASKS[name].table] += getattr(result, TASKS[name].table)
    habits = {
        session: feedback.habits_of(
            own["vowels"] + own["consonants"], own["stops"], own["utterances"]
        )
        for session, own in records.items()
    }
    return [(own, habits[session]) for session, own in zip(sessions, results, strict=True)]


def with_results(takes: Sequence[Take], described: Sequence[_Described]) -> list[Take]:
    return [
        replace(
            take,
            results={**take.results, **own},
            habits=habits,
            problems=sum((result.problems for result in own.values()), take.problems),
        )
        for take, (own, habits) in zip(takes, described, strict=True)
    ]


def _by_speaker(takes: Sequence[Take], task: Task) -> Iterable[dict[int, Any]]:
    """What the task has measured of each speaker, by the take's place."""
    speakers: dict[str, dict[int, Any]] = {}
    for n, take in enumerate(takes):
        if task.name in take.results:
            speakers.setdefault(take.speaker.name, {})[n] = take.results[task.name]
    return speakers.values()
