"""Which grid a recording starts from, the input or the earlier result, so that no edit is lost."""

from dataclasses import replace
from pathlib import Path

from praat_capt import pipeline
from praat_capt.batch.folder import StoredState
from praat_capt.batch.plan import Job, same_file
from praat_capt.batch.reading import with_transcript
from praat_capt.corrections.baseline import Baseline, digest
from praat_capt.corrections.edits import capt_tiers, users_part
from praat_capt.errors import CaptError, Problem
from praat_capt.pipeline import LabelledSound
from praat_capt.textgrid import Grid, read_grid

_UNKNOWN_HISTORY = Problem(
    None,
    None,
    "this result had no record in .capt, so whatever differed from a fresh one was kept as an edit",
)


_Start = tuple[LabelledSound, bool]
"""With whether the earlier result holds work that the input does not."""


def earlier_result(job: Job, state: StoredState | None) -> Path:
    """Where any edits are. Those in the results folder follow a change to --in-place."""
    own = job.run.folder.path / f"{job.files.stem}.TextGrid"
    return own if job.is_result(own, state) else job.textgrid


def start_of(job: Job, state: StoredState | None, source: LabelledSound, sound_hash: str) -> _Start:
    """`source` is the input as it is now."""
    earlier = earlier_result(job, state)
    body = job.run.folder.body(job.files.file) if job.is_result(earlier, state) else None
    baseline = Baseline.from_json(body.baseline) if body else None
    state = state if body else None
    sound_changed = state is not None and state.sound_hash != sound_hash
    if same_file(job.files.grid, earlier):
        start, edited = _in_place(job, source, baseline or Baseline(), sound_changed)
        # A later run may go back to the first input, and must then know of every edit.
        is_ahead = not job.run.in_place and _is_edited(earlier, state)
        return start, edited or is_ahead
    if job.run.overwrite:
        return source.without_capt_tiers(), earlier.exists() and _is_edited(earlier, state)
    if not earlier.exists() or not _is_edited(earlier, state):
        return source, False
    result = _read(earlier)
    if digest_or_none(source.grid) == digest(result.tiers):  # it was copied over the input
        return source, False
    if state is None or baseline is None:
        return _without_history(job, source, result)
    if sound_changed or digest_or_none(source.grid) != state.source_digest:
        cause = "its sound" if sound_changed else "its input TextGrid"
        raise _conflict(job, earlier, f"was edited, and {cause} has changed since")
    return replace(source, grid=result, baseline=baseline), True


def digest_or_none(grid: Grid | None) -> str | None:
    return digest(grid.tiers) if grid else None


def _in_place(job: Job, source: LabelledSound, baseline: Baseline, sound_changed: bool) -> _Start:
    """The input is the result, so a change to it is an edit and never a conflict."""
    assert source.grid
    start = replace(source, baseline=baseline)
    if baseline.gridless:
        start = with_transcript(start, job.files, job.run.settings)
    rest, users = users_part(source.grid, baseline)
    edited = bool(capt_tiers(rest))
    if job.run.overwrite:
        return start.without_capt_tiers(), edited
    if sound_changed and (edited or users.alignments):
        raise CaptError(
            f"{job.textgrid} was edited, and its sound has changed since.",
            "To keep the edits, put the earlier sound back or name a new folder with {-o}; "
            "to predict afresh, use {--overwrite}, which backs them up.",
        )
    return start, edited


def _without_history(job: Job, source: LabelledSound, result: Grid) -> _Start:
    """Compare a result that has lost its state with what would be written now."""
    present = {digest([tier]) for tier in result.tiers}
    given = source.without_capt_tiers().grid
    if given and any(digest([tier]) not in present for tier in given.tiers):
        cause = "differs from its input TextGrid, and nothing records which of them was changed"
        raise _conflict(job, job.textgrid, cause)
    (fresh,) = pipeline.annotate([source], job.run.settings)
    now, then = (users_part(grid, fresh.baseline)[0] for grid in (result, fresh.grid))
    if digest(now.tiers) == digest(then.tiers):
        return source, False
    return replace(source, grid=result, baseline=fresh.baseline, problems=(_UNKNOWN_HISTORY,)), True


def _is_edited(result: Path, state: StoredState | None) -> bool:
    """True also where there is no telling."""
    if state is None or state.edited:
        return True
    try:
        return digest(read_grid(result).tiers) != state.textgrid_digest
    except CaptError:
        return True


def _read(result: Path) -> Grid:
    try:
        return read_grid(result)
    except CaptError as error:
        raise CaptError(
            f"{error}\nIt is an earlier result:", "{--overwrite} backs it up and starts afresh."
        ) from None


def _conflict(job: Job, result: Path, cause: str) -> CaptError:
    home = job.files.grid or job.files.sound.with_suffix(".TextGrid")
    return CaptError(
        f"{result} {cause}. To keep the edited result, copy it to {home}; to keep the new input,",
        "use {--overwrite}, which backs the result up.",
    )
