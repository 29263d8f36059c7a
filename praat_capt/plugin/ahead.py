"""onnxruntime releases the interpreter's lock, so another core can run the encoder."""

import functools
import threading

from praat_capt.inference.frames import Frames
from praat_capt.recording import Recording

_LONGEST_S = 30
"""Its samples stay in a Recording's cache, so the other thread never has to call Praat."""


def encoding_ahead(recording: Recording) -> Recording:
    """The same sound, with its frames under way if it is short. Use it in place of `recording`."""
    return _Ahead(recording) if recording.duration <= _LONGEST_S else recording


class _Ahead(Recording):
    """The two threads have a Recording each, so they share no cache."""

    def __init__(self, other: Recording) -> None:
        super().__init__(other.audio, None, other.channel, other.device)
        other.samples(other.start, other.end)
        self._other = other
        self._encoding = threading.Thread(target=lambda: other.frames)
        self._encoding.start()

    @functools.cached_property
    def frames(self) -> Frames:
        self._encoding.join()
        return self._other.frames  # if the thread failed, this fails alike
