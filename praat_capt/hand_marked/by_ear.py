"""The sounds inside an item, from a recogniser that knows only English."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from praat_capt.hand_marked.makeup import VOWEL_LIKE
from praat_capt.languages import Language
from praat_capt.recording import Recording
from praat_capt.transcription import Phone, Transcription

_AS_LOUD = 0.3
"""Of the vowel's power: 5 dB less."""


def sounds_of(heard: Transcription, recording: Recording, language: Language) -> list[Phone]:
    """Without targets. Another language's plain [o] passes for a dark L, so that is put right."""
    sounds = [replace(phone, target="", stress=None) for phone in heard.phones]
    if language.in_arpabet:
        return sounds
    return [
        replace(sound, kind="vowel") if _is_vowel(sounds, n, recording) else sound
        for n, sound in enumerate(sounds)
    ]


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
