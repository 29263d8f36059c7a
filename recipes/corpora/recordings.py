"""Corpus speech as the pipeline meets it: recorded in other ways, and with its phones placed."""

import numpy as np
import parselmouth
import soxr
import torch

from praat_capt.acoustics import SAMPLING_RATE
from praat_capt.pipeline import refining
from praat_capt.recording import Recording
from praat_capt.settings import Settings
from praat_capt.transcription import Transcription
from recipes.encoder.conditions import Conditions
from recipes.encoder.nonspeech import nonspeech


def recording_of(samples: np.ndarray) -> Recording:
    return Recording.open(parselmouth.Sound(samples.astype(float), SAMPLING_RATE))


def placed(recording: Recording, said: Transcription) -> Transcription:
    """The aligner's or the recogniser's phones, as the tasks get them."""
    settings = Settings()
    moved = refining.refined(recording, said, (), settings)
    return refining.for_the_encoder(recording, moved, True, settings)


class Studio:
    """Gives speech another speaker's size, room, noise and microphone."""

    def __init__(self, seed: int) -> None:
        self.rng = np.random.default_rng(seed)
        torch.manual_seed(seed)
        noises = [nonspeech(self.rng, 8 * SAMPLING_RATE) for _ in range(40)]
        self._conditions = Conditions(torch.tensor(np.stack(noises)))

    def varied(
        self, samples: np.ndarray, slowest: float = 0.92, fastest: float = 1.09
    ) -> np.ndarray:
        rate = SAMPLING_RATE * self.rng.uniform(slowest, fastest)
        resized = soxr.resample(samples.astype(np.float32), rate, SAMPLING_RATE, "LQ")
        return self.rerecorded(resized)

    def rerecorded(self, samples: np.ndarray) -> np.ndarray:
        # To a whole number of half seconds, whose Fourier transforms are quick.
        padded = np.pad(samples.astype(np.float32), (0, -len(samples) % (SAMPLING_RATE // 2)))
        batch = self._conditions.recorded(torch.tensor(padded)[None])
        return self._conditions.through_microphones(batch)[0, : len(samples)].numpy()
