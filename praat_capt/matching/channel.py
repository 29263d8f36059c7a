"""Choosing the channel to measure, where the channels are not the same."""

from collections.abc import Callable

import numpy as np

from praat_capt.audio import how_channels_differ
from praat_capt.errors import CaptError
from praat_capt.matching.agreement import CHANCE, Expected, agreement, expected_phones
from praat_capt.matching.levels import cleanness
from praat_capt.recording import Recording
from praat_capt.transcription import Transcription

_AS_GOOD = 0.9
_EXCERPT_S = 20


def on_best_channel(
    recording: Recording, transcribe: Callable[[Recording], Transcription]
) -> tuple[Recording, list[str]]:
    """The cleanest of the channels that fit the labels best, and any note on the choice."""
    difference = how_channels_differ(recording.audio)
    if difference is None:
        return recording, []
    numbers = range(1, recording.audio.channels + 1)
    channels = [recording.on_channel(n, isolated=False) for n in numbers]
    if difference == "microphones":
        return _cleanest(channels), []
    fits, sources = zip(*(_fit(channel, transcribe) for channel in channels), strict=True)
    # One text may hold both sides of a dialogue.
    if "recognised" not in sources and _AS_GOOD * _fit(recording, transcribe)[0] > max(fits):
        return recording, ["the channels differ, and were mixed because the words are on several"]
    best = _cleanest([c for c, f in zip(channels, fits, strict=True) if f >= _AS_GOOD * max(fits)])
    return best, [f"the channels differ, and only channel {best.channel} was measured"]


def _fit(
    recording: Recording, transcribe: Callable[[Recording], Transcription]
) -> tuple[float, str]:
    """About how many of the phones are heard, at the best lag, and where they come from."""
    try:
        said = transcribe(recording)
    except CaptError:
        return 0.0, ""
    heard = agreement(recording.frames, expected_phones(said)) - CHANCE
    return max(float(heard.sum(axis=0).max()), 0.0), said.source


def _cleanest(channels: list[Recording]) -> Recording:
    starts = np.arange(channels[0].start, channels[0].end, _EXCERPT_S).tolist()
    whole = [Expected(start, start + _EXCERPT_S) for start in starts]
    return max(channels, key=lambda channel: cleanness(channel, whole))
