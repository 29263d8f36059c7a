"""One channel of one sound: its samples, pitch and encoder frames, each computed on demand."""

import copy
import functools
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import parselmouth
import soxr

from praat_capt.acoustics import SAMPLING_RATE
from praat_capt.audio import Audio, mixing_weights, open_audio
from praat_capt.disk_array import DiskArray
from praat_capt.errors import CaptError

if TYPE_CHECKING:
    from praat_capt.acoustics.pitch import PitchTrack
    from praat_capt.inference.frames import Frames

_Make = Callable[[int, int], np.ndarray]

_BLOCK_S = 30
_READ_S = 5
"""Short enough to stay in the processor's cache, and to pass over another speaker's turns."""
_MARGIN_S = 0.2
"""Longer than the resampler's filter, and a whole number of samples at every usual rate."""
_CACHED_BLOCKS = 3
_COMPUTED = ("pitch", "frames", "stop_windows", "_original_blocks", "_resampled_blocks")
_CACHES = ("audio", *_COMPUTED)


class Recording:
    """Reads blocks as they are needed, so memory does not grow with the sound's length."""

    def __init__(self, audio: Audio, path: Path | None, channel: int | None, device: str) -> None:
        if channel is not None and not 1 <= channel <= audio.channels:
            raise CaptError(
                f"{audio.name} has no channel {channel}. Choose one from 1 to {audio.channels}."
            )
        self.name = audio.name
        self.start, self.end = audio.start, audio.end
        self.sampling_rate = audio.sampling_rate
        self.channel = channel
        self.is_isolated = channel is not None
        """Whether the channel holds one speaker alone."""
        self.lag = 0.0
        """What to add to a time here to get the sound's own time."""
        self.device = device
        self.audio = audio
        self._source = path or audio

    @classmethod
    def open(
        cls, sound: str | Path | parselmouth.Sound, channel: int | None = None, device: str = "cpu"
    ) -> "Recording":
        """Channels count from 1, as in Praat. Without one, they are mixed down."""
        path = None if isinstance(sound, parselmouth.Sound) else Path(sound).absolute()
        return cls(open_audio(sound), path, channel, device)

    def on_channel(self, channel: int | None, isolated: bool = True) -> "Recording":
        """Another channel of the same sound, without decoding it again."""
        return self if channel == self.channel else self._reopened(channel, isolated)

    def lagging(self, lag: float) -> "Recording":
        """The same channel on the time axis of a grid that is `lag` seconds earlier than it."""
        if not lag:
            return self
        moved = self._reopened(self.channel, self.is_isolated)
        moved.lag, moved.start, moved.end = lag, self.audio.start - lag, self.audio.end - lag
        moved.frames = replace(self.frames, start=moved.start)
        return moved

    def _reopened(self, channel: int | None, isolated: bool) -> "Recording":
        path = self._source if isinstance(self._source, Path) else None
        other = Recording(self.audio, path, channel, self.device)
        other.is_isolated &= isolated
        if self.audio.channels == 1 and not self.lag and "frames" in vars(self):
            other.frames = self.frames
        return other

    def released(self) -> "Recording":
        """The same recording without its caches, for keeping many at a time."""
        return copy.copy(self)

    def forget(self) -> None:
        """Drop what was computed, but keep the sound open."""
        for name in vars(self).keys() & _COMPUTED:
            delattr(self, name)

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key not in _CACHES}

    @property
    def duration(self) -> float:
        return self.end - self.start

    @functools.cached_property
    def audio(self) -> Audio:
        """All the channels."""
        return open_audio(self._source) if isinstance(self._source, Path) else self._source

    @functools.cached_property
    def pitch(self) -> "PitchTrack":
        from praat_capt.acoustics.pitch import track_pitch

        return track_pitch(self.samples, self.start, self.end)

    @functools.cached_property
    def frames(self) -> "Frames":
        from praat_capt.inference.encoder import encode

        return encode(self.samples, self.start, self.end, self.device)

    @functools.cached_property
    def stop_windows(self) -> dict[Any, Any]:
        """What the aspiration task has heard so far round the stops."""
        return {}

    def excerpt(self, start: float, end: float) -> parselmouth.Sound:
        """A mono Sound at the original rate, on this time axis, with zeros past the ends."""
        first, stop = self.audio.index(start + self.lag) - 1, self.audio.index(end + self.lag) + 1
        start_time = self.audio.origin - self.lag + first / self.sampling_rate
        around = parselmouth.Sound(self._original(first, stop), self.sampling_rate, start_time)
        if end - start < 2 / self.sampling_rate:  # Praat refuses a part without samples
            return around
        return around.extract_part(start, end, preserve_times=True)

    def samples(self, start: float, end: float) -> np.ndarray:
        """`round((end - start) * 16000)` float32 samples, with zeros past the ends."""
        first = round((start + self.lag - self.audio.origin) * SAMPLING_RATE)
        stop = first + max(round((end - start) * SAMPLING_RATE), 0)
        return self._resampled_blocks.read(first, stop, self._resample)

    def _original(self, first: int, stop: int) -> np.ndarray:
        return self._original_blocks.read(first, stop, self._mix)

    def _mix(self, first: int, stop: int) -> np.ndarray:
        values = self.audio.read(first, stop)
        if self.channel or len(values) == 1:
            return values[(self.channel or 1) - 1].copy()
        return self._weights @ values

    def _resample(self, first: int, stop: int) -> np.ndarray:
        ratio = self.sampling_rate / SAMPLING_RATE
        if ratio == 1:
            return self._original(first, stop).astype(np.float32)
        margin = round(_MARGIN_S * SAMPLING_RATE)
        around = self._original(round((first - margin) * ratio), round((stop + margin) * ratio))
        resampled = soxr.resample(around.astype(np.float32), self.sampling_rate, SAMPLING_RATE)
        return resampled[margin : margin + stop - first]

    @functools.cached_property
    def _weights(self) -> np.ndarray:
        return mixing_weights(self.audio)

    @functools.cached_property
    def _original_blocks(self) -> "_Blocks":
        return _Blocks(self.audio.length, _READ_S * self.sampling_rate, np.float64)

    @functools.cached_property
    def _resampled_blocks(self) -> "_Blocks":
        length = round(self.audio.length * SAMPLING_RATE / self.sampling_rate)
        is_dear = self.sampling_rate != SAMPLING_RATE and self.duration > _CACHED_BLOCKS * _BLOCK_S
        return (_StoredBlocks if is_dear else _Blocks)(length, _BLOCK_S * SAMPLING_RATE, np.float32)


