"""Transcript or bare sound to words and phones."""

from praat_capt.alignment.aligning import align
from praat_capt.alignment.recognition import recognise

__all__ = ["align", "recognise"]
