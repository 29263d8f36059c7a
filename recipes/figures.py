"""The figures on a shipped model's card."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import onnx

from praat_capt.inference.card import METADATA_KEY, Card
from praat_capt.research.training.export import save_model


def add_figures(path: Path, figures: Mapping[str, str]) -> None:
    """Record held-out figures, which can only be measured once the file exists."""
    model = onnx.load(path)
    text = next(entry.value for entry in model.metadata_props if entry.key == METADATA_KEY)
    save_model(model, replace(Card.from_json(text, str(path)), figures=dict(figures)), path)
