"""Sound files and Sounds, read a stretch at a time on Praat's time axis."""

from praat_capt.audio.channels import how_channels_differ, mixing_weights, speaker_channels
from praat_capt.audio.mp3 import mp3_lags
from praat_capt.audio.opening import open_audio, praat_can_read
from praat_capt.audio.sources import Audio
from praat_capt.audio.transcoding import write_wav

__all__ = [
    "Audio",
    "how_channels_differ",
    "mixing_weights",
    "mp3_lags",
    "open_audio",
    "praat_can_read",
    "speaker_channels",
    "write_wav",
]
