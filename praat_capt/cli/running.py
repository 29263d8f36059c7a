"""What `annotate` and `align` share: the results folder, the workers and the closing words."""

import contextlib
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from praat_capt.batch.calls import remember_call
from praat_capt.batch.finding import Inputs
from praat_capt.batch.folder import ResultsFolder
from praat_capt.batch.plan import RunPlan
from praat_capt.batch.running import RunSummary, WorkerOptions, annotate_all
from praat_capt.cli.messages import tell, tell_failure
from praat_capt.cli.options import absolute, with_options
from praat_capt.errors import NOT_ENGLISH, Message
from praat_capt.output.tables import read_table
from praat_capt.ownership import BACKUPS
from praat_capt.settings import DEVICES

_MOST_LINES = 5

RUN_OPTIONS = ("output", "in_place", "overwrite", "jobs", "scheduler", "timeout")

run_options = with_options(
    click.option(
        "-o",
        "--output",
        type=click.Path(path_type=Path, readable=False),
        default="capt_results",
        callback=absolute,
        metavar="DIR",
        help="The results folder, capt_results by default.",
    ),
    click.option("--in-place", is_flag=True, help="Write the tiers into the input TextGrids."),
    click.option(
        "--overwrite",
        is_flag=True,
        help="Predict afresh, replacing capt- tiers. A file with edits is backed up first.",
    ),
    click.option(
        "--jobs", type=click.IntRange(min=1), metavar="N", help="Workers; all cores by default."
    ),
    click.option("--scheduler", metavar="ADDRESS", help="Use this Dask scheduler's workers."),
    click.option(
        "--timeout",
        type=click.FloatRange(0, 1e6, min_open=True),
        metavar="SECONDS",
        help="When to take a worker for hung. By default this grows with the recording.",
    ),
    click.option(
        "--device", type=click.Choice(DEVICES), default="cpu", help="Where the encoder runs."
    ),
)


def run_and_exit(inputs: Inputs, report: bool = False, **how: Any) -> None:
    """`how` holds the RUN_OPTIONS."""
    run = RunPlan(inputs, ResultsFolder(how["output"]), how["in_place"], how["overwrite"])
    earlier_backups = backups_in(run.folder.path)
    workers = WorkerOptions(how["jobs"], how["scheduler"], how["timeout"])
    summary = annotate_all(run, workers, _progress)
    if run.settings.only and summary.tables.has_rows:
        remember_call(run.folder, click.get_current_context().params)
    _tell(run, summary)
    page = run.folder.path / "report.html"
    is_outdated = summary.tables.is_new and _is_report(page)  # it would contradict the tables
    if (report or is_outdated) and summary.tables.has_rows:
        from praat_capt.report import write_report

        click.echo(f"Wrote {write_report(run.folder.path, warn=warn, may_lose_sound=True)}")
    elif report or is_outdated:
        if is_outdated:
            from praat_capt.report.page import own_pages

            for name in page.name, *own_pages(run.folder.outputs):
                run.folder.outputs.remove(name)
        warn(f"There is no {page.name}, since no recording has results.")
    tell_of_backups(run.folder.path, earlier_backups)
    is_empty = 0 < len(summary.unmeasured) == summary.done + summary.up_to_date
    sys.exit(1 if summary.failures or is_empty else 0)


def warn(message: str) -> None:
    click.echo(message, err=True)


def backups_in(folder: Path) -> set[Path]:
    return set(filter(Path.is_file, (folder / BACKUPS).rglob("*")))


def tell_of_backups(folder: Path, earlier: set[Path]) -> None:
    """By looking, since any worker may have made one."""
    for backup in sorted(backups_in(folder) - earlier):
        click.echo(
            f"A file of yours, or one that you changed, was replaced. It is kept as {backup}"
        )


def _is_report(page: Path) -> bool:
    """As opposed to a page of the user's that has the same name."""
    if not page.is_file():
        return False
    with page.open("rb") as file:
        return b"<title>Pronunciation report" in file.read(1000)


def _tell(run: RunPlan, summary: RunSummary) -> None:
    lines = list(summary.tiers_read.items())
    for line, count in lines[:_MOST_LINES]:
        click.echo(f"Tiers{f' ({count:,} times)' * (count > 1)}: {line}.")
    if lines[_MOST_LINES:]:
        click.echo("For the other TextGrids, see tiers_read in recordings.csv.")
    for message in summary.failures:
        tell_failure(message)
    if summary.unmeasured:
        warn(f"Nothing was measured in {_such_as(summary.unmeasured)}: see problems.csv.")
    if summary.unlisted:
        warn(
            f"{run.inputs.speakers} does not name {_such_as(summary.unlisted)}. "
            "Each is taken to be a speaker of its own."
        )
    if lone := summary.tables.lone_grids:
        warn(
            f"No recording was found for {_such_as(lone, 'TextGrid')}. "
            "Nothing in such a file is in the tables: see problems.csv."
        )
    if summary.remade:
        warn(
            f"The earlier result was gone for {_such_as(summary.remade)}, and was made afresh. "
            "If you moved one that you had edited, put it back and run this again."
        )
    if summary.left_annotated:
        click.echo(
            f"{_such_as(summary.left_annotated)}, had capt- tiers and stayed as they were. "
            "Use `annotate`, which also aligns whatever has changed."
        )
    if summary.recognised:
        click.echo(
            f"No TextGrid or transcript was found for {_such_as(summary.recognised)}. "
            "Phones were recognised, so there is no feedback."
        )
        _tell_of_other_languages(run, summary.recognised)
    counts = [f"{_count(summary.done)} done"]
    counts += [f"{summary.up_to_date:,} up to date"] * bool(summary.up_to_date)
    counts += [f"{len(summary.failures):,} failed (see problems.csv)"] * bool(summary.failures)
    click.echo(f"{', '.join(counts)}. The results are in {run.folder.path}")


def _tell_of_other_languages(run: RunPlan, recordings: Sequence[str]) -> None:
    problems = read_table(run.folder.path, "problems")
    foreign = {row["file"] for row in problems if row["reason"] == NOT_ENGLISH}
    if files := [file for file in recordings if file in foreign]:
        tell(Message(f"In {_such_as(files)},", NOT_ENGLISH))


def _such_as(items: Sequence[object], noun: str = "recording") -> str:
    return f"{_count(len(items), noun)}, such as {items[0]}"


def _count(count: int, noun: str = "recording") -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


@contextlib.contextmanager
def _progress(total: int) -> Iterator[Callable[[float], object]]:
    """A bar, on a terminal only: Praat hangs on much standard error."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from tqdm import tqdm

    layout = "{percentage:3.0f}% |{bar}| {elapsed} gone, {remaining} left"
    with tqdm(total=total, bar_format=layout, smoothing=0.05, leave=False) as bar:
        yield bar.update
