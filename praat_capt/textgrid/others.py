"""The user's other tiers, such as style and condition, which become the tables' columns."""

from praat_capt.tasks.table import TIERS
from praat_capt.textgrid.grid import Grid, Tier
from praat_capt.textgrid.label_map import map_key
from praat_capt.textgrid.speakers import SpeakerTiers


def other_tiers(grid: Grid, speaker: SpeakerTiers) -> dict[str, Tier]:
    """By their columns' names: all but the speaker's phones and words, and others' speech."""
    own = *speaker.joined, speaker.phones, speaker.words
    columns: dict[str, Tier] = {}
    for number, tier in enumerate(grid.tiers, 1):
        is_ours = any(name in tier.name.lower() for name in TIERS)
        if not is_ours and not any(tier is used for used in (*own, *speaker.others_tiers)):
            column = f"tier_{' '.join(map_key(tier.name).split()) or number}"
            while column in columns:
                column += f"_{number}"
            columns[column] = tier
    return columns
