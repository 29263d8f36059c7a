"""An endless, seeded supply of training batches."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import soxr
import torch
from numpy.random import Generator

from recipes.encoder import edits
from recipes.encoder.batches import Batch, Example, collate
from recipes.encoder.clips import Clip, is_vowel, pause
from recipes.encoder.nonspeech import nonspeech
from recipes.encoder.spectrum import RATE

_NOISES, _NOISE_S = 400, 8
_CROP_CORPORA = {"librispeech": 0.62, "speechocean762": 0.22, "untranscribed": 0.12, "none": 0.04}
_WORD_CORPORA = {"librispeech": 0.66, "speechocean762": 0.14, "hillenbrand": 0.18, "none": 0.02}
_NATIVE_SHARE = 0.25
_SHORT_SHARE = 0.3
_SWAP_SHARE = 0.45


class Steps(torch.utils.data.Dataset):
    """Each step's batches: stretches of speech, single words, and perhaps sentences to score."""

    def __init__(self, clips: Sequence[Clip], seconds: float, scored: bool, seed: int) -> None:
        self.seconds, self.scored, self.seed = seconds, scored, seed
        self.bank = edits.VowelBank(clips)
        rng = np.random.default_rng(seed)
        self.noises = np.stack([nonspeech(rng, _NOISE_S * RATE) for _ in range(_NOISES)])
        sounds = [*(3000 * self.noises), *np.zeros_like(self.noises[:20])]
        silent = pause(0, _NOISE_S)
        self.by_corpus = {"none": [Clip(x, silent, np.zeros(4), "none", "") for x in sounds]}
        for clip in sorted(clips, key=lambda clip: len(clip.samples)):
            self.by_corpus.setdefault(clip.corpus, []).append(clip)

    def __getitem__(self, step: int) -> dict[str, Batch]:
        rng = np.random.default_rng([self.seed, step])
        length_s = rng.choice([2.2, 3.5, 6.0, 9.0])
        crops = [self._crop(rng, length_s) for _ in range(round(0.5 * self.seconds / length_s))]
        words = [self._word(rng) for _ in range(round(0.15 * self.seconds))]
        batches = {"crops": crops, "words": words}
        if self.scored:
            batches["sentences"] = self._sentences(rng)
        return {name: collate(examples, rng) for name, examples in batches.items()}

    def _pick(self, rng: Generator, shares: dict[str, float]) -> Clip:
        names = [name for name in shares if name in self.by_corpus]
        weights = np.array([shares[name] for name in names])
        clips = self.by_corpus[names[rng.choice(len(names), p=weights / weights.sum())]]
        return clips[rng.integers(len(clips))]

    def _crop(self, rng: Generator, length_s: float) -> Example:
        clip = self._pick(rng, _CROP_CORPORA)
        start = rng.uniform(0, max(0, len(clip.samples) / RATE - 0.7 * length_s))
        clip = edits.cut(clip, start, start + 1.1 * length_s)
        clip = self.bank.swap(clip, _SWAP_SHARE * rng.choice([0, 0.4, 1, 1.6, 2]), rng)
        clip = edits.padded(_at_speed(clip, rng.uniform(0.88, 1.18)), rng.choice([0, 0.25]), 0)
        tempo = np.exp(rng.normal(0.08, 0.15))
        clip = edits.cut(clip, 0, length_s / max(tempo, 1))
        return Example(clip, _uneven(clip, tempo, rng))

    def _word(self, rng: Generator) -> Example:
        clip = self._pick(rng, _WORD_CORPORA)
        speed = rng.uniform(0.9, 1.15)
        tempo = speed * np.exp(rng.normal(0, 0.08))
        if clip.corpus != "hillenbrand":
            clip = _one_word(clip, rng)
            clip = self.bank.swap(clip, _SWAP_SHARE, rng)
            if clip.corpus == "librispeech":
                vowels = is_vowel(clip.segments["phone"])
                tempo = np.where(vowels, rng.uniform(1, 2.6), rng.uniform(1, 1.5))
        example = Example(_at_speed(clip, speed), tempo)
        stretch = tempo * np.ones(len(clip.segments)) / max(1, example.edges()[1][-1] / 0.9)
        return Example(edits.padded(example.clip, rng.uniform(0.05, 0.3), 0), np.r_[1, stretch, 1])

    def _sentences(self, rng: Generator) -> list[Example]:
        """Learners' sentences of about one length, and a few natives' cut to match."""
        learners = self.by_corpus["speechocean762"]
        band = np.array_split(np.arange(len(learners)), 5)[rng.integers(5)]
        length_s = len(learners[band[len(band) // 2]].samples) / RATE
        examples = []
        for _ in range(max(2, round(0.06 * self.seconds + 0.25 * self.seconds / length_s))):
            native = rng.random() < _NATIVE_SHARE
            clip = learners[rng.choice(band)]
            if native:
                wanted_s = rng.uniform(0, 1.5) if rng.random() < _SHORT_SHARE else length_s
                clip = _some_words(self._pick(rng, {"librispeech": 1}), wanted_s, rng)
            has_text = rng.random() > 0.4
            if has_text and rng.random() < (0.5 if native else 0.08):
                clip = edits.with_wrong_targets(clip, self._pick(rng, {"librispeech": 1}), rng)
            speed = rng.uniform(0.9, 1.2 if native else 1.12)
            clip = _reframed(_at_speed(clip, speed), rng)
            tempo = speed * (_casual(clip, rng) if native else np.exp(rng.normal(0, 0.03)))
            examples.append(Example(clip, tempo, has_text, has_text and rng.random() > 0.08))
        return examples


def _at_speed(clip: Clip, speed: float) -> Clip:
    """Played faster, which raises pitch and formants as in a smaller speaker."""
    segments = clip.segments.copy()
    segments["start"] /= speed
    segments["end"] /= speed
    samples = soxr.resample(clip.samples.astype(np.float32), RATE * speed, RATE, "LQ")
    return replace(clip, samples=samples, segments=segments)


def _uneven(clip: Clip, tempo: float, rng: Generator) -> np.ndarray:
    stretch = np.exp(rng.normal(0, rng.choice([0, 0.15]), len(clip.segments)))
    durations = clip.segments["end"] - clip.segments["start"]
    return tempo * stretch * durations.sum() / (durations @ stretch)


def _casual(clip: Clip, rng: Generator) -> np.ndarray:
    """Natives talk faster or slower than they read aloud, and swallow some sounds."""
    swallowed = rng.random(len(clip.segments)) < rng.choice([0, 0.15])
    return rng.uniform(0.75, 1.25) * np.where(swallowed, 0.35, 1)


def _one_word(clip: Clip, rng: Generator) -> Clip:
    vowels = clip.segments[is_vowel(clip.segments["phone"])]
    if not len(vowels):
        return edits.cut(clip, 0, 0.8)
    # Long vowels are the ones most like those of a word said alone.
    durations = (vowels["end"] - vowels["start"]).astype(float)
    word = vowels["word"][rng.choice(len(vowels), p=durations / durations.sum())]
    phones = clip.segments[clip.segments["word"] == word]
    return edits.cut(clip, phones["start"][0], min(phones["end"][-1], phones["start"][0] + 0.8))


def _some_words(clip: Clip, length_s: float, rng: Generator) -> Clip:
    spoken = clip.segments[clip.segments["word"] >= 0]
    firsts = np.flatnonzero(np.diff(spoken["word"], prepend=-1))
    starts, ends = spoken["start"][firsts], spoken["end"][np.r_[firsts[1:] - 1, -1]]
    first = rng.integers(max(1, np.searchsorted(starts, ends[-1] - 0.7 * length_s)))
    last = max(first, np.searchsorted(ends, starts[first] + 0.75 * length_s) - 1)
    return edits.cut(clip, starts[first], ends[last])


def _reframed(clip: Clip, rng: Generator) -> Clip:
    """With more or less silence round the speech, which must not change its scores."""
    spoken = clip.segments[clip.segments["word"] >= 0]
    start = max(0, spoken["start"][0] - rng.uniform(0, 0.8))
    trimmed = edits.cut(clip, start, spoken["end"][-1] + rng.uniform(0, 0.8))
    return edits.padded(trimmed, rng.uniform(0.05, 0.3), 0.05)
