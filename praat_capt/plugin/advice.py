"""What to work on, for Praat's Info window. It is what the report says."""

import textwrap
from collections.abc import Iterator, Sequence

from praat_capt.report.practice import Advice, SaidWord, Spelling, most_worth_practising
from praat_capt.tasks.feedback.tips import Tips, capitalised, quoted

_WIDTH = 76


def work_on(words: Sequence[SaidWord], tips: Tips) -> list[str]:
    """Lines, which are none if nothing was wrong."""
    return [line for item in most_worth_practising(words, tips) for line in _lines(item, tips)]


def _lines(advice: Advice, tips: Tips) -> Iterator[str]:
    fault, headline = advice.fault, advice.headline(tips)
    yield headline if fault.note else f"{quoted(capitalised(headline))}. {fault.symbols}".strip()
    practice = ", ".join(tips.practice(fault))
    examples = ", ".join(_bracketed(word.spelling(fault)) for word in advice.examples)
    for text in (examples, quoted(tips.how(fault)), practice and f"Say: {practice}"):
        yield from textwrap.wrap(text, _WIDTH, initial_indent="    ", subsequent_indent="    ")


def _bracketed(spelling: Spelling) -> str:
    return "".join(f"[{letters}]" if is_marked else letters for letters, is_marked in spelling)
