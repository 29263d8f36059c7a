"""What is said of each kind of fault. The words are in tips.csv, which a teacher can replace."""

import functools
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from praat_capt.errors import CaptError
from praat_capt.files import read_table
from praat_capt.phones import to_ipa

SHIPPED_TIPS = Path(__file__).with_name("tips.csv")
STARRED = re.compile(r"\*([^*]+)\*")
"""Letters or a word that a tip quotes."""

FaultKind = Literal[
    "replaced", "omitted", "added", "aspirated", "unaspirated", "stress", "unclear", "note"
]


@dataclass(frozen=True)
class Fault:
    """What errors have in common when they are one habit. Aspiration is named as it should be."""

    kind: FaultKind
    target: str = ""
    heard: str = ""
    note: str = ""
    """The user's own words."""

    @property
    def symbols(self) -> str:
        phones = filter(None, (self.target, self.heard))
        return " → ".join(map(symbol, phones))

    @property
    def topic(self) -> str:
        """In a word or a symbol."""
        return symbol(self.target) if self.target else "stress" * (self.kind == "stress")


@dataclass(frozen=True)
class Tips:
    cells: Mapping[tuple[str, str], str]
    """By what a row is about, and the column."""

    @classmethod
    def of(cls, folder: Path) -> "Tips":
        """The shipped tips, with whatever the folder's own tips.csv says in their place."""
        path, shipped = folder / SHIPPED_TIPS.name, shipped_tips().cells
        if not path.exists():
            return shipped_tips()
        own, known = _read(path), {"", *(about for about, _ in shipped)}
        for about, _ in own:
            if not set(about.split("/")) <= known:
                raise CaptError(
                    f'{path} has a row about "{about}", which is no sound or kind of fault. '
                    "Leave the first column as it was: sounds are in ARPAbet, such as IY or IY/IH."
                )
        return cls({**shipped, **own})

    def name(self, phone: str) -> str:
        """A user's own label has no name but itself."""
        return self.cells.get((phone, "wording"), f"*{phone}*")

    def keyword(self, phone: str) -> str:
        """The word that the sound is named after."""
        return ["", *STARRED.findall(self.cells.get((phone, "wording"), ""))][-1]

    def what(self, fault: Fault) -> str:
        """Part of a sentence, so it has no capital and no full stop."""
        names = {"target": self.name(fault.target), "heard": self.name(fault.heard)}
        return fault.note or self._filled(fault.kind, names)

    def how(self, fault: Fault) -> str:
        """What to do with the tongue, lips or breath."""
        return self._most_particular(fault, "tip")

    def how_often(self, wrong: int, chances: int | None) -> str:
        about = "share" if (chances or 0) > 1 else "count" if wrong > 1 else "once"
        return self._filled(about, {"wrong": wrong, "all": chances})

    def pairs(self, fault: Fault) -> list[list[str]]:
        """Words that the fault turns into each other, the right one first."""
        heard = _VOICED.get(fault.target, "") if fault.kind == "aspirated" else fault.heard
        if fault.kind == "unaspirated":
            return []
        forward = self.cells.get((f"{fault.target}/{heard}", "practice"), "")
        backward = self.cells.get((f"{heard}/{fault.target}", "practice"), "")
        pairs = [pair.split("/") for pair in forward.split()]
        return pairs or [pair.split("/")[::-1] for pair in backward.split()]

    def practice(self, fault: Fault) -> list[str]:
        pairs = [" – ".join(pair) for pair in self.pairs(fault)]
        return pairs or self._most_particular(fault, "practice").split()

    def _most_particular(self, fault: Fault, column: str) -> str:
        is_of_sound = fault.kind in ("replaced", "omitted", "added")
        rows = [f"{fault.target}/{fault.heard}", fault.target] * is_of_sound + [fault.kind]
        return next(filter(None, (self.cells.get((about, column)) for about in rows)), "")

    def _filled(self, about: str, values: Mapping[str, object]) -> str:
        """Unlike str.format, this leaves a teacher's other braces alone."""
        wording = self.cells[about, "wording"]
        return re.sub(r"{(\w+)}", lambda name: str(values.get(name[1], name[0])), wording)


_VOICED = {"P": "B", "T": "D", "K": "G"}


@functools.cache
def shipped_tips() -> Tips:
    return Tips(_read(SHIPPED_TIPS))


def symbol(phone: str) -> str:
    return f"/{to_ipa(phone)}/"


def quoted(text: str) -> str:
    """For plain text, which has no italics."""
    return STARRED.sub(r'"\1"', text)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def _read(path: Path) -> dict[tuple[str, str], str]:
    return {
        (row["about"], column): row[column]
        for row in read_table(path, ("about",))
        for column in ("wording", "tip", "practice")
        if row.get(column)
    }
