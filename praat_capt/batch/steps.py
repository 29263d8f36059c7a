"""The steps that workers take. They share nothing with each other but the file system.

Recordings that share a speaker are done in several steps. What one gives the next travels pickled,
so that the process in the middle need neither unpack it nor hold it at full size.
"""

import itertools
import pickle
import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from praat_capt import pipeline
from praat_capt.audio import Audio, praat_can_read, write_wav
from praat_capt.batch.body import StoredBody
from praat_capt.batch.folder import StoredState
from praat_capt.batch.plan import Job, digest_of
from praat_capt.batch.reading import labelled_sound
from praat_capt.batch.resuming import digest_or_none, earlier_result, start_of
from praat_capt.batch.workers import Failure
from praat_capt.corrections.archive import remember
from praat_capt.corrections.baseline import digest
from praat_capt.errors import CaptError, UsageError, explain
from praat_capt.files import content_hash, file_hash, hash_of_pieces, same_file, stamp
from praat_capt.output.records import speaker_entry, tables
from praat_capt.pipeline import Draft, pooling
from praat_capt.pipeline.finishing import finish
from praat_capt.pipeline.starting import naming_tiers
from praat_capt.settings import Settings
from praat_capt.textgrid import grid_pieces
from praat_capt.turns import Stages, at_once, in_turns

_Value = TypeVar("_Value")
_Measured = tuple[Job, bytes, bytes]
"""The job with its state, what pooling needs of its takes, and its draft."""


def annotate(jobs: Sequence[Job]) -> list[Failure | None]:
    """All the steps, for recordings that share no speaker with another."""
    return _outcomes(map(_annotating, jobs))


def measure(jobs: Sequence[Job]) -> list[Failure | _Measured]:
    return _outcomes(map(_measuring_to_pool, jobs))


def choose(takes: Sequence[bytes], settings: Settings) -> list[bytes]:
    return _by_recording(pooling.choose, takes, settings)


def analyse(takes: bytes, plans: bytes, settings: Settings) -> bytes:
    return pickle.dumps(pooling.analyse(pickle.loads(takes), pickle.loads(plans), settings))


def describe(takes: Sequence[bytes], settings: Settings) -> list[bytes]:
    return _by_recording(pooling.describe, takes, settings)


def write(job: Job, draft: bytes, described: bytes, pooled_with: str) -> None:
    opened = pickle.loads(draft)
    pooled = pooling.with_results(opened.takes, pickle.loads(described))
    at_once(_writing(job, replace(opened, takes=tuple(pooled)), pooled_with))


def _outcomes(works: Iterable[Stages[_Value]]) -> list[Failure | _Value]:
    outcomes = in_turns(works)
    if wrong := next((one for one in outcomes if isinstance(one, UsageError)), None):
        raise wrong
    return [Failure(explain(one)) if isinstance(one, Exception) else one for one in outcomes]


def _annotating(job: Job) -> Stages[None]:
    job, draft = yield from _measuring(job)
    yield
    draft = replace(draft, takes=tuple(pooling.pool(draft.takes, job.run.settings)))
    yield
    yield from _writing(job, draft)


def _measuring_to_pool(job: Job) -> Stages[_Measured]:
    job, draft = yield from _measuring(job)
    return job, pickle.dumps(list(map(pooling.stripped, draft.takes))), pickle.dumps(draft)


def _by_recording(step: Callable, takes: Sequence[bytes], settings: Settings) -> list[bytes]:
    """Take a step on all the recordings' takes together, and give each recording its values."""
    opened = list(map(pickle.loads, takes))
    values = iter(step([take for own in opened for take in own], settings))
    return [pickle.dumps(list(itertools.islice(values, len(own)))) for own in opened]


