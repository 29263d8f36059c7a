"""Utterances' levels, from a user's table, their tiers, fluency, or a mix of these."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from praat_capt.errors import UsageError
from praat_capt.research.evaluation import levels
from praat_capt.research.evaluation.ratings import ANY_RATING, Cells, Ratings, number
from praat_capt.research.evaluation.tokens import Token
from praat_capt.tasks.proficiency.levels import level_named


def weights_of(mix: str, is_rated: bool) -> dict[str, float]:
    if mix == "combined":
        return dict.fromkeys([*levels.FLUENCY, *(["rating"] if is_rated else [])], 1)
    return levels.parse_weights(mix)


def in_levels(
    tokens: Sequence[Token], weights: dict[str, float], count: int, ratings: Ratings | None
) -> list[Token]:
    """The tokens arrive labelled with what a tier says of them, if anything."""
    cells = {name: _cells(tokens, name, ratings) for name in weights}
    for name, own in cells.items():
        if any(cell and isinstance(cell[1], str) for cell in own):
            if len(weights) > 1:
                raise UsageError(
                    f"The {name} is in named levels, which cannot be mixed. Give numbers."
                )
            named = ((t, str(cell[1])) for t, cell in zip(tokens, own, strict=True) if cell)
            return [replace(token, label=label, rating=number(label)) for token, label in named]
    if set(weights) <= set(levels.FLUENCY) and (ratings or any(token.label for token in tokens)):
        # Answers are then correlated with the ratings, as the paper's fluency is with TOEIC.
        outside = _cells(tokens, "rating", ratings)
        scores = {
            (t.file, t.speaker, t.span): number(str(cell[1]))
            for t, cell in zip(tokens, outside, strict=True)
            if cell
        }
        ranked = in_levels([replace(token, label="") for token in tokens], weights, count, None)
        return [replace(t, rating=scores.get((t.file, t.speaker, t.span))) for t in ranked]
    found = levels.with_levels(tokens, cast(dict[str, levels.Measure], cells), weights, count)
    if not found:
        raise UsageError(
            f"No speaker has all of {', '.join(weights)}. Fluency needs words: add transcripts."
        )
    return found


def _cells(tokens: Sequence[Token], name: str, ratings: Ratings | None) -> Cells:
    if name in levels.FLUENCY:
        return levels.fluency_measure(tokens, name)
    if ratings:
        return ratings.cells(tokens, name)
    if name not in ANY_RATING or not any(token.label for token in tokens):
        raise UsageError(
            f"There is no {name} to take levels from. Give --labels FILE.csv or --label-tier, "
            f"or one of {', '.join(levels.FLUENCY)} as --levels-from."
        )
    values = [number(token.label) for token in tokens]
    named = [t for t, value in zip(tokens, values, strict=True) if t.label and value is None]
    if not named:
        return [None if value is None else (n, value) for n, value in enumerate(values)]
    if any(value is not None for value in values):
        raise UsageError(
            f'{named[0].file}: "{named[0].label}" is no number, as other ratings are. Correct it.'
        )
    return [(n, level_named(t.label)) if t.label else None for n, t in enumerate(tokens)]
