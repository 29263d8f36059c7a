"""One run over a corpus: do what is not yet done, then bring the tables up to date."""

import itertools
from collections import Counter
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

from praat_capt.batch import moves, scheduling
from praat_capt.batch.finding import find, sharing_speakers
from praat_capt.batch.plan import Job, RunPlan, check, digest_of, is_annotated, is_current
from praat_capt.batch.scheduling import Work
from praat_capt.batch.tables import TablesUpdate, check_tables, update_tables
from praat_capt.batch.workers import Failure, WorkerCall
from praat_capt.errors import NOTHING_MEASURED, Message
from praat_capt.output.tables import read_table

Group = Sequence[Job]
"""Recordings that share their speakers with no others."""

_SHARES = {
    "annotate": 1.0,
    "measure": 0.7,
    "choose": 0.0,
    "analyse": 0.2,
    "describe": 0.0,
    "write": 0.1,
}
"""Each step's rough share of a recording's time."""

_MOST_BUNDLED, _BUNDLE_BYTES = 16, 3_000_000
_BUNDLES_A_PLACE = 2
"""At least so many for each call that can be under way, so that all the workers have some."""

_PATIENCE_S = 120
_SLOWEST_BYTES_PER_S = 20_000

Progress = Callable[[int], AbstractContextManager[Callable[[float], object]]]
"""Takes the amount of work, and gives a function to call with each amount that is done."""


class PendingWork:
    def __init__(self, groups: Sequence[Group], timeout_s: float | None) -> None:
        self._timeout_s = timeout_s
        self._most_bundled = 1
        self._sizes: dict[str, int] = {}
        self._current: dict[str, tuple[str, str]] = {}
        """The key and the company of each result whose own inputs are as they were."""
        self.gone: set[str] = set()
        """The recordings whose earlier result is no longer there."""
        for job in (job for group in groups for job in group):
            files, state = job.files, job.run.folder.state(job.files.file)
            check(job, state)
            self._sizes[files.file] = files.sound.stat().st_size if files.sound.exists() else 0
            if state and not job.run.folder.locate(state.textgrid).exists():
                self.gone.add(files.file)
            elif state and is_current(job, state):
                self._current[files.file] = state.key, state.company
        self.waiting = [group for group in groups if not self._is_done(group)]
        self.up_to_date = set(self._current)
        self.done: set[str] = set()
        self.failed: dict[str, str] = {}

    def size(self) -> int:
        return sum(map(self._size, self.waiting))

    def works(self, capacity: int) -> Iterator[Work]:
        """The largest first, so that no worker is left alone with it at the end."""
        if self._timeout_s is None:  # which is a limit for one recording
            share = sum(map(len, self.waiting)) // (_BUNDLES_A_PLACE * capacity)
            self._most_bundled = min(share, _MOST_BUNDLED)
        by_size = sorted(self.waiting, key=self._size, reverse=True)
        for is_alone, groups in itertools.groupby(by_size, lambda group: len(group) == 1):
            if is_alone:
                yield from map(self._alone, self._bundles(job for (job,) in groups))
            else:
                yield from map(self._together, groups)

    def _is_done(self, group: Group) -> bool:
        """Whether these results are current, and were pooled with just each other."""
        states = [self._current.get(job.files.file, ("", "")) for job in group]
        pooled_with = digest_of([key for key, _ in states])
        return all(own == pooled_with for _, own in states)

    def _alone(self, jobs: Group) -> Work:
        self.done.update(self._succeeded(jobs, (yield from self._bundled("annotate", jobs))))

    def _together(self, group: Group) -> Work:
        stale = [job for job in group if job.files.file not in self._current]
        rest = [job for job in group if job.files.file in self._current]
        measured: dict[str, Any] = {}
        # The stale ones first: if they only fail again, the rest may need nothing.
        for part in stale, rest:
            measured |= self._succeeded(part, (yield from self._bundled("measure", part)))
            if not measured and self._is_done(rest):
                return
        # A recording that fails on the way is left out, and the others are pooled again.
        while group := [job for job in group if job.files.file not in self.failed]:
            jobs, takes, drafts = zip(*(measured[job.files.file] for job in group), strict=True)
            if pooled := (yield from self._pooled(group, takes)):
                pooled_with = digest_of([job.state.key for job in jobs])
                calls = [
                    self._call("write", [job], job, draft, pooled[job.files.file], pooled_with)
                    for job, draft in zip(jobs, drafts, strict=True)
                ]
                self.done.update(self._succeeded(group, (yield calls)))
                return

    def _pooled(
        self, group: Group, takes: Sequence[bytes]
    ) -> Generator[list[WorkerCall], list[Any], dict]:
        """Each recording's vowels, or nothing if any of the recordings failed."""
        settings = group[0].run.settings
        (plans,) = yield [self._call("choose", group, takes, settings)]
        if not self._succeeded(group, [plans] * len(group)):
            return {}
        analyses = yield [
            self._call("analyse", [job], own, plan, settings)
            for job, own, plan in zip(group, takes, plans, strict=True)
        ]
        if len(self._succeeded(group, analyses)) < len(group):
            return {}
        (results,) = yield [self._call("describe", group, analyses, settings)]
        is_failure = isinstance(results, Failure)
        return self._succeeded(group, [results] * len(group) if is_failure else results)

    def _bundled(self, step: str, jobs: Group) -> Generator[list[WorkerCall], list[Any], list[Any]]:
        """Each job's outcome. If a bundle's worker crashes or hangs, its jobs are tried singly."""
        bundles, outcomes = list(self._bundles(jobs)), dict[str, Any]()
        while bundles:
            answers = yield [self._call(step, bundle, bundle) for bundle in bundles]
            tried, bundles = bundles, []
            for bundle, answer in zip(tried, answers, strict=True):
                if isinstance(answer, Failure) and len(bundle) > 1:
                    bundles += ([job] for job in bundle)
                else:
                    own = [answer] if isinstance(answer, Failure) else answer
                    outcomes.update(zip((job.files.file for job in bundle), own, strict=True))
        return [outcomes[job.files.file] for job in jobs]

    def _bundles(self, jobs: Iterable[Job]) -> Iterator[list[Job]]:
        """Short recordings go to a worker together, which takes them through each stage in turn."""
        bundle: list[Job] = []
        for job in jobs:
            is_full = len(bundle) >= self._most_bundled
            if bundle and (is_full or self._size([*bundle, job]) > _BUNDLE_BYTES):
                yield bundle
                bundle = []
            bundle.append(job)
        if bundle:
            yield bundle

    def _call(self, step: str, about: Group, *arguments: Any) -> WorkerCall:
        size = self._size(about)
        limit_s = min(_PATIENCE_S + size / _SLOWEST_BYTES_PER_S, scheduling.LONGEST_CALL_S)
        return WorkerCall(
            f"{__package__}.steps.{step}",
            arguments,
            self._timeout_s or limit_s,
            _SHARES[step] * size,
        )

    def _succeeded(self, group: Group, outcomes: Sequence[Any]) -> dict[str, Any]:
        """The values, by recording. The failures are noted."""
        values = {}
        for job, outcome in zip(group, outcomes, strict=True):
            files = job.files
            self.up_to_date.discard(files.file)
            if not isinstance(outcome, Failure):
                values[files.file] = outcome
            elif f"{files.sound.stem}." in outcome.message:
                self.failed[files.file] = outcome.message
            else:
                self.failed[files.file] = Message(f"{files.sound}:", Message(outcome.message))
        return values

    def _size(self, group: Group) -> int:
        return sum(self._sizes[job.files.file] for job in group)