class _Blocks:
    """A signal made in fixed blocks, so that a sample does not depend on what was asked for."""

    def __init__(self, length: int, size: float, dtype: type) -> None:
        self._length = length
        self._size = max(round(size), 1)
        self._dtype = dtype
        self._recent: dict[int, np.ndarray] = {}

    def read(self, first: int, stop: int, make: _Make) -> np.ndarray:
        values: np.ndarray = np.zeros(stop - first, self._dtype)
        position, last = max(first, 0), min(stop, self._length)
        while position < last:
            offset = position - position % self._size
            part = self._block(offset, make)[position - offset : last - offset]
            values[position - first : position - first + len(part)] = part
            position += len(part)
        return values

    def _block(self, offset: int, make: _Make) -> np.ndarray:
        block = self._recent.pop(offset, None)
        if block is None:
            block = self._made(offset, min(offset + self._size, self._length), make)
        self._recent[offset] = block
        if len(self._recent) > _CACHED_BLOCKS:
            del self._recent[next(iter(self._recent))]
        return block

    def _made(self, first: int, stop: int, make: _Make) -> np.ndarray:
        return make(first, stop)


class _StoredBlocks(_Blocks):
    """Each is made only once, though every task goes through the recording anew."""

    def __init__(self, length: int, size: float, dtype: type) -> None:
        super().__init__(length, size, dtype)
        self._store = DiskArray((), dtype)
        self._stored: set[int] = set()

    def _made(self, first: int, stop: int, make: _Make) -> np.ndarray:
        if first in self._stored:
            return self._store[first:stop]
        self._store[first:stop] = block = make(first, stop)
        self._stored.add(first)
        return block
