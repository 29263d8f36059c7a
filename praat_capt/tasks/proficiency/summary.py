"""Sum up a recording or a speaker."""

from collections import Counter
from collections.abc import Iterable, Sequence

from praat_capt.tasks.proficiency import fluency
from praat_capt.tasks.proficiency.levels import level_of
from praat_capt.tasks.proficiency.records import (
    UTTERANCE_SCORES,
    ProficiencyResult,
    Summary,
    Utterance,
)

_SCORES = (*UTTERANCE_SCORES, "nativeness")


def summarise(results: Iterable[ProficiencyResult]) -> Summary:
    """Utterances count by their length, and a recording's completeness by its words."""
    parts: list[Summary] = []
    for result in results:
        parts += map(_of_utterance, result.utterances)
        words = {"completeness": float(len(result.words))}
        parts.append(Summary(completeness=result.completeness, timing=result.timing, weights=words))
    return pool(parts)


def pool(summaries: Sequence[Summary]) -> Summary:
    """Several summaries as one, without their utterances."""
    means: dict[str, float] = {}
    weights = {}
    for name in (*_SCORES, "completeness"):
        known = [item for item in summaries if getattr(item, name) is not None]
        weights[name] = sum(item.weights[name] for item in known)
        if weights[name]:
            amount = sum(getattr(item, name) * item.weights[name] for item in known)
            means[name] = round(amount / weights[name], 2)
    level_s: Counter[str] = sum((Counter(item.level_s) for item in summaries), Counter())
    band = all(item.band for item in summaries)
    commonest = max(level_s, key=level_s.__getitem__, default=None)
    return Summary(
        **means,
        level=level_of(means["total"]) if band and "total" in means else commonest,
        timing=fluency.pool(item.timing for item in summaries),
        weights=weights,
        level_s=dict(level_s),
        band=band,
    )


def _of_utterance(utterance: Utterance) -> Summary:
    seconds = utterance.end - utterance.start
    return Summary(
        **{name: getattr(utterance, name) for name in _SCORES},
        weights=dict.fromkeys(_SCORES, seconds),
        level_s={utterance.level: seconds} if utterance.level else {},
        band=utterance.band,
    )
