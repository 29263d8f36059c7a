"""The commands that work on Praat's objects, and answer with new ones or in the Info window."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import astuple, fields, replace
from itertools import zip_longest
from pathlib import Path
from typing import Any

import parselmouth
from parselmouth.praat import call

from praat_capt.corrections import archive
from praat_capt.corrections.baseline import digest, text_digest
from praat_capt.corrections.edits import capt_tiers
from praat_capt.errors import CaptError
from praat_capt.intervals import Interval
from praat_capt.pipeline import Result
from praat_capt.plugin import descriptions, jobs, state
from praat_capt.plugin.changes import change_grid
from praat_capt.plugin.descriptions import ReviewToken
from praat_capt.plugin.exchange import ENCODING, Reply, Request
from praat_capt.plugin.forms import own_model
from praat_capt.plugin.jobs import SUFFIX, Pair, lone_sounds
from praat_capt.plugin.stretch import cut
from praat_capt.tasks.table import TASKS
from praat_capt.textgrid import grid_bytes
from praat_capt.transcripts import Transcript

_LINK_COLUMNS = ("textgrid", "table")
"""The script fills in the numbers of the two objects."""


def annotate(request: Request, reply: Reply, **options: Any) -> None:
    options |= request.given("language", "phone_tier", "word_tier") | own_model(request)
    options["only"] = ",".join(_ticked_tasks(request))
    todo = [
        replace(pair, options=options, labelled=replace(pair.labelled, problems=()))
        for pair in jobs.selected(request)
    ]
    if "start" not in request.fields:
        _annotate(todo, request, reply)
        return
    (whole,), name = todo, f"{todo[0].name}_part"
    span = Interval(float(request.text("start")), float(request.text("end")))
    sound, labelled = cut(whole.labelled, whole.settings, span)
    part = Pair(replace(whole.sound, name=name), None, labelled, options)
    for _, result in jobs.run([part], reply):
        sound.save_as_binary_file(str(reply.add_object(name)))
        reply.select()
        _add_result(part, result, reply, selected=True)


def refine(request: Request, reply: Reply) -> None:
    annotate(request, reply, refine=True)


def annotate_sound(request: Request, reply: Reply) -> None:
    _annotate(_saying(request, "what_was_said"), request, reply)


def annotate_speech(request: Request, reply: Reply) -> None:
    files = {"dictionary": request.file("dictionary"), "text_file": request.file("transcript")}
    if request.text("what_was_said"):
        del files["text_file"]
    options = {name: str(path) for name, path in files.items() if path}
    options |= request.given("language", "whisper_model")
    asked = options | {"transcribe": request.ticked("transcribe")}
    todo = [replace(pair, options=asked) for pair in _saying(request, "what_was_said")]
    _annotate(todo, request, reply)


def practise(request: Request, reply: Reply) -> None:
    for _, result in _annotate(_saying(request, "sentence"), request, reply):
        reply.inform(descriptions.scores(result, request.plugin))


def choose_tables(request: Request, reply: Reply) -> None:
    chosen = re.findall(r"\w+", request.text("tables"))
    tables(request, reply, () if chosen == ["all"] else chosen)


def tables(request: Request, reply: Reply, chosen: Sequence[str] = ()) -> None:
    """The tables always agree with the tiers, which are first brought up to date."""
    if not (done := jobs.run(jobs.selected(request), reply)):
        return
    stem = done[0][0].name if len(done) == 1 else "capt"
    made = {name: rows for name, rows in _tables(done).items() if rows}
    if not (wanted := [name for name in made if name in chosen or not chosen]):
        reply.inform(f"There are no rows for {request.text('tables')}.")
    if "problems" not in wanted:
        reply.inform(descriptions.skipped(made.get("problems", ())))
    for name in wanted:
        columns = list(dict.fromkeys(column for row in made[name] for column in row))
        cells = (list(map(row.get, columns)) for row in made[name])
        path = reply.add_table(f"{stem}_{name}", columns, cells)
        reply.select()
        if "tables" in request.fields:  # a script may still want its earlier ones
            _remove_earlier(f"{stem}_{name}", path, request, reply)
    for pair, result in done:
        if not update(pair, result, request, reply):
            _add_result(pair, result, reply, selected=False)
            reply.inform(f"The tables describe a new TextGrid, {pair.name}{SUFFIX}.")


def update(pair: Pair, result: Result, request: Request, reply: Reply) -> bool:
    """Whether the TextGrid now holds the result. One without `capt-` tiers is never changed."""
    old = pair.labelled.grid
    assert old and pair.grid
    if digest(old.tiers) == digest(result.grid.tiers):
        return True
    if not capt_tiers(old) or not change_grid(pair.grid.id, old, result.grid, reply):
        return False
    if any(item.kind == "Review" and item.id == pair.grid.id for item in request.objects):
        reply.step("unlink", pair.grid.id)
        _add_review(pair, result, reply)
        reply.link(pair.grid.id)
    else:
        _keep_state(pair, result, reply)
    reply.inform(f"Some predictions in {pair.grid} were made anew. Your corrections are kept.")
    return True


def _remove_earlier(name: str, new: Path, request: Request, reply: Reply) -> None:
    """The Tables of this name that are still as they were made."""

    def content(path: str | Path) -> dict[str, Any]:
        return {"cells": text_digest(call(parselmouth.read(str(path)), "List", False))}

    key = f"table-{text_digest(name)}"
    made = archive.remembered(request.plugin / name, key)
    for item in request.objects:
        if (item.kind, item.name) == ("Table", name) and content(item.path) in made:
            reply.step("remove", item.id)
    archive.remember(request.plugin, key, request.plugin, content(new))


def scores(request: Request, reply: Reply) -> None:
    for _, result in jobs.run(jobs.selected(request), reply):
        reply.inform(descriptions.scores(result, request.plugin))


def review_table(request: Request, reply: Reply) -> None:
    """A Table for the TextGrid as it stands, which may hold older predictions than today's."""
    for pair, result in jobs.run(jobs.selected(request), reply):
        assert pair.grid
        if (known := pair.labelled.baseline).histories:
            result = replace(result, baseline=known)
        _add_review(pair, result, reply)
        reply.link(pair.grid.id)


