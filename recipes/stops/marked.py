"""Stops whose burst and voicing onset were marked by phoneticians, listed in a tokens.csv."""

from dataclasses import dataclass
from pathlib import Path

from praat_capt.files import read_table
from praat_capt.intervals import Interval
from praat_capt.recording import Recording
from recipes.stops.tokens import StopClip

_MARGIN_S = 0.35


@dataclass(frozen=True)
class MarkedStop:
    source: str
    audio: Path
    speaker: str
    language: str
    phone: str
    burst: float
    voicing: float
    aligned: Interval | None
    """Where a forced aligner put the stop."""

    @property
    def vot_ms(self) -> float:
        return (self.voicing - self.burst) * 1000

    @property
    def for_training(self) -> bool:
        """One AutoVOT speaker and Knowles's even-numbered ones. All the rest are held out."""
        if self.source == "knowles":
            return int(self.speaker[:3]) % 2 == 0  # a fourth digit numbers the visit
        return self.source == "autovot_tutorial" and self.speaker == "1054"

    def token(self) -> StopClip:
        """For training, which has only positive VOTs."""
        origin = self.burst - _MARGIN_S
        samples = Recording.open(self.audio).samples(origin, self.voicing + _MARGIN_S)
        burst = _MARGIN_S * 1000
        return StopClip(samples, burst - 120, burst + self.vot_ms + 70, burst, burst + self.vot_ms)


def read_marked(folder: Path) -> list[MarkedStop]:
    columns = ("set", "wav", "speaker", "lang", "phone", "burst_s", "voicing_s", "aligner_start")
    return [
        MarkedStop(
            row["set"],
            folder / row["wav"],
            row["speaker"],
            row["lang"],
            row["phone"],
            float(row["burst_s"]),
            float(row["voicing_s"]),
            Interval(float(row["aligner_start"]), float(row["aligner_end"]))
            if row["aligner_start"]
            else None,
        )
        for row in read_table(folder / "tokens.csv", columns)
    ]
