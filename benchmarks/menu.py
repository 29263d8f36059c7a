"""From a click in Praat to the annotated TextGrid, beside Python importing its two main libraries.

    python -m benchmarks.menu

The sound is the bundled example's first sentence, in five seconds. Needs `praat` on the PATH.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click
import parselmouth

import praat_capt
from praat_capt.plugin import installation
from praat_capt.textgrid import write_grid

EXAMPLE = Path(__file__).parents[1] / "examples" / "day-out.flac"
_SENTENCE_S = 4.5
_CLICK = """
form Click
    infile Sound
    infile Grid
    sentence Text
    folder Plugin
endform
sound = Read from file: sound$
if text$ = ""
    Read from file: grid$
    plusObject: sound
    stopwatch
    runScript: plugin$ + "/annotate.praat", "yes", "yes", "yes", "en", "no", "", "", ""
else
    stopwatch
    runScript: plugin$ + "/annotate_sound.praat", text$, "no"
endif
writeInfoLine: stopwatch
"""


def example_sentence(folder: Path) -> tuple[Path, Path, str]:
    text = EXAMPLE.with_suffix(".txt").read_text("utf-8").splitlines()[0]
    sound = parselmouth.Sound(str(EXAMPLE)).extract_part(0, _SENTENCE_S)
    sound = sound.extract_part(0, 5)  # with silence, up to five seconds
    sound.save(str(folder / "sentence.wav"), "WAV")
    grid = praat_capt.annotate(sound, text=text).grid
    write_grid(grid.without(*range(2, len(grid.tiers))), folder / "sentence.TextGrid")
    return folder / "sentence.wav", folder / "sentence.TextGrid", text


def click_s(script: Path, *arguments: object) -> float:
    command = ["praat", "--run", "--no-plugins", str(script), *map(str, arguments)]
    return float(subprocess.run(command, capture_output=True, check=True, text=True).stdout)


def imports_s() -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-c", "import parselmouth, onnxruntime"], check=True)
    return time.perf_counter() - start


@click.command(help=__doc__)
@click.option("--repeats", default=15, type=click.IntRange(1))
def main(repeats: int) -> None:
    # The plugin sets this for itself, so the yardstick gets it too.
    os.environ.update(praat_capt.ONE_BLAS_THREAD)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # An installed package is compiled, which a checkout may not be. The first round does it.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(folder / "bytecode")
        plugin, script = installation.install(folder), folder / "click.praat"
        script.write_text(_CLICK, "utf-8")
        sound, grid, text = example_sentence(folder)
        runs = {
            "import parselmouth, onnxruntime": imports_s,
            "Sound and TextGrid": lambda: click_s(script, sound, grid, "", plugin),
            "Sound and typed text": lambda: click_s(script, sound, grid, text, plugin),
        }
        # In turns, so that a busy moment slows all alike.
        rounds = [[run() for run in runs.values()] for _ in range(repeats + 1)][1:]
    best = [min(seconds) for seconds in zip(*rounds, strict=True)]
    print(f"{'Wall time':32} {'best':>7} {'ratio':>6} {'median ratio':>13}")
    for n, label in enumerate(runs):
        median = statistics.median(row[n] / row[0] for row in rounds)
        print(f"{label:32} {best[n]:6.3f}s {best[n] / best[0]:6.2f} {median:13.2f}")


if __name__ == "__main__":
    main()
