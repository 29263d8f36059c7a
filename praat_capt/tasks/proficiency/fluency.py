"""Pauses, speech rate and rhythm, from the times of words and phones alone."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, field
from itertools import pairwise

from praat_capt.intervals import TOLERANCE_S, Interval, containing, runs
from praat_capt.settings import Settings
from praat_capt.tasks.proficiency.utterances import TOUCH_S, turns
from praat_capt.tasks.table import NO_COLUMN
from praat_capt.transcription import Phone, Transcription

_DECIMALS = 6


@dataclass(frozen=True)
class Sums:
    """What the measures are ratios of. Each count has its own time, as a grid may lack a tier."""

    turn_s: float = 0.0
    pauses: int = 0
    pause_s: float = 0.0
    words: int = 0
    word_turn_s: float = 0.0
    syllables: int = 0
    syllable_turn_s: float = 0.0
    run_s: float = 0.0
    runs: int = 0
    phone_s: float = 0.0
    vowel_s: float = 0.0
    vowel_pairs: int = 0
    vowel_contrast: float = 0.0


@dataclass(frozen=True)
class Fluency:
    """Time counts from the first sound of each of the speaker's turns to its last."""

    pauses: int | None = None
    pause_s: float | None = None
    """All pauses together."""
    wpm: float | None = None
    syllables_per_s: float | None = None
    articulation_rate: float | None = None
    """Syllables per second, with the pauses left out."""
    mean_pause_s: float | None = None
    mean_run_syllables: float | None = None
    percent_v: float | None = None
    npvi: float | None = None
    sums: Sums = field(default=Sums(), repr=False, metadata=NO_COLUMN)


def measure(transcription: Transcription, settings: Settings) -> Fluency:
    """One speaker's fluency in one recording; empty where the grid marks only some tokens."""
    words = transcription.words
    all_phones = _marks_every_phone(transcription)
    if not all_phones and not _mostly_touching(words):
        return Fluency()
    labelled = [*words, *transcription.phones]
    spoken = turns(labelled, transcription)
    turn_s = sum(turn.duration for turn in spoken)
    owners = zip(transcription.added, containing(spoken, transcription.added), strict=True)
    fillers = [added for added, turn in owners if turn is not None]
    if sum(filler.duration for filler in fillers) > sum(word.duration for word in words):
        return Fluency()  # the tier marks only some words
    stretches = _between_pauses([*labelled, *fillers], spoken, settings.pause_s)
    run_s = sum(run.duration for run in stretches)
    sums = [
        Sums(turn_s, pauses=len(stretches) - len(spoken), pause_s=turn_s - run_s),
        Sums(words=len(words), word_turn_s=turn_s if words else 0.0),
    ]
    if all_phones:
        syllables = sum(phone.kind == "vowel" for phone in transcription.phones)
        sums.append(
            Sums(syllables=syllables, syllable_turn_s=turn_s, run_s=run_s, runs=len(stretches))
        )
        sums.append(_rhythm(transcription.phones, settings.pause_s))
    return _from_sums(sums)


def pool(measures: Iterable[Fluency]) -> Fluency:
    """The fluency of several recordings, as if they were the turns of one."""
    return _from_sums(fluency.sums for fluency in measures)


def _from_sums(parts: Iterable[Sums]) -> Fluency:
    sums = Sums(*map(sum, zip(*map(astuple, parts), strict=True)))
    if not sums.turn_s:
        return Fluency()
    return Fluency(
        pauses=sums.pauses,
        pause_s=round(sums.pause_s, _DECIMALS),
        wpm=_ratio(60 * sums.words, sums.word_turn_s),
        syllables_per_s=_ratio(sums.syllables, sums.syllable_turn_s),
        articulation_rate=_ratio(sums.syllables, sums.run_s),
        mean_pause_s=_ratio(sums.pause_s, sums.pauses),
        mean_run_syllables=_ratio(sums.syllables, sums.runs),
        percent_v=_ratio(100 * sums.vowel_s, sums.phone_s),
        npvi=_ratio(100 * sums.vowel_contrast, sums.vowel_pairs),
        sums=sums,
    )


def _ratio(amount: float, base: float) -> float | None:
    return round(amount / base, _DECIMALS) if base else None


def _between_pauses(
    sounds: list[Interval], spoken: list[Interval], pause_s: float
) -> list[Interval]:
    by_turn = defaultdict(list)
    for sound, turn in zip(sounds, containing(spoken, sounds), strict=True):
        by_turn[turn].append(sound)
    return [run for own in by_turn.values() for run in runs(own, pause_s)]


def _rhythm(phones: Sequence[Phone], pause_s: float) -> Sums:
    """%V (Ramus et al. 1999) and vocalic nPVI (Grabe and Low 2002): touching vowels are one."""
    vowels = [phone for phone in phones if phone.kind == "vowel"]
    vocalic = iter(runs(vowels, TOUCH_S))
    contrasts = []
    following = next(vocalic, None)
    for run in runs(phones, pause_s):
        durations = []
        while following and following.end <= run.end + TOLERANCE_S:
            durations.append(following.duration)
            following = next(vocalic, None)
        contrasts += [2 * abs(a - b) / (a + b) for a, b in pairwise(durations) if a + b]
    return Sums(
        phone_s=sum(phone.duration for phone in phones),
        vowel_s=sum(vowel.duration for vowel in vowels),
        vowel_pairs=len(contrasts),
        vowel_contrast=sum(contrasts),
    )


def _marks_every_phone(transcription: Transcription) -> bool:
    """Where a user marked only some vowels or stops, the gaps are no pauses."""
    phones, words = transcription.phones, transcription.words
    if transcription.source != "given":
        return bool(phones)
    if any(phone.item for phone in phones):
        return False
    if words:
        in_words_s = sum(phone.duration for phone in phones if phone.word is not None)
        return in_words_s >= 0.8 * sum(word.duration for word in words)
    kinds = {phone.kind for phone in phones}
    return "vowel" in kinds and bool(kinds - {"vowel", "stop"}) and _mostly_touching(phones)


def _mostly_touching(intervals: Sequence[Interval]) -> bool:
    return 0 < len(runs(intervals, TOUCH_S)) <= len(intervals) / 2
