"""Train the networks that read an utterance's phones."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from praat_capt.tasks.proficiency.scoring import scorer_inputs
from recipes.encoder.clips import WORD_ERROR_BELOW
from recipes.encoder.heads import Scores
from recipes.scorer.network import PhoneReader, phone_rows
from recipes.scorer.readings import Reading

# Chosen on the validation speakers.
SHARES = {
    ("learners", True): 0.3,
    ("varied learners", True): 0.3,
    ("learners", False): 0.07,
    ("varied learners", False): 0.07,
    ("natives", True): 0.12,
    ("natives", False): 0.06,
    ("misreadings", True): 0.08,
}
"""By group, and by whether there is a text."""
_BATCH, _RATE = 32, 2e-3
_PHONE_SD, _WORD_SD, _UTTERANCE_SD = 0.4, 2.5, 0.9


@dataclass(frozen=True)
class RatedPhones:
    group: tuple[str, bool]
    is_held_out: bool
    rows: Tensor
    targets: Tensor
    words: Tensor
    ratings: Tensor
    """Each phone's score, its word's, and whether its word is wrong. NaN where nobody said."""
    utterance: Tensor
    measures: Tensor


def rated_phones(reading: Reading) -> RatedPhones:
    has_text = reading.ratings is not None
    inputs = scorer_inputs(reading.recording.frames, reading.phones, has_text)
    *sounds, words, measures = map(torch.tensor, inputs.values())
    ratings = (
        np.full((len(words), 3), np.nan) if reading.ratings is None else reading.ratings.copy()
    )
    ratings[:, 2] = np.heaviside(WORD_ERROR_BELOW - ratings[:, 2], 0)
    if reading.phones[0].word is None:
        ratings[:, 1:] = np.nan
    return RatedPhones(
        (reading.group, has_text),
        (reading.item.corpus, reading.item.split) == ("speechocean762", "validation"),
        phone_rows(*sounds),
        sounds[2],
        words,
        torch.tensor(ratings).float(),
        torch.tensor(reading.utterance).float(),
        measures,
    )


def fitted(network: PhoneReader, examples: Sequence[RatedPhones], steps: int) -> PhoneReader:
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _RATE, steps, pct_start=0.15)
    network.train()
    for batch in _batches(examples, steps):
        optimiser.zero_grad()
        _loss(network(*_inputs(batch)), batch).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        schedule.step()
    return network.eval()


@torch.no_grad()
def as_rated_by(
    committee: Sequence[PhoneReader], examples: Sequence[RatedPhones]
) -> list[RatedPhones]:
    """With the committee's mean in place of the ratings."""
    found = {}
    order = sorted(range(len(examples)), key=lambda n: len(examples[n].words))
    for first in range(0, len(order), 4 * _BATCH):
        numbers = order[first : first + 4 * _BATCH]
        inputs = _inputs([examples[n] for n in numbers])
        opinions = zip(*(member(*inputs) for member in committee), strict=True)
        phones, words, errors, utterances = (torch.stack(x).mean(0) for x in opinions)
        ratings = torch.stack([phones, words, errors.sigmoid()], dim=-1)
        for n, own, utterance in zip(numbers, ratings, utterances, strict=True):
            old = examples[n].ratings
            own = own[: len(old)] if examples[n].group[1] else old
            found[n] = replace(examples[n], ratings=own, utterance=utterance)
    return [found[n] for n in range(len(examples))]


def _batches(examples: Sequence[RatedPhones], steps: int) -> Iterator[list[RatedPhones]]:
    """Of about one length each, but of all the groups."""
    sizes = Counter(example.group for example in examples)
    weights = torch.tensor([SHARES[x.group] / sizes[x.group] for x in examples])
    lengths = torch.tensor([len(x.words) for x in examples])
    drawn = torch.multinomial(weights, steps * _BATCH, replacement=True)
    drawn = drawn[(lengths[drawn] + 3 * torch.randn(len(drawn))).argsort()].view(steps, _BATCH)
    for batch in drawn[torch.randperm(steps)].tolist():
        yield [examples[n] for n in batch]


def _inputs(batch: Sequence[RatedPhones]) -> tuple[Tensor, ...]:
    return _padded(batch, "rows", 0), _padded(batch, "targets", 0), _padded(batch, "words", -1)


def _padded(batch: Sequence[RatedPhones], name: str, filler: float) -> Tensor:
    return pad_sequence([getattr(example, name) for example in batch], True, filler)


def _loss(scores: Scores, batch: Sequence[RatedPhones]) -> Tensor:
    phones, words, wrong = _padded(batch, "ratings", np.nan).unbind(-1)
    utterances = torch.stack([example.utterance for example in batch])
    starts = _padded(batch, "words", -1).diff(prepend=torch.full((len(batch), 1), -1)) != 0
    rated = starts & ~words.isnan()
    errors = functional.binary_cross_entropy_with_logits(
        scores.word_error_logits[rated], wrong[rated], reduction="sum"
    )
    return (
        _squares(scores.phones, phones) / _PHONE_SD**2
        + _squares(scores.words[starts], words[starts]) / _WORD_SD**2
        + _squares(scores.utterances, utterances) / _UTTERANCE_SD**2
        + errors / (rated.sum() + 1)
    )


def _squares(found: Tensor, wanted: Tensor) -> Tensor:
    known = ~wanted.isnan()
    return (found[known] - wanted[known]).square().sum() / (known.sum() + 1)
