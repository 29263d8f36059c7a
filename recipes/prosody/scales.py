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
from recipes.corpora.recordings import recording_of
from recipes.prosody import fitting
from recipes.prosody.corpora import Corpora, aligned
from recipes.prosody.resynthesis import at_pace, with_range

# Columns of `scales.opinions`.
_ACCURACY, _NATIVE, _PHONE_FAULTS, _HAS_TEXT = 1, 4, 5, 9
_GOODNESS, _EMBEDDING = _HAS_TEXT + 17, _HAS_TEXT + 1 + measures.COUNT

_PACES = (0.75, 1.25)
# Chosen on the validation speakers.
_CENTRES, _NARROWNESS, _RIDGE, _STEADINESS = 500, 0.15, 0.05, 12.0
_NATIVENESS_WEIGHTS = {_NATIVE: 2.0, _PHONE_FAULTS: -1.0, _GOODNESS: 1.0}
_TYPICAL_NATIVE, _TYPICAL_LEARNER = 9.0, 4.5
_TRAINING_DATA = (
    f"{fitting.CORPORA}, also resynthesised slower, faster and in a monotone. "
    "Accuracy keeps to the scale of "
    "speechocean762's experts. Nativeness is derived: it has learned from no listener's ratings."
)


@dataclass(frozen=True)
class Opinions:
    item: CorpusRecording
    as_said: np.ndarray
    changed: tuple[np.ndarray, ...]
    """Slower, faster and in a monotone, for some."""


def opinions(corpora: Corpora, split: str) -> Iterator[Opinions]:
    for corpus, most in (("speechocean762", 12), ("common-voice", 4), ("natives", 1)):
        for number, item in enumerate(corpora.read(corpus, split, most)):
            samples = samples_of(item)
            sounds = [samples]
            if number % 3 == 0:
                sounds += [*(at_pace(samples, pace) for pace in _PACES), with_range(samples, 0)]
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
    """Accuracy gets a kernel correction, which fades to nothing on speech unlike any it has met."""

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
        self.register_buffer("correction", self._correction(rows, examples))
        lines = [_nativeness_line(examples, has_text) for has_text in (0, 1)]
        self.register_buffer("nativeness", torch.tensor(np.stack([w for w, _ in lines])))
        self.register_buffer("offsets", torch.tensor([offset for _, offset in lines]))

    def _correction(self, rows: Tensor, examples: Sequence[Opinions]) -> Tensor:
        """The least change, toward the experts' accuracy, that frees it of pace and melody."""
        wanted = torch.tensor([x.item.scores.get("accuracy", np.nan) for x in examples])
        residuals = (wanted - rows[:, _ACCURACY]).nan_to_num()
        versions = np.stack([(x.as_said, *x.changed) for x in examples if x.changed])
        as_said, slow, fast, flat = torch.tensor(versions).double().unbind(1)
        before, after = torch.cat([slow, as_said]), torch.cat([fast, flat])
        near, change = self._near(rows), self._near(after) - self._near(before)
        smoothness = self._near(self.centres / self.scale) + 1e-3 * torch.eye(len(self.centres))
        return torch.linalg.solve(
            near.T @ near + _STEADINESS * change.T @ change + _RIDGE * smoothness,
            near.T @ residuals + _STEADINESS * change.T @ (before - after)[:, _ACCURACY],
        )

    def _near(self, rows: Tensor) -> Tensor:
        x = rows * self.scale
        distances = x.square().sum(-1, keepdim=True) - 2 * x @ self.centres.T
        return torch.exp(-distances - self.centres.square().sum(-1))

    def forward(self, features: Tensor) -> Tensor:
        accuracy = features[_ACCURACY] + self._near(features) @ self.correction
        has_text = features[_HAS_TEXT].round().long()
        native = features @ self.nativeness[has_text] + self.offsets[has_text]
        return torch.stack([accuracy.clamp(0, 10), 10 * native.sigmoid()])


def _nativeness_line(examples: Sequence[Opinions], has_text: int) -> tuple[np.ndarray, float]:
    """The weights and offset of its logit. Two groups' medians set the scale."""
    own = [example for example in examples if example.as_said[_HAS_TEXT] == has_text]
    natives, learners = (
        np.stack([x.as_said for x in own if x.item.corpus == corpus])
        for corpus in ("common-voice", "speechocean762")
    )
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
