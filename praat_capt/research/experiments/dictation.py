"""Kobayashi and Wilson's dictation: each phrase from one speaker only, and each speaker twice."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from praat_capt.errors import CaptError, Message, UsageError
from praat_capt.languages import ENGLISH, Language
from praat_capt.pipeline import Take, measure_takes
from praat_capt.research.evaluation.tables import StudyTable
from praat_capt.research.experiments import phrases
from praat_capt.research.experiments.design import (
    PRACTICE,
    Answer,
    Design,
    Scoring,
    Stimulus,
    by_column,
    by_speaker,
    every_answer,
    speaker_scores,
)
from praat_capt.research.experiments.phrases import Phrase
from praat_capt.research.experiments.words import plain_words
from praat_capt.settings import Settings
from praat_capt.tasks import proficiency
from praat_capt.tasks.table import PROFICIENCY

SCREEN = None
"""The listeners type."""
_NATIVE_GROUPS = ("native", "natives", "l1")
_PRACTICE_WORDS = 4
_SCORED_TAKES = 3

_Said = Mapping[str, Mapping[Phrase, Stimulus]]
"""Each speaker's phrases, in the order of speaking."""


def design(
    takes: Sequence[Take],
    given: Sequence[Phrase],
    native: str | None,
    language: Language,
    listeners: int,
    rng: random.Random,
) -> Design:
    said = _said(takes, set(given or phrases.choose(takes)))
    if len({phrase for own in said.values() for phrase in own}) < 2:
        raise CaptError(
            "The recordings have fewer than two phrases to dictate.",
            "Check that they have transcripts or word tiers, and that any {--phrases} are in them.",
        )
    native, notes = _practice_speaker(
        [t for t in takes if t.speaker.name in said], native, language
    )
    practised = min(said[native], key=lambda phrase: abs(len(phrase) - _PRACTICE_WORDS))
    practice = replace(said[native][practised], role=PRACTICE)
    said = {
        speaker: {phrase: stimulus for phrase, stimulus in own.items() if phrase != practised}
        for speaker, own in said.items()
    }
    speakers_heard: Counter[str] = Counter()
    played: Counter[tuple[str, Phrase]] = Counter()
    orders = [[practice, *_order(said, speakers_heard, played, rng)] for _ in range(listeners)]
    if unheard := sorted({take.speaker.name for take in takes} - {native, *speakers_heard}):
        notes.append(
            f"No listener hears {', '.join(unheard)}. Add listeners, or recordings with more words."
        )
    return Design("dictation", orders, notes=notes)


def _said(takes: Sequence[Take], chosen: set[Phrase]) -> dict[str, dict[Phrase, Stimulus]]:
    said: dict[str, dict[Phrase, Stimulus]] = {}
    for take in takes:
        for phrase, span in phrases.find(take, chosen):
            said.setdefault(take.speaker.name, {}).setdefault(phrase, Stimulus([(take, span)]))
    return said


def _practice_speaker(
    takes: Sequence[Take], named: str | None, language: Language
) -> tuple[str, list[str]]:
    if named is not None:
        if named not in {take.speaker.name for take in takes}:
            raise UsageError(
                f'--native: no speaker with a phrase is called "{named}". '
                f'Give a name such as "{takes[0].speaker.name}".'
            )
        return named, []
    for take in takes:
        if (take.speaker.group or "").lower() in _NATIVE_GROUPS:
            return take.speaker.name, []
    if not language.has_model(PROFICIENCY.name):
        raise UsageError("The practice item needs a native speaker.", "Name one with {--native}.")
    speakers = by_speaker(takes)
    best = max(speakers, key=lambda name: _total(speakers[name][:_SCORED_TAKES]))
    note = f"No speaker is known to be native, so the practice item is by {best},"
    return best, [Message(note, "who scores highest. Name another with {--native}.")]


def _total(takes: Sequence[Take]) -> float:
    """One English speaker's proficiency."""
    unmarked = [Take(take.recording.released(), take.transcription) for take in takes]
    scored = measure_takes(unmarked, Settings(only=(PROFICIENCY.name,)))
    return proficiency.summarise(take.results[PROFICIENCY.name] for take in scored).total or 0.0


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


def score(answers: Sequence[Answer], language: Language) -> Scoring:
    """As in the paper, a listener with no word of the practice item right is left out."""
    marked = [_marked(answer, language) for answer in answers]
    unreliable = [a["listener"] for a in marked if a["role"] == PRACTICE and a["right"] == "0"]
    counted = [a for a in marked if a["role"] != PRACTICE and a["listener"] not in unreliable]
    if not counted:
        raise CaptError(
            "No listener has both a word of the practice item right and any further answer. "
            "Check the sound level, and have a listener finish the dictation."
        )
    rows = [(name, len(own), _percent(own)) for name, own in by_column(counted, "listener").items()]
    title = "Percent of each speaker's words that were written down"
    tables = [
        StudyTable("listeners", "Listeners", ["listener", "answers", "percent_right"], rows),
        speaker_scores(counted, title, "intelligibility", _percent),
        every_answer(counted, "file", "speaker", "group", "text", "response", "right", "words"),
    ]
    return tables, [f"{name} missed the practice item, and was left out." for name in unreliable]


def _marked(answer: Answer, language: Language) -> Answer:
    right, words = words_right(answer["text"], answer["response"], language)
    return {**answer, "right": str(right), "words": str(words)}


def words_right(said: str, typed: str, language: Language = ENGLISH) -> tuple[int, int]:
    """How many of the words were typed, in any order, and how many there were."""
    words, unused = (_words(text, language) for text in (said, typed))
    right = 0
    for word in words:
        alike = (other for other in unused if _sounds(other, language) & _sounds(word, language))
        if found := word if word in unused else next(alike, None):
            unused.remove(found)
            right += 1
    return right, len(words)


def _percent(marked: Sequence[Answer]) -> float | None:
    right, words = (sum(int(answer[name]) for answer in marked) for name in ("right", "words"))
    return 100 * right / words if words else None


def _words(text: str, language: Language) -> list[str]:
    return [part for word in plain_words(text) for part in language.spelt_out(word)]


def _sounds(word: str, language: Language) -> set[str]:
    """For homophones. Only the first form counts, or "are" and "or" would be one."""
    return {" ".join(phones) for phones in language.look_up(word)[:1]}
