"""What becomes of each tier. Those of style, condition and the like become the tables' columns."""

from collections.abc import Mapping, Sequence

from praat_capt.tasks.table import REFINED_TIER, REVIEW_TIER, TIERS
from praat_capt.textgrid.grid import Grid, Tier
from praat_capt.textgrid.label_map import map_key
from praat_capt.textgrid.speakers import SpeakerTiers


def other_tiers(grid: Grid, speaker: SpeakerTiers) -> dict[str, Tier]:
    """By their columns' names: all but the speaker's phones and words, and others' speech."""
    own = *speaker.joined, *speaker.marked, speaker.phones, speaker.words
    columns: dict[str, Tier] = {}
    for number, tier in enumerate(grid.tiers, 1):
        is_ours = any(name in tier.name.lower() for name in (*TIERS, REFINED_TIER, REVIEW_TIER))
        if not is_ours and not any(tier is used for used in (*own, *speaker.others_tiers)):
            column = f"tier_{' '.join(map_key(tier.name).split()) or number}"
            while column in columns:
                column += f"_{number}"
            columns[column] = tier
    return columns


def how_read(
    speaker: SpeakerTiers, phone_set: str, of_marks: Sequence[str], columns: Mapping[str, Tier]
) -> str:
    """In one line. `of_marks` is how each hand-marked tier was read."""
    phones = speaker.joined or filter(None, [speaker.phones])
    parts = [f'"{tier.name}" holds phones ({phone_set})' for tier in phones]
    is_aligned = not speaker.phones and not speaker.marked
    if text := speaker.words or (speaker.utterances if is_aligned else None):
        held = "words" if speaker.words else "text"
        parts.append(f'"{text.name}" holds {held}{" to align" * is_aligned}')
    rest = ", ".join(name for name, tier in columns.items() if not text or tier.name != text.name)
    others = [f"other tiers are in {rest}"] if rest else []
    return "; ".join([*parts, *of_marks, *others])
