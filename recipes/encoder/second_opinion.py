"""A kernel regression on an utterance's measures, averaged with the scorer's own opinion.

With so few rated speakers, the two err differently, and their mean beats both.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import parselmouth
import torch
from torch import Tensor, nn

from praat_capt import alignment
from praat_capt.errors import CaptError
from praat_capt.recording import Recording
from praat_capt.tasks.proficiency import measures
from praat_capt.tasks.proficiency.records import UTTERANCE_SCORES
from praat_capt.tasks.proficiency.scoring import scorer_inputs
from recipes.corpora.manifest import CorpusRecording, read_manifest
from recipes.encoder.clips import NATIVE_SCORE
from recipes.encoder.conditions import Conditions
from recipes.encoder.heads import Scorer
from recipes.encoder.nonspeech import nonspeech
from recipes.encoder.spectrum import RATE

# Chosen by cross-validation over speakers.
_NARROWNESS, _EMBEDDING_SHARE, _RIDGE = 0.15, 0.3, 0.15
_FLAG_SCALE = 3.0  # keeps utterances with and without a text apart
_NATIVES, _MISREADINGS = 600, 300


@dataclass(frozen=True)
class Rated:
    measures: np.ndarray
    first_opinion: np.ndarray
    scores: np.ndarray
    validation: bool
    """A learner whom the scorer has never heard."""


class SecondOpinion(nn.Module):
    scale: Tensor
    examples: Tensor
    weights: Tensor
    stretch: Tensor

    def __init__(self, rated: list[Rated]) -> None:
        super().__init__()
        values = torch.tensor(np.stack([item.measures for item in rated])).double()
        shares = torch.full((values.shape[1],), (1 - _EMBEDDING_SHARE) / measures.COUNT)
        embedding = shares[1 + measures.COUNT :]
        embedding[:] = _EMBEDDING_SHARE / len(embedding)
        scale = (_NARROWNESS * shares).sqrt() / (values.std(0) + 1e-6)
        scale[0] = _FLAG_SCALE
        examples = values * scale
        kernel = torch.cdist(examples, examples).square_().neg_().exp_()
        kernel.diagonal().add_(_RIDGE)
        # The last column learns how well a point is covered. Elsewhere the first opinion stands.
        wanted = torch.tensor(np.stack([np.r_[item.scores, 1] for item in rated])).double()
        weights = torch.cholesky_solve(wanted, torch.linalg.cholesky(kernel))
        for name, value in (("scale", scale), ("examples", examples), ("weights", weights)):
            self.register_buffer(name, value.float())
        self.register_buffer("stretch", torch.tensor([1.0, 0.0])[:, None].repeat(2, 1, 4))

    def forward(self, values: Tensor, first_opinion: Tensor) -> Tensor:
        distances = (self.examples - values * self.scale).square().sum(1)
        second = torch.exp(-distances) @ self.weights
        mean = first_opinion + (second[:-1] - second[-1] * first_opinion) / 2
        slope, offset = self.stretch[values[0].long()]
        return slope * mean + offset


def fit_second_opinion(rated: list[Rated], log: Callable[[str], None] = print) -> SecondOpinion:
    """Both opinions shrink toward the mean, which a line through the validation scores undoes."""
    trial = SecondOpinion([item for item in rated if not item.validation])
    final = SecondOpinion(rated)
    for has_text in (0, 1):
        held = [item for item in rated if item.validation and item.measures[0] == has_text]
        found = np.array([trial(*map(torch.tensor, (x.measures, x.first_opinion))) for x in held])
        for n, name in enumerate(UTTERANCE_SCORES):
            scores = [item.scores[n] for item in held]
            # Only half of it, since few speakers set the line.
            line = (np.polyfit(found[:, n], scores, 1) + np.array([1, 0])) / 2
            final.stretch[has_text, :, n] = torch.tensor(line)
            r = np.corrcoef(found[:, n], scores)[0, 1]
            log(f"{name}, text {bool(has_text)}: r {r:.3f}, slope and offset {line.round(2)}")
    return final


def rated_utterances(prepared: Path, scorer: Scorer) -> Iterator[Rated]:
    """Through the shipped encoder, the aligner and the recogniser, as in use."""
    rng = np.random.default_rng(0)
    torch.manual_seed(0)
    conditions = Conditions(torch.tensor(np.stack([nonspeech(rng, 8 * RATE) for _ in range(40)])))
    natives = [x for x in read_manifest(prepared, "librispeech", "train") if x.aligned]
    for item in read_manifest(prepared, "speechocean762", "train", "validation"):
        scores = np.array([item.scores[name] for name in UTTERANCE_SCORES])
        poorer = conditions if item.split == "train" and rng.random() < 0.3 else None
        recording = _recording(item, 0, None, poorer)
        for text in (item.text, None):
            for rated in _rate(recording, text, scorer):
                yield replace(rated, scores=scores, validation=item.split == "validation")
    for number in range(_NATIVES + _MISREADINGS):
        item, other = (natives[n] for n in rng.integers(len(natives), size=2))
        first = rng.integers(len(item.words))
        words = item.words[first : first + rng.choice([1, 2, 4, 7, 12, 20, 40])]
        poorer = conditions if rng.random() < 0.6 else None
        recording = _recording(item, words[0].edges[0], words[-1].edges[-1], poorer)
        if number < _NATIVES:
            for text in (" ".join(word.text for word in words), None):
                for rated in _rate(recording, text, scorer):
                    yield replace(rated, scores=np.full(len(UTTERANCE_SCORES), NATIVE_SCORE))
        else:  # nobody rated these, so the first opinion stands
            share = rng.uniform(0.1, 0.6)
            wrong = (
                rng.choice(other.text.split()) if rng.random() < share else w.text for w in words
            )
            yield from _rate(recording, " ".join(wrong), scorer)


def _recording(
    item: CorpusRecording, start: float, end: float | None, poorer: Conditions | None
) -> Recording:
    whole = Recording.open(item.audio)
    samples = np.pad(whole.samples(start, end or whole.end), RATE // 10)
    if poorer:
        samples = poorer.recorded(torch.tensor(samples)[None])[0].numpy()
    return Recording.open(parselmouth.Sound(samples.astype(float), RATE))


def _rate(recording: Recording, text: str | None, scorer: Scorer) -> Iterator[Rated]:
    try:
        heard = alignment.align(recording, text) if text else alignment.recognise(recording)
    except CaptError:
        return
    if heard.phones:
        *inputs, values = scorer_inputs(recording.frames, heard.phones, bool(text)).values()
        with torch.no_grad():
            opinion = scorer(*(torch.tensor(x)[None] for x in inputs)).utterances[0].numpy()
        yield Rated(values, opinion, opinion, False)
