"""Transcripts as people have them. Importing this loads none of the formats' libraries."""

from praat_capt.transcripts.reading import SUFFIXES, read_transcript
from praat_capt.transcripts.transcript import Cue, Transcript

__all__ = ["SUFFIXES", "Cue", "Transcript", "read_transcript"]
