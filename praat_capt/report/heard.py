"""The table of one speaker's vowels, meant against heard."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from praat_capt.languages import Language
from praat_capt.phones import VOWELS
from praat_capt.report.results import VowelRow


@dataclass(frozen=True)
class Heard:
    target: str
    tokens: int
    as_target: int
    as_others: list[tuple[str, int]]


def heard(vowels: Sequence[VowelRow], language: Language) -> list[Heard]:
    """What each target was heard as. Native speakers too vary freely in unstressed vowels."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for vowel in vowels:
        is_stressed = not language.in_arpabet or (vowel.stress != 0 and vowel.target != "AX")
        if vowel.target and vowel.heard and is_stressed and not vowel.overlap:
            counts[vowel.target][vowel.heard] += 1
    if not language.in_arpabet and all(set(found) == {target} for target, found in counts.items()):
        return []  # no model listened: `heard` repeats the user's labels
    order = {name: place for place, name in enumerate(VOWELS)}
    return [
        Heard(
            target,
            found.total(),
            found[target],
            [(other, n) for other, n in found.most_common() if other != target],
        )
        for target, found in sorted(counts.items(), key=lambda item: order.get(item[0], len(order)))
    ]