def measurements(request: Request, reply: Reply) -> None:
    time = float(request.text("time"))
    for pair, result in jobs.run(jobs.selected(request), reply):
        tokens = descriptions.tokens(result, pair.settings.language)
        here = [token.details for token in tokens if token.start <= time < token.end]
        reply.inform("\n".join(here) or "Nothing was measured here. Click in a capt- interval.")


def _tables(done: list[tuple[Pair, Result]]) -> dict[str, list[dict[str, str]]]:
    from praat_capt.output import records, speakers, vowel_summary  # not on every click

    rows: dict[str, list[dict[str, str]]] = defaultdict(list)
    entries = defaultdict(list)
    for pair, result in done:
        for name, table in records.tables(result.speakers, pair.settings.language.code).items():
            rows[name] += table.dicts()
        for take in result.speakers:
            entries[take.speaker.name].append(records.speaker_entry(take))
    rows["speakers"] = [{"speaker": n} | speakers.speaker_row(own) for n, own in entries.items()]
    summary = vowel_summary.VowelSummary()
    for row in rows["vowels"]:
        summary.add(row)
    return rows | {"vowel_summary": list(summary.rows())}


def _ticked_tasks(request: Request) -> list[str]:
    """Scripts pass the boxes by position, so a new task gets none. It is done if all are ticked."""
    boxes = {name: task.package for name, task in TASKS.items() if task.package in request.fields}
    ticked = [name for name, box in boxes.items() if request.ticked(box)]
    if not ticked:
        raise CaptError(f"Tick at least one of {', '.join(map(str.capitalize, boxes.values()))}.")
    return list(TASKS) if len(ticked) == len(boxes) else ticked


def _saying(request: Request, field: str) -> list[Pair]:
    said = Transcript(request.text(field)) if request.text(field) else None
    todo = map(jobs.opened, lone_sounds(request.objects))
    return [replace(pair, labelled=replace(pair.labelled, transcript=said)) for pair in todo]


def _annotate(todo: list[Pair], request: Request, reply: Reply) -> list[tuple[Pair, Result]]:
    speaker = todo[0].sound.name if request.ticked("all_sounds_are_one_speaker") else ""
    done = jobs.run([replace(pair, speaker=speaker) for pair in todo], reply)
    for pair, result in done:
        if pair.sound.id:
            reply.select(pair.sound.id)
        _add_result(pair, result, reply, selected=True)
    return done


def _add_result(pair: Pair, result: Result, reply: Reply, selected: bool) -> None:
    path = reply.add_object(pair.name + SUFFIX)
    path.write_bytes(grid_bytes(result.grid).decode().encode(ENCODING))
    if selected:
        reply.select()
    _add_review(pair, result, reply)
    reply.link()


def _keep_state(pair: Pair, result: Result, reply: Reply) -> state.State:
    said, times = pair.labelled.transcript, (result.grid.start, result.grid.end)
    text = said.text if said else None
    stored = state.State(pair.options, pair.speaker, text, result.baseline, times)
    state.keep(stored, pair.sound, reply.request_path.parents[1])
    return stored


def _add_review(pair: Pair, result: Result, reply: Reply) -> None:
    """The editor's commands answer from this Table at once. The least certain token comes first."""
    stored = _keep_state(pair, result, reply)
    tokens = descriptions.tokens(result, pair.settings.language)
    ranked = sorted(tokens, key=lambda t: math.inf if t.confidence is None else t.confidence)
    rows = (
        [*astuple(token or ReviewToken()), "", "", piece]
        for token, piece in zip_longest(ranked, stored.cells())
    )
    columns = [*(column.name for column in fields(ReviewToken)), *_LINK_COLUMNS, state.COLUMN]
    reply.add_table(f"{pair.name}_review", columns, rows)
