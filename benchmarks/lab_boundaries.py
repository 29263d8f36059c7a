"""What a lab gains by training on its own VOTs: `python -m benchmarks.lab_boundaries --help`."""

import random
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

import click
from click.testing import CliRunner

from benchmarks.stops import measure_marked, print_rows, vot_rows
from praat_capt.cli import cli
from praat_capt.intervals import Interval
from praat_capt.recording import Recording
from praat_capt.research.evaluation.tokens import grouped
from praat_capt.settings import Settings
from praat_capt.textgrid import Grid, write_grid
from recipes.stops.marked import MarkedStop, read_marked

_TOKENS = 100


def _trained(stops: Sequence[MarkedStop], folder: Path) -> Path:
    """From grids as a user leaves them who has corrected every interval."""
    for stop in stops:
        sound = folder / stop.speaker / stop.audio.name
        sound.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(stop.audio, sound)
        grid = Grid(0, Recording.open(sound).end)
        phone = Interval(stop.burst - 0.04, stop.voicing + 0.01, stop.phone)
        mark = Interval(
            stop.burst, stop.voicing, "aspirated" if stop.vot_ms > 35 else "unaspirated"
        )
        tiers = grid.new_tier("phones", [phone]), grid.new_tier("capt-aspiration", [mark])
        write_grid(grid.appended(*tiers), sound.with_suffix(".TextGrid"))
    options = ["--speaker-from-folder", "--language", "und", "-o", str(folder / "lab.onnx")]
    ended = CliRunner().invoke(cli, ["train", "aspiration", str(folder), *options])
    if ended.exit_code:
        raise click.ClickException(ended.output)
    return folder / "lab.onnx"


@click.command()
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(corpus: Path) -> None:
    """CORPUS holds Parrish's tokens.csv. Even-numbered speakers train, and odd ones test."""
    even, odd = ([s for s in read_marked(corpus) if int(s.speaker) % 2 == n] for n in (0, 1))
    samples = {
        "one speaker": max(grouped(even, lambda stop: stop.speaker).values(), key=len),
        "many speakers": random.Random(0).sample(even, min(_TOKENS, len(even))),
    }
    for name, stops in samples.items():
        with tempfile.TemporaryDirectory() as folder:
            settings = Settings.of(aspiration_model=_trained(stops, Path(folder)))
            click.echo(f"After {len(stops)} stops of {name}")
            print_rows(vot_rows(measure_marked(odd, settings)))


if __name__ == "__main__":
    main()
