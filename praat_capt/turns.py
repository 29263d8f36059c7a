"""Taking several short recordings through each stage together.

A stage's code and models then stay in the processor's caches, which saves a tenth to a fifth of
the time. Nothing else is shared, so the results are those of one recording after the other.
"""

from collections.abc import Generator, Iterable
from typing import TypeVar

_Value = TypeVar("_Value")

Stages = Generator[None, None, _Value]
"""Work that yields between its stages, and returns its value."""


def in_turns(works: Iterable[Stages[_Value]]) -> list[_Value | Exception]:
    """Each one's value, or what it raised, which stops none of the others."""
    running = dict(enumerate(works))
    outcomes: dict[int, _Value | Exception] = {}
    while running:
        for n, work in list(running.items()):
            try:
                next(work)
            except Exception as end:
                outcomes[n] = end.value if isinstance(end, StopIteration) else end
                del running[n]
    return [outcomes[n] for n in sorted(outcomes)]


def at_once(work: Stages[_Value]) -> _Value:
    (outcome,) = in_turns([work])
    if isinstance(outcome, Exception):
        raise outcome
    return outcome
