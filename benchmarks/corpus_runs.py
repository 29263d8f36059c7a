"""Corpus recordings as input for `praat_capt.annotate`, as they are or in poorer conditions."""

import tempfile
from collections.abc import Callable
from pathlib import Path

import av
import click
import numpy as np
import parselmouth
from scipy.signal import fftconvolve

from praat_capt.acoustics import SAMPLING_RATE
from praat_capt.intervals import Interval
from praat_capt.textgrid import Grid, to_parselmouth
from recipes.corpora.manifest import CorpusRecording

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
Condition = Callable[[np.ndarray, np.random.Generator], np.ndarray]


def sound_of(samples: np.ndarray) -> parselmouth.Sound:
    return parselmouth.Sound(samples.astype(float), SAMPLING_RATE)


def grid_of(item: CorpusRecording, duration: float) -> parselmouth.TextGrid:
    words = [Interval(word.edges[0], word.edges[-1], word.text) for word in item.words]
    phones = [
        Interval(word.edges[n], word.edges[n + 1], label)
        for word in item.words
        for n, label in enumerate(word.phones)
    ]
    grid = Grid(0, duration)
    return to_parselmouth(grid.appended(*map(grid.new_tier, ("words", "phones"), (words, phones))))


def _with_noise(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return samples + rng.normal(0, samples.std() / 10, len(samples))


def _as_mp3(samples: np.ndarray, _: np.random.Generator) -> np.ndarray:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "sound.mp3"
        with av.open(str(path), "w") as container:
            stream = container.add_stream("mp3", SAMPLING_RATE, layout="mono", bit_rate=64_000)
            frame = av.AudioFrame.from_ndarray(samples[None], "fltp", "mono")
            frame.sample_rate = SAMPLING_RATE
            container.mux([*stream.encode(frame), *stream.encode(None)])
        decoded = parselmouth.Sound(str(path)).values[0]
    # The codec's delay is taken off, since the grid was made for the original.
    delay = fftconvolve(decoded, samples[::-1]).argmax() - len(samples) + 1
    padded = np.pad(decoded, len(samples))
    return padded[len(samples) + delay :][: len(samples)]


def _in_a_room(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    times = np.arange(SAMPLING_RATE // 2) / SAMPLING_RATE
    tail = rng.normal(size=len(times)) * 10 ** (-3 * times / 0.5) * (times > 0.005)
    return fftconvolve(samples, tail / np.linalg.norm(tail) + (times == 0))[: len(samples)]


CONDITIONS: dict[str, Condition] = {
    "white noise at 20 dB": _with_noise,
    "MP3 at 64 kbit/s": _as_mp3,
    "a room (RT60 0.5 s, as loud as the direct sound)": _in_a_room,
}


def report(rows: dict[str, str], name: str, result: object) -> None:
    """Print a figure as soon as it is known, and keep it for the model's card."""
    rows[name] = str(result)
    click.echo(f"{name:<72}{result}")
