"""Vowels that learners add beside a consonant, as in "e-speak", "su-port" and "bed-u"."""

import math

import numpy as np

from praat_capt.inference.frames import CLASSES, STEP_S, VOWEL_COLUMNS, Frames
from praat_capt.languages.norms import Evidence, Norm
from praat_capt.phones import CONSONANTS, VOWELS
from praat_capt.phones.english import NOTHING
from praat_capt.tasks.consonants.records import AddedVowel
from praat_capt.transcription import Phone, Transcription

_SILENCE = CLASSES.index("SIL")
_SHORTEST_ROWS = 3
_REACH_S = 0.12
"""Into a pause."""
_PAUSE_WITHIN_S = 0.3
_WORD_EDGE_S = 0.02
_STRICT_SHARE = 0.6
_LEAST_CLARITY = 0.35
_NO_VOWEL = Norm(NOTHING, frozenset([NOTHING]))
_LEAST_SHARE = 0.003
# A native's way out of the first, or into the second, is itself like a vowel.
_NOT_AFTER = ("R", "L")
_NOT_BEFORE = (*VOWELS, "Y", "W", "HH")


def added_vowel(frames: Frames, transcription: Transcription, index: int) -> AddedVowel | None:
    """The clearest that lies after this consonant, or before an /s/ that starts a cluster."""
    phones, phone = transcription.phones, transcription.phones[index]
    spans = []
    if phone.after and phone.target not in _NOT_AFTER and phone.after not in _NOT_BEFORE:
        spans.append((_middle(phone), _middle(phones[min(index + 1, len(phones) - 1)])))
    elif phone.target not in _NOT_AFTER and _is_at_pause(frames, transcription, index, 1):
        spans.append((_middle(phone), phone.end + _REACH_S))
    is_cluster = phone.target == "S" and phone.after in CONSONANTS
    if is_cluster and _is_at_pause(frames, transcription, index, -1):
        spans.append((phone.start - _REACH_S, _middle(phone)))
    found = filter(None, (_vowel_in(frames, frames.rows(*span)) for span in spans))
    return max(found, key=lambda vowel: vowel.evidence.ratio, default=None)


def _middle(phone: Phone) -> float:
    """In the encoder's frames."""
    return phone.middle + sum(phone.encoder_shifts) / 2


def _is_at_pause(frames: Frames, transcription: Transcription, index: int, side: int) -> bool:
    """A gap in a grid is not enough: it may mark only some phones or words."""
    phones, phone = transcription.phones, transcription.phones[index]
    if phone.word is None:
        return False
    word = transcription.words[phone.word]
    edge, word_edge = (phone.end, word.end) if side > 0 else (phone.start, word.start)
    others = phones[index + 1 : index + 2] if side > 0 else phones[max(index - 1, 0) : index]
    if any(max(other.start - edge, edge - other.end) < _REACH_S for other in others):
        return False
    beyond = frames.rows(*sorted([edge, edge + side * _PAUSE_WITHIN_S]))
    is_silent = frames.log_posteriors[beyond, _SILENCE].max() > np.log(0.5)
    return bool(is_silent and abs(edge - word_edge) < _WORD_EDGE_S)


def _vowel_in(frames: Frames, rows: slice) -> AddedVowel | None:
    strict, lenient = (
        np.exp(posteriors[rows, VOWEL_COLUMNS].astype(np.float32))
        for posteriors in (frames.strict_log_posteriors, frames.log_posteriors)
    )
    if len(strict) < _SHORTEST_ROWS:
        return None
    posteriors = _STRICT_SHARE * strict + (1 - _STRICT_SHARE) * lenient
    shares = posteriors.sum(axis=1)
    clarity = _at_its_clearest(shares)
    if clarity < _LEAST_CLARITY:
        return None
    first, last = rows.start + np.flatnonzero(shares > clarity / 2)[[0, -1]]
    start, end = (round(frames.start + int(row) * STEP_S, 6) for row in (first, last + 1))
    doubt, strict_doubt = (
        -math.log(max(1 - _at_its_clearest(x.sum(axis=1)), _LEAST_SHARE)) for x in (lenient, strict)
    )
    evidence = Evidence(_NO_VOWEL, doubt, strict_doubt, clarity / max(1 - clarity, _LEAST_SHARE))
    return AddedVowel(start, end, VOWELS[posteriors.sum(axis=0).argmax()], evidence=evidence)


def _at_its_clearest(shares: np.ndarray) -> float:
    return float(np.convolve(shares, np.ones(_SHORTEST_ROWS), "valid").max()) / _SHORTEST_ROWS
