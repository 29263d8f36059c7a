"""How the page gets its sound: MP3 inside the file, or a link to each recording."""

import base64
import io
import itertools
import os
from collections.abc import Sequence
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import quote

import numpy as np

from praat_capt.acoustics import SAMPLING_RATE
from praat_capt.audio import mp3_lags
from praat_capt.errors import CaptError
from praat_capt.recording import Recording
from praat_capt.report.results import RecordingRow
from praat_capt.report.sections import Passage

MOST_EMBEDDED_S = 3600
"""About 20 MB, which still goes by e-mail."""

_BITS_PER_S = 32_000
_MARGIN_S = 0.15
_PEAK = 0.8

Sound = dict[str, Any]


def embed(folder: Path, passages: Sequence[Passage]) -> list[Sound]:
    """Encode the passages, and tell each its place. One whose recording is gone gets none."""
    sounds: list[Sound] = []
    for row, own in itertools.groupby(passages, lambda passage: passage.take.recording):
        try:
            recording = Recording.open(folder / row.audio, int(row.channel or 0) or None)
            for passage in own:
                if passage.start is not None and passage.end is not None:
                    start, lag = passage.start - _MARGIN_S, row.lag_s or 0
                    mp3 = _mp3(recording.samples(start + lag, passage.end + _MARGIN_S + lag))
                    passage.sound = len(sounds)
                    sounds.append({"start": start, "mp3": base64.b64encode(mp3).decode()})
        except CaptError:
            continue
    return sounds


def link(folder: Path, passages: Sequence[Passage]) -> list[Sound]:
    """Like `embed`, with addresses relative to the folder."""
    sounds: list[Sound] = []
    for row, own in itertools.groupby(passages, lambda passage: passage.take.recording):
        if (folder / row.audio).is_file():
            for passage in own:
                passage.sound = None if passage.start is None else len(sounds)
            sounds.append({"url": _address(Path(row.audio))} | _linked_lag(folder, row))
    return sounds


def _linked_lag(folder: Path, row: RecordingRow) -> Sound:
    """A browser starts an MP3 as FFmpeg does, and not as Praat does."""
    if not row.lag_s:
        return {}
    is_mp3 = row.audio.lower().endswith(".mp3")
    lags = mp3_lags(Recording.open(folder / row.audio).audio) if is_mp3 else []
    return {"lag": round(row.lag_s - max(lags, default=0), 3)}


def _address(path: Path) -> str:
    return path.as_uri() if path.is_absolute() else quote(os.fsencode(PurePath(path).as_posix()))


def _mp3(samples: np.ndarray) -> bytes:
    """MP3 is the one compressed format that every browser decodes."""
    import av

    levelled = samples * (_PEAK / max(np.abs(samples).max(), 0.01))
    frame = av.AudioFrame.from_ndarray(levelled[None].astype(np.float32), "fltp", "mono")
    frame.sample_rate = SAMPLING_RATE
    encoded = io.BytesIO()
    with av.open(encoded, "w", format="mp3") as container:
        options = {"b": str(_BITS_PER_S), "compression_level": "7"}
        stream: Any = container.add_stream("libmp3lame", SAMPLING_RATE, options, layout="mono")
        container.mux(stream.encode(frame) + stream.encode(None))
    return encoded.getvalue()
