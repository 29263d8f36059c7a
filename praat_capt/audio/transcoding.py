"""Formats that Praat cannot read, such as a mobile phone's .m4a, decoded by PyAV."""

import contextlib
import itertools
import wave
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from praat_capt.audio.sources import Audio, check_size, damaged
from praat_capt.disk_array import DiskArray
from praat_capt.errors import CaptError

_FULL_SCALE = 32768
_SAMPLE = np.dtype("<i2")
_MAX_WAV_BYTES = 2**31 - 100  # Praat reads a WAV file's size as a signed number
_WRITE_SAMPLES = 2**20
# Playlists are left out, since FFmpeg would open the files and addresses that they name.
_CONTAINERS = "mov,aac,ogg,matroska,asf,amr,caf,wav,w64,aiff,au,flac,mp3,avi,mpeg,mpegts,wv,ac3"


class DecodedAudio(Audio):
    """A file decoded once into a temporary file, as the 16 bits that its WAV will hold."""

    def __init__(self, path: Path) -> None:
        self._values = values = DiskArray((), _SAMPLE)
        rate, channels, length = 1, 1, 0
        for frame in _frames(path):
            rate, channels = frame.sample_rate, frame.layout.nb_channels
            length += frame.samples
            check_size(str(path), rate, channels, length)
            values[len(values) :] = frame.to_ndarray()[0]
        super().__init__(str(path), rate, channels, length)
        check_stated_duration(path, self.end)

    def _read(self, first: int, stop: int) -> np.ndarray:
        interleaved = self._values[first * self.channels : stop * self.channels]
        return interleaved.reshape(-1, self.channels).T / _FULL_SCALE


def write_wav(audio: Audio, file: BinaryIO) -> None:
    """Save a sound as a 16-bit WAV file."""
    if audio.length * audio.channels * _SAMPLE.itemsize > _MAX_WAV_BYTES:
        raise CaptError(f"{audio.name} is too long for a WAV file. Convert it to FLAC or split it.")
    with wave.open(file, "wb") as wav:
        wav.setnchannels(audio.channels)
        wav.setsampwidth(_SAMPLE.itemsize)
        wav.setframerate(audio.sampling_rate)
        for first in range(0, audio.length, _WRITE_SAMPLES):
            values = audio.read(first, min(first + _WRITE_SAMPLES, audio.length)) * _FULL_SCALE
            wav.writeframes(values.T.round().clip(-32768, 32767).astype(np.int16).tobytes())


def is_mp3(path: Path) -> bool:
    """Whether a file has MP3 frames that can be decoded."""
    with sound_track(path) as stream:
        is_named_so = stream.codec_context.name.startswith("mp3")
        return is_named_so and next(stream.container.decode(stream), None) is not None


def check_stated_duration(path: Path, seconds: float) -> None:
    """Refuse a compressed file that holds less than its header states."""
    with sound_track(path) as stream:
        # Without a header, which shows as a start time, FFmpeg guesses from the bit rate.
        is_guess = stream.container.format.name in ("aac", "mp3") and not stream.start_time
        claimed = 0.0 if is_guess else float((stream.duration or 0) * stream.time_base)
    if claimed - seconds > 0.25 + 0.001 * claimed:
        raise damaged(str(path), f"it holds {seconds:.1f} s of the {claimed:.1f} s it claims")


def _frames(path: Path) -> Iterator[Any]:
    import av

    resampler = av.AudioResampler("s16", frame_size=2**16)
    with sound_track(path) as stream:
        for decoded in itertools.chain(stream.container.decode(stream), [None]):
            try:
                yield from resampler.resample(decoded)
            except ValueError:
                raise damaged(str(path), "its sampling rate or channels change midway") from None


@contextlib.contextmanager
def sound_track(path: Path) -> Iterator[Any]:
    """A file's first sound stream, as PyAV opens it."""
    import av

    options: dict[str, Any] = {"container_options": {"format_whitelist": _CONTAINERS}}
    if int(av.__version__.partition(".")[0]) < 19:  # these refuse a tag that is not UTF-8
        options["metadata_errors"] = "ignore"
    try:
        with path.open("rb") as file, av.open(file, "r", **options) as container:
            if not container.streams.audio:
                raise CaptError(f"{path} has no sound track. Check that it is the right file.")
            yield container.streams.audio[0]
    except av.FFmpegError as error:
        raise CaptError(
            f"{path} is not a sound file, or is truncated or damaged ({error.strerror}). "
            "Copy or export it again."
        ) from None
