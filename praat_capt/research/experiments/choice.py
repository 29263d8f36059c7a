"""Vicario's (2020) forced choice among four words that differ in vowel and coda voicing."""

import difflib
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from praat_capt.errors import CaptError, UsageError
from praat_capt.files import read_table
from praat_capt.intervals import Interval
from praat_capt.research.experiments.design import (
    FILLER,
    Design,
    LabelledVowel,
    Screen,
    Stimulus,
    Take,
    shuffled_orders,
)
from praat_capt.research.experiments.words import plain, vowel_named

WORD_SETS = Path(__file__).with_name("word_sets.csv")
MODEL_COLUMN = "model:"

_WORDS = 12
_REPETITIONS = 2
_SHORTEST_S = 0.15
"""A word that was said faster cannot be told once it is cut out."""
_SET_COLUMNS = [f"{name}_{side}" for side in "ab" for name in ("vowel", "voiceless", "voiced")]
_SCREEN = Screen(
    instruction="You will hear one word at a time.\nClick that word, or type its number.",
    question="Which word did you hear?",
    buttons=4,
    replays=0,
    break_after=96,
    blank_while_playing=True,
)

WordSet = Mapping[str, str]
"""Four words, each with its vowel."""


@dataclass(frozen=True)
class _Token:
    take: Take
    span: Interval
    vowel: LabelledVowel

    @property
    def word(self) -> str:
        return plain(self.span.label)


def design(
    takes: Sequence[Take],
    sets: Mapping[str, WordSet],
    words: Sequence[str],
    listeners: int,
    rng: random.Random,
) -> Design:
    """Two tokens per speaker of each target word, and as many fillers."""
    tokens = _first_repetitions(takes)
    usable = [token for token in tokens if token.word in sets]
    if not words:  # a reduced "but" or "had" would test another vowel than its buttons'
        usable = [t for t in usable if t.vowel.target == _vowel_of(t.word, sets[t.word])]
    targets = [plain(word) for word in words] or _most_shared(usable)[:_WORDS]
    _check_targets(targets, {token.word for token in usable}, sets)
    tests = [_test(token, sets[token.word], rng) for token in usable if token.word in targets]
    others = [token for token in tokens if token.word not in targets]
    fillers = _fillers(others, sets, len(tests), rng)
    notes = [f"The target words are {', '.join(targets)}."]
    if len(fillers) < len(tests):
        notes.append(f"The recordings have only {len(fillers)} other short words for fillers.")
    return Design("choice", shuffled_orders(tests + fillers, listeners, rng), _SCREEN, notes)


def read_word_sets(path: Path, english: bool = True) -> dict[str, WordSet]:
    """Each word's set. A word that is in several takes the first."""
    sets: dict[str, WordSet] = {}
    for row in read_table(path, _SET_COLUMNS):
        words = {
            row[f"{coda}_{side}"]: vowel_named(row[f"vowel_{side}"], english)
            for side in "ab"
            for coda in ("voiceless", "voiced")
        }
        spelt = {word.lower().replace("’", "'") for word in words}
        if len(spelt) < 4 or not all(words.values()) or any(plain(w) != w or not w for w in spelt):
            raise CaptError(
                f"{path}, line {row.line} needs two vowels and four different words. "
                "Write the words with letters and apostrophes only."
            )
        for word in spelt:
            sets.setdefault(word, words)
    return sets


def _first_repetitions(takes: Sequence[Take]) -> list[_Token]:
    seen: Counter[tuple[str, str]] = Counter()
    kept = []
    for take in takes:
        for token in _monosyllables(take):
            seen[take.speaker, token.word] += 1
            if seen[take.speaker, token.word] <= _REPETITIONS:
                kept.append(token)
    return kept


def _monosyllables(take: Take) -> Iterator[_Token]:
    vowels = iter(take.vowels)
    vowel = next(vowels, None)
    for word in take.words:
        inside = []
        while vowel and vowel.middle < word.end:
            inside += [vowel] if vowel.middle >= word.start else []
            vowel = next(vowels, None)
        clear = word.duration >= _SHORTEST_S and plain(word.label)
        if len(inside) == 1 and clear and not take.is_overlapped(word):
            yield _Token(take, word, inside[0])


def _most_shared(tokens: Sequence[_Token]) -> list[str]:
    """The words that the most speakers said come first, and among them the most slowly said."""
    speakers, seconds = defaultdict(set), defaultdict(list)
    for token in tokens:
        speakers[token.word].add(token.take.speaker)
        seconds[token.word].append(token.span.duration)
    return sorted(speakers, key=lambda word: (-len(speakers[word]), -min(seconds[word])))


def _check_targets(targets: Sequence[str], said: set[str], sets: Mapping[str, WordSet]) -> None:
    if not targets:
        raise CaptError(
            "The recordings have no word with a set of four choices, such as pat, pad, pet, ped. "
            "Give sets for your own words with --word-sets."
        )
    for word in targets:
        if word not in sets:
            raise UsageError(f'"{word}" has no set of four choices. Give one with --word-sets.')
        if word not in said:
            raise UsageError(f'No recording has a clear "{word}". Leave it out of --words.')


def _vowel_of(word: str, word_set: WordSet) -> str:
    return next(vowel for spelling, vowel in word_set.items() if plain(spelling) == word)


def _test(token: _Token, word_set: WordSet, rng: random.Random) -> Stimulus:
    choices = tuple(rng.sample(list(word_set), 4))
    details = {
        "target": _vowel_of(token.word, word_set),
        "true": token.vowel.true,
        "corrected": str(token.vowel.corrected).upper(),
        **{f"vowel_{button}": word_set[word] for button, word in enumerate(choices, 1)},
        **{MODEL_COLUMN + name: vowel for name, vowel in token.vowel.predictions.items()},
    }
    return Stimulus([(token.take, token.span)], choices=choices, details=details)


def _fillers(
    tokens: Sequence[_Token], sets: Mapping[str, WordSet], count: int, rng: random.Random
) -> list[Stimulus]:
    """A filler without a set of its own is offered with the three words spelt most like it."""
    words = _most_shared(tokens)
    places = {word: (word not in sets, place) for place, word in enumerate(words)}
    vocabulary = list(dict.fromkeys([*words, *sets]))
    fillers = []
    for token in sorted(tokens, key=lambda token: places[token.word])[:count]:
        choices = sets.get(token.word) or difflib.get_close_matches(token.word, vocabulary, 4, 0)
        shuffled = tuple(rng.sample(list(choices), 4))
        fillers.append(Stimulus([(token.take, token.span)], FILLER, shuffled))
    return fillers
