"""Sounds and labels that disagree: `python -m benchmarks.matching SPEECH`.

SPEECH holds a folder for each speaker, whose recordings each have a .TextGrid and a .lab.
"""

import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import av
import click
import numpy as np
import parselmouth
import soxr
from parselmouth.praat import call

import praat_capt

_CLOSE = 0.7
_RATE = 16_000
_CAUSE = re.compile("does not fit|fits the sound poorly|is clipped|very noisy")


@dataclass(frozen=True)
class Source:
    path: Path
    samples: np.ndarray

    @property
    def text(self) -> str:
        return self.path.with_suffix(".lab").read_text("utf-8")

    def grid(self, later_s: float = 0) -> parselmouth.Data:
        grid = parselmouth.read(str(self.path.with_suffix(".TextGrid")))
        call(grid, "Shift times by", later_s)
        return grid


Case = tuple[str, Any, dict[str, Any]]
"""A row's name, the sound, and its labels as keywords of `annotate`."""


@click.command()
@click.argument("speech", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--rows", default="", help="Only those whose name this regular expression finds.")
def main(speech: Path, rows: str) -> None:
    """For each fault, how many recordings keep their own score, and how many get its cause."""
    paths = sorted(path for path in speech.rglob("*") if path.suffix in (".wav", ".flac"))
    sources = [Source(p, parselmouth.Sound(str(p)).resample(_RATE).values[0]) for p in paths]
    table = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        for source in sources:
            others = (other for other in sources if other.path.parent != source.path.parent)
            other = min(others, key=lambda item: abs(len(item.samples) - len(source.samples)))
            own = {
                "textgrid": _outcome(source.path, {"textgrid": source.grid()})[0],
                "text": _outcome(source.path, {"text": source.text})[0],
            }
            for name, sound, labels in _cases(source, other, Path(folder)):
                if re.search(rows, name):
                    total, messages = _outcome(sound, labels)
                    is_close = abs(total - own[next(iter(labels))]) <= _CLOSE
                    table[name].append((is_close, bool(_CAUSE.search(messages)), np.isnan(total)))
    click.echo(f"{len(sources)} recordings: within {_CLOSE} of their own total; told; not scored")
    for name, outcomes in table.items():
        click.echo(f"{name + ':':<56}" + "".join(f"{n:6}" for n in np.sum(outcomes, axis=0)))


def _outcome(sound: Any, labels: dict[str, Any]) -> tuple[float, str]:
    try:
        result = praat_capt.annotate(sound, only="proficiency", **labels)
    except praat_capt.CaptError as error:
        return np.nan, str(error)
    summary = result.speakers[0].summary
    total = np.nan if summary is None or summary.total is None else summary.total
    return total, " ".join(problem.reason for problem in result.problems)


def _cases(source: Source, other: Source, folder: Path) -> Iterator[Case]:
    own, grid = source.samples, {"textgrid": source.grid()}
    yield "As recorded", source.path, grid
    for rate, lag_s in (16_000, 0.066), (44_100, 0.037), (48_000, 0.034):
        mp3 = _mp3(own, rate, folder / f"{source.path.stem}-{rate}.mp3")
        yield f"MP3 at {rate} Hz, an aligner's grid", mp3, grid
        yield f"MP3 at {rate} Hz, a grid made in Praat", mp3, {"textgrid": source.grid(lag_s)}
    for ms in -300, -90, -50, -30, -20, 20, 30, 50, 90, 300:
        yield f"The grid {ms:+} ms off", source.path, {"textgrid": source.grid(ms / 1000)}
    length = len(other.samples)
    yield "Another recording's grid", _sound(np.resize(own, length)), {"textgrid": other.grid()}
    talker = np.resize(other.samples, len(own)) * own.std() / other.samples.std()
    stereo = {"Two microphones a millisecond apart": _sound(own, np.pad(own, (16, 0))[:-16])}
    for level, gain in ("louder", 2), ("softer", 0.5):
        stereo[f"A {level} talker on the left"] = _sound(talker * gain, own)
        stereo[f"A {level} talker on the right"] = _sound(own, talker * gain)
    for name, sound in stereo.items():
        yield f"{name}, with a grid", sound, grid
        yield f"{name}, with a text", sound, {"text": source.text}
    yield "Clipped at a tenth of its peak", _sound((own * 10 / np.abs(own).max()).clip(-1, 1)), grid
    noise = np.random.default_rng(0).normal(size=len(own)) * own.std()
    yield "White noise five decibels down", _sound(own + noise * 10 ** (-5 / 20)), grid


def _sound(*channels: np.ndarray) -> parselmouth.Sound:
    return parselmouth.Sound(np.array(channels), _RATE)


def _mp3(samples: np.ndarray, rate: int, path: Path) -> Path:
    resampled = soxr.resample(samples, _RATE, rate).astype(np.float32)
    frame = av.AudioFrame.from_ndarray(resampled[None], "fltp", "mono")
    frame.sample_rate = rate
    with av.open(str(path), "w") as container:
        stream: Any = container.add_stream("libmp3lame", rate, {"b": "64000"}, layout="mono")
        container.mux(stream.encode(frame) + stream.encode(None))
    return path


if __name__ == "__main__":
    main()
