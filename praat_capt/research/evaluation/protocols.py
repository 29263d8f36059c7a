"""Ways to part tokens for training and for testing. Speakers are kept apart, if there are two."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from praat_capt.research.evaluation.tokens import Token

NAMES = ("split", "folds", "leave-one-speaker-out")

Split = tuple[Sequence[Token], Sequence[Token]]


def splits(protocol: str, tokens: Sequence[Token], fold_count: int, seed: int) -> list[Split]:
    if protocol == "split":
        return [held_out(tokens, seed)]
    return folds(tokens, fold_count if protocol == "folds" else len(tokens), seed)


def held_out(tokens: Sequence[Token], seed: int) -> Split:
    """A fifth of the speakers for testing."""
    return folds(tokens, 5, seed)[0]


def fifths(tokens: Sequence[Token], seed: int) -> list[Split]:
    """Of the speakers, or of a single speaker's tokens."""
    if len({token.speaker for token in tokens}) > 1:
        return folds(tokens, 5, seed)
    order = np.random.default_rng(seed).permutation(len(tokens))
    dealt = sorted((tokens[n] for n in order), key=lambda token: token.label)
    return [([t for n, t in enumerate(dealt) if n % 5 != k], dealt[k::5]) for k in range(5)]


def folds(tokens: Sequence[Token], count: int, seed: int) -> list[Split]:
    """Each speaker is tested once. With fewer speakers than folds, each is a fold."""
    labels_of: dict[str, Counter[str]] = defaultdict(Counter)
    for token in tokens:
        labels_of[token.speaker][token.label] += 1
    speakers = np.random.default_rng(seed).permutation(sorted(labels_of)).tolist()
    # Dealt out in the order of their usual label, so that every fold gets a share of each level.
    speakers.sort(key=lambda speaker: labels_of[speaker].most_common(1)[0][0])
    return [
        (
            [token for token in tokens if token.speaker not in tested],
            [token for token in tokens if token.speaker in tested],
        )
        for tested in (set(speakers[n::count]) for n in range(min(count, len(speakers))))
    ]
