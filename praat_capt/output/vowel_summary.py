"""vowel_summary.csv: each speaker's vowel classes, from the rows of vowels.csv."""

import statistics
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from praat_capt.output.tables import cell

_MEDIANS = {
    "f1_50": "f1_median",
    "f2_50": "f2_median",
    "f3_50": "f3_median",
    "duration_ms": "duration_ms_median",
    **{f"f{n}_{how}": f"f{n}_{how}_median" for how in ("lobanov", "nearey") for n in (1, 2)},
}
_SPREADS = ("f1_sd", "f2_sd", "f1_iqr", "f2_iqr")
SUMMARY_COLUMNS = (
    *("speaker", "vowel", "n", "f1_median", "f2_median"),
    *_SPREADS,
    *list(_MEDIANS.values())[2:],
)


def class_of(row: Mapping[str, Any], symbol: Callable[[str], str] = str) -> str:
    """A class name that the user typed; else the lexical set; else the phone or the label."""
    heard, target = row.get("heard") or "", row.get("target") or ""
    if str(row.get("edited")).upper() == "TRUE":
        from praat_capt.phones import VOWELS  # which loads Praat, and is seldom needed

        if heard not in VOWELS:
            return heard
    return row.get("lexical_set") or symbol(target or heard) or row.get("label") or ""


class VowelSummary:
    """Holds only the numbers, so that a corpus's fit in memory."""

    def __init__(self) -> None:
        self._values: dict[tuple[str, str], dict[str, array]] = defaultdict(
            lambda: defaultdict(lambda: array("d"))
        )

    def add(self, row: Mapping[str, str]) -> None:
        if row.get("f1_50") and row.get("f2_50"):
            values = self._values[row["speaker"], class_of(row)]
            for column in filter(row.get, _MEDIANS):
                values[column].append(float(row[column]))

    def rows(self) -> Iterator[dict[str, str]]:
        for (speaker, vowel), values in sorted(self._values.items()):
            found = {_MEDIANS[column]: statistics.median(own) for column, own in values.items()}
            if (count := len(values["f1_50"])) > 1:
                for formant in "f1", "f2":
                    own = values[f"{formant}_50"]
                    found |= {f"{formant}_sd": _sd(own), f"{formant}_iqr": _iqr(own)}
            cells = {column: cell(round(value, 4)) for column, value in found.items()}
            known = {"speaker": speaker, "vowel": vowel, "n": str(count)}
            yield dict.fromkeys(SUMMARY_COLUMNS, "") | known | cells


def _sd(values: Sequence[float]) -> float:
    mean = statistics.fmean(values)  # statistics.stdev works in fractions, which is slow
    return round((sum((value - mean) ** 2 for value in values) / (len(values) - 1)) ** 0.5, 1)


def _iqr(values: Sequence[float]) -> float:
    low, _, high = statistics.quantiles(values, method="inclusive")
    return round(high - low, 1)
