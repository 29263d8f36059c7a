"""A lab's own phone labels."""

from pathlib import Path

from praat_capt.errors import CaptError
from praat_capt.files import composed, read_table
from praat_capt.phones.labels import is_pause, parse


def read_label_map(path: str | Path) -> dict[str, str]:
    """A `label,phone` table. Each phone is ARPAbet or IPA, or empty for a label to pass over."""
    mapping: dict[str, str] = {}
    for row in read_table(path, ("label", "phone")):
        label, phone = row["label"], row["phone"]
        place = f"{path}, line {row.line}"
        if not label:
            raise CaptError(f"{place} has no label. Add it, or remove the row.")
        if not is_pause(phone) and parse(phone, "ipa") is None:
            raise CaptError(f'{place}: "{phone}" is not a phone. Write it in ARPAbet or IPA.')
        if mapping.setdefault(label, phone) != phone:
            raise CaptError(f'{place}: "{label}" is mapped twice. Remove one of the rows.')
    return mapping


def map_key(label: str) -> str:
    """A tier's label as a label map holds it."""
    return composed(label.strip())
