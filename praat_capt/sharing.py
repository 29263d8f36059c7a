"""Sharing the work on one long recording among other processes, where a caller has some.

Each call is made just as it would be here, so the results are the same.
"""

import contextlib
import itertools
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, TypeVar

_Value = TypeVar("_Value")
_Calls = Iterable[tuple[Any, ...]]
"""The arguments of each."""
_Submit = Callable[[Callable[..., Any], _Calls], Callable[[], list[Any]]]

_SHORTEST_S = 180
"""A shorter recording is done before other processes have loaded their models."""


@dataclass(frozen=True)
class Helpers:
    submit: _Submit
    """Has `each` begin elsewhere, and gives a function that waits for its values."""
    submit_to_thread: _Submit
    count: int


_HELPERS: ContextVar[Helpers | None] = ContextVar("helpers", default=None)


@contextlib.contextmanager
def helped_by(helpers: Helpers) -> Iterator[None]:
    token = _HELPERS.set(helpers)
    try:
        yield
    finally:
        _HELPERS.reset(token)


def shared(
    function: Callable[..., _Value],
    calls: _Calls,
    duration_s: float,
    together: int = 1,
    are_large: bool = False,
    in_threads: bool = False,
) -> Iterator[_Value]:
    """The calls' values, in order, for a recording of this duration.

    Helpers take `together` calls at a time and begin at once, so the caller may do something else
    before it asks for the values. Calls that `are_large` are handed out only a few ahead. Those
    that leave Python's lock free can run `in_threads`, which spares copying their data.
    """
    helpers = _HELPERS.get()
    if helpers is None or duration_s < _SHORTEST_S:
        return itertools.starmap(function, calls)
    submit = helpers.submit_to_thread if in_threads else helpers.submit
    waits = (submit(function, portion) for portion in portions(calls, together))
    return _values(deque(itertools.islice(waits, 2 * helpers.count if are_large else None)), waits)


def each(function: Callable[..., _Value], calls: _Calls) -> list[_Value]:
    return list(itertools.starmap(function, calls))


def portions(items: Iterable[_Value], size: int) -> Iterator[list[_Value]]:
    """As Python 3.12's `itertools.batched`."""
    rest = iter(items)
    while portion := list(itertools.islice(rest, size)):
        yield portion


def _values(
    begun: deque[Callable[[], list[_Value]]], later: Iterator[Callable[[], list[_Value]]]
) -> Iterator[_Value]:
    while begun:
        begun.extend(itertools.islice(later, 1))
        yield from begun.popleft()()
