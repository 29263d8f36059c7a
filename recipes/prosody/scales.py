"""The model that takes pace out of accuracy, and derives nativeness."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from praat_capt import alignment
from praat_capt.errors import CaptError
from praat_capt.inference.card import Card
from praat_capt.inference.models import encoder_name, load_model
from praat_capt.intervals import Interval
from praat_capt.recording import Recording
from praat_capt.research.training.export import from_torch
from praat_capt.tasks.proficiency import measures, scales, scoring
from praat_capt.tasks.proficiency.likeness import LikenessTrack
from praat_capt.transcription import Transcription
from recipes.corpora.manifest import CorpusRecording, samples_of
from recipes.corpora.recordings import Studio, recording_of
from recipes.prosody import fitting
from recipes.prosody.corpora import NATIVE_ACCENTS, Corpora, aligned
from recipes.prosody.resynthesis import at_pace, with_range

# Columns of `scales.opinions`.
_ACCURACY, _NATIVE, _PHONE_FAULTS, _HAS_TEXT = 1, 4, 5, 9
_EMBEDDING = _HAS_TEXT + 1 + measures.COUNT

_PACES = (0.75, 1.25)
# Chosen on the validation speakers.
_CENTRES, _NARROWNESS, _RIDGE = 500, 0.15, 0.05
_ACCURACY_STEADINESS, _NATIVENESS_STEADINESS = (8.0, 4.0, 0.0), (2.0, 0.5, 0.5)
"""Against pace, melody and the recording."""
_NATIVENESS_WEIGHTS = {_NATIVE: 1.0, _PHONE_FAULTS: -1.0, _ACCURACY: 2.0}
_TYPICAL_NATIVE, _TYPICAL_LEARNER = 9.0, 4.5
_TRAINING_DATA = (
    f"{fitting.CORPORA}, also slower, faster, in a monotone and in other rooms. "
    "Accuracy keeps to the scale of "
    "speechocean762's experts. Nativeness is derived: it has learned from no listener's ratings."
)


@dataclass(frozen=True)
class Opinions:
    item: CorpusRecording
    as_said: np.ndarray
    changed: tuple[np.ndarray, ...]
    """Slower, faster, in a monotone and in another room, for some."""


def opinions(corpora: Corpora) -> Iterator[Opinions]:
    studio = Studio(0)
    for items, changed_every in (
        (corpora.read("speechocean762", "train", 12), 3),
        (corpora.voices("train", "validation", most_of_a_speaker=6), 1),
        (corpora.read("natives", "train", 1), 1),
    ):
        for number, item in enumerate(items):
            samples = samples_of(item)
            sounds = [samples]
            if number % changed_every == 0:
                sounds += (at_pace(samples, pace) for pace in _PACES)
                sounds += with_range(samples, 0), studio.rerecorded(samples)
            for found in zip(*(_opinions(sound, item.text) for sound in sounds), strict=True):
                known = [x for x in found if x is not None]
                if len(known) == len(found):
                    yield Opinions(item, known[0], tuple(known[1:]))


def misreadings(corpora: Corpora) -> Iterator[Opinions]:
    """Natives against a text with wrong words, whose low accuracy is not to be corrected."""
    rng, items = np.random.default_rng(0), corpora.read("natives", "train", 2)
    supply = [word.text for item in items for word in item.words]
    for item in items:
        share = rng.uniform(0.1, 0.5)
        words = (rng.choice(supply) if rng.random() < share else word.text for word in item.words)
        recording = recording_of(samples_of(item))
        with contextlib.suppress(CaptError):
            yield Opinions(item, _of(recording, alignment.align(recording, " ".join(words))), ())


def _opinions(samples: np.ndarray, text: str) -> Iterator[np.ndarray | None]:
    """With the text, and without."""
    recording = recording_of(samples)
    for found in (aligned(recording, text), alignment.recognise(recording)):
        yield _of(recording, found) if found and found.phones else None


def _of(recording: Recording, found: Transcription) -> np.ndarray:
    scorer, has_text = load_model("proficiency", "capt"), found.has_text
    scores = scoring.score(scorer, recording.frames, found.phones, has_text)
    likeness = LikenessTrack(recording.frames, found.phones).of(Interval(0, recording.end))
    return scales.opinions(scores, likeness)


class _Scales(nn.Module):
    """Each gets a kernel correction, which fades to nothing on speech unlike any it has met."""

    scale: Tensor
    centres: Tensor
    correction: Tensor
    nativeness: Tensor
    offsets: Tensor

    def __init__(self, examples: Sequence[Opinions]) -> None:
        super().__init__()
        rows = torch.tensor(np.stack([example.as_said for example in examples])).double()
        shares = torch.full((rows.shape[1],), 0.5 / measures.COUNT)
        shares[:_HAS_TEXT] = 0.3 / _HAS_TEXT
        shares[_EMBEDDING:] = 0.2 / (len(shares) - _EMBEDDING)
        self.register_buffer("scale", (_NARROWNESS * shares).sqrt() / (rows.std(0) + 1e-6))
        self.scale[_HAS_TEXT] = 1.0
        self.register_buffer("centres", rows[torch.randperm(len(rows))[:_CENTRES]] * self.scale)
        lines = [_nativeness_line(examples, has_text) for has_text in (0, 1)]
        self.register_buffer("nativeness", torch.tensor(np.stack([w for w, _ in lines])))
        self.register_buffer("offsets", torch.tensor([offset for _, offset in lines]))
        accuracy, native = self._uncorrected(rows).T
        experts = torch.tensor([x.item.scores.get("accuracy", np.nan) for x in examples])
        americans, others = (
            torch.tensor([x.item.accent == accent for x in examples]) for accent in NATIVE_ACCENTS
        )
        gap = native[americans].mean() - native[others].mean()
        steady = self._correction(
            examples, 0, (experts - accuracy).nan_to_num(), _ACCURACY_STEADINESS
        )
        # Nativeness is in part accuracy, and so starts from that part of its correction.
        inherited = (
            self._near(rows) @ steady * self.nativeness[rows[:, _HAS_TEXT].long(), _ACCURACY]
        )
        fair = self._correction(examples, 1, inherited + gap * others, _NATIVENESS_STEADINESS)
        self.register_buffer("correction", torch.stack([steady, fair], dim=1))

    def _correction(
        self, examples: Sequence[Opinions], column: int, wanted: Tensor, weights: Sequence[float]
    ) -> Tensor:
        """The change nearest to that wanted which gives each version of a reading one score."""
        near = self._near(torch.tensor(np.stack([x.as_said for x in examples])).double())
        smoothness = self._near(self.centres / self.scale) + 1e-3 * torch.eye(len(self.centres))
        left, right = near.T @ near + _RIDGE * smoothness, near.T @ wanted.double()
        versions = np.stack([(x.as_said, *x.changed) for x in examples if x.changed])
        as_said, slow, fast, flat, rerecorded = torch.tensor(versions).double().unbind(1)
        pairs = (slow, fast), (as_said, flat), (as_said, rerecorded)
        for (before, after), weight in zip(pairs, weights, strict=True):
            change = self._near(after) - self._near(before)
            lost = self._uncorrected(before) - self._uncorrected(after)
            left += weight * change.T @ change
            right += weight * change.T @ lost[:, column]
        return torch.linalg.solve(left, right)

    def _uncorrected(self, rows: Tensor) -> Tensor:
        """Accuracy, and the logit of nativeness."""
        has_text = rows[..., _HAS_TEXT].round().long()
        native = (rows * self.nativeness[has_text]).sum(-1) + self.offsets[has_text]
        return torch.stack([rows[..., _ACCURACY], native], dim=-1)

    def _near(self, rows: Tensor) -> Tensor:
        x = rows * self.scale
        distances = x.square().sum(-1, keepdim=True) - 2 * x @ self.centres.T
        return torch.exp(-distances - self.centres.square().sum(-1))

    def forward(self, features: Tensor) -> Tensor:
        accuracy, native = self._uncorrected(features) + self._near(features) @ self.correction
        return torch.stack([accuracy.clamp(0, 10), 10 * native.sigmoid()])


def _nativeness_line(examples: Sequence[Opinions], has_text: int) -> tuple[np.ndarray, float]:
    """The weights and offset of its logit. Two groups' medians set the scale."""
    own = [example for example in examples if example.as_said[_HAS_TEXT] == has_text]
    natives = np.stack([x.as_said for x in own if x.item.accent == "american"])
    learners = np.stack([x.as_said for x in own if x.item.corpus == "speechocean762"])
    spreads = np.sqrt(natives.var(0) + learners.var(0))
    weights = np.zeros(len(spreads))
    for column, weight in _NATIVENESS_WEIGHTS.items():
        weights[column] = weight / spreads[column]
    medians = [np.median(group @ weights) for group in (natives, learners)]
    logits = [np.log(score / (10 - score)) for score in (_TYPICAL_NATIVE, _TYPICAL_LEARNER)]
    slope, offset = np.polyfit(medians, logits, 1)
    return slope * weights, float(offset)


def scales_model(examples: Sequence[Opinions]) -> tuple[onnx.ModelProto, Card]:
    torch.manual_seed(0)
    example = {"features": torch.tensor(examples[0].as_said)}
    graph = from_torch(_Scales(examples).float(), example, ["scores"], {})
    labels = ("accuracy", "nativeness")
    card = Card("scales", "capt", scales.FEATURES, labels, {}, _TRAINING_DATA, fitting.LICENCE)
    return graph, replace(card, encoder=encoder_name())
