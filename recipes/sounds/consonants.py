"""The consonant model: it turns the fits of the hypotheses into probabilities that can be trusted.

It learns from natives' speech, aligned with texts in which some consonants are wrong or extra.
"""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional

from praat_capt.phones import CONSONANTS
from praat_capt.phones.english import NOTHING
from praat_capt.recording import Recording
from praat_capt.research.training.export import from_torch
from praat_capt.tasks.consonants.features import LABELS, fits
from praat_capt.transcription import Phone
from recipes.corpora.manifest import CorpusRecording
from recipes.corpora.speech import phones_of

_EXTRA_SHARE = 0.04
_EXTRA_S = 0.015
"""The aligner takes this much from each neighbour, for a consonant that is not there."""
_HIDDEN = 64
_STEPS = 400


class Calibration(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.gains = nn.Parameter(torch.full((len(LABELS),), 3.0))
        self.rest = nn.Sequential(
            nn.Linear(len(LABELS), _HIDDEN), nn.GELU(), nn.Linear(_HIDDEN, len(LABELS))
        )

    def log_likelihoods(self, fits: Tensor) -> Tensor:
        return self.gains * fits + self.rest(fits.exp())

    def forward(self, features: Tensor) -> Tensor:
        fits, priors = features[:, : len(LABELS)], features[:, len(LABELS) :]
        return (self.log_likelihoods(fits) + priors).softmax(-1)


def examples(rows: Iterable[tuple[CorpusRecording, Recording]]) -> tuple[np.ndarray, np.ndarray]:
    """Each consonant's fits, and its place in LABELS."""
    draw, found, classes = random.Random(0), [], []
    for row, recording in rows:
        phones = list(_with_extras(phones_of(row), draw))
        # Of other languages, only the consonants that English lacks.
        wanted = LABELS[-2:] if row.corpus == "other-languages" else LABELS
        if indices := [n for n, phone in enumerate(phones) if phone.label in wanted]:
            found.append(fits(recording.frames, phones, indices))
            classes += [LABELS.index(phones[n].label) for n in indices]
    return np.concatenate(found), np.array(classes)


def _with_extras(phones: Sequence[Phone], draw: random.Random) -> Iterator[Phone]:
    for phone in phones:
        if phone.duration > 3 * _EXTRA_S and draw.random() < _EXTRA_SHARE:
            yield replace(phone, end=phone.end - 2 * _EXTRA_S)
            yield Phone(phone.end - 2 * _EXTRA_S, phone.end, NOTHING, draw.choice(CONSONANTS))
        else:
            yield phone


def fit_calibration(fits: np.ndarray, classes: np.ndarray) -> onnx.ModelProto:
    """The classes' own frequencies stand in for the priors, so it learns only likelihoods."""
    torch.manual_seed(0)
    model, inputs, wanted = Calibration(), torch.from_numpy(fits), torch.from_numpy(classes)
    priors = (torch.bincount(wanted, minlength=len(LABELS)) + 1).log()
    optimiser = torch.optim.AdamW(model.parameters(), 0.02, weight_decay=0.02)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, _STEPS)
    for _ in range(_STEPS):
        which = torch.randint(len(wanted), (4096,))
        optimiser.zero_grad()
        logits = model.log_likelihoods(inputs[which]) + priors
        functional.cross_entropy(logits, wanted[which]).backward()
        optimiser.step()
        schedule.step()
    example = {"features": torch.zeros(2, 2 * len(LABELS))}
    return from_torch(model, example, ["probabilities"], {"features": [0]})
