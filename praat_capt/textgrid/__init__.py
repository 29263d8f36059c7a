"""TextGrids: reading and writing them, and finding who says what in them."""

from praat_capt.textgrid.given import given_transcription
from praat_capt.textgrid.grid import Grid, Tier
from praat_capt.textgrid.label_map import read_label_map
from praat_capt.textgrid.reading import read_grid
from praat_capt.textgrid.speakers import SpeakerTiers, find_speakers
from praat_capt.textgrid.transcribing import transcribe
from praat_capt.textgrid.writing import grid_bytes, grid_pieces, to_parselmouth, to_tgt, write_grid

__all__ = [
    "Grid",
    "SpeakerTiers",
    "Tier",
    "find_speakers",
    "given_transcription",
    "grid_bytes",
    "grid_pieces",
    "read_grid",
    "read_label_map",
    "to_parselmouth",
    "to_tgt",
    "transcribe",
    "write_grid",
]
