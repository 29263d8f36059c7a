"""A stated confidence beside the share that is right."""

from collections.abc import Iterator

import numpy as np

from praat_capt.research.evaluation.metrics import bootstrap

_BINS = ((0, 0.7), (0.7, 0.9), (0.9, 1), (0, 1))


def by_confidence(
    speakers: np.ndarray, stated: np.ndarray, is_right: np.ndarray
) -> Iterator[tuple[str, str]]:
    """Each bin's name and result. A token with no confidence is in none."""
    for low, high in _BINS:
        if (inside := ((low < stated) | (low == 0)) & (stated <= high)).any():
            share = bootstrap(np.mean, speakers[inside], is_right[inside])
            said = f"{inside.sum()} tokens; stated {stated[inside].mean():.1%}"
            yield f"{low} to {high}", f"{share:.1%} ({said})"
