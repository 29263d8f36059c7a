"""Two small models' opinion of where the formants lie, from the sound alone.

They only judge analyses. No value of their own reaches a table.
"""

import functools
from dataclasses import dataclass

import numpy as np

from praat_capt.acoustics.formants import FORMANTS
from praat_capt.inference.frames import EMBEDDING_STEP_S, Frames
from praat_capt.inference.models import load_model
from praat_capt.inference.segments import at_points

_KNEE_HZ = 700
_GRID_STEP = 0.0127
GRID_HZ = _KNEE_HZ * np.expm1(_GRID_STEP * np.arange(1, 193))
"""The frequencies that the model tells apart: even steps in mels, up to 7.3 kHz."""

GROSS_ERROR = 0.2
_WORST_ERROR = 0.4  # beyond this, one wrong pole is as bad as another
_HEARD_S = 0.06
_HEARD_SD = 0.2
"""In log Hz. Three times the usual error, so that it only tells a front vowel from a back one."""
_MISHEARD = 1e-3


def heard_around(frames: Frames, times: np.ndarray) -> np.ndarray:
    """(times, features): what the `backness` model reads."""
    middles = times.ravel() - frames.start
    spans = middles - _HEARD_S, middles + _HEARD_S
    return at_points(frames.vowel_embeddings, *spans, EMBEDDING_STEP_S).reshape(len(middles), -1)


def heard_f2(frames: Frames, times: np.ndarray) -> np.ndarray:
    """Where the encoder hears it at each time, in log Hz."""
    (log_hz,) = load_model("backness", "capt").run(features=heard_around(frames, times))
    return log_hz.reshape(times.shape)


def grid_position(hz: np.ndarray) -> np.ndarray:
    return np.log1p(hz / _KNEE_HZ) / _GRID_STEP - 1


@dataclass(frozen=True)
class FormantOdds:
    """Each method judges `hz` of the shape (..., analyses, F1 to F4), and returns that shape."""

    probabilities: np.ndarray
    """(..., F1 to F4, GRID_HZ). The rest of the probability lies above the recorded band."""

    @classmethod
    def on(cls, spectra: np.ndarray) -> "FormantOdds":
        rows = spectra.reshape(-1, spectra.shape[-1])
        (logs,) = load_model("formant", "capt").run(spectra=rows)
        return cls(np.exp(logs[..., :-1]).reshape(*spectra.shape[:-1], FORMANTS, -1))

    def hearing(self, log_hz: np.ndarray) -> "FormantOdds":
        """With F2 drawn to `heard_f2`.

        One spectrum cannot tell merged F1 and F2 from a front vowel's F1, nor a nasal pole from F2.
        """
        apart = (np.log(GRID_HZ) - log_hz[..., None]) / _HEARD_SD
        probabilities = self.probabilities.copy()
        f2 = probabilities[..., 1, :] * (np.exp(-(apart**2) / 2) + _MISHEARD) + 1e-30
        probabilities[..., 1, :] = f2 * (self.in_band[..., 1] / f2.sum(axis=-1))[..., None]
        return FormantOdds(probabilities)

    @property
    def in_band(self) -> np.ndarray:
        """(..., F1 to F4): the probability that the recording reaches up to each formant."""
        return self.probabilities.sum(axis=-1)

    def expected_error(self, hz: np.ndarray) -> np.ndarray:
        """As a log ratio. To miss a formant that is there counts as the worst error."""
        errors = self._read(_errors(), hz)
        return np.where(np.isnan(hz), _WORST_ERROR * self.in_band[..., None, :], errors)

    def chance_within(self, hz: np.ndarray, error: float) -> np.ndarray:
        return np.where(np.isnan(hz), 0, self._read(_within(error), hz))

    def _read(self, loss: np.ndarray, hz: np.ndarray) -> np.ndarray:
        """The expectation of a (true, measured) table over the grid, interpolated at `hz`."""
        flat = self.probabilities.reshape(-1, len(GRID_HZ)) @ loss
        table = flat.reshape(self.probabilities.shape)
        position = grid_position(np.nan_to_num(hz)).clip(0, len(GRID_HZ) - 1.001).swapaxes(-1, -2)
        below, above = (np.take_along_axis(table, position.astype(int) + n, -1) for n in (0, 1))
        return (below + position % 1 * (above - below)).swapaxes(-1, -2)


@functools.cache
def _errors() -> np.ndarray:
    return np.minimum(_distances(), _WORST_ERROR)


@functools.cache
def _within(error: float) -> np.ndarray:
    return (_distances() < np.log1p(error)).astype(np.float32)


def _distances() -> np.ndarray:
    return np.abs(np.log(GRID_HZ[:, None] / GRID_HZ), dtype=np.float32)
