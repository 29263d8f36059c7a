"""The stress model. It must follow the sound, so it also learns from words that are misstressed."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional

from praat_capt.inference.card import Card
from praat_capt.inference.models import encoder_name, padded
from praat_capt.recording import Recording
from praat_capt.research.training.export import from_torch
from praat_capt.tasks.proficiency.stress import long_words
from praat_capt.tasks.proficiency.stress_features import FEATURES
from praat_capt.transcription import Transcription
from recipes.corpora.manifest import CorpusRecording, samples_of
from recipes.corpora.recordings import placed, recording_of
from recipes.encoder.network import VOWEL_WIDTH
from recipes.prosody import fitting, misstressing
from recipes.prosody.corpora import NATIVE_ACCENTS, Corpora, aligned

_SHARES = {"natives": 0.4, "voices": 0.45, "speechocean762": 0.15}
_WAY_SHARES = {"as said": 0.55, "wrong dictionary": 0.33, "moved": 0.12}
_MEMBERS, _WIDTH, _STEPS = 4, 96, 1500
_LONGEST_MOVED_S = 10
_TRAINING_DATA = (
    f"{fitting.CORPORA}. The labels are CMUdict's stress, machine-aligned, also with a dictionary "
    "made wrong; and stress that was moved by resynthesis."
)


@dataclass(frozen=True)
class StressedWord:
    features: np.ndarray
    stressed: int
    text: str
    corpus: str
    way: str


def stressed_words(corpora: Corpora) -> Iterator[StressedWord]:
    rng = np.random.default_rng(0)
    voices = corpora.voices("train", "validation", most_of_a_speaker=40)
    sources = {
        "natives": corpora.read("natives", "train", 10),
        "voices": [item for item in voices if item.accent in NATIVE_ACCENTS],
        "speechocean762": corpora.read("speechocean762", "train", 10),
    }
    for corpus, items in sources.items():
        for number, item in enumerate(filter(_is_trusted, items)):
            samples = samples_of(item)
            recording = recording_of(samples)
            if not (said := aligned(recording, item.text)):
                continue
            truth = misstressing.sure_stresses(said)
            yield from _words(recording, said, said, truth, corpus, "as said")
            wrong = aligned(recording, *misstressing.wrong_dictionary(said, rng))
            yield from _words(recording, wrong, said, truth, corpus, "wrong dictionary")
            if number % 3 == 0 and recording.end < _LONGEST_MOVED_S:
                samples, truth = misstressing.moved(samples, said, rng)
                recording = recording_of(samples)
                again = aligned(recording, item.text) if truth else None
                yield from _words(recording, again, said, truth, corpus, "moved")


def _is_trusted(item: CorpusRecording) -> bool:
    """Learners count only where the experts found their words and their prosody good."""
    return "prosody" not in item.scores or (
        item.scores["prosody"] >= 7 and all(word.scores["total"] >= 8 for word in item.words)
    )


def _words(
    recording: Recording,
    found: Transcription | None,
    said: Transcription,
    truth: Mapping[int, tuple[int, int]],
    corpus: str,
    way: str,
) -> Iterator[StressedWord]:
    if found and len(found.words) == len(said.words):
        for number, vowels, features in long_words(recording, placed(recording, found).phones):
            stressed, syllables = truth.get(number, (0, 0))
            if syllables == len(vowels):
                yield StressedWord(features, stressed, said.words[number].label, corpus, way)


class _Member(nn.Module):
    """Each syllable is weighed against its neighbours and the whole word."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.own = nn.Sequential(nn.Linear(width, _WIDTH), nn.GELU())
        self.weigh = nn.Sequential(
            nn.Dropout(0.1), nn.Linear(4 * _WIDTH, _WIDTH), nn.GELU(), nn.Linear(_WIDTH, 1)
        )

    def forward(self, features: Tensor, lengths: Tensor) -> Tensor:
        present = torch.arange(features.shape[1]) < lengths[:, None]
        own = self.own(features) * present[..., None]
        wide = functional.pad(own, (0, 0, 1, 1))
        word = (own.sum(1, keepdim=True) / lengths[:, None, None]).expand_as(own)
        logits = self.weigh(torch.cat([own, wide[:, :-2], wide[:, 2:], word], dim=-1))
        return logits[..., 0].masked_fill(~present, -1e4)


class _Committee(nn.Module):
    """One network alone is too often sure of a wrong answer."""

    def __init__(self, syllables: Tensor) -> None:
        super().__init__()
        self.standardised = fitting.Standardised(syllables)
        self.members = nn.ModuleList(_Member(syllables.shape[1]) for _ in range(_MEMBERS))

    def forward(self, features: Tensor, lengths: Tensor) -> Tensor:
        rows = self.standardised(features)
        return torch.stack([member(rows, lengths).softmax(1) for member in self.members]).mean(0)


def stress_model(words: Sequence[StressedWord]) -> tuple[onnx.ModelProto, Card]:
    torch.manual_seed(0)
    features, lengths = map(torch.tensor, padded([word.features for word in words]).values())
    stressed = torch.tensor([word.stressed for word in words])
    committee = _Committee(torch.tensor(np.concatenate([word.features for word in words])))
    rows = committee.standardised(features)
    for member in committee.members:

        def loss(batch: Tensor, member: nn.Module = member) -> Tensor:
            x = rows[batch, : lengths[batch].max()]
            x += 0.15 * torch.randn_like(x)
            # Vowel quality gives the word away, so length, loudness and pitch must do without it.
            x[..., -VOWEL_WIDTH:] *= torch.rand(len(x), 1, 1) > 0.25
            return functional.cross_entropy(member(x, lengths[batch]), stressed[batch])

        fitting.fit(member, fitting.drawn(_weights(words), _STEPS, 128), loss)
    example = {"features": features[:2], "lengths": lengths[:2]}
    graph = from_torch(committee, example, ["probabilities"], {"features": [0, 1], "lengths": [0]})
    card = Card("stress", "capt", FEATURES, (), {}, _TRAINING_DATA, fitting.LICENCE)
    return graph, replace(card, encoder=encoder_name())


def _weights(words: Sequence[StressedWord]) -> list[float]:
    """Common words and common places of the stress count for less, so that neither is a guide."""
    keys = [((w.corpus, w.way), (len(w.features), w.stressed), w.text.lower()) for w in words]
    places, texts = Counter(key[:2] for key in keys), Counter(key[::2] for key in keys)
    lengths = Counter((group, place[0]) for group, place, _ in keys)
    weights = [
        (lengths[group, place[0]] / place[0] / (places[group, place] + 30) / texts[group, text])
        ** 0.5
        for group, place, text in keys
    ]
    sums = dict.fromkeys((group for group, *_ in keys), 0.0)
    for (group, *_), weight in zip(keys, weights, strict=True):
        sums[group] += weight
    return [
        weight / sums[word.corpus, word.way] * _SHARES[word.corpus] * _WAY_SHARES[word.way]
        for word, weight in zip(words, weights, strict=True)
    ]
