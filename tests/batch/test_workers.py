"""Real processes, started and ended by these tests alone."""

import os
import signal
import subprocess
import sys
import time

import pytest

from praat_capt.batch.workers import Failure, WorkerCall, local_workers, run_apart

psutil = pytest.importorskip("psutil")

OPTIONS = ("--only", "vowel", "--speaker-from-folder")
TEXTS = ("Keep the black cat in a big tub.", "She took two good books to school.", "Two cats.")


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return value


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def start(study, *options):
    command = ["annotate", study.corpus, "-o", study.out, *OPTIONS, *options]
    return psutil.Popen([sys.executable, "-m", "praat_capt", *command], stdout=subprocess.DEVNULL)


@pytest.fixture
def corpus(study):
    """With the tables that a run in one process gives."""
    for n in range(12):
        study.add(f"s{min(n, 7)}/{n}", TEXTS[n % 3])
    study.run(*OPTIONS)
    study.expected = study.tables()
    study.out = study.root / "again"
    return study


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (WorkerCall("os._exit", (3,), 60), "crashed"),
        (WorkerCall("time.sleep", (60,), 0.2), "no answer"),
    ],
)
def test_a_worker_that_crashes_or_hangs_fails_only_its_call(call, words):
    with local_workers():
        failure = run_apart(call)
        assert isinstance(failure, Failure) and words in failure.message
        assert run_apart(WorkerCall("os.getpid", (), 60)) != os.getpid()


def test_two_workers_give_the_same_tables_though_one_is_killed(corpus):
    run = start(corpus, "--jobs", "2")
    wait_for(run.children)[0].kill()
    assert run.wait() == 0
    assert corpus.tables() == corpus.expected


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
@pytest.mark.parametrize("name", ["SIGKILL", "SIGINT"])
def test_a_stopped_run_leaves_no_workers_and_the_next_finishes_it(corpus, name):
    run = start(corpus, "--jobs", "1")
    wait_for(lambda: list(corpus.out.rglob("*.TextGrid")))
    workers = run.children()
    run.send_signal(getattr(signal, name))
    run.wait()
    wait_for(lambda: all(map(has_ended, workers)))
    corpus.run(*OPTIONS)
    assert corpus.tables() == corpus.expected


def test_a_cluster_gives_the_same_tables_though_a_worker_is_killed(corpus):
    distributed = pytest.importorskip("distributed")
    card = corpus.root / "scheduler.json"

    def dask(role, *options):
        shared = ["--host", "127.0.0.1", "--no-dashboard", "--scheduler-file", card]
        command = [sys.executable, "-m", "dask", role, *shared, *options]
        return psutil.Popen(command, cwd=corpus.root, stderr=subprocess.DEVNULL)

    loopback = ("--dashboard-address", "127.0.0.1:0")
    processes = [dask("scheduler", "--port", "0", *loopback)]
    processes += [dask("worker", "--no-nanny", "--nthreads", "1", *loopback) for _ in range(2)]
    try:
        with distributed.Client(scheduler_file=card, timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
            run = start(corpus, "--scheduler", client.scheduler.address)
            processes.append(run)
            wait_for(lambda: processes[1].children() and processes[2].children())
            processes[1].kill()
            assert run.wait(120) == 0
    finally:
        for process in processes:
            if process.poll() is None:
                process.kill()
            process.wait()
    assert corpus.tables() == corpus.expected
