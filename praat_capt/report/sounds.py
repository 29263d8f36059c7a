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
from praat_capt.report.passages import Passage
from praat_capt.report.results import RecordingRow, RecordingRows

MOST_EMBEDDED_S = 3600
"""About 20 MB, which still goes by e-mail."""

_BITS_PER_S = 32_000
_MARGIN_S = 0.15
_CLICK_AFTER_S, _CLICK_TO_END_S = 0.15, 0.02
_FADE_S = 0.01
_PEAK = 0.8

Sound = dict[str, Any]


def embed(folder: Path, passages: Sequence[Passage], alone: bool = False) -> list[Sound]:
    """Encode the passages, and tell each its place. One whose recording is gone gets none.

    With `alone`, whatever may be someone else's voice is silenced.
    """
    sounds: list[Sound] = []
    for take, own in itertools.groupby(passages, lambda passage: passage.take):
        try:
            recording, lag = opened(folder, take.recording), take.recording.lag_s or 0
            for passage in own:
                if passage.start is not None and passage.end is not None:
                    start = passage.start - _MARGIN_S
                    samples = recording.samples(start + lag, passage.end + _MARGIN_S + lag)
                    mp3 = _mp3(_own_voice(samples, start, take) if alone else samples)
                    passage.sound = len(sounds)
                    click = start + len(samples) / SAMPLING_RATE + _CLICK_AFTER_S
                    sounds.append(
                        {"start": start, "click": click, "mp3": base64.b64encode(mp3).decode()}
                    )
        except CaptError:
            continue
    return sounds


def link(folder: Path, passages: Sequence[Passage], alone: bool = False) -> list[Sound]:
    """Like `embed`, with relative addresses. A speaker's own page lies in a subfolder, and plays
    no recording that has someone else in it.
    """
    sounds: list[Sound] = []
    for take, own in itertools.groupby(passages, lambda passage: passage.take):
        row = take.recording
        if (folder / row.audio).is_file() and not (alone and take.others):
            for passage in own:
                passage.sound = None if passage.start is None else len(sounds)
            path = Path(".." if alone else "", row.audio)
            sounds.append({"url": _address(path)} | _linked_lag(folder, row))
    return sounds


def opened(folder: Path, row: RecordingRow) -> Recording:
    return Recording.open(folder / row.audio, int(row.channel or 0) or None)


def _own_voice(samples: np.ndarray, start: float, take: RecordingRows) -> np.ndarray:
    """A microphone of one's own picks up the others too, so channels make no difference."""
    if not (take.words or take.others):
        return samples
    kept = np.zeros(len(samples), np.float32)
    own = ((span, _MARGIN_S, 1) for span in take.spans)
    others = ((span, _FADE_S, 0) for other in take.others for span in other.spans)
    for (first, last), margin, value in itertools.chain(own, others):
        edges = (
            max(round((t - start) * SAMPLING_RATE), 0) for t in (first - margin, last + margin)
        )
        kept[slice(*edges)] = value
    fade = np.hanning(round(_FADE_S * SAMPLING_RATE))
    return samples * np.convolve(kept, fade / fade.sum(), "same")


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
    """MP3 is the one compressed format that every browser decodes.

    Each pads it differently, so the player finds its place by a click, which is never played.
    """
    import av

    levelled = samples * (_PEAK / max(np.abs(samples).max(), 0.01))
    after = np.arange(-_CLICK_AFTER_S, _CLICK_TO_END_S, 1 / SAMPLING_RATE)
    marked = np.concatenate([levelled, _PEAK * np.sinc(4000 * after)])
    frame = av.AudioFrame.from_ndarray(marked[None].astype(np.float32), "fltp", "mono")
    frame.sample_rate = SAMPLING_RATE
    encoded = io.BytesIO()
    with av.open(encoded, "w", format="mp3") as container:
        options = {"b": str(_BITS_PER_S), "compression_level": "7"}
        stream: Any = container.add_stream("libmp3lame", SAMPLING_RATE, options, layout="mono")
        container.mux(stream.encode(frame) + stream.encode(None))
    return encoded.getvalue()
