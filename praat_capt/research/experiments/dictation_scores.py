"""Intelligibility: the share of a speaker's words that the listeners wrote down."""

from collections.abc import Sequence

from praat_capt.alignment.text import tokenise
from praat_capt.errors import CaptError
from praat_capt.phones.dictionary import in_cmudict
from praat_capt.research.evaluation.tables import Cell, Table
from praat_capt.research.evaluation.tokens import grouped
from praat_capt.research.experiments.answers import Answer
from praat_capt.research.experiments.design import PRACTICE
from praat_capt.research.experiments.words import plain_words


def score(answers: Sequence[Answer], english: bool) -> tuple[list[Table], list[str]]:
    """As in the paper, a listener with no word of the practice item right is left out."""
    marked = [(a, *words_right(a.stimulus["text"], a.response, english)) for a in answers]
    unreliable = [
        a.listener for a, right, _ in marked if a.stimulus["role"] == PRACTICE and not right
    ]
    counted = [
        mark
        for mark in marked
        if mark[0].stimulus["role"] != PRACTICE and mark[0].listener not in unreliable
    ]
    if not counted:
        raise CaptError(
            "No listener has both a word of the practice item right and any further answer. "
            "Check the sound level, and have a listener finish the dictation."
        )
    speakers = grouped(counted, lambda mark: mark[0].stimulus["speaker"])
    listeners = grouped(counted, lambda mark: mark[0].listener)
    described = ["stimulus", "file", "speaker", "group", "text"]
    rows: list[list[Cell]] = [
        [answer.listener, *(answer.stimulus[name] for name in described), answer.response, *counts]
        for answer, *counts in counted
    ]
    tables = [
        Table(
            "listeners",
            "Listeners",
            ["listener", "answers", "percent_right"],
            [[name, len(own), _percent(own)] for name, own in listeners.items()],
        ),
        Table(
            "speakers",
            "Percent of each speaker's words that were written down",
            ["speaker", "intelligibility"],
            [[name, _percent(own)] for name, own in sorted(speakers.items())],
        ),
        Table(
            "answers", "Every answer", ["listener", *described, "response", "right", "words"], rows
        ),
    ]
    return tables, [f"{name} missed the practice item, and was left out." for name in unreliable]


def words_right(said: str, typed: str, english: bool = True) -> tuple[int, int]:
    """How many of the words were typed, in any order, and how many there were."""
    words, unused = (_words(text, english) for text in (said, typed))
    right = 0
    for word in words:
        alike = (other for other in unused if english and _sounds(other) & _sounds(word))
        if found := word if word in unused else next(alike, None):
            unused.remove(found)
            right += 1
    return right, len(words)


def _percent(marked: Sequence[tuple[Answer, int, int]]) -> float | None:
    words = sum(mark[2] for mark in marked)
    return 100 * sum(mark[1] for mark in marked) / words if words else None


def _words(text: str, english: bool) -> list[str]:
    return [
        part
        for word in plain_words(text)
        for part in (
            _number(word) if english and word[0].isascii() and word[0].isdigit() else [word]
        )
    ]


def _number(digits: str) -> list[str]:
    try:
        return [word.label.lower() for token in tokenise(digits) for word in token.readings[0]]
    except CaptError:
        return [digits]


def _sounds(word: str) -> set[str]:
    """For homophones. Only the first form counts, or "are" and "or" would be one."""
    return {" ".join(phones) for phones in in_cmudict(word)[:1]}
