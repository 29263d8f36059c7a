"""Labelled tokens of the prepared corpora, measured by the code that annotates."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import numpy as np
from tqdm import tqdm

from praat_capt.pipeline import Take
from praat_capt.recording import Recording
from praat_capt.research.evaluation import levels
from praat_capt.research.evaluation.measuring import tokens_of
from praat_capt.research.evaluation.tokens import Token, grouped
from praat_capt.settings import Settings
from praat_capt.speakers import Speaker
from recipes.corpora.manifest import CorpusRecording, read_manifest
from recipes.corpora.speech import transcription

T = TypeVar("T")

_RECORDINGS_FOR_VOWELS = 12
_RECORDINGS_FOR_STOPS = 40
_TOKENS_PER_VOWEL = 900
_TOKENS_PER_STOP_LABEL = 2000
_SEGMENTS_EACH = 12
_WELL_PRONOUNCED = 7


def measured(takes: Sequence[Take], settings: Settings) -> list[Token]:
    return [token for own in tokens_of(takes, settings) for token in own]


def by_speaker(
    prepared: Path, corpus: str, split: str, most: int | None = None
) -> Iterable[list[Take]]:
    """Each speaker's aligned recordings, or `most` of them."""
    aligned = [item for item in read_manifest(prepared, corpus, split) if item.aligned]
    chosen = at_most(most or len(aligned), aligned, lambda item: item.speaker)
    speakers = grouped(chosen, lambda item: item.speaker).values()
    return map(_takes, tqdm(speakers, corpus, unit="speaker", leave=False, disable=None))


def vowel_tokens(prepared: Path, split: str, features: str, corpora: Sequence[str]) -> list[Token]:
    """Labelled by the dictionary, or by the word that Hillenbrand's talker was asked to say."""
    settings, tokens = Settings(("vowel",), keep_features=features), []
    for corpus in corpora:
        found = []
        for takes in by_speaker(prepared, corpus, split, _RECORDINGS_FOR_VOWELS):
            # A third stand alone, as they will for users who do not say who is speaking.
            alone = len(takes) // 3
            for pooled in (*([take] for take in takes[:alone]), takes[alone:]):
                found += measured(pooled, settings)
        tokens += at_most(_TOKENS_PER_VOWEL, found, lambda token: token.label)
    return tokens


def stop_tokens(prepared: Path, split: str, features: str) -> list[Token]:
    """LibriSpeech's /p t k/, rule-labelled by position and stress."""
    settings = Settings(("aspiration",), keep_features=features)
    speakers = by_speaker(prepared, "librispeech", split, _RECORDINGS_FOR_STOPS)
    tokens = (t for own in speakers for t in measured(own, settings) if t.label and t.examples)
    return at_most(_TOKENS_PER_STOP_LABEL, tokens, lambda token: token.label)


def learner_tokens(prepared: Path, split: str, features: str) -> list[Token]:
    """speechocean762's utterances, without levels, and with some of their segments each."""
    settings, generator = Settings(("proficiency",), keep_features=features), random.Random(0)
    return [
        replace(t, examples=generator.sample(t.examples, min(len(t.examples), _SEGMENTS_EACH)))
        for takes in by_speaker(prepared, "speechocean762", split)
        for t in measured(takes, settings)
    ]


def with_learner_levels(
    tokens: Sequence[Token], prepared: Path, levels_from: str, count: int
) -> list[Token]:
    """Equal levels of speakers, by their fluency, the experts' scores, or all five alike."""
    speakers = grouped(read_manifest(prepared, "speechocean762"), lambda item: item.speaker)
    nativeness, intelligibility = {}, {}
    for speaker, recordings in speakers.items():
        accuracies = np.array([w.scores["accuracy"] for item in recordings for w in item.words])
        nativeness[speaker] = float(np.mean([item.scores["total"] for item in recordings]))
        intelligibility[speaker] = float(np.mean(accuracies >= _WELL_PRONOUNCED))
    measures = {name: levels.fluency_measure(tokens, name) for name in levels.FLUENCY} | {
        "nativeness": [(token.speaker, nativeness[token.speaker]) for token in tokens],
        "intelligibility": [(token.speaker, intelligibility[token.speaker]) for token in tokens],
    }
    names = list(measures) if levels_from == "combined" else [levels_from]
    return levels.with_levels(tokens, measures, dict.fromkeys(names, 1), count)


def at_most(count: int, items: Iterable[T], key: Callable[[T], str]) -> list[T]:
    """A random `count` of each kind, the same ones every time."""
    generator = random.Random(0)
    groups = grouped(items, key).values()
    return [item for group in groups for item in generator.sample(group, min(count, len(group)))]


def _takes(recordings: Sequence[CorpusRecording]) -> list[Take]:
    """Without the speaker's sex, as users need not give it."""
    sounds = (Recording.open(item.audio) for item in recordings)
    return [
        Take(sound, transcription(item), Speaker(item.speaker), item.name)
        for item, sound in zip(recordings, sounds, strict=True)
    ]
