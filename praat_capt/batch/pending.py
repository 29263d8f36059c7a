"""What a run has to do, as calls for its workers, and what came of it."""

from collections.abc import Generator, Iterator, Sequence
from typing import Any

from praat_capt.batch.plan import Job, check, digest_of, is_current
from praat_capt.batch.scheduling import Work
from praat_capt.batch.workers import Call, Failure
from praat_capt.errors import Message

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

_PATIENCE_S = 120
_SLOWEST_BYTES_PER_S = 20_000
_LONGEST_S = 7200


class PendingWork:
    def __init__(self, groups: Sequence[Group], timeout_s: float | None) -> None:
        self._timeout_s = timeout_s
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

    def works(self) -> Iterator[Work]:
        """The largest first, so that no worker is left alone with it at the end."""
        for group in sorted(self.waiting, key=self._size, reverse=True):
            yield self._together(group) if len(group) > 1 else self._alone(group[0])

    def _is_done(self, group: Group) -> bool:
        """Whether these results are current, and were pooled with just each other."""
        states = [self._current.get(job.files.file, ("", "")) for job in group]
        pooled_with = digest_of([key for key, _ in states])
        return all(own == pooled_with for _, own in states)

    def _alone(self, job: Job) -> Work:
        self.done.update(self._succeeded([job], (yield [self._call("annotate", [job], job)])))

    def _together(self, group: Group) -> Work:
        stale = [job for job in group if job.files.file not in self._current]
        rest = [job for job in group if job.files.file in self._current]
        measured: dict[str, Any] = {}
        # The stale ones first: if they only fail again, the rest may need nothing.
        for part in stale, rest:
            calls = [self._call("measure", [job], job) for job in part]
            measured |= self._succeeded(part, (yield calls))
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
    ) -> Generator[list[Call], list[Any], dict]:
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

    def _call(self, step: str, about: Group, *arguments: Any) -> Call:
        size = self._size(about)
        limit_s = min(_PATIENCE_S + size / _SLOWEST_BYTES_PER_S, _LONGEST_S)
        return Call(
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
