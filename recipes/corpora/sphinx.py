"""Machine-made phone boundaries for training, from pocketsphinx."""

import functools
from dataclasses import replace

import numpy as np
import parselmouth
from pocketsphinx import Decoder

from praat_capt.languages.english.lexicon import Pronunciation, pronunciations
from recipes.corpora.manifest import CorpusRecording

_FRAMES_PER_S = 100
_WIDE_BEAM = 1e-100


def with_boundaries(recording: CorpusRecording) -> CorpusRecording:
    """The recording with its phones aligned, or unchanged where pocketsphinx finds no path."""
    decoder = _decoder()
    choices = [
        (tuple(word.phones),) if word.phones else tuple(pronunciations(word.text))
        for word in recording.words
    ]
    samples = parselmouth.Sound(recording.audio).values[0]
    pcm = np.clip(samples * 32768, -32768, 32767).astype(np.int16).tobytes()
    try:
        decoder.set_align_text(" ".join(map(_entry, choices)))
        _decode(decoder, pcm)
        decoder.set_alignment()
        _decode(decoder, pcm)
    except RuntimeError:
        return recording
    found = [
        (word.name, [phone.start for phone in word] + [word.start + word.duration])
        for word in decoder.get_alignment()
        if word.name.startswith("w")
    ]
    if len(found) != len(choices):
        return recording
    words = []
    for word, variants, (name, frames) in zip(recording.words, choices, found, strict=True):
        variant = int(name.partition("(")[2].rstrip(")") or 1) - 1
        edges = [frame / _FRAMES_PER_S for frame in frames]
        words.append(replace(word, phones=list(variants[variant]), edges=edges))
    return replace(recording, words=words)


@functools.cache
def _decoder() -> Decoder:
    beams = dict.fromkeys(("beam", "wbeam", "pbeam"), _WIDE_BEAM)
    return Decoder(lm=None, dict=None, bestpath=False, loglevel="FATAL", **beams)


@functools.cache
def _entry(variants: tuple[Pronunciation, ...]) -> str:
    """Add a set of pronunciations to the decoder's dictionary, and give its name there."""
    name = f"w{_entry.cache_info().currsize}"
    for number, phones in enumerate(variants, 1):
        unstressed = " ".join(phone.rstrip("012") for phone in phones)
        _decoder().add_word(name if number == 1 else f"{name}({number})", unstressed, False)
    return name


def _decode(decoder: Decoder, pcm: bytes) -> None:
    decoder.reinit_feat()  # or the last file's noise estimate shifts this one's boundaries
    decoder.start_utt()
    decoder.process_raw(pcm, full_utt=True)
    decoder.end_utt()
