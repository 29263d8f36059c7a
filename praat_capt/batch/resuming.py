"""Which grid a recording starts from, the input or the earlier result, so that no edit is lost."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from praat_capt.batch.body import StoredBody
from praat_capt.batch.folder import ResultsFolder, StoredState
from praat_capt.batch.plan import Job, has_capt_tiers
from praat_capt.batch.reading import with_transcript
from praat_capt.corrections import first_release
from praat_capt.corrections.archive import remember, remembered
from praat_capt.corrections.baseline import Baseline, digest
from praat_capt.corrections.edits import capt_tiers, refined_tiers, users_part
from praat_capt.corrections.origin import origin
from praat_capt.errors import CaptError, Message, Problem
from praat_capt.files import same_file
from praat_capt.pipeline import LabelledSound
from praat_capt.pipeline.steps import likely_baselines
from praat_capt.textgrid import Grid, read_grid

_UNKNOWN_HISTORY = Problem(
    None,
    None,
    "this result had no record in .capt, so whatever differed from a fresh one was kept as an edit",
)

_KEPT_WHOLE = Problem(
    None,
    None,
    Message(
        "this result had no record in .capt, and may be from 0.1.0, so it was kept whole;",
        "{--overwrite} backs it up and predicts afresh",
    ),
)
_GONE = Problem(
    None,
    None,
    "its edited result was gone, so this is a fresh one; if you moved or renamed it, put it back",
)


@dataclass(frozen=True)
class StartingPoint:
    sound: LabelledSound
    edited: bool = False
    """The earlier result holds work that the input does not."""
    is_outdated: bool = False
    """It was saved from a version before the last, whose predictions are now made afresh."""


def earlier_result(job: Job, state: StoredState | None) -> Path:
    """Where any edits are. Those in the results folder follow a change to --in-place."""
    own = job.run.folder.result(job.files.stem)
    is_unknown = state is None and own.exists() and not has_capt_tiers(job.textgrid)
    return own if job.is_result(own, state) or is_unknown else job.textgrid


def start_of(
    job: Job, state: StoredState | None, source: LabelledSound, sound_hash: str
) -> StartingPoint:
    """`source` is the input as it is now."""
    earlier, folder, grid = earlier_result(job, state), job.run.folder, job.files.grid
    if state and state.edited and not folder.locate(state.textgrid).exists():
        source = replace(source, problems=(_GONE,))
    body = state and _archived_body(folder, state)
    body = body if job.is_result(earlier, state) else None
    state = state if body else None
    sound_changed = state is not None and state.sound_hash != sound_hash

    def baselines(path: Path) -> tuple[Baseline, ...]:
        stored = remembered(path, sound_hash, [folder.path]) if has_capt_tiers(path) else []
        if (
            body
            and same_file(path, earlier)
            and (not same_file(grid, path) or body.baseline not in stored)
        ):
            stored.insert(0, body.baseline)
        return tuple(map(Baseline.from_json, stored))

    is_edited = earlier.exists() and not same_file(grid, earlier) and _is_edited(earlier, state)
    if is_edited and job.run.overwrite:
        return StartingPoint(source.without_capt_tiers(), True)
    result = _read(earlier) if is_edited else None
    if result and digest_or_none(source.grid) != digest(result.tiers):  # not copied over the input
        if state is None:
            return _without_history(job, source, result)
        if sound_changed or digest_or_none(source.grid) != state.source_digest:
            cause = "its sound" if sound_changed else "its input TextGrid"
            raise _conflict(job, earlier, f"was edited, and {cause} has changed since")
        return replace(_continuing(source, result, baselines(earlier)), edited=True)
    if grid and same_file(grid, job.textgrid):
        start = _in_place(job, source, baselines(grid), sound_changed and same_file(grid, earlier))
        # A later run may go back to the first input, and must then know of every edit.
        is_ahead = not job.run.in_place and _is_edited(earlier, state)
        return replace(start, edited=start.edited or is_ahead)
    if job.run.overwrite:
        return StartingPoint(source.without_capt_tiers())
    return StartingPoint(replace(source, earlier=baselines(grid)) if grid else source)


def digest_or_none(grid: Grid | None) -> str | None:
    return digest(grid.tiers) if grid else None


def _archived_body(folder: ResultsFolder, state: StoredState) -> StoredBody | None:
    """0.1.0 kept no archive, so its baseline would go with the state that this run replaces."""
    body = folder.body(state.file)
    if body and "tier_names" not in body.baseline:
        remember(folder.path, state.sound_hash, folder.locate(state.textgrid), body.baseline)
    return body


def _continuing(source: LabelledSound, grid: Grid, baselines: Sequence[Baseline]) -> StartingPoint:
    baseline, is_outdated, notes = origin(grid, baselines or [Baseline()])
    baseline = replace(baseline, gridless=baseline.gridless or source.baseline.gridless)
    sound = replace(source, grid=grid, baseline=baseline, problems=(*source.problems, *notes))
    return StartingPoint(sound, is_outdated=is_outdated)


def _in_place(
    job: Job, source: LabelledSound, baselines: Sequence[Baseline], sound_changed: bool
) -> StartingPoint:
    """The input is the result, so a change to it is an edit and never a conflict."""
    assert source.grid
    start = _continuing(source, source.grid, baselines)
    sound = start.sound
    if sound.baseline.gridless:
        sound = with_transcript(sound, job.files, job.run.settings)
    rest, users = users_part(source.grid, sound.baseline)
    edited = bool(capt_tiers(rest) or refined_tiers(rest))
    if job.run.overwrite:
        sound = replace(sound, baseline=replace(sound.baseline, histories={}), problems=())
        return replace(start, sound=sound.without_capt_tiers(), edited=edited)
    if sound_changed and (edited or users.alignments or users.text):
        raise CaptError(
            f"{job.textgrid} was edited, and its sound has changed since.",
            "To keep the edits, put the earlier sound back or name a new folder with {-o}; "
            "to predict afresh, use {--overwrite}, which backs them up.",
        )
    return replace(start, sound=sound, edited=edited)


def _without_history(job: Job, source: LabelledSound, result: Grid) -> StartingPoint:
    """Compare a result that has lost its state with what would be written now."""
    present = {digest([tier]) for tier in result.tiers}
    given = source.without_capt_tiers().grid
    if given and any(digest([tier]) not in present for tier in given.tiers):
        cause = "differs from its input TextGrid, and nothing records which of them was changed"
        raise _conflict(job, job.run.folder.result(job.files.stem), cause)
    baseline, is_outdated, _ = origin(result, likely_baselines(source, result, job.run.settings))
    if digest_or_none(users_part(result, baseline)[0]) == digest(
        source.grid.tiers if source.grid else ()
    ):
        return StartingPoint(source, is_outdated=is_outdated)
    if first_release.could_be_its_result(result):  # its boundaries are not today's
        whole = Baseline(gridless=baseline.gridless)
        sound = replace(source, grid=result, baseline=whole, problems=(_KEPT_WHOLE,))
        return StartingPoint(sound, True)
    sound = replace(source, grid=result, baseline=baseline, problems=(_UNKNOWN_HISTORY,))
    return StartingPoint(sound, True, is_outdated)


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
