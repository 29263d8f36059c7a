"""Changes to a clip that keep its labels true: cuts, swapped vowels and wrong targets."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from praat_capt.inference.frames import CLASSES
from praat_capt.phones import VOWELS
from recipes.encoder.clips import Clip, is_vowel, pause
from recipes.encoder.spectrum import HOP, RATE

# Phones that a listener could take for each other make poor examples of an error.
_ALIKE = [{"AX", "AH", "IH", "UH", "ER"}, {"AA", "AO"}, {"AX", "EH"}, {"S", "Z"}, {"T", "D"}]
DISTINCT = np.array(
    [[a != b and not any({a, b} <= group for group in _ALIKE) for b in CLASSES] for a in CLASSES]
)
_SHORTEST_DONOR_S = 0.025
_LOUD = 0.02  # within 17 dB of the loudest vowels
# Experts gave an utterance about one point less for each point off its words' mean.
UTTERANCE_LOSS = np.array([0.9, 1.0, 0.2, 0.2], np.float32)


def cut(clip: Clip, start: float, end: float) -> Clip:
    segments = clip.segments[(clip.segments["end"] > start) & (clip.segments["start"] < end)]
    for edge in ("start", "end"):
        segments[edge] = np.clip(segments[edge], start, end) - start
    return replace(clip, samples=_between(clip, start, end), segments=segments)


def padded(clip: Clip, before_s: float, after_s: float) -> Clip:
    """With digital silence round it."""
    inner = clip.segments.copy()
    inner["start"] += before_s
    inner["end"] += before_s
    end = inner["end"][-1]
    samples = np.pad(clip.samples, (round(before_s * RATE), round(after_s * RATE)))
    segments = np.concatenate([pause(0, before_s), inner, pause(end, end + after_s)])
    return replace(clip, samples=samples, segments=segments)


def with_loud_pauses_doubted(clip: Clip) -> Clip:
    """pocketsphinx calls a learner's speech a pause when it does not match the text."""
    power = clip.samples[: len(clip.samples) // HOP * HOP].reshape(-1, HOP).var(axis=1)
    loud = np.convolve(power > _LOUD * np.percentile(power, 95), np.ones(13), "same") > 0
    changes = (np.flatnonzero(np.diff(loud)) + 1) * HOP / RATE
    parts = []
    for segment in clip.segments:
        if segment["word"] >= 0:
            parts.append(segment[None])
            continue
        inner = changes[(changes > segment["start"]) & (changes < segment["end"])]
        for start, end in pairwise([segment["start"], *inner, segment["end"]]):
            middle = min(int((start + end) / 2 * RATE / HOP), len(loud) - 1)
            parts.append(pause(start, end, trust=float(not loud[middle])))
    return replace(clip, segments=np.concatenate(parts))


class VowelBank:
    """Every speaker's trusted vowels, to be put into their other words."""

    def __init__(self, clips: Iterable[Clip]) -> None:
        self._tokens: dict[str, dict[int, list[np.ndarray]]] = defaultdict(dict)
        for clip in clips:
            found = clip.segments[is_vowel(clip.segments["phone"]) & (clip.segments["trust"] > 0)]
            for start, end, phone in found[["start", "end", "phone"]].tolist():
                if end - start > _SHORTEST_DONOR_S:
                    tokens = self._tokens[clip.corpus + clip.speaker].setdefault(phone, [])
                    tokens.append(_between(clip, start, end))

    def swap(self, clip: Clip, share: float, rng: Generator, same: float = 0.2) -> Clip:
        """Replace a share of the vowels.

        Some get another token of the same vowel, so that a splice does not give a change away.
        """
        bank = self._tokens[clip.corpus + clip.speaker]
        segments = clip.segments.copy()
        chosen = np.flatnonzero(is_vowel(segments["phone"]) & (rng.random(len(segments)) < share))
        if not bank or not len(chosen):
            return clip
        durations = segments["end"] - segments["start"]
        vowels, parts, position = list(bank), [], 0.0
        for n in chosen:
            old = segments[n]
            keep = rng.random() < same and old["phone"] in bank
            phone = old["phone"] if keep else vowels[rng.integers(len(vowels))]
            donor = bank[phone][rng.integers(len(bank[phone]))]
            parts += [_between(clip, position, old["start"]), _faded(donor, rng)]
            position, durations[n] = old["end"], len(donor) / RATE
            old["swapped"], old["phone"], old["trust"] = phone != old["phone"], phone, 1
        segments["end"] = np.cumsum(durations)
        segments["start"] = segments["end"] - durations
        samples = np.concatenate([*parts, clip.samples[round(position * RATE) :]])
        return replace(clip, samples=samples, segments=segments)


def with_wrong_targets(clip: Clip, other: Clip, rng: Generator) -> Clip:
    """As if some words had been misread: one phone of them, or all, with `other`'s in place."""
    segments = clip.segments.copy()
    words = np.unique(segments["word"][segments["word"] >= 0])
    share = rng.choice([0.1, 0.1, 0.25, 0.5, 1.0])
    whole = rng.random() < 0.3 + 0.6 * share
    supply = other.segments["target"][other.segments["word"] >= 0]
    for word in rng.choice(words, max(1, round(share * len(words))), replace=False):
        rows = np.flatnonzero(segments["word"] == word)
        if whole:
            targets = supply.take(rng.integers(len(supply)) + np.arange(len(rows)), mode="wrap")
        else:
            rows = rng.choice(rows, 1)
            vowel = is_vowel(segments["phone"][rows[0]])
            low, high = (1, len(VOWELS) + 1) if vowel else (len(VOWELS) + 1, len(CLASSES))
            targets = rng.integers(low, high, 1)
        wrong = DISTINCT[segments["phone"][rows], targets]
        segments["target"][rows[wrong]] = targets[wrong]
        _lower_scores(segments, word, rows[wrong])
    loss = _mean_word_accuracy(clip.segments) - _mean_word_accuracy(segments)
    return replace(
        clip, segments=segments, scores=np.maximum(clip.scores - loss * UTTERANCE_LOSS, 0)
    )


def _lower_scores(segments: np.ndarray, word: int, wrong: np.ndarray) -> None:
    if len(wrong):
        rows = segments["word"] == word
        segments["score"][wrong] = 0.1
        ceiling = 1 + 5 * (1 - len(wrong) / rows.sum())
        for name in ("word_total", "word_accuracy"):
            segments[name][rows] = np.minimum(segments[name][rows], ceiling)


def _mean_word_accuracy(segments: np.ndarray) -> float:
    words, firsts = np.unique(segments["word"], return_index=True)
    return segments["word_accuracy"][firsts[words >= 0]].mean()


def _between(clip: Clip, start: float, end: float) -> np.ndarray:
    return clip.samples[round(start * RATE) : round(end * RATE)]


def _faded(samples: np.ndarray, rng: Generator) -> np.ndarray:
    ramp = np.arange(1, len(samples) + 1, dtype=np.float32) / rng.choice([1, 1, 30, 80])
    return samples * np.minimum(1, np.minimum(ramp, ramp[::-1]))
