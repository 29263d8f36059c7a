"""One run over a corpus: do what is not yet done, then bring the tables up to date."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass

from praat_capt.batch import scheduling
from praat_capt.batch.finding import find, sharing_speakers
from praat_capt.batch.ledger import Update, check_tables, update_tables
from praat_capt.batch.pending import PendingWork
from praat_capt.batch.plan import Job, RunPlan

Progress = Callable[[int], AbstractContextManager[Callable[[float], object]]]
"""Takes the amount of work, and gives a function to call with each amount that is done."""


@dataclass(frozen=True)
class Workers:
    count: int | None = None
    """One for each core by default."""
    scheduler: str | None = None
    timeout_s: float | None = None
    """For one step of one recording. By default it grows with the file."""


@dataclass(frozen=True)
class Tally:
    done: int
    up_to_date: int
    failures: list[str]
    """A message for each."""
    unlisted: list[str]
    """The recordings that the speakers table does not name."""
    recognised: list[str]
    """Those that were done from their sound alone."""
    tables: Update


def annotate_all(run: RunPlan, workers: Workers, progress: Progress) -> Tally:
    check_tables(run)
    run.digest  # noqa: B018 - refuses a missing model, and spares each worker the hashing
    recordings, unreadable = find(run.inputs, run.folder.path)
    groups = [[Job(files, run) for files in group] for group in sharing_speakers(recordings)]
    jobs = [job for group in groups for job in group]
    with run.folder.locked():
        run.folder.tidy(job.textgrid for job in jobs)
        pending = PendingWork(groups, workers.timeout_s)
        if pending.waiting:
            with _executor(workers, len(jobs)) as executor, progress(pending.size()) as advance:
                scheduling.drive(pending.works(), executor, advance)
            run.folder.tidy(job.textgrid for job in jobs)
        failures = {
            files.file: {
                "sound": run.folder.relative(files.sound),
                "reason": pending.failed[files.file],
            }
            for files in recordings
            if files.file in pending.failed
        }
        current = pending.done | pending.up_to_date
        tables = update_tables(run, current, failures, unreadable)
    messages = [*unreadable.values(), *(failure["reason"] for failure in failures.values())]
    casts = [files.speakers for files in recordings] if run.inputs.speakers else []
    unlisted = [cast.file for cast in casts if not cast.speaker and not cast.by_prefix]
    recognised = [
        job.files.file for job in jobs if job.files.file in pending.done and _is_bare(job)
    ]
    return Tally(len(pending.done), len(pending.up_to_date), messages, unlisted, recognised, tables)


def _is_bare(job: Job) -> bool:
    settings = job.run.settings
    return not (job.files.grid or job.files.transcript or settings.text or settings.text_file)


def _executor(workers: Workers, recordings: int) -> AbstractContextManager[scheduling.Executor]:
    if workers.scheduler:
        return scheduling.cluster(workers.scheduler)
    # A lone recording has no others to protect from a crash, and should start at once.
    is_alone = recordings == 1 and workers.timeout_s is None
    return (
        scheduling.this_process()
        if is_alone
        else scheduling.this_machine(workers.count or scheduling.cores())
    )
