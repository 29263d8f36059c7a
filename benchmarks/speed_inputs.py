"""Long, many and oddly saved recordings, made from a folder of short aligned ones."""

import functools
import itertools
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np

from praat_capt.acoustics import SAMPLING_RATE
from praat_capt.files import SOUND_SUFFIXES
from praat_capt.intervals import TOLERANCE_S, Interval
from praat_capt.recording import Recording
from praat_capt.textgrid import Grid, read_grid, write_grid

_STEP = SAMPLING_RATE // 50
"""Clips are joined at multiples of 20 ms, a whole number of samples at every usual rate."""
_CODECS = {".wav": "pcm_s16le", ".flac": "flac", ".mp3": "libmp3lame", ".m4a": "aac"}
_SPEAKERS = ("Ana", "Ben")
_CROSSTALK = 0.05
_ROUND_WORD_S = 0.15


@dataclass(frozen=True)
class Clip:
    sound: Path
    samples: np.ndarray
    grid: Grid
    text: str

    @property
    def duration(self) -> float:
        return len(self.samples) / SAMPLING_RATE


def sounds_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.suffix.lower() in SOUND_SUFFIXES)


@functools.cache
def read_clips(folder: Path) -> list[Clip]:
    """The recordings that have both a transcript and a grid of words and phones."""
    clips = []
    for path in sounds_in(folder):
        if (transcript := path.with_suffix(".lab")).exists():
            recording = Recording.open(path)
            samples = recording.samples(0, recording.end)
            padded = np.pad(samples, (0, -len(samples) % _STEP))
            grid = read_grid(path.with_suffix(".TextGrid"))
            clips.append(Clip(path, padded, grid, transcript.read_text("utf-8").strip()))
    return clips


def lasting(clips: Sequence[Clip], seconds: float) -> list[Clip]:
    """The clips over and over, up to at least this duration."""
    taken = []
    for clip in itertools.cycle(clips):
        taken.append(clip)
        if (seconds := seconds - clip.duration) <= 0:
            break
    return taken


def copy_clips(clips: Sequence[Clip], folder: Path, companion: str) -> None:
    for n, clip in enumerate(clips):
        for source in clip.sound, clip.sound.with_suffix(companion):
            shutil.copyfile(source, folder / f"{n:05}{source.suffix}")


def cut_words(clips: Sequence[Clip], folder: Path, count: int, lasting_s: float = 0) -> None:
    """A recording and a grid for each word, or for each run of words that lasts about so long."""
    words = ((clip, word) for clip in clips for word in _runs_of_words(clip, lasting_s))
    for n, (clip, word) in enumerate(itertools.islice(itertools.cycle(words), count)):
        start = max(word.start - _ROUND_WORD_S, 0)
        first, stop = (round(t * SAMPLING_RATE) for t in (start, word.end + _ROUND_WORD_S))
        grid = Grid(0, (stop - first) / SAMPLING_RATE)
        for tier in clip.grid.tiers:
            inside = (item for item in tier.labelled if item.shared_s(word) > TOLERANCE_S)
            grid = grid.appended(grid.new_tier(tier.name, _shifted(inside, -start)))
        samples = np.pad(clip.samples, (0, SAMPLING_RATE))[first:stop]
        cut = Clip(clip.sound, samples, grid, word.label)
        join_clips([cut], folder / f"{n:05}.wav", ".TextGrid", SAMPLING_RATE)


def _runs_of_words(clip: Clip, lasting_s: float) -> Iterator[Interval]:
    first = None
    for word in clip.grid.tiers[0].labelled:
        first = first or word
        if word.end - first.start + 3 * _ROUND_WORD_S >= lasting_s:
            yield Interval(first.start, word.end, word.label)
            first = None


def join_clips(
    clips: Sequence[Clip], path: Path, companion: str | None, rate: int, channels: int = 1
) -> None:
    """One recording. In stereo it is a dialogue, with a channel and two tiers for each speaker."""
    _write_sound(clips, path, rate, channels)
    if companion == ".lab":
        path.with_suffix(companion).write_text("\n".join(clip.text for clip in clips), "utf-8")
    elif companion:
        write_grid(_joined_grid(clips, channels), path.with_suffix(companion))


def _turns(clips: Sequence[Clip], channels: int) -> Iterator[tuple[Clip, int]]:
    """Each clip with its channel, which is the same whenever the clip comes again."""
    numbers = {sound: n for n, sound in enumerate(dict.fromkeys(clip.sound for clip in clips))}
    return ((clip, numbers[clip.sound] % channels) for clip in clips)


def _write_sound(clips: Sequence[Clip], path: Path, rate: int, channels: int) -> None:
    layout = ("mono", "stereo")[channels - 1]
    with av.open(str(path), "w") as container:
        stream = container.add_stream(_CODECS[path.suffix], rate, layout=layout)
        for clip, channel in _turns(clips, channels):
            gains = np.where(np.arange(channels) == channel, 1, _CROSSTALK).astype(np.float32)
            frame = av.AudioFrame.from_ndarray(np.outer(gains, clip.samples), "fltp", layout)
            frame.sample_rate = SAMPLING_RATE
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))


def _joined_grid(clips: Sequence[Clip], channels: int) -> Grid:
    tiers: dict[str, list[Interval]] = defaultdict(list)
    position = 0
    for clip, channel in _turns(clips, channels):
        offset = position / SAMPLING_RATE
        for tier in clip.grid.tiers:
            tiers[f"{_SPEAKERS[channel]} - {tier.name}"] += _shifted(tier.labelled, offset)
        position += len(clip.samples)
    grid = Grid(0, position / SAMPLING_RATE)
    return grid.appended(*itertools.starmap(grid.new_tier, tiers.items()))


def _shifted(items: Iterable[Interval], by_s: float) -> list[Interval]:
    return [Interval(round(i.start + by_s, 6), round(i.end + by_s, 6), i.label) for i in items]
