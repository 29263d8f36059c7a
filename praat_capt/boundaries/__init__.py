"""An aligner's boundaries, moved to where the sound puts them, by the phones' manners alone."""

from praat_capt.boundaries.moving import moves_between, on_landmarks, retimed, with_vowels_from

__all__ = ["moves_between", "on_landmarks", "retimed", "with_vowels_from"]
