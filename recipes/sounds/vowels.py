"""The vowel model: the opinions of the embeddings' perceptron and of the strict head, weighed."""

from collections.abc import Iterable

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from praat_capt.languages.english.accents import has_weak_form
from praat_capt.phones import VOWELS
from praat_capt.recording import Recording
from praat_capt.research.training.export import from_torch
from praat_capt.tasks.vowels.features import with_strict_posteriors
from praat_capt.transcription import Transcription
from recipes.corpora.manifest import CorpusRecording
from recipes.corpora.speech import phones_of
from recipes.encoder.heads import VOWEL_FEATURES, vowel_head

_LONGEST = 0.7
"""In log duration, 200 ms: any vowel may be drawn out for longer."""


class TwoOpinions(nn.Module):
    def __init__(self, perceptron: onnx.ModelProto) -> None:
        super().__init__()
        self.head = vowel_head().eval().requires_grad_(False)
        stored = {x.name: onnx.numpy_helper.to_array(x) for x in perceptron.graph.initializer}
        weights = {name: torch.tensor(stored[f"0.{name}"]) for name in self.head.state_dict()}
        self.head.load_state_dict(weights)
        self.weights = nn.Parameter(torch.tensor([0.5, 0.5]))
        self.by_length = nn.Parameter(torch.zeros(len(VOWELS)))
        self.bias = nn.Parameter(torch.zeros(len(VOWELS)))

    def logits(self, features: Tensor) -> Tensor:
        own = self.head(features[:, :VOWEL_FEATURES])
        log_duration, strict = features[:, VOWEL_FEATURES - 1, None], features[:, VOWEL_FEATURES:]
        mixed = self.weights[0] * own + self.weights[1] * strict
        return mixed + self.by_length * log_duration.clamp(max=_LONGEST) + self.bias

    def forward(self, features: Tensor) -> Tensor:
        return self.logits(features).softmax(-1)


def examples(rows: Iterable[tuple[CorpusRecording, Recording]]) -> tuple[Tensor, Tensor]:
    """Each vowel's features, and its place in VOWELS.

    The dictionary's full vowel in "and" or "to" is seldom the one that was said, and is left out.
    """
    features, classes = [], []
    for row, recording in rows:
        said = Transcription(tuple(phones_of(row)))
        weak = (has_weak_form(word.text) for word in row.words for _ in word.phones)
        vowels = [
            phone
            for phone, is_weak in zip(said.phones, weak, strict=True)
            if phone.target in (["AX"] if is_weak else VOWELS) and "|" not in phone.label
        ]
        features += with_strict_posteriors(recording, said, vowels, {})
        classes += [VOWELS.index(vowel.target) for vowel in vowels]
    return torch.from_numpy(np.stack(features)), torch.tensor(classes)


def fit_weights(perceptron: onnx.ModelProto, features: Tensor, classes: Tensor) -> onnx.ModelProto:
    model = TwoOpinions(perceptron)
    # With the corpus's prior added here, the model learns none (Menon et al. 2021).
    priors = torch.bincount(classes, minlength=len(VOWELS)).log1p()
    free = [values for values in model.parameters() if values.requires_grad]
    optimiser = torch.optim.LBFGS(free, max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        value = nn.functional.cross_entropy(model.logits(features) + priors, classes)
        value.backward()
        return value

    optimiser.step(loss)
    return from_torch(model, {"features": features[:2]}, ["probabilities"], {"features": [0]})
