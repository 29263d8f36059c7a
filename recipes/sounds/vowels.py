"""The vowel model: the opinions of the embeddings' perceptron and of the strict head, weighed."""

from collections.abc import Iterable

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from praat_capt.phones import VOWELS
from praat_capt.recording import Recording
from praat_capt.research.training.export import from_torch
from praat_capt.tasks.vowels.features import with_strict_posteriors
from praat_capt.transcription import Transcription
from recipes.corpora.manifest import CorpusRecording
from recipes.corpora.speech import phones_of
from recipes.encoder.heads import VOWEL_FEATURES, vowel_head


class TwoOpinions(nn.Module):
    def __init__(self, perceptron: onnx.ModelProto) -> None:
        super().__init__()
        self.head = vowel_head().eval().requires_grad_(False)
        stored = {x.name: onnx.numpy_helper.to_array(x) for x in perceptron.graph.initializer}
        weights = {name: torch.tensor(stored[f"0.{name}"]) for name in self.head.state_dict()}
        self.head.load_state_dict(weights)
        self.weights = nn.Parameter(torch.tensor([0.5, 0.5]))
        self.bias = nn.Parameter(torch.zeros(len(VOWELS)))

    def logits(self, features: Tensor) -> Tensor:
        own, strict = self.head(features[:, :VOWEL_FEATURES]), features[:, VOWEL_FEATURES:]
        return self.weights[0] * own + self.weights[1] * strict + self.bias

    def forward(self, features: Tensor) -> Tensor:
        return self.logits(features).softmax(-1)


def examples(rows: Iterable[tuple[CorpusRecording, Recording]]) -> tuple[Tensor, Tensor]:
    """Each vowel's features, and its place in VOWELS."""
    features, classes = [], []
    for row, recording in rows:
        said = Transcription(tuple(phones_of(row)))
        vowels = [x for x in said.phones if x.target in VOWELS and "|" not in x.label]
        features += with_strict_posteriors(recording, said, vowels, {})
        classes += [VOWELS.index(vowel.target) for vowel in vowels]
    return torch.from_numpy(np.stack(features)), torch.tensor(classes)


def fit_weights(perceptron: onnx.ModelProto, features: Tensor, classes: Tensor) -> onnx.ModelProto:
    model = TwoOpinions(perceptron)
    # With the corpus's prior added here, the model learns none (Menon et al. 2021).
    priors = torch.bincount(classes, minlength=len(VOWELS)).log1p()
    optimiser = torch.optim.LBFGS([model.weights, model.bias], line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        value = nn.functional.cross_entropy(model.logits(features) + priors, classes)
        value.backward()
        return value

    optimiser.step(loss)
    return from_torch(model, {"features": features[:2]}, ["probabilities"], {"features": [0]})
