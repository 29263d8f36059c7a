"""A review's queue, from the selected objects or from a results folder."""

import functools
import itertools
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from praat_capt.corrections.edits import capt_tiers
from praat_capt.corrections.verdicts import options_label, review_tier, verdicts_on
from praat_capt.errors import CaptError
from praat_capt.intervals import Interval, containing
from praat_capt.output.records import tables
from praat_capt.output.tables import read_table
from praat_capt.plugin import folders, jobs, objects, queued
from praat_capt.plugin.doubts import Doubt, Row, doubts, number
from praat_capt.plugin.exchange import Reply, Request
from praat_capt.plugin.queued import QueuedToken
from praat_capt.tasks.table import ASPIRATION, TASKS, VOWEL, Task
from praat_capt.textgrid import Grid, read_grid
from praat_capt.textgrid.roles import split_name

SAVED = "reviewed"
"""In the plugin's folder: where reviewed objects are saved, unless the user names a folder."""

_LONGEST_QUEUE = 1000
_BESIDE_S = 0.001


@dataclass(frozen=True)
class _Source:
    """One speaker's recording: its grid, and what all its tokens have in common."""

    grid: Callable[[], Grid]
    recording: Row
    common: QueuedToken


def review(request: Request, reply: Reply) -> None:
    todo = jobs.selected(request)
    for pair in todo:
        if not pair.labelled.grid or not capt_tiers(pair.labelled.grid):
            raise CaptError(f"{pair.grid} has nothing to review. Use CAPT annotate first.")
        if not pair.sound.id and pair.sound.kind == "Sound":
            raise CaptError("This editor's Sound has left the Objects list. Open it again.")
    home = request.path("save_in") or request.plugin / SAVED
    home.mkdir(parents=True, exist_ok=True)
    sources, rows = {}, dict[str, list[Row]]()
    for pair, result in jobs.run(todo, reply):
        assert pair.grid
        if not objects.update(pair, result, request, reply):
            raise CaptError(
                f"{pair.grid} is out of date. Use CAPT annotate, and review its result."
            )
        path = home / f"{pair.grid.name}.TextGrid"
        with warnings.catch_warnings(record=True) as backups:
            result.save(path)
        reply.inform("\n".join(str(backup.message) for backup in backups))
        reply.inform(f"{pair.grid} is changed in place, and saved after each token as\n{path}")
        made = tables(result.speakers, pair.settings.language.code)
        for name, table in made.items():
            rows.setdefault(name, []).extend(table.dicts())
        is_file = pair.sound.kind == "LongSound"
        common = QueuedToken(
            sound=0 if is_file else pair.sound.id,
            audio=pair.sound.path if is_file else "",
            grid=pair.grid.id,
            textgrid=str(path),
            options=options_label(pair.options),
        )
        for row in made["recordings"].dicts():
            sources[_key(row)] = _Source(functools.partial(read_grid, result.grid), row, common)
    if not reply.errors:
        _send_queue(request, rows, sources, reply)


def review_folder(request: Request, reply: Reply) -> None:
    folder = folders.results_folder(request)
    folders.catch_up(folder, reply)
    while reply.errors:  # a recording that failed has no rows, and the rest can be reviewed
        reply.inform(reply.errors.pop(0))
    grid = functools.cache(read_grid)
    sources = {}
    for row in read_table(folder, "recordings"):
        common = QueuedToken(
            audio=str(folder.resolve() / row["audio"]),
            textgrid=str(folder.resolve() / row["textgrid"]),
            options=options_label({"language": row["language"]}),
        )
        sources[_key(row)] = _Source(functools.partial(grid, common.textgrid), row, common)
    names = (task.table for task in _tasks(request) if (folder / f"{task.table}.csv").exists())
    rows = {name: list(read_table(folder, name)) for name in names}
    _send_queue(request, rows, sources, reply)


def update_folder(request: Request, reply: Reply) -> None:
    folders.catch_up(folders.results_folder(request), reply)


def _tasks(request: Request) -> list[Task]:
    return [task for task in TASKS.values() if task.table in request.text("tokens").split()]


def _key(row: Row) -> tuple[str, str]:
    return row["file"], row["speaker"]


def _send_queue(
    request: Request,
    rows: Mapping[str, Sequence[Row]],
    sources: Mapping[tuple[str, str], _Source],
    reply: Reply,
) -> None:
    found = [doubt for task in _tasks(request) for doubt in doubts(task, rows.get(task.table, ()))]
    left = [doubt for doubt in found if doubt.row.get("checked") != "TRUE"]
    ranked = sorted(left, key=lambda doubt: -doubt.weight)
    tokens = (token for doubt in ranked for token in _queued(doubt, sources[_key(doubt.row)]))
    if not (queue := list(itertools.islice(tokens, _LONGEST_QUEUE))):
        cause = "are all checked" if found else "are not in these results"
        reply.fail(f"There is nothing to review: the {request.text('tokens')} {cause}.")
        return
    queued.send(queue, reply)


def _queued(doubt: Doubt, source: _Source) -> Iterator[QueuedToken]:
    """Nothing, if the TextGrid shows that it was checked or dropped since its table was made."""
    task, row, grid = doubt.task, doubt.row, source.grid()
    if not (tiers := _own_tiers(grid, task, source.recording["tier"])):
        return
    tier, burst, voicing = grid.tiers[tiers[0]], number(row, "burst"), number(row, "voicing")
    sides = [Interval(float(row["start"]), float(row["end"]))]
    if burst is not None:  # its interval starts or ends there
        way = -1 if voicing is not None and voicing < burst else 1
        sides = [Interval(burst, burst + side * _BESIDE_S) for side in (way, -way)]
    held = (tier.intervals[n] for n in containing(tier.intervals, sides) if n is not None)
    span = next((item for item in held if item.label.strip()), None)
    if span is None or any(
        span.start <= p.start <= span.end for p, _ in verdicts_on(grid, tier.name)
    ):
        return
    said = f"{row['label']} in “{row['word']}”" if row["word"] else row["label"]
    token = replace(
        source.common,
        task=task.name,
        heading=said,
        source=" · ".join(filter(None, [row["file"], source.recording["tier"]])),
        reason=doubt.reason,
        channel=int(source.recording["channel"] or 0),
        lag=number(source.recording, "lag_s") or 0,
        tier=tier.name,
        review_tier=review_tier(tier.name),
        start=span.start,
        end=span.end,
        label=span.label,
    )
    if task is VOWEL:
        token = replace(
            token,
            ceiling=number(row, "ceiling_hz") or 0,
            formants=number(row, "n_formants") or 0,
            in_band=sum(bool(row[f"f{n}_50"]) for n in (1, 2, 3)) or token.in_band,
        )
    yield token.timed(burst, voicing) if task is ASPIRATION else token


def _own_tiers(grid: Grid, task: Task, speaker: str) -> list[int]:
    """The speaker's `capt-` tier, or else the one that is nobody's in particular."""
    names = [(split_name(name), n) for name, n in capt_tiers(grid).items()]
    return [
        n
        for who in (speaker.casefold(), "")
        for name, n in names
        if name and name.keyword == task.tier and name.speaker.casefold() == who
    ]
