"""The report of 5,000 recordings: the cost of writing it, and how quickly Chromium responds.

python -m benchmarks.report RESULTS

The recordings of a real results folder are repeated under new names.
"""

import itertools
import shutil
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import click
from playwright.sync_api import Browser, sync_playwright

from praat_capt.output.tables import read_table, writing_table
from praat_capt.ownership import OutputFolder
from praat_capt.report import write_report

_SIZES = ((600, 30), (5000, 250), (5000, 5000))
"""Recordings and speakers."""
_CHROMIUM_FLAGS = [
    "--no-first-run",
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@click.command()
@click.argument("results", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(results: Path) -> None:
    click.echo("recordings  speakers      write s    MB  load s  sort s  open speaker s (CPU)")
    with sync_playwright() as driver:
        browser = driver.chromium.launch(
            executable_path=shutil.which("chromium"), args=_CHROMIUM_FLAGS
        )
        for recordings, speakers in _SIZES:
            with tempfile.TemporaryDirectory() as folder:
                _repeat(results, Path(folder), recordings, speakers)
                started = time.process_time()
                report = write_report(folder)
                cpu_s = time.process_time() - started
                load_s, sort_s, open_s = _browse(browser, report)
                click.echo(
                    f"{recordings:10} {speakers:9} {cpu_s:12.1f} {report.stat().st_size / 1e6:5.1f}"
                    f" {load_s:7.2f} {sort_s:7.2f} {open_s:15.2f}"
                )


def _repeat(results: Path, folder: Path, recordings: int, speakers: int) -> None:
    originals = [(row["file"], row["speaker"]) for row in read_table(results, "recordings")]
    copies = list(zip(range(recordings), itertools.cycle(originals)))
    for table in ("recordings", "utterances", "words", "vowels", "consonants", "stops", "errors"):
        rows = defaultdict(list)
        for row in read_table(results, table):
            audio = {"audio": str(results.absolute() / row["audio"])} if "audio" in row else {}
            rows[row["file"], row["speaker"]].append(row | audio)
        if not rows:
            continue
        with writing_table(OutputFolder(folder), table, list(next(iter(rows.values()))[0])) as add:
            for number, original in copies:
                for row in rows[original]:
                    add(row | {"file": f"take{number}", "speaker": f"speaker{number % speakers}"})
    summaries = list(read_table(results, "speakers"))
    with writing_table(OutputFolder(folder), "speakers", list(summaries[0])) as add:
        for number, row in zip(range(speakers), itertools.cycle(summaries)):
            add(row | {"speaker": f"speaker{number}"})


def _browse(browser: Browser, report: Path) -> tuple[float, float, float]:
    """The page's CPU seconds until it is drawn, sorted by total, and showing a speaker."""
    page = browser.new_page(offline=True)
    steps = (
        lambda: page.goto(report.as_uri()),
        lambda: page.click("thead th.number:has-text('Total')"),
        lambda: (page.click("#speakers tbody a"), page.wait_for_selector(".speaker")),
    )
    meter = page.context.new_cdp_session(page)
    meter.send("Performance.enable")
    spent = []
    for step in steps:
        step()
        page.evaluate("new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))")
        metrics = meter.send("Performance.getMetrics")["metrics"]
        spent.append(next(item["value"] for item in metrics if item["name"] == "ProcessTime"))
    page.close()
    return spent[0], spent[1] - spent[0], spent[2] - spent[1]


if __name__ == "__main__":
    main()
