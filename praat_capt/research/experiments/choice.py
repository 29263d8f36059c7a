"""Vicario's (2020) forced choice among four words that differ in vowel and coda voicing."""

import difflib
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from praat_capt.errors import CaptError, UsageError
from praat_capt.files import read_table
from praat_capt.inference.catalogue import shipped_names
from praat_capt.intervals import Interval, inside
from praat_capt.languages import ENGLISH, Language
from praat_capt.pipeline import Take, check
from praat_capt.research.evaluation import agreement
from praat_capt.research.evaluation.measuring import tokens_of
from praat_capt.research.evaluation.tables import Cell, StudyTable
from praat_capt.research.evaluation.tokens import Token
from praat_capt.research.experiments.design import (
    FILLER,
    TEST,
    Answer,
    Design,
    Scoring,
    Screen,
    Stimulus,
    by_column,
    every_answer,
    is_overlapped,
    shuffled_orders,
    speaker_scores,
)
from praat_capt.research.experiments.folder import KEY
from praat_capt.research.experiments.words import plain, vowel_named
from praat_capt.settings import DEFAULT_MODEL, Settings
from praat_capt.tasks.table import VOWEL

WORD_SETS = Path(__file__).with_name("word_sets.csv")

_MODEL_COLUMN = "model:"
_WORDS = 12
_REPETITIONS = 2
_SHORTEST_S = 0.15
"""A word that was said faster cannot be told once it is cut out."""
_VOWEL_COLUMNS = ("target", "true", "choice")
_SET_COLUMNS = [f"{name}_{side}" for side in "ab" for name in ("vowel", "voiceless", "voiced")]
SCREEN = Screen(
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
class Monosyllable:
    take: Take
    span: Interval
    vowel: Token
    """As the first model hears it."""
    predictions: Mapping[str, str]
    """By the model's name."""

    @property
    def word(self) -> str:
        return plain(self.span.label)


def vowel_models(names: Sequence[str], settings: Settings) -> dict[str, Settings]:
    """The settings for each model, by its name: by default the shipped ones, `capt` first."""
    shipped = [
        DEFAULT_MODEL,
        *(shipped_names(VOWEL.name) if settings.language.has_model(VOWEL.name) else ()),
    ]
    models = {n: settings.with_options(only=VOWEL.name, vowel_model=n) for n in names or shipped}
    for chosen in models.values():
        check(chosen)
    by_stem = {Path(name).stem: chosen for name, chosen in models.items()}
    return by_stem if len(by_stem) == len(models) else models


def monosyllables(takes: Sequence[Take], models: Mapping[str, Settings]) -> Iterator[Monosyllable]:
    """One speaker's words of one vowel that are clear enough to cut out."""
    by_model = [tokens_of(takes, settings) for settings in models.values()]
    for take, first, *others in zip(takes, *by_model, strict=True):
        take, spans = take.released(), [t.span for t in first]
        answers = dict(zip(spans, zip(first, *others, strict=True), strict=True))
        for word in take.transcription.words:
            found = inside(spans, word)
            clear = word.duration >= _SHORTEST_S and plain(word.label)
            if len(found) == 1 and clear and not is_overlapped(take, word):
                heard = zip(models, answers[found[0]], strict=True)
                predictions = {name: token.predicted for name, token in heard if token.predicted}
                yield Monosyllable(take, word, answers[found[0]][0], predictions)


def design(
    said: Sequence[Monosyllable],
    sets: Mapping[str, WordSet],
    words: Sequence[str],
    listeners: int,
    rng: random.Random,
) -> Design:
    """Two tokens per speaker of each target word, and as many fillers."""
    tokens = _first_repetitions(said)
    usable = [token for token in tokens if token.word in sets]
    if not words:  # a reduced "but" or "had" would test another vowel than its buttons'
        usable = [t for t in usable if t.vowel.phone == _vowel_of(t.word, sets[t.word])]
    targets = [plain(word) for word in words] or _most_shared(usable)[:_WORDS]
    _check_targets(targets, {token.word for token in usable}, sets)
    tests = [_test(token, sets[token.word], rng) for token in usable if token.word in targets]
    others = [token for token in tokens if token.word not in targets]
    fillers = _fillers(others, sets, len(tests), rng)
    notes = [f"The target words are {', '.join(targets)}."]
    if len(fillers) < len(tests):
        notes.append(f"The recordings have only {len(fillers)} other short words for fillers.")
    return Design("choice", shuffled_orders(tests + fillers, listeners, rng), SCREEN, notes)


def read_word_sets(path: Path, language: Language = ENGLISH) -> dict[str, WordSet]:
    """Each word's set. A word that is in several takes the first."""
    sets: dict[str, WordSet] = {}
    for row in read_table(path, _SET_COLUMNS):
        words = {
            row[f"{coda}_{side}"]: vowel_named(row[f"vowel_{side}"], language)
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


def _first_repetitions(tokens: Sequence[Monosyllable]) -> list[Monosyllable]:
    seen: Counter[tuple[str, str]] = Counter()
    kept = []
    for token in tokens:
        seen[token.take.speaker.name, token.word] += 1
        if seen[token.take.speaker.name, token.word] <= _REPETITIONS:
            kept.append(token)
    return kept


def _most_shared(tokens: Sequence[Monosyllable]) -> list[str]:
    """The words that the most speakers said come first, and among them the most slowly said."""
    speakers, seconds = defaultdict(set), defaultdict(list)
    for token in tokens:
        speakers[token.word].add(token.take.speaker.name)
        seconds[token.word].append(token.span.duration)
    return sorted(speakers, key=lambda word: (-len(speakers[word]), -min(seconds[word])))


def _check_targets(targets: Sequence[str], said: set[str], sets: Mapping[str, WordSet]) -> None:
    if not targets:
        raise CaptError(
            "The recordings have no word with a set of four choices, such as pat, pad, pet, ped.",
            "Give sets for your own words with {--word-sets}.",
        )
    for word in targets:
        if word not in sets:
            raise UsageError(f'"{word}" has no set of four choices. Give one with --word-sets.')
        if word not in said:
            raise UsageError(f'No recording has a clear "{word}". Leave it out of --words.')


def _vowel_of(word: str, word_set: WordSet) -> str:
    return next(vowel for spelling, vowel in word_set.items() if plain(spelling) == word)


def _test(token: Monosyllable, word_set: WordSet, rng: random.Random) -> Stimulus:
    """The true vowel is the `capt-vowel` tier's, or else the first model's answer."""
    choices, vowel = tuple(rng.sample(list(word_set), 4)), token.vowel
    details = {
        "target": _vowel_of(token.word, word_set),
        "true": vowel.label if vowel.corrected else vowel.predicted or vowel.phone,
        "corrected": str(vowel.corrected and vowel.label != vowel.predicted).upper(),
        **{f"vowel_{button}": word_set[word] for button, word in enumerate(choices, 1)},
        **{_MODEL_COLUMN + name: heard for name, heard in token.predictions.items()},
    }
    return Stimulus([(token.take, token.span)], choices=choices, details=details)


def _fillers(
    tokens: Sequence[Monosyllable], sets: Mapping[str, WordSet], count: int, rng: random.Random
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


def score(answers: Sequence[Answer], language: Language) -> Scoring:
    """The thesis's tables, of the vowel really said (true), meant (target) and picked (choice)."""
    trials = [_trial(answer, language) for answer in answers if answer["role"] == TEST]
    if not trials:
        raise CaptError("Only fillers were answered. Have a listener finish the experiment.")
    stimuli = _stimuli(trials)
    title = "Percent of each speaker's words that were identified"
    tables = [
        _accuracy(trials),
        _by_vowel(trials),
        agreement.confusions(_pairs(trials, "target", "choice"), "target", "choice"),
        agreement.chi_square((t["group"], t["choice"] == t["target"]) for t in trials),
        _models(trials),
        speaker_scores(trials, title, "intelligibility", _percent_identified),
        every_answer(trials, "file", "speaker", "group", "text", "response", *_VOWEL_COLUMNS),
    ]
    corrected = sum(trial.get("corrected", "").upper() == "TRUE" for trial in stimuli)
    note = (
        f"{corrected} of the {len(stimuli)} true vowels were corrected in a capt-vowel tier. "
        f"Unless a person checked them there or in {KEY}, the rest are the first model's answers."
    )
    return tables, [note]


def _trial(answer: Answer, language: Language) -> Answer:
    """With the chosen word as its `response`, and that word's vowel as `choice`."""
    word, vowel = (f"{name}_{answer['response']}" for name in ("button", "vowel"))
    if missing := {"target", "true", word, vowel} - set(answer):
        raise CaptError(f"{KEY} has lost its column {min(missing)}. Put it back.")
    true = vowel_named(answer["true"], language)
    return {**answer, "true": true, "response": answer[word], "choice": answer[vowel]}


def _stimuli(trials: Sequence[Answer]) -> list[Answer]:
    """One trial of each stimulus, for what does not depend on the listeners."""
    return list({trial["stimulus"]: trial for trial in trials}.values())


def _pairs(trials: Sequence[Answer], first: str, second: str) -> list[agreement.Pair]:
    """A model that skipped a vowel is wrong about it."""
    return [(trial[first], trial[second]) for trial in trials if trial[first]]


def _share(trials: Sequence[Answer], first: str, second: str) -> float:
    return agreement.share_agreeing(_pairs(trials, first, second))


def _kappa(trials: Sequence[Answer], first: str, second: str) -> float:
    return agreement.cohen_kappa(_pairs(trials, first, second)).value


def _by_group(trials: Sequence[Answer]) -> Iterator[tuple[str, Sequence[Answer]]]:
    yield "all", trials
    groups = by_column(trials, "group")
    yield from ((name, groups[name]) for name in sorted(groups) if name)


def _accuracy(trials: Sequence[Answer]) -> StudyTable:
    rows: list[list[Cell]] = [
        [
            group,
            len(own),
            _share(_stimuli(own), "true", "target"),
            _share(own, "true", "choice"),
            _share(own, "target", "choice"),
            _kappa(own, "true", "choice"),
            _between_listeners(own),
        ]
        for group, own in _by_group(trials)
    ]
    columns = ["group", "answers", "true_target", "true_choice", "choice_target"]
    columns += ["kappa_true_choice", "fleiss_kappa"]
    return StudyTable("accuracy", "How often the vowels match", columns, rows)


def _between_listeners(trials: Sequence[Answer]) -> float:
    listeners = len({trial["listener"] for trial in trials})
    by_stimulus = by_column(trials, "stimulus").values()
    return agreement.fleiss_kappa(
        [[trial["choice"] for trial in own] for own in by_stimulus if len(own) == listeners]
    )


def _by_vowel(trials: Sequence[Answer]) -> StudyTable:
    rows: list[list[Cell]] = [
        [
            target,
            group,
            len(own),
            _share(_stimuli(own), "true", "target"),
            _share(own, "target", "choice"),
        ]
        for target, said in sorted(by_column(trials, "target").items())
        for group, own in _by_group(said)
    ]
    columns = ["target", "group", "answers", "true_target", "choice_target"]
    return StudyTable("vowels", "By target vowel", columns, rows)


def _models(trials: Sequence[Answer]) -> StudyTable:
    rows: list[list[Cell]] = [
        [
            column.removeprefix(_MODEL_COLUMN),
            group,
            _share(_stimuli(own), "true", column),
            _share(_stimuli(own), "target", column),
            _kappa(own, "choice", column),
        ]
        for column in trials[0]
        if column.startswith(_MODEL_COLUMN)
        for group, own in _by_group(trials)
    ]
    columns = ["model", "group", "model_true", "model_target", "kappa_model_choice"]
    return StudyTable("models", "The models against the vowels and the listeners", columns, rows)


def _percent_identified(trials: Sequence[Answer]) -> float:
    return 100 * sum(plain(t["response"]) == plain(t["text"]) for t in trials) / len(trials)
