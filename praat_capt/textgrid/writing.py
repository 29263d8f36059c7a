"""Writing TextGrids, in Praat's long text format and UTF-8, or as other libraries' objects."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import parselmouth

from praat_capt.errors import CaptError
from praat_capt.files import write_atomically
from praat_capt.sharing import portions
from praat_capt.textgrid.grid import Grid, Tier

_PORTION = 500


def write_grid(grid: Grid, path: str | Path) -> None:
    write_atomically(path, *grid_pieces(grid))


def grid_bytes(grid: Grid) -> bytes:
    return b"".join(grid_pieces(grid))


def grid_pieces(grid: Grid) -> Iterator[bytes]:
    """The file, laid out as Praat does it, since many scripts read TextGrids line by line."""
    header = (
        'File type = "ooTextFile"\nObject class = "TextGrid"\n\n'
        f"xmin = {_number(grid.start)} \nxmax = {_number(grid.end)} \n"
        f"tiers? <exists> \nsize = {len(grid.tiers)} \nitem []: \n"
    )
    yield header.encode()
    for n, tier in enumerate(grid.tiers, 1):
        yield from ("".join(part).encode() for part in portions(_tier_text(tier, n), _PORTION))


def to_parselmouth(grid: Grid) -> parselmouth.TextGrid:
    import tempfile

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "annotated.TextGrid"
        path.write_bytes(grid_bytes(grid))
        return parselmouth.read(str(path))


def to_tgt(grid: Grid) -> Any:
    """A tgt.TextGrid. As when tgt reads a file, intervals without a label are left out."""
    import tgt

    made = tgt.TextGrid()
    for tier in grid.tiers:
        kind = tgt.PointTier if tier.is_points else tgt.IntervalTier
        made.add_tier(kind(tier.start, tier.end, tier.name))
        for item in (item for item in tier.intervals if item.label or tier.is_points):
            new = tgt.Point(item.start) if tier.is_points else tgt.Interval(item.start, item.end)
            new.text = item.label  # tgt's constructors strip spaces
            try:
                made.tiers[-1].add_annotation(new)
            except ValueError:
                raise CaptError(
                    f'{grid.name}: intervals of tier "{tier.name}" overlap at {item.start:g} s, '
                    "which tgt cannot hold. Use to_parselmouth()."
                ) from None
    return made


def _tier_text(tier: Tier, number: int) -> Iterator[str]:
    kind, items = ("TextTier", "points") if tier.is_points else ("IntervalTier", "intervals")
    yield (
        f"    item [{number}]:\n"
        f'        class = "{kind}" \n'
        f"        name = {_quoted(tier.name)} \n"
        f"        xmin = {_number(tier.start)} \n"
        f"        xmax = {_number(tier.end)} \n"
        f"        {items}: size = {len(tier.intervals)} \n"
    )
    for n, item in enumerate(tier.intervals, 1):
        if tier.is_points:
            yield (
                f"        points [{n}]:\n"
                f"            number = {_number(item.start)} \n"
                f"            mark = {_quoted(item.label)} \n"
            )
        else:
            yield (
                f"        intervals [{n}]:\n"
                f"            xmin = {_number(item.start)} \n"
                f"            xmax = {_number(item.end)} \n"
                f"            text = {_quoted(item.label)} \n"
            )


def _number(time: float) -> str:
    return repr(float(time)).removesuffix(".0")


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