def _measuring(job: Job) -> Stages[tuple[Job, Draft]]:
    files, run = job.files, job.run
    pipeline.check(run.settings)
    old = run.folder.state(files.file)
    earlier = earlier_result(job, old)
    # Taken before the files are read, so that a change in between makes the result stale.
    recipe, source_hash, sound_stamp = job.recipe(), file_hash(files.grid), stamp(files.sound)
    seen = {earlier: file_hash(earlier)} | ({job.textgrid: source_hash} if run.in_place else {})
    source = labelled_sound(files, run.settings)
    settings = naming_tiers(run.settings, source.grid)
    is_known = old is not None and old.sound_stamp == sound_stamp
    sound_hash = old.sound_hash if old and is_known else str(file_hash(files.sound))
    start = start_of(job, old, source, sound_hash)
    yield
    draft = yield from pipeline.measuring(start.sound, settings)
    if not settings.only and any(a.source == "recognised" for a in draft.baseline.alignments):
        raise CaptError(f"{files.sound} has no transcript. Put {files.sound.stem}.txt beside it.")
    ignored_tiers = run.overwrite and source.without_capt_tiers().grid != source.grid
    source_digest = digest_or_none(source.grid)
    if old and job.is_result(files.grid, old):  # the result stands in for the first input
        source_digest = old.source_digest
    state = StoredState(
        file=files.file,
        sound=run.folder.relative(files.sound),
        sound_hash=sound_hash,
        sound_stamp=sound_stamp,
        source_hash=source_hash,
        source_digest=source_digest,
        companions=job.companions(),
        textgrid=run.folder.relative(job.textgrid),
        decoded=_decoded(job, source.recording.audio),
        edited=start.edited,
        recipe="" if ignored_tiers and not same_file(files.grid, job.textgrid) else recipe,
        key=digest_of(recipe, sound_hash, digest_or_none(start.sound.grid)),
    )
    is_left = run.overwrite or not same_file(earlier, job.textgrid)
    needs_backup = start.is_outdated or (start.edited and is_left)
    return replace(job, state=state, seen=seen, needs_backup=needs_backup), draft


def _writing(job: Job, draft: Draft, pooled_with: str = "") -> Stages[None]:
    run, state = job.run, job.state
    assert state
    result = finish(draft, run.settings)
    yield
    content = list(grid_pieces(result.grid))
    paths = {"audio": state.decoded or state.sound, "textgrid": state.textgrid}
    made = tables(result.speakers, run.settings.language.code, **paths)
    if not run.settings.formant_tracks:
        del made["tracks"]
    state = replace(
        state,
        textgrid_hash=hash_of_pieces(content),
        textgrid_digest=digest(result.grid.tiers),
        edited=state.edited and not run.overwrite,
        company=pooled_with or digest_of([state.key]),
        columns={name: list(table.columns) for name, table in made.items()},
    )
    if run.in_place or same_file(job.files.grid, job.textgrid):
        state = replace(state, source_hash=state.textgrid_hash)
    rows = {name: table.rows() for name, table in made.items()}
    body = StoredBody(result.baseline.to_json(), rows, list(map(speaker_entry, result.speakers)))
    _replace_result(job, state, body, content)
    if state.decoded:
        outputs, name = run.folder.outputs_at(run.folder.locate(state.decoded))
        with outputs.replacing(name) as file:
            write_wav(draft.takes[0].recording.audio, file)


def _replace_result(job: Job, state: StoredState, body: StoredBody, content: list[bytes]) -> None:
    folder, earlier = job.run.folder, next(iter(job.seen))
    for path, before in job.seen.items():
        if file_hash(path) not in (before, state.textgrid_hash):
            raise CaptError(f"{path} was changed during this run. Run the same command again.")
    has_moved = earlier.exists() and not same_file(earlier, job.textgrid) and job.run.in_place
    if job.needs_backup:
        folder.outputs.back_up(
            earlier if earlier.exists() else job.textgrid, f"{job.files.stem}.TextGrid"
        )
    is_same = file_hash(job.textgrid) == state.textgrid_hash
    folder.commit(state, body, () if is_same else content)
    home = job.textgrid.parent if job.run.in_place else folder.path
    remember(home, state.sound_hash, job.textgrid, body.baseline)
    if has_moved:
        earlier.unlink()


def _decoded(job: Job, audio: Audio) -> str | None:
    """Where the WAV of a sound that Praat cannot read goes: never over a sound of the user's."""
    if praat_can_read(job.files.sound, audio):
        return None
    folder = job.run.folder
    for wav in job.textgrid.with_suffix(".wav"), folder.path / f"{job.files.stem}.wav":
        outputs, name = folder.outputs_at(wav)
        if not wav.exists() or outputs.wrote(name) or _is_decoding(wav, audio):
            return folder.relative(wav)
    raise CaptError(f"{job.files.sound} would be decoded over {wav}. Move that file away.")


def _is_decoding(wav: Path, audio: Audio) -> bool:
    """For a file without a receipt."""
    with tempfile.TemporaryFile() as file:
        write_wav(audio, file)
        file.seek(0)
        return content_hash(file) == file_hash(wav)
