"""One run over a corpus: do what is not yet done, then bring the tables up to date."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass

from praat_capt.batch import moves, scheduling
from praat_capt.batch.finding import find, sharing_speakers
from praat_capt.batch.pending import PendingWork
from praat_capt.batch.plan import Job, RunPlan, is_annotated
from praat_capt.batch.tables import TablesUpdate, check_tables, update_tables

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
class RunSummary:
    done: int
    up_to_date: int
    failures: list[str]
    """A message for each. The other lists name recordings."""
    unlisted: list[str]
    """The speakers table does not name them."""
    recognised: list[str]
    """They were done from their sound alone."""
    remade: list[str]
    """Their earlier result was gone."""
    left_annotated: list[str]
    """Aligning them would have removed their `capt-` tiers."""
    tables: TablesUpdate


def annotate_all(run: RunPlan, workers: Workers, progress: Progress) -> RunSummary:
    check_tables(run)
    run.digest  # noqa: B018 - refuses a missing model, and spares each worker the hashing
    folder = run.folder
    with folder.locked():
        folder.tidy([])
        states = list(folder.states())
        recordings, unreadable = find(run.inputs, folder, states)
        for state, files in moves.misnamed(folder, states, recordings):
            moves.move(folder, state, files)
        only_aligns = not run.settings.only and not run.overwrite
        left = {files.file for files in recordings if only_aligns and is_annotated(Job(files, run))}
        recordings = [files for files in recordings if files.file not in left]
        groups = [[Job(files, run) for files in group] for group in sharing_speakers(recordings)]
        jobs = [job for group in groups for job in group]
        pending = PendingWork(groups, workers.timeout_s)
        if pending.waiting:
            with _executor(workers, len(jobs)) as executor, progress(pending.size()) as advance:
                scheduling.drive(pending.works(), executor, advance)
        folder.tidy(job.textgrid for job in jobs)
        failures = dict(sorted(pending.failed.items()))
        tables = update_tables(run, recordings, failures, unreadable)
    given = [files.speakers for files in recordings] if run.inputs.speakers else []
    return RunSummary(
        len(pending.done),
        len(pending.up_to_date),
        [*unreadable.values(), *failures.values()],
        [who.file for who in given if not who.speaker and not who.by_prefix],
        [job.files.file for job in jobs if job.files.file in pending.done and _is_bare(job)],
        sorted(pending.done & pending.gone),
        sorted(left),
        tables,
    )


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
