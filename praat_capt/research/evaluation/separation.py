"""How well each feature alone tells the labels apart: ANOVA, Tukey's test, and a plot."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
from matplotlib.figure import Figure
from scipy import stats

from praat_capt.acoustics.scales import CRITICAL_BARK
from praat_capt.research.evaluation.measuring import has_levels
from praat_capt.research.evaluation.tables import Cell, StudyTable
from praat_capt.research.evaluation.tokens import Token
from praat_capt.tasks.aspiration.features import TIME_DOMAIN_NAMES
from praat_capt.tasks.table import ASPIRATION

Groups = Mapping[str, Mapping[str, np.ndarray]]
"""Each feature's values, by label."""

_CONFIDENCE = 0.99  # as in Vicario (2020)


def observations(task: str, tokens: Sequence[Token]) -> list[Token]:
    """Each independent observation once, with the features that its paper plots as its measures."""
    if has_levels(task):
        return list({(token.speaker, token.label): token for token in tokens}.values())
    once = list({(token.file, token.speaker, token.span): token for token in tokens}.values())
    if task != ASPIRATION.name:
        return once
    return [
        replace(t, measures={**dict(zip(TIME_DOMAIN_NAMES, example, strict=True)), **t.measures})
        for t in once
        for example in t.examples
    ]


def by_label(tokens: Sequence[Token]) -> Groups:
    """The features for which at least two labels have two values each."""
    labels, groups = np.array([token.label for token in tokens]), {}
    for feature in dict.fromkeys(name for token in tokens for name in token.measures):
        values = np.array([token.measures.get(feature) for token in tokens], float)
        own = {name: values[(labels == name) & ~np.isnan(values)] for name in sorted(set(labels))}
        own = {str(name): found for name, found in own.items() if len(found) > 1}
        if len(own) > 1 and any(np.ptp(found) for found in own.values()):
            groups[feature] = own
    return groups


def anova(groups: Groups) -> StudyTable:
    rows: list[list[Cell]] = []
    for feature, own in groups.items():
        test = stats.f_oneway(*own.values())
        between, within = len(own) - 1, sum(map(len, own.values())) - len(own)
        explained = test.statistic * between / (test.statistic * between + within)
        rows.append([feature, between, within, *map(float, (*test, explained))])
    columns = ["feature", "df_labels", "df_tokens", "f", "p", "eta_squared"]
    return StudyTable("anova", "One-way ANOVA of each feature by label", columns, rows)


def tukey(groups: Groups) -> StudyTable:
    rows: list[list[Cell]] = []
    for feature, own in groups.items():
        test = stats.tukey_hsd(*own.values())
        for (m, first), (n, second) in combinations(enumerate(own), 2):
            difference, p = float(test.statistic[m, n]), float(test.pvalue[m, n])
            rows.append(
                [feature, first, second, difference, p, "yes" if p < 1 - _CONFIDENCE else "no"]
            )
    columns = ["feature", "first", "second", "difference", "p", "distinct"]
    return StudyTable(
        "tukey", f"Tukey's test of each pair of labels, at {_CONFIDENCE:.0%}", columns, rows
    )


def plot(groups: Groups) -> bytes:
    """A PNG of box plots with their means, and a line at the critical 3 Bark."""
    width = 3 + 0.4 * max(map(len, groups.values()))
    figure = Figure(figsize=(width, 2.6 * len(groups)), layout="constrained")
    for n, (feature, own) in enumerate(groups.items(), 1):
        axes = figure.add_subplot(len(groups), 1, n, ylabel=feature)
        axes.boxplot(list(own.values()), showmeans=True, showfliers=False)
        axes.set_xticks(range(1, len(own) + 1), list(own), parse_math=False)
        if feature.endswith("_bark"):
            axes.axhline(CRITICAL_BARK, color="red", linewidth=1)
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=150)
    return image.getvalue()
