"""What a model says about itself, stored as JSON in its ONNX metadata."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any

from praat_capt.errors import UsageError

METADATA_KEY = "praat_capt"
FORMAT = 2
FIRST_ENCODER = "capt-0.1.0"
"""What a card of format 1, which names no encoder, means."""


@dataclass(frozen=True)
class Card:
    task: str
    name: str
    features: str
    """The feature set that the model reads, by its name in the task's package."""
    labels: tuple[str, ...] = ()
    settings: dict[str, Any] = field(default_factory=dict)
    """Whatever the feature set needs, such as a segment length or training statistics."""
    training_data: str = ""
    licence: str = ""
    figures: dict[str, str] = field(default_factory=dict)
    """Held-out figures, each as a test's name and its result."""
    encoder: str = FIRST_ENCODER
    """The embedding space that the model reads or, if it is the encoder, gives.

    It names the outputs' values and not a file: an encoder that only gains outputs keeps its name.
    """

    @property
    def reads_encoder(self) -> bool:
        return self.features.startswith("encoder-")

    def to_json(self) -> str:
        fields = {"format": FORMAT, **asdict(self)}
        if not self.reads_encoder and self.task != "encoder":
            del fields["encoder"]
        return json.dumps(fields, ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str, source: str) -> "Card":
        """Read a card. `source` names its file in messages."""
        try:
            fields = json.loads(text)
            if fields.pop("format") > FORMAT:
                raise UsageError(f"{source}: this model has a newer format. Upgrade praat-capt.")
            shaped = {name: dict(fields[name]) for name in ("settings", "figures")}
            return cls(**{**fields, **shaped, "labels": tuple(fields["labels"])})
        except (ValueError, KeyError, TypeError, AttributeError):
            raise UsageError(
                f"{source}: it has no praat-capt model card, or a damaged one. "
                "Use a model made by `praat-capt train`."
            ) from None
