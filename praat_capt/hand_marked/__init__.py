"""Tiers whose labels are not phone symbols: telling them, and finding the sounds that they mark."""

from praat_capt.hand_marked.judging import doubts, judged
from praat_capt.hand_marked.tokens import HandMarks, read_marks

__all__ = ["HandMarks", "doubts", "judged", "read_marks"]
