"""The steps that workers take. They share nothing with each other but the file system."""

import functools
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from praat_capt.audio import praat_can_read, write_wav
from praat_capt.batch.folder import Body, State, file_hash, hash_of, stamp
from praat_capt.batch.inputs import Inputs
from praat_capt.batch.jobs import Job, digest_of, same_file
from praat_capt.batch.resuming import digest_or_none, earlier_result, start_of
from praat_capt.batch.speakers import Speaker
from praat_capt.batch.takes import material_of
from praat_capt.errors import CaptError, Problem
from praat_capt.output.records import Spoken, summary_cells, tables
from praat_capt.output.tables import Table
from praat_capt.pipeline import measuring, pooling
from praat_capt.pipeline.baseline import digest
from praat_capt.pipeline.finishing import finish
from praat_capt.pipeline.result import Result
from praat_capt.pipeline.steps import draft_of
from praat_capt.pipeline.takes import Reader
from praat_capt.settings import Settings
from praat_capt.tasks.vowels import VowelResult
from praat_capt.textgrid import grid_bytes


@dataclass(frozen=True)
class Measured:
    draft: measuring.Draft
    speakers: list[Speaker]
    state: State
    """Still without what describes the result."""
    earlier: Path
    earlier_hash: str | None
    problems: tuple[Problem, ...]

    @property
    def takes(self) -> list[pooling.VowelTake]:
        return pooling.vowel_takes(self.draft, [(who.name, who.sex) for who in self.speakers])


def annotate(job: Job) -> None:
    """All the steps, for a recording that shares no speaker with another."""
    measured = measure(job)
    (pooled,) = pooling.pool([measured.takes], job.run.settings)
    write(job, measured, pooled, digest_of([measured.state.key]))


def measure(job: Job) -> Measured:
    item, run = job.item, job.run
    reader = _reader(run.inputs, run.settings, job.options)
    old = run.folder.state(item.file)
    earlier = earlier_result(job, old)
    # Taken before the files are read, so that a change in between makes the result stale.
    recipe, earlier_hash, source_hash = job.recipe(), file_hash(earlier), file_hash(item.grid)
    sound_stamp = stamp(item.sound)
    source = material_of(item, reader, run.settings.device)
    reader = reader.naming(source.grid)
    is_known = old is not None and old.sound_stamp == sound_stamp
    sound_hash = old.sound_hash if old and is_known else str(file_hash(item.sound))
    start = start_of(job, old, source, reader, sound_hash)
    draft = draft_of(start.material, reader, run.settings, item.cast.channel)
    if not run.settings.only and any(a.source == "recognised" for a in draft.baseline.alignments):
        raise CaptError(f"{item.sound} has no transcript. Put {item.sound.stem}.txt beside it.")
    ignored_tiers = run.overwrite and source.without_capt_tiers().grid != source.grid
    source_digest = digest_or_none(source.grid)
    if old and job.is_result(item.grid, old):  # the result stands in for the first input
        source_digest = old.source_digest
    state = State(
        file=item.file,
        sound=run.folder.relative(item.sound),
        sound_hash=sound_hash,
        sound_stamp=sound_stamp,
        source_hash=source_hash,
        source_digest=source_digest,
        companions=job.companions(),
        textgrid=run.folder.relative(job.textgrid),
        decoded=_decoded(job, old),
        edited=start.edited,
        recipe="" if ignored_tiers and not same_file(item.grid, job.textgrid) else recipe,
        key=digest_of(recipe, sound_hash, digest_or_none(start.material.grid)),
    )
    speakers = item.cast.speakers([speaker.take.prefix for speaker in draft.speakers])
    return Measured(draft, speakers, state, earlier, earlier_hash, start.problems)


def write(job: Job, measured: Measured, pooled: Sequence[VowelResult], company: str) -> None:
    run, state = job.run, measured.state
    result = finish(measured.draft, pooled, run.settings)
    content = grid_bytes(result.grid)
    made = _tables(job, measured, result)
    state = replace(
        state,
        textgrid_hash=hash_of(content),
        textgrid_digest=digest(result.grid.tiers),
        edited=state.edited and not run.overwrite,
        company=company,
        columns={name: list(table.columns) for name, table in made.items()},
    )
    if run.in_place or same_file(job.item.grid, job.textgrid):
        state = replace(state, source_hash=state.textgrid_hash)
    rows = {name: table.rows for name, table in made.items()}
    body = Body(result.baseline.to_json(), rows, _summaries(measured.speakers, result))
    _replace_result(job, measured, state, body, content)
    if state.decoded:
        write_wav(measured.draft.speakers[0].take.recording.audio, run.folder.locate(state.decoded))


def _replace_result(job: Job, measured: Measured, state: State, body: Body, content: bytes) -> None:
    folder, earlier = job.run.folder, measured.earlier
    expected = {earlier: measured.earlier_hash}
    if job.run.in_place:
        expected[job.textgrid] = measured.state.source_hash
    for path, before in expected.items():
        if file_hash(path) not in (before, state.textgrid_hash):
            raise CaptError(f"{path} was changed during this run. Run the same command again.")
    has_moved = earlier.exists() and not same_file(earlier, job.textgrid) and job.run.in_place
    if measured.state.edited and (job.run.overwrite or has_moved):
        folder.back_up(earlier, job.item.stem)
    is_same = file_hash(job.textgrid) == state.textgrid_hash
    folder.commit(state, body, None if is_same else content)
    if has_moved:
        earlier.unlink()


@functools.lru_cache(maxsize=1)
def _reader(inputs: Inputs, settings: Settings, _options: str) -> Reader:
    """Once for each run that a worker serves."""
    measuring.check(settings)
    return inputs.reader()


def _decoded(job: Job, old: State | None) -> str | None:
    """Where the WAV of a sound that Praat cannot read goes: never over a sound of the user's."""
    if praat_can_read(job.item.sound):
        return None
    folder = job.run.folder
    for wav in job.textgrid.with_suffix(".wav"), folder.path / f"{job.item.stem}.wav":
        is_ours = old is not None and old.decoded == folder.relative(wav)
        if is_ours or not wav.exists():
            return folder.relative(wav)
    raise CaptError(f"{job.item.sound} would be decoded over {wav}. Move that file away.")


def _tables(job: Job, measured: Measured, result: Result) -> dict[str, Table]:
    state = measured.state
    parts = [
        Spoken(
            state.file,
            speaker.name,
            replace(own, problems=measured.problems + own.problems),
            {
                "alignment": own.transcription.source,
                "language": job.run.settings.language,
                "tier": own.prefix,
                "channel": own.channel,
                "audio": state.decoded or state.sound,
                "textgrid": state.textgrid,
            },
        )
        for speaker, own in zip(measured.speakers, result.speakers, strict=True)
    ]
    made = tables(parts) | {"speakers": Table(["speaker", *summary_cells(None)], [])}
    if not job.run.settings.formant_tracks:
        del made["tracks"]
    return made


def _summaries(speakers: Sequence[Speaker], result: Result) -> list[dict[str, Any]]:
    return [
        {
            "speaker": speaker.name,
            "sex": speaker.sex,
            "group": speaker.group,
            "cells": summary_cells(own.summary),
            "summary": own.summary and asdict(own.summary),
        }
        for speaker, own in zip(speakers, result.speakers, strict=True)
    ]
