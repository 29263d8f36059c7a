"""Share calls among workers: in this process, on this machine or on a Dask cluster."""

import contextlib
import functools
import logging
import os
import queue
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from praat_capt import sharing
from praat_capt.batch.workers import Failure, WorkerCall, local_workers, run_apart, run_here
from praat_capt.errors import CaptError, UsageError, how_to_add

Work = Generator[list[WorkerCall], list[Any], None]
"""Yields calls that may run side by side, and is sent their outcomes in the same order."""

LONGEST_CALL_S = 7200

_CLUSTER_CALLS = 2000
"""Enough for workers that join later, as a queueing system grants them."""
_CONNECT_S = 15


@dataclass(frozen=True)
class Executor:
    submit: Callable[[WorkerCall], Future]
    capacity: int
    """No new work is begun with this many calls under way, which keeps memory flat."""


def cores() -> int:
    """Those that this process may use, which under SLURM are fewer than the machine's."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextlib.contextmanager
def this_process(workers: int) -> Iterator[Executor]:
    """With more than one worker, they help with a long recording."""

    def submit(call: WorkerCall) -> Future:
        done: Future = Future()
        done.set_result(run_here(call))
        return done

    with _helping(workers) if workers > 1 else contextlib.nullcontext():
        yield Executor(submit, 1)


@contextlib.contextmanager
def _helping(workers: int) -> Iterator[None]:
    def submit(function: Callable[..., Any], calls: Iterable[Any]) -> Callable[[], list[Any]]:
        call = WorkerCall(f"{sharing.__name__}.each", (function, calls), LONGEST_CALL_S)
        return functools.partial(_value, executor.submit(call))

    def submit_to_thread(function: Callable[..., Any], calls: Iterable[Any]) -> Callable[[], Any]:
        return threads.submit(sharing.each, function, calls).result

    with (
        this_machine(workers) as executor,
        ThreadPoolExecutor(workers) as threads,
        sharing.helped_by(sharing.Helpers(submit, submit_to_thread, workers)),
    ):
        yield


def _value(future: Future) -> Any:
    finished: queue.SimpleQueue[Future] = queue.SimpleQueue()
    future.add_done_callback(finished.put)
    if isinstance(outcome := _outcome(_next_finished(finished)), Failure):
        raise CaptError(outcome.message)
    return outcome


@contextlib.contextmanager
def this_machine(workers: int) -> Iterator[Executor]:
    with ThreadPoolExecutor(workers) as threads, local_workers():
        yield Executor(lambda call: threads.submit(run_apart, call), 2 * workers)


@contextlib.contextmanager
def cluster(address: str) -> Iterator[Executor]:
    try:
        from distributed.client import Client, ClosedClientError
    except ImportError:
        raise UsageError("--scheduler needs Dask.", how_to_add("cluster")) from None
    try:
        client = Client(address, timeout=_CONNECT_S, set_as_default=False)
    except (OSError, ValueError):
        raise UsageError(
            f"--scheduler: no Dask scheduler answers at {address}. "
            "Give the address that `dask scheduler` prints, such as tcp://host:8786."
        ) from None
    for library in ("distributed", "tornado"):  # they log a lost connection as a traceback
        logging.getLogger(library).setLevel(logging.CRITICAL)
    with client:
        dask = client.get_executor(pure=False)
        try:
            yield Executor(lambda call: dask.submit(run_apart, call), _CLUSTER_CALLS)
        except (CancelledError, ClosedClientError):
            raise CaptError(
                f"The Dask scheduler at {address} went away, or cancelled the work. "
                "What was done is saved: run the same command again to finish."
            ) from None


@dataclass
class _Waiting:
    work: Work
    outcomes: list[Any]
    missing: int


def drive(works: Iterable[Work], executor: Executor, on_done: Callable[[float], object]) -> None:
    """Run each work to its end, telling `on_done` each call's weight. A wrong call ends all."""
    under_way: dict[Future, tuple[_Waiting, int, float]] = {}
    finished: queue.SimpleQueue[Future] = queue.SimpleQueue()

    def advance(work: Work, outcomes: Any) -> None:
        if calls := _next_calls(work, outcomes):
            waiting = _Waiting(work, [None] * len(calls), len(calls))
            for n, call in enumerate(calls):
                future = executor.submit(call)
                under_way[future] = waiting, n, call.weight
                future.add_done_callback(finished.put)

    def collect() -> None:
        future = _next_finished(finished)
        waiting, n, weight = under_way.pop(future)
        waiting.outcomes[n] = _outcome(future)
        waiting.missing -= 1
        on_done(weight)
        if not waiting.missing:
            advance(waiting.work, waiting.outcomes)

    for work in works:
        advance(work, None)
        while len(under_way) >= executor.capacity:
            collect()
    while under_way:
        collect()


def _next_calls(work: Work, outcomes: Any) -> list[WorkerCall]:
    """Empty at the work's end."""
    with contextlib.suppress(StopIteration):
        while not (calls := work.send(outcomes)):
            outcomes = []
        return calls
    return []


def _next_finished(finished: "queue.SimpleQueue[Future]") -> Future:
    while True:  # on Windows, Ctrl-C cannot end a wait that has no time limit
        with contextlib.suppress(queue.Empty):
            return finished.get(timeout=1)


def _outcome(future: Future) -> Any:
    if error := future.exception():
        return Failure(
            f"It could not be run ({error!r:.200}). Check the workers, and run it again."
        )
    outcome = future.result()
    if isinstance(outcome, Failure) and outcome.is_wrong_call:
        raise UsageError(outcome.message)
    return outcome
