"""Time and memory, as ratios measured side by side in one run. Needs Linux or macOS.

python -m benchmarks.speed SPEECH [ROW...]

SPEECH holds about 12 minutes of short recordings, each with a .TextGrid and a .lab transcript.
"""

import functools
import tempfile
from pathlib import Path

import click

from benchmarks import speed_ratios as ratios
from benchmarks import speed_survey as survey
from benchmarks.speed_bench import Bench

_EXAMPLES = Path(__file__).parents[1] / "examples"
_ROWS = {
    "yardstick": ratios.yardstick,
    "sentences": ratios.sentences,
    "new-fave": ratios.new_fave,
    "stops": ratios.stops,
    "transcripts": ratios.transcripts,
    "workers": ratios.workers,
    "cores": ratios.cores,
    "cores-mono": functools.partial(ratios.cores, rate=16_000, channels=1),
    "files": ratios.files,
    "length": ratios.length,
    "second-run": ratios.second_run,
    "help": ratios.help_text,
    "hour": survey.hour,
    "formats": survey.formats,
    "tiny-files": survey.tiny_files,
    "one-speaker": survey.one_speaker,
    "commands": survey.commands,
    "python": survey.python_call,
}


@click.command(help=__doc__)
@click.argument("speech", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("rows", nargs=-1, type=click.Choice(list(_ROWS)))
@click.option(
    "--new-fave",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The fave-extract command, installed in an environment of its own.",
)
@click.option("--repeats", default=3, type=click.IntRange(1), help="Short runs count their best.")
@click.option("--work", type=click.Path(path_type=Path), help="Keep the inputs here, for a rerun.")
def main(
    speech: Path, rows: tuple[str, ...], new_fave: Path | None, repeats: int, work: Path | None
) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        bench = Bench(speech, (work or Path(temporary)).absolute(), repeats, new_fave)
        bench.annotate(_EXAMPLES)  # compiles the package
        click.echo("| Measure | Result | From |\n|---|---|---|")
        for name in rows or _ROWS:
            for row in _ROWS[name](bench):
                click.echo(f"| {row.measure} | {row.result} | {row.sides} |")


if __name__ == "__main__":
    main()
