"""The encoder with its heads, and what they are trained to minimise."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from praat_capt.phones import VOWELS
from recipes.encoder.batches import Batch
from recipes.encoder.clips import WORD_ERROR_BELOW
from recipes.encoder.heads import Scorer, Scores, vowel_head
from recipes.encoder.network import TEACHER, Encoded, Encoder, Shape

_LEARNER_TRUST = 0.5  # their labels say only what was meant
_SCORE_GRADIENT = 0.3  # with more, the encoder learns the few rated speakers by heart
_WRONG_BELOW = 0.9
_PHONE_SD, _WORD_SD, _UTTERANCE_SD = 0.4, 1.8, 1.5


class Heard(NamedTuple):
    frames: Encoded
    vowel_logits: Tensor
    scores: Scores | None


class Listener(nn.Module):
    vowel_counts: Tensor

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.encoder = Encoder(shape)
        self.vowel_head = vowel_head()
        self.scorer = Scorer()
        self.to_teacher = nn.Linear(shape.width, TEACHER.width)
        self.register_buffer("vowel_counts", torch.ones(len(VOWELS)))

    def forward(self, mel: Tensor, batch: Batch, scored: bool) -> Heard:
        offset = int(torch.randint(200, ())) if self.training else 0
        frames = self.encoder(mel, offset, _SCORE_GRADIENT)
        sound = _at(frames.vowel_embeddings, batch["embedding_rows"]).flatten(2)
        vowel_logits = self.vowel_head(torch.cat([sound, batch["timing"][..., :1]], dim=-1)).float()
        if not scored:
            return Heard(frames, vowel_logits, None)
        # The scores must not bend the phone posteriors, which alignment relies on.
        posteriors = _at(frames.log_posteriors.detach(), batch["posterior_rows"])
        recognised = posteriors[..., 1:].mean(2).argmax(-1) + 1
        targets = torch.where(batch["has_text"][:, None], batch["target"], recognised)
        embeddings = _at(frames.score_embeddings, batch["embedding_rows"])
        scores = self.scorer(embeddings, posteriors, targets, batch["timing"], batch["word"])
        return Heard(frames, vowel_logits, scores)

    def label_loss(self, heard: Heard, batch: Batch) -> Tensor:
        weight = torch.where(batch["rated"], _LEARNER_TRUST, 1.0)[:, None]
        frames, trust = heard.frames, batch["row_trust"]
        right = frames.log_posteriors.gather(2, batch["row_phones"][..., None])[..., 0]
        starts = functional.binary_cross_entropy_with_logits(
            frames.boundary_logits, batch["row_starts"], trust
        )
        speech = torch.where(batch["row_phones"] > 0, weight, 1.0)
        # A badly said phone is still speech.
        spoken = (
            frames.log_posteriors[..., 1:].logsumexp(-1) * (batch["row_phones"] > 0) * (1 - trust)
        )
        loss = starts - ((right * trust + spoken) * speech).mean()
        loss = loss + 0.5 * self._vowel_loss(heard.vowel_logits, batch, weight)
        return loss if heard.scores is None else loss + score_loss(heard.scores, batch)

    def _vowel_loss(self, logits: Tensor, batch: Batch, weight: Tensor) -> Tensor:
        vowels = _vowel_mask(batch)
        labels = (batch["phone"] - 1).clamp(0, len(VOWELS) - 1)
        weights = vowels * batch["trust"] * weight
        self.vowel_counts.index_add_(0, labels.flatten(), weights.flatten())
        # With the corpus's prior added here, the head learns none (Menon et al. 2021).
        right = (logits + self.vowel_counts.log()).log_softmax(-1).gather(2, labels[..., None])
        # Of a vowel that the experts rejected, all we know is that it was not the target.
        rejected = vowels & (batch["score"] < _WRONG_BELOW) & (batch["trust"] == 0)
        other = torch.log1p(-0.999 * right[..., 0].exp())
        return -(right[..., 0] * weights + other * rejected).sum() / (vowels.sum() + 1)


def score_loss(scores: Scores, batch: Batch) -> Tensor:
    phones = (batch["word"] >= 0) & batch["has_text"][:, None]
    words = phones & batch["word_start"]
    errors = functional.binary_cross_entropy_with_logits(
        scores.word_error_logits,
        (batch["word_accuracy"] < WORD_ERROR_BELOW).float(),
        reduction="none",
    )
    wanted = scores._replace(
        phones=batch["score"], words=batch["word_total"], utterances=batch["scores"]
    )
    everyone = torch.ones_like(batch["rated"])
    return _score_distance(scores, wanted, batch, everyone) + _mean(errors, words)


def teacher_loss(heard: Heard, taught: Heard, top: Tensor, batch: Batch) -> Tensor:
    """How far the student is from the teacher. `top` is its guess at the teacher's top layer."""
    ours, theirs = heard.frames.log_posteriors, taught.frames.log_posteriors
    # The teacher says which phone a learner's sound is, but not whether it is speech.
    learner = batch["rated"][:, None] & ((batch["row_phones"] > 0) | (batch["row_trust"] == 0))
    which = _divergence(ours[..., 1:].log_softmax(-1), theirs[..., 1:].log_softmax(-1))
    posteriors = torch.where(learner, which, _divergence(ours, theirs)).mean()
    vowels = _divergence(heard.vowel_logits.log_softmax(-1), taught.vowel_logits.log_softmax(-1))
    centred = taught.frames.top - taught.frames.top.mean((0, 1))
    layer = 1 - functional.cosine_similarity(top.float(), centred.float(), dim=-1).mean()
    loss = posteriors + 0.5 * _mean(vowels, _vowel_mask(batch)) + 3 * layer
    if heard.scores is None or taught.scores is None:
        return loss
    return loss + _score_distance(heard.scores, taught.scores, batch, batch["rated"])


def _score_distance(scores: Scores, wanted: Scores, batch: Batch, among: Tensor) -> Tensor:
    phones = (batch["word"] >= 0) & (batch["has_text"] & among)[:, None]
    return (
        _mean(((scores.phones - wanted.phones) / _PHONE_SD) ** 2, phones)
        + _mean(((scores.words - wanted.words) / _WORD_SD) ** 2, phones & batch["word_start"]) / 2
        + _mean((((scores.utterances - wanted.utterances) / _UTTERANCE_SD) ** 2).mean(1), among)
    ) / 2


def _vowel_mask(batch: Batch) -> Tensor:
    return (batch["phone"] >= 1) & (batch["phone"] <= len(VOWELS))


def _divergence(log_p: Tensor, log_wanted: Tensor) -> Tensor:
    return (log_wanted.exp() * (log_wanted - log_p)).sum(-1)


def _mean(values: Tensor, where: Tensor) -> Tensor:
    return (values * where).sum() / (where.sum() + 1)


def _at(rows: Tensor, points: Tensor) -> Tensor:
    """(batch, phones, points, width)"""
    flat = points.flatten(1)[..., None].expand(-1, -1, rows.shape[-1])
    return rows.gather(1, flat).unflatten(1, points.shape[1:])
