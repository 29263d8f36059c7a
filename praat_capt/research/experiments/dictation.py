"""Kobayashi and Wilson's dictation: each phrase from one speaker only, and each speaker twice."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from praat_capt.errors import CaptError, UsageError
from praat_capt.research.experiments import phrases
from praat_capt.research.experiments.design import PRACTICE, Design, Stimulus, Take, by_speaker
from praat_capt.research.experiments.phrases import Phrase
from praat_capt.research.experiments.takes import total_score

_NATIVE_GROUPS = ("native", "natives", "l1")
_PRACTICE_WORDS = 4
_SCORED_TAKES = 3

_Said = Mapping[str, Mapping[Phrase, Stimulus]]
"""Each speaker's phrases, in the order of speaking."""


def design(
    takes: Sequence[Take],
    given: Sequence[Phrase],
    native: str | None,
    english: bool,
    listeners: int,
    rng: random.Random,
) -> Design:
    said = _said(takes, set(given or phrases.choose(takes)))
    if len({phrase for own in said.values() for phrase in own}) < 2:
        raise CaptError(
            "The recordings have fewer than two phrases to dictate. "
            "Check that they have transcripts or word tiers, and that any --phrases are in them."
        )
    native, notes = _practice_speaker([t for t in takes if t.speaker in said], native, english)
    practised = min(said[native], key=lambda phrase: abs(len(phrase) - _PRACTICE_WORDS))
    practice = replace(said[native][practised], role=PRACTICE)
    said = {
        speaker: {phrase: stimulus for phrase, stimulus in own.items() if phrase != practised}
        for speaker, own in said.items()
    }
    speakers_heard: Counter[str] = Counter()
    played: Counter[tuple[str, Phrase]] = Counter()
    orders = [[practice, *_order(said, speakers_heard, played, rng)] for _ in range(listeners)]
    if unheard := sorted({take.speaker for take in takes} - {native, *speakers_heard}):
        notes.append(
            f"No listener hears {', '.join(unheard)}. Add listeners, or recordings with more words."
        )
    return Design("dictation", orders, notes=notes)


def _said(takes: Sequence[Take], chosen: set[Phrase]) -> dict[str, dict[Phrase, Stimulus]]:
    said: dict[str, dict[Phrase, Stimulus]] = {}
    for take in takes:
        for phrase, span in phrases.find(take, chosen):
            said.setdefault(take.speaker, {}).setdefault(phrase, Stimulus([(take, span)]))
    return said


def _practice_speaker(
    takes: Sequence[Take], named: str | None, english: bool
) -> tuple[str, list[str]]:
    if named is not None:
        if named not in {take.speaker for take in takes}:
            raise UsageError(
                f'--native: no speaker with a phrase is called "{named}". '
                f'Give a name such as "{takes[0].speaker}".'
            )
        return named, []
    for take in takes:
        if take.group.lower() in _NATIVE_GROUPS:
            return take.speaker, []
    if not english:
        raise UsageError("The practice item needs a native speaker. Name one with --native.")
    speakers = by_speaker(takes)
    best = max(speakers, key=lambda name: total_score(speakers[name][:_SCORED_TAKES]))
    return best, [
        f"No speaker is known to be native, so the practice item is by {best}, "
        "who scores highest. Name another with --native."
    ]


def _order(
    said: _Said,
    speakers_heard: Counter[str],
    played: Counter[tuple[str, Phrase]],
    rng: random.Random,
) -> list[Stimulus]:
    """One listener's two halves. The counts even out who and what is heard over all listeners."""
    used: set[Phrase] = set()
    order = []
    for half in (0, 1):
        block = []
        for speaker in sorted(said, key=lambda name: (speakers_heard[name], rng.random())):
            own = said[speaker]
            free = {p: 2 * place // len(own) for place, p in enumerate(own) if p not in used}
            if free:
                phrase = min(
                    free, key=lambda p: (free[p] != half, played[speaker, p], rng.random())
                )
                used.add(phrase)
                speakers_heard[speaker] += 1
                played[speaker, phrase] += 1
                block.append(own[phrase])
        order += rng.sample(block, len(block))
    return order