@dataclass(frozen=True)
class WorkerOptions:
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
    unmeasured: list[str]
    """They have results, but without a single measurement."""
    tiers_read: dict[str, int]
    """Each way in which a speaker's tiers were read, and how often."""


def annotate_all(run: RunPlan, workers: WorkerOptions, progress: Progress) -> RunSummary:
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
                scheduling.drive(pending.works(executor.capacity), executor, advance)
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
        _unmeasured(run, pending.done | pending.up_to_date),
        _tiers_read(run, pending.done),
    )


def _unmeasured(run: RunPlan, files: Collection[str]) -> list[str]:
    rows = read_table(run.folder.path, "problems") if files and run.settings.only else ()
    empty = {row["file"] for row in rows if row["reason"].endswith(NOTHING_MEASURED)}
    return sorted(empty.intersection(files))


def _tiers_read(run: RunPlan, files: Collection[str]) -> dict[str, int]:
    rows = read_table(run.folder.path, "recordings") if files else ()
    lines = (row["tiers_read"] for row in rows if row["file"] in files)
    return dict(Counter(filter(None, lines)).most_common())


def _is_bare(job: Job) -> bool:
    settings = job.run.settings
    has_words = settings.text or settings.text_file or settings.transcribe
    return not (job.files.grid or job.files.transcript or has_words)


def _executor(
    workers: WorkerOptions, recordings: int
) -> AbstractContextManager[scheduling.Executor]:
    if workers.scheduler:
        return scheduling.cluster(workers.scheduler)
    # A lone recording has no others to protect from a crash, and should start at once.
    is_alone = recordings == 1 and workers.timeout_s is None
    place = scheduling.this_process if is_alone else scheduling.this_machine
    return place(workers.count or scheduling.cores())
