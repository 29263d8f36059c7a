"""Agreement between labellers: kappas, confusions, and the chi-square between groups.

statsmodels and scipy are imported late, since creating an experiment does not need them.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from praat_capt.research.evaluation.metrics import Estimate
from praat_capt.research.evaluation.tables import Cell, StudyTable

Pair = tuple[str, str]

_MOST_CATEGORIES = 200
"""More different labels than this are text, such as a word tier's, and get no kappa."""
_WIDEST_MATRIX = 45
_COMMONEST = 30


def share_agreeing(pairs: Sequence[Pair]) -> float:
    return sum(first == second for first, second in pairs) / len(pairs) if pairs else math.nan


def cohen_kappa(pairs: Sequence[tuple], weighted: bool = False) -> Estimate:
    """With its large-sample interval. It is undefined when only one label was ever given.

    `weighted` is for ratings: a disagreement then weighs by its size squared.
    """
    from statsmodels.stats.inter_rater import cohens_kappa

    labels = _labels(pairs)
    if not 1 < len(labels) <= _MOST_CATEGORIES:
        return Estimate(math.nan)
    weights = np.subtract.outer(labels, labels) ** 2 if weighted else None
    with np.errstate(invalid="ignore", divide="ignore"):
        found = cohens_kappa(_matrix(pairs, labels), weights)
    low, high = np.clip([found.kappa_low, found.kappa_upp], -1, 1).tolist()
    return Estimate(float(found.kappa), low, high)


def fleiss_kappa(items: Sequence[Sequence[str]]) -> float:
    """Each item holds one label from every labeller."""
    from statsmodels.stats import inter_rater

    if not 1 < len(_labels(items)) <= _MOST_CATEGORIES or len(items[0]) < 2:
        return math.nan
    counts, _ = inter_rater.aggregate_raters(np.array(items))
    return float(inter_rater.fleiss_kappa(counts))


def confusions(pairs: Sequence[Pair], first: str, second: str) -> StudyTable:
    """A matrix, or with many labels the commonest disagreements."""
    labels = _labels(pairs)
    if len(labels) > _WIDEST_MATRIX:
        counts = Counter(pair for pair in pairs if pair[0] != pair[1]).most_common(_COMMONEST)
        commonest: list[list[Cell]] = [[*pair, count] for pair, count in counts]
        return StudyTable(
            "confusions", "The commonest disagreements", [first, second, "n"], commonest
        )
    matrix = _matrix(pairs, labels).tolist()
    rows = [[label, *counts] for label, counts in zip(labels, matrix, strict=True) if any(counts)]
    title = f"Confusions: the rows are {first}, and the columns are {second}"
    return StudyTable("confusions", title, [first, *labels], rows)


def chi_square(agreed: Iterable[tuple[str, bool]]) -> StudyTable:
    """Whether agreement depends on the speakers' group. Two groups get Yates's correction."""
    from scipy.stats import chi2_contingency

    counts = Counter(agreed)
    groups = sorted({group for group, _ in counts if group})
    observed = np.array([[counts[group, True], counts[group, False]] for group in groups])
    rows: list[list[Cell]] = []
    if len(groups) > 1:
        rows = [[None, len(groups) - 1, int(observed.sum()), None, None]]
        if observed.any(axis=0).all():
            found = chi2_contingency(observed)
            rows[0][0] = float(found.statistic)
            rows[0][3:] = [f"{found.pvalue:.3g}", float(found.expected_freq.min())]
    columns = ["chi_square", "df", "n", "p", "least_expected"]
    return StudyTable("chi_square", "Does agreement depend on the speakers' group?", columns, rows)


def _labels(rows: Iterable[Sequence]) -> list:
    return sorted({label for row in rows for label in row})


def _matrix(pairs: Sequence[tuple], labels: Sequence) -> np.ndarray:
    counts = Counter(pairs)
    return np.array([[counts[first, second] for second in labels] for first in labels])
