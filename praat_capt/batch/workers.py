"""Worker processes that may crash or hang without taking the run with them.

The same processes serve a local run, where threads wait on them, and a cluster, where Dask's do.
"""

import contextlib
import gc
import importlib
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, BinaryIO

from praat_capt import ONE_BLAS_THREAD, RARE_COLLECTIONS
from praat_capt.errors import UsageError, explain

_ATTEMPTS = 2
_KEEP_FREED = {"MALLOC_MMAP_THRESHOLD_": str(2**24), "MALLOC_TRIM_THRESHOLD_": str(2**25)}
"""Or glibc hands each call's arrays back to the system, and the next call waits for new pages."""


@dataclass(frozen=True)
class WorkerCall:
    """A function by its name, so that only the worker has to import it."""

    function: str
    arguments: tuple[Any, ...]
    timeout_s: float
    weight: float = 0.0
    """How much of the run's work it is."""


@dataclass(frozen=True)
class Failure:
    message: str
    is_wrong_call: bool = False


def run_here(call: WorkerCall) -> Any:
    """The function's value, or a Failure."""
    module, _, name = call.function.rpartition(".")
    try:
        return getattr(importlib.import_module(module), name)(*call.arguments)
    except Exception as error:
        return Failure(explain(error), isinstance(error, UsageError))


def run_apart(call: WorkerCall) -> Any:
    """The same in a worker process. If that dies or hangs, a new one has a second try."""
    return _POOL.run(call)


@contextlib.contextmanager
def local_workers() -> Iterator[None]:
    """End this process's workers on the way out, at once if they are still busy."""
    _POOL.is_open = True
    try:
        yield
    finally:
        _POOL.close()


class _Worker:
    def __init__(self) -> None:
        path = os.pathsep.join(sys.path)
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"import {__name__} as workers; workers.serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=_KEEP_FREED | os.environ | ONE_BLAS_THREAD | {"PYTHONPATH": path},
        )
        self.has_hung = False

    def run(self, call: WorkerCall) -> Any:
        assert self.process.stdin and self.process.stdout
        watchdog = threading.Timer(call.timeout_s, self._give_up)
        watchdog.start()
        try:
            _send(call, self.process.stdin)
            return pickle.load(self.process.stdout)
        finally:
            watchdog.cancel()

    def end(self) -> None:
        self._kill()
        self.process.wait()

    def _give_up(self) -> None:
        self.has_hung = True
        self._kill()

    def _kill(self) -> None:
        with contextlib.suppress(PermissionError):  # Windows, if it is ending already
            self.process.kill()


class _Pool:
    def __init__(self) -> None:
        self.is_open = True
        self._all: list[_Worker] = []
        self._idle: list[_Worker] = []
        self._lock = threading.Lock()

    def run(self, call: WorkerCall) -> Any:
        cause = "was stopped"
        for _ in range(_ATTEMPTS):
            try:
                if not (worker := self._take()):
                    break
            except OSError as error:  # on Windows, also if it was killed as it started
                cause = f"could not be started ({error.strerror})"
                continue
            try:
                outcome = worker.run(call)
            except (OSError, EOFError, pickle.UnpicklingError):
                worker.end()
                cause = _last_words(worker, call)
            else:
                self._idle.append(worker)
                return outcome
        return Failure(f"Its worker {cause}.")

    def close(self) -> None:
        with self._lock:
            self.is_open = False
            for worker in self._all:
                worker.end()
            self._all, self._idle = [], []

    def _take(self) -> _Worker | None:
        with self._lock:
            if not self.is_open:
                return None
            self._all = [worker for worker in self._all if worker.process.poll() is None]
            while self._idle:
                if (worker := self._idle.pop()) in self._all:
                    return worker
            self._all.append(_Worker())
            return self._all[-1]


_POOL = _Pool()


def _last_words(worker: _Worker, call: WorkerCall) -> str:
    if worker.has_hung:
        return f"gave no answer in {call.timeout_s:.0f} s, twice. On a slow disk, raise --timeout"
    return (
        f"crashed twice (status {worker.process.returncode}). Check that Praat opens its sound and "
        "TextGrid, and that memory did not run out"
    )


def _send(value: object, pipe: Any) -> None:
    pipe.write(pickle.dumps(value, pickle.HIGHEST_PROTOCOL))
    pipe.flush()


def serve() -> None:
    """A worker's life. It ends with its parent, which alone answers Ctrl-C."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(RARE_COLLECTIONS)
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # Praat may print, and on Windows a thread that waits on standard input blocks imports.
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    calls: queue.SimpleQueue[WorkerCall] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, calls), daemon=True).start()
    with contextlib.suppress(BrokenPipeError):
        while True:
            _send(run_here(calls.get()), answers)


def _listen(requests: BinaryIO, calls: "queue.SimpleQueue[WorkerCall]") -> None:
    try:
        while True:
            calls.put(pickle.load(requests))
    finally:
        os._exit(1)
