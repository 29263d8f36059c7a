"""A kernel regression on an utterance's measures, averaged with the scorer's own opinion.

With so few rated speakers, the two err differently, and their mean beats both.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from praat_capt.tasks.proficiency import measures
from recipes.scorer.fit import RatedPhones, as_rated_by
from recipes.scorer.network import PhoneReader

# Chosen by cross-validation over speakers.
_NARROWNESS, _EMBEDDING_SHARE, _RIDGE = 0.1, 0.2, 0.4
_FLAG_SCALE = 3.0  # keeps utterances with and without a text apart
_EVERY = {"learners": 1, "varied learners": 15, "natives": 7, "misreadings": 21}
"""It keeps every nth example of a group."""


class SecondOpinion(nn.Module):
    scale: Tensor
    examples: Tensor
    norms: Tensor
    weights: Tensor
    stretch: Tensor

    def __init__(self, values: Tensor, scores: Tensor) -> None:
        super().__init__()
        values = values.double()
        shares = torch.full((values.shape[1],), (1 - _EMBEDDING_SHARE) / measures.COUNT)
        embedding = shares[1 + measures.COUNT :]
        embedding[:] = _EMBEDDING_SHARE / len(embedding)
        scale = (_NARROWNESS * shares).sqrt() / (values.std(0) + 1e-6)
        scale[0] = _FLAG_SCALE
        examples = values * scale
        kernel = torch.cdist(examples, examples).square_().neg_().exp_()
        kernel.diagonal().add_(_RIDGE)
        # The last column learns how well a point is covered. Elsewhere the first opinion stands.
        wanted = torch.cat([scores, torch.ones(len(scores), 1)], dim=1).double()
        weights = torch.cholesky_solve(wanted, torch.linalg.cholesky(kernel))
        kept = {"scale": scale, "examples": examples, "norms": examples.square().sum(1)}
        for name, value in (kept | {"weights": weights}).items():
            self.register_buffer(name, value.float())
        self.register_buffer("stretch", torch.tensor([1.0, 0.0])[:, None].repeat(2, 1, 4))

    def forward(self, values: Tensor, first_opinion: Tensor) -> Tensor:
        x = (values * self.scale)[None]  # as a row, onnxruntime multiplies it far faster
        distances = self.norms - (2 * x) @ self.examples.T + x.square().sum()
        second = (torch.exp(-distances) @ self.weights)[0]
        mean = first_opinion + (second[:-1] - second[-1] * first_opinion) / 2
        slope, offset = self.stretch[values[0].long()]
        return slope * mean + offset


def second_opinion(examples: Sequence[RatedPhones]) -> SecondOpinion:
    taught = [x for x in examples if not x.utterance.isnan().any()]
    kept = [x for name, n in _EVERY.items() for x in [x for x in taught if x.group[0] == name][::n]]
    return SecondOpinion(
        torch.stack([x.measures for x in kept]), torch.stack([x.utterance for x in kept])
    )


def calibration(
    committee: Sequence[PhoneReader], second: SecondOpinion, held_out: Sequence[RatedPhones]
) -> Tensor:
    """Both opinions shrink toward the mean, which a line through unmet speakers' scores undoes."""
    stretch = second.stretch.clone()
    for has_text in (False, True):
        held = [x for x in held_out if x.group == ("learners", has_text)]
        found = np.array([second(x.measures, x.utterance) for x in as_rated_by(committee, held)])
        for n, own in enumerate(found.T):
            line = np.polyfit(own, [float(x.utterance[n]) for x in held], 1)
            # Only half of it, since few speakers set the line.
            stretch[int(has_text), :, n] = torch.tensor((line + np.array([1, 0])) / 2)
    return stretch
