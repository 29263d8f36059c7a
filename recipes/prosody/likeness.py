"""The likeness model: is it English, is it played forwards, and are the sounds a native's?"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import onnx
import torch
from parselmouth.praat import call
from torch import Tensor, nn
from torch.nn import functional

from praat_capt import alignment
from praat_capt.acoustics import SAMPLING_RATE
from praat_capt.inference.card import Card
from praat_capt.inference.frames import CLASSES
from praat_capt.inference.models import encoder_name
from praat_capt.phones.dictionary import in_cmudict
from praat_capt.research.training.export import from_torch
from praat_capt.tasks.proficiency.likeness import FEATURES, sound_features
from recipes.corpora.manifest import CorpusRecording, samples_of
from recipes.corpora.recordings import Studio, recording_of
from recipes.encoder.network import SCORE_WIDTH, VOWEL_WIDTH
from recipes.prosody import fitting, resynthesis
from recipes.prosody.corpora import Corpora, aligned, other_languages

# Each judge's groups of speech, by their share of its training. Negative ones are to be refused.
_ENGLISH = {"speechocean762": 0.14, "natives": 0.03, "american": 0.1, "other-native": 0.08}
_ENGLISH |= {"foreign": 0.05, "south-asian": 0.03, "any accent": 0.03}
_ENGLISH |= {"word list": 0.04, "synthetic": 0.03}
_LANGUAGE = _ENGLISH | {"other": -0.42, "backwards": -0.05}
_DIRECTION = _ENGLISH | {"other": 0.15, "backwards": -0.5}
_ACCENT = {"natives": 0.04, "american": 0.23, "other-native": 0.23, "other": -0.5}

_VOICES = ("Male1", "Male2", "Male3", "Male4", "Female1", "Female2", "Female3")
_REACH = 4
_WINDOW = 16
_TRAINING_DATA = (
    f"{fitting.CORPORA}, the last in English and 50 other languages; some of it played backwards, "
    "cut into word lists or given other rooms and microphones; and eSpeak NG's voices. "
    "English sequences of phones are from those corpora's "
    "texts and CMUdict. No listener rated any of it."
)


@dataclass(frozen=True)
class Speech:
    features: np.ndarray
    group: str
    item: CorpusRecording


def speech(corpora: Corpora) -> Iterator[Speech]:
    """The volunteers' validation speakers are here too, as no others have their accents."""
    studio = Studio(0)
    sources = {
        "speechocean762": (corpora.read("speechocean762", "train", 9), 4),
        "natives": (corpora.read("natives", "train", 2), 2),
        "voices": (corpora.voices("train", "validation"), 1),
        "other": (other_languages(corpora.languages, "train"), 2),
    }
    for source, (items, varied_every) in sources.items():
        for number, item in enumerate(items):
            group = (item.accent or "any accent") if source == "voices" else source
            samples = samples_of(item)
            yield from _heard(samples, group, item)
            if number % varied_every == 0:
                samples = studio.varied(samples, 0.88, 1.14)
                yield from _heard(samples, group, item)
            if number % 7 == 0:
                yield from _heard(samples[::-1], "backwards", item)
            if number % 13 == 1 and item.text:
                listed = _as_word_list(samples, item.text, studio.rng)
                yield from _heard(listed, "word list", replace(item, words=[]))


def synthetic_speech(corpora: Corpora) -> Iterator[Speech]:
    """eSpeak's voices, which would otherwise pass for speech played backwards."""
    rng = np.random.default_rng(0)
    for number, item in enumerate(corpora.read("speechocean762", "train", 3)):
        accent = rng.choice(["English (America)", "English (Great Britain)"])
        voice = call("Create SpeechSynthesizer", str(accent), str(rng.choice(_VOICES)))
        pitch, pace = rng.uniform(0.8, 1.3), rng.uniform(90, 190)
        call(voice, "Speech output settings", SAMPLING_RATE, 0.01, pitch, 1.0, pace, "IPA")
        samples = call(voice, "To Sound", item.text, "no")[0].values[0]
        samples = resynthesis.with_range(samples, 0.5) if number % 5 == 0 else samples
        yield from _heard(samples, "synthetic", item)
        if number % 4 == 0:
            yield from _heard(samples[::-1], "backwards", item)


