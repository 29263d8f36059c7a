"""The second step: each speaker's vowels, over all the recordings that the speaker is in.

`pool` has three parts, so that the one that reads sound can be shared among workers. Lists of lists
are by recording, and then by speaker.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from praat_capt.pipeline.measuring import Draft
from praat_capt.recording import Recording
from praat_capt.settings import Settings
from praat_capt.tasks import vowels
from praat_capt.tasks.vowels import Analysis, Choice, VowelResult


@dataclass(frozen=True)
class VowelTake:
    """One speaker's vowels in one recording."""

    speaker: str
    sex: str | None
    recording: Recording
    measurement: vowels.Measurement


Takes = Sequence[Sequence[VowelTake]]


def vowel_takes(draft: Draft, speakers: Sequence[tuple[str, str | None]]) -> list[VowelTake]:
    """Of those speakers whose vowels were measured. `speakers` gives each one's name and sex."""
    return [
        VowelTake(name, sex, measured.take.recording, measured.vowel_measurement)
        for (name, sex), measured in zip(speakers, draft.speakers, strict=True)
        if measured.vowel_measurement
    ]


def pool(takes: Takes, settings: Settings) -> list[list[VowelResult]]:
    plans = choose(takes, settings)
    analyses = [analyse(own, plan, settings) for own, plan in zip(takes, plans, strict=True)]
    return describe(takes, analyses, settings)


def choose(takes: Takes, settings: Settings) -> list[list[list[Choice]]]:
    plans: dict[tuple[int, int], list[Choice]] = {}
    for places in _by_speaker(takes):
        measurements = [takes[n][k].measurement for n, k in places]
        plans.update(zip(places, vowels.choose(measurements, settings), strict=True))
    return [[plans[n, k] for k in range(len(own))] for n, own in enumerate(takes)]


def analyse(
    takes: Sequence[VowelTake], plans: Sequence[Sequence[Choice]], settings: Settings
) -> list[list[Analysis]]:
    """For one recording."""
    return [
        vowels.analyse(take.recording, take.measurement, plan, settings)
        for take, plan in zip(takes, plans, strict=True)
    ]


def describe(
    takes: Takes, analyses: Sequence[Sequence[Sequence[Analysis]]], settings: Settings
) -> list[list[VowelResult]]:
    results: dict[tuple[int, int], VowelResult] = {}
    for places in _by_speaker(takes):
        own = [takes[n][k] for n, k in places]
        measurements, made = [take.measurement for take in own], [analyses[n][k] for n, k in places]
        described = vowels.describe(measurements, made, settings, own[0].sex)
        results.update(zip(places, described, strict=True))
    return [[results[n, k] for k in range(len(own))] for n, own in enumerate(takes)]


def _by_speaker(takes: Takes) -> Iterator[list[tuple[int, int]]]:
    places: dict[str, list[tuple[int, int]]] = {}
    for n, own in enumerate(takes):
        for k, take in enumerate(own):
            places.setdefault(take.speaker, []).append((n, k))
    return iter(places.values())
