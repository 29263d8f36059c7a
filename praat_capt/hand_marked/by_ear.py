"""The sounds inside an item, from a recogniser that knows only English."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from praat_capt.hand_marked.hidden_stops import UNLIKELY, chance_of_stop
from praat_capt.hand_marked.makeup import VOWEL_LIKE
from praat_capt.languages import Language
from praat_capt.phones import SONORANTS
from praat_capt.recording import Recording
from praat_capt.transcription import Phone, Transcription

_STOP_ONSET = re.compile(r"[ptkbdgɡ][hʰʱ]?[aeiouəɛɔɑ][^\W\d_]*", re.IGNORECASE)
_BURST_S = 0.015
_LONGEST_RELEASE_S = 0.08
_AS_LOUD = 0.3
"""Of the vowel's power: 5 dB less."""


def sounds_of(heard: Transcription, recording: Recording, language: Language) -> list[Phone]:
    """Without targets. A foreign [o] passes for a dark L, an initial [t̪] for DH, and [r] for D."""
    sounds = [replace(phone, target="", stress=None) for phone in heard.phones]
    if language.in_arpabet:
        return sounds
    for n, sound in enumerate(list(sounds)):
        if sound.label == "DH" and not sound.before:
            sounds[n] = replace(sound, kind="stop")
        elif sound.kind == "stop" and chance_of_stop(recording.frames, sound) < UNLIKELY:
            sounds[n] = replace(sound, kind="other")
        elif _is_vowel(sounds, n, recording):
            sounds[n] = replace(sound, kind="vowel")
    return sounds


def with_spelt_onset(sounds: Sequence[Phone], word: str) -> list[Phone]:
    """With the stop that a word is spelt with, since a weak burst after silence goes unheard."""
    first = next((n for n, sound in enumerate(sounds) if sound.kind == "vowel"), None)
    if first is None or not _STOP_ONSET.fullmatch(word) or sounds[0].before:
        return list(sounds)
    onset, vowel = sounds[:first], sounds[first]
    noise_s = sum(sound.duration for sound in onset if sound.label not in SONORANTS)
    if noise_s > _LONGEST_RELEASE_S or any(sound.kind == "stop" for sound in onset):
        return list(sounds)
    edge = vowel.start if onset else vowel.start + min(_BURST_S, vowel.duration / 4)
    stop = Phone(min(sounds[0].start, edge - 2 * _BURST_S), edge, kind="stop", after=vowel.label)
    return [stop, replace(vowel, start=edge), *sounds[first + 1 :]]


def _is_vowel(sounds: Sequence[Phone], n: int, recording: Recording) -> bool:
    """Whether a liquid or glide is a syllable's peak, or the greater part of one."""
    sound = sounds[n]
    if sound.label not in VOWEL_LIKE or (sound.after and sounds[n + 1].kind == "vowel"):
        return False
    if not sound.before or sounds[n - 1].kind != "vowel":
        return sound.after not in VOWEL_LIKE
    vowel = sounds[n - 1]
    spans = (sound.start, sound.middle), (vowel.start, vowel.end)  # its end may fade
    power, vowel_power = (np.var(recording.samples(*span)) for span in spans)
    return sound.duration > vowel.duration and bool(power > _AS_LOUD * vowel_power)


def with_vowels_joined(sounds: Sequence[Phone]) -> list[Phone]:
    """Touching vowels are one, since a foreign one is often heard as two."""
    joined = list(sounds[:1])
    for sound in sounds[1:]:
        if sound.kind == joined[-1].kind == "vowel" and sound.before:
            joined[-1] = replace(joined[-1], end=sound.end, after=sound.after)
        else:
            joined.append(sound)
    return joined
