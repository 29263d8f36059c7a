"""What `annotate` and `align` share: the results folder, the workers and the closing words."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import click

from praat_capt.batch.finding import Inputs
from praat_capt.batch.folder import ResultsFolder
from praat_capt.batch.plan import RunPlan
from praat_capt.batch.running import Tally, Workers, annotate_all
from praat_capt.cli.messages import tell_failure
from praat_capt.cli.options import absolute, with_options
from praat_capt.settings import DEVICES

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
    tally = annotate_all(run, Workers(how["jobs"], how["scheduler"], how["timeout"]), _progress)
    _tell(run, tally)
    page = run.folder.path / "report.html"
    if tally.tables.has_new_tables and _is_report(page):  # it would contradict them
        page.unlink()
        report = True
    if report and tally.tables.has_rows:
        from praat_capt.report import write_report

        click.echo(f"Wrote {write_report(run.folder.path)}")
    elif report:
        click.echo(f"There is no {page.name}, since no recording has results.", err=True)
    sys.exit(1 if tally.failures else 0)


def _is_report(page: Path) -> bool:
    """As opposed to a page of the user's that has the same name."""
    if not page.is_file():
        return False
    with page.open("rb") as file:
        return b"<title>Pronunciation report" in file.read(1000)


def _tell(run: RunPlan, tally: Tally) -> None:
    for message in tally.failures:
        tell_failure(message)
    if tally.unlisted:
        click.echo(
            f"{run.inputs.speakers} does not name {_count(len(tally.unlisted))}, such as "
            f"{tally.unlisted[0]}. Each is taken to be a speaker of its own.",
            err=True,
        )
    if tally.recognised:
        click.echo(
            f"No TextGrid or transcript was found for {_count(len(tally.recognised))}, such as "
            f"{tally.recognised[0]}. Phones were recognised, so there is no feedback."
        )
    for backup in tally.tables.backups:
        click.echo(
            f"A table of yours, or one that you changed, was replaced. It is kept as {backup}"
        )
    counts = [f"{_count(tally.done)} done"]
    counts += [f"{tally.up_to_date:,} up to date"] * bool(tally.up_to_date)
    counts += [f"{len(tally.failures):,} failed (see problems.csv)"] * bool(tally.failures)
    click.echo(f"{', '.join(counts)}. The results are in {run.folder.path}")


def _count(recordings: int) -> str:
    return f"{recordings:,} recording{'s' * (recordings != 1)}"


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