def _heard(samples: np.ndarray, group: str, item: CorpusRecording) -> Iterator[Speech]:
    """With no text, and with its text."""
    recording = recording_of(samples)
    read = aligned(recording, item.text) if item.text else None
    for found in (alignment.recognise(recording), read):
        if found and found.phones:
            features = sound_features(recording.frames, found.phones).astype(np.float16)
            yield Speech(features, group, item)


def _as_word_list(samples: np.ndarray, text: str, rng: np.random.Generator) -> np.ndarray:
    """The longest words, shuffled, with pauses between them."""
    said = aligned(recording_of(samples), text)
    if not said:
        return samples
    words = sorted(said.words, key=lambda word: -word.duration)[:6]
    parts = (
        samples[round(words[n].start * SAMPLING_RATE) : round(words[n].end * SAMPLING_RATE)]
        for n in rng.permutation(len(words))
    )
    joined = np.concatenate([np.pad(part, SAMPLING_RATE // 6) for part in parts])
    return joined + rng.normal(0, samples.std() / 100, len(joined))


class _Phonotactics(nn.Module):
    """Guesses each phone from those around it, as only English words allow."""

    prior: Tensor

    def __init__(self, phones: Tensor) -> None:
        super().__init__()
        counts = torch.bincount(phones, minlength=len(CLASSES)) + 1
        self.register_buffer("prior", (counts / counts.sum()).log())
        self.embed = nn.Linear(len(CLASSES), 24, bias=False)
        self.guess = nn.Sequential(
            nn.Linear(2 * _REACH * 24, 384),
            nn.GELU(),
            nn.Linear(384, 128),
            nn.GELU(),
            nn.Linear(128, len(CLASSES)),
        )

    def forward(self, posteriors: Tensor) -> Tensor:
        return self.guess(_around(self.embed(posteriors), _REACH, own=False)).log_softmax(-1)

    def fit_of(self, posteriors: Tensor) -> Tensor:
        """How much likelier each phone is here than anywhere, and how clearly it was heard."""
        heard = functional.normalize(posteriors * (torch.arange(len(CLASSES)) > 0), p=1, dim=-1)
        sharp = functional.normalize(heard.square(), p=1, dim=-1)
        gain = self(sharp) - self.prior
        columns = (
            ((heard * gain.exp()).sum(-1) + 0.02).log(),
            (sharp * gain.clamp(min=-4)).sum(-1),
            heard.amax(-1),
            (heard * (heard + 1e-6).log()).sum(-1),
        )
        return torch.stack(columns, dim=-1)


class _Judge(nn.Module):
    """A logit for each phone, from some columns of it and of its neighbours."""

    def __init__(self, columns: slice, reach: int) -> None:
        super().__init__()
        self.columns, self.reach = columns, reach
        self.own = nn.Sequential(nn.Linear(columns.stop - columns.start, 64), nn.GELU())
        self.weigh = nn.Sequential(
            nn.Dropout(0.2), nn.Linear((2 * reach + 1) * 64, 64), nn.GELU(), nn.Linear(64, 1)
        )

    def forward(self, rows: Tensor) -> Tensor:
        return self.weigh(_around(self.own(rows[..., self.columns]), self.reach))[..., 0]


class _Likeness(nn.Module):
    """A judge of sounds takes a strong accent for its language, so one of sequences has a vote."""

    def __init__(self, phonotactics: _Phonotactics, examples: Sequence[Tensor]) -> None:
        super().__init__()
        self.phonotactics = phonotactics
        self.standardised = fitting.Standardised(torch.cat([self.widened(x) for x in examples]))
        phones = 4 + len(CLASSES)
        top, width = phones + SCORE_WIDTH, phones + SCORE_WIDTH + VOWEL_WIDTH
        self.sequences, self.sounds = _Judge(slice(0, phones), 1), _Judge(slice(0, top), 1)
        self.direction, self.accent = _Judge(slice(0, width), 1), _Judge(slice(top, width), 0)

    @torch.no_grad()
    def widened(self, features: Tensor) -> Tensor:
        return torch.cat([self.phonotactics.fit_of(features[:, : len(CLASSES)]), features], dim=1)

    def forward(self, features: Tensor) -> Tensor:
        rows = self.standardised(self.widened(features))
        english = (self.sequences(rows) + self.sounds(rows)) / 2
        return torch.stack([english, self.direction(rows), self.accent(rows)], dim=1)


def likeness_model(
    examples: Sequence[Speech], sentences: Iterable[str]
) -> tuple[onnx.ModelProto, Card]:
    torch.manual_seed(0)
    features = [torch.tensor(example.features).float() for example in examples]
    network = _Likeness(_fit_phonotactics(sentences), features[::5])
    rows = torch.cat([network.standardised(network.widened(x)) for x in features])
    for judge, shares in (
        (network.sequences, _LANGUAGE),
        (network.sounds, _LANGUAGE),
        (network.direction, _DIRECTION),
        (network.accent, _ACCENT),
    ):
        _fit_judge(judge, rows, examples, shares)
    graph = from_torch(network, {"features": features[0]}, ["logits"], {"features": [0]})
    labels = ("english", "forwards", "native")
    card = Card("likeness", "capt", FEATURES, labels, {}, _TRAINING_DATA, fitting.LICENCE)
    return graph, replace(card, encoder=encoder_name())


def _fit_phonotactics(sentences: Iterable[str]) -> _Phonotactics:
    rng = np.random.default_rng(0)
    words = (in_cmudict(word) for text in sentences for word in re.findall("[a-z']+", text.lower()))
    labels = (label for ways in words if ways for label in ways[rng.integers(len(ways))])
    phones = torch.tensor([CLASSES.index("AX" if x == "AH0" else x.rstrip("012")) for x in labels])
    network = _Phonotactics(phones)

    def loss(starts: Tensor) -> Tensor:
        said = phones[starts[:, None] + torch.arange(40)]
        misheard = phones[torch.randint(len(phones), said.shape)]
        heard = torch.where(torch.rand(said.shape) < 0.1, misheard, said)
        guesses = network(functional.one_hot(heard, len(CLASSES)).float())
        return functional.nll_loss(guesses.flatten(0, 1), said.flatten())

    fitting.fit(network, torch.randint(len(phones) - 40, (5000, 24)), loss)
    return network


def _fit_judge(
    judge: _Judge, rows: Tensor, examples: Sequence[Speech], shares: Mapping[str, float]
) -> None:
    """The mean over a run of phones must be right, and not each phone."""
    sizes = Counter(example.group for example in examples)
    signed = torch.tensor([shares.get(x.group, 0) / sizes[x.group] for x in examples])
    lengths = torch.tensor([len(example.features) for example in examples])
    firsts = lengths.cumsum(0) - lengths

    def loss(batch: Tensor) -> Tensor:
        length = lengths[batch, None]
        places = (torch.rand(length.shape) * (length - _WINDOW + 1).clamp(min=1)).long()
        x = rows[firsts[batch, None] + (places + torch.arange(_WINDOW)) % length]
        logits = judge(x + 0.4 * torch.randn_like(x)).mean(1)
        return functional.binary_cross_entropy_with_logits(logits, (signed[batch] > 0).float())

    fitting.fit(judge, fitting.drawn(signed.abs().tolist(), 1500, 48), loss)


def _around(rows: Tensor, reach: int, own: bool = True) -> Tensor:
    """Each row beside its neighbours."""
    wide = functional.pad(rows, (0, 0, reach, reach))
    shifts = (n for n in range(2 * reach + 1) if own or n != reach)
    return torch.cat([wide[..., n : n - 2 * reach or None, :] for n in shifts], dim=-1)
