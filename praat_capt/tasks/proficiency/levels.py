"""The level that a score falls in, or that a label names."""

import bisect
import re

# The five bands of speechocean762's rubric: 0-2, 3-4, 5-6, 7-8 and 9-10.
_EDGES = (2.5, 4.5, 6.5, 8.5)
_LEVEL_WORD = re.compile(r"^level\s*", re.IGNORECASE)


def level_of(total: float) -> str:
    return str(bisect.bisect(_EDGES, total) + 1)


def level_named(label: str) -> str:
    """`Level 3` and `3` are the same level."""
    return _LEVEL_WORD.sub("", label)
