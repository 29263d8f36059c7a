"""A figure as SVG for the report, and as a file for a journal."""

import io
from html import escape
from pathlib import Path

from praat_capt.errors import UsageError
from praat_capt.figures.drawing import Figure, Shape
from praat_capt.ownership import OutputFolder

DPI = 600
FORMATS = (".pdf", ".png", ".svg")

_POINTS_PER_INCH = 72
_DASHES = (3, 2)
_BELOW_MIDDLE = 0.35
"""Where a text's baseline lies, in ems."""


def svg(figure: Figure, name: str) -> str:
    """An element for a page. `name` is what a screen reader calls it."""
    box = f"0 0 {figure.width:.0f} {figure.height:.0f}"
    elements = "".join(map(_element, figure.shapes))
    return (
        f'<svg viewBox="{box}" role="img" aria-label="{escape(name)}" fill="none" '
        f'font-size="{figure.font:g}" text-anchor="middle">{elements}</svg>'
    )


def save(figure: Figure, path: Path) -> list[Path]:
    """Write the format that the name's ending says. Gives the backups that were made."""
    if path.suffix.lower() not in FORMATS:
        raise UsageError(f"{path}: a figure's name ends in {', '.join(FORMATS)}. Change it.")
    folder, content = OutputFolder(path.parent), _drawn(figure, path.suffix.lower()[1:])
    with folder.replacing(path.name) as file:
        file.write(content)
    return folder.backups


def _element(shape: Shape) -> str:
    (x, y), (x2, y2), colour = shape.points[0], shape.points[-1], shape.colour
    if shape.kind == "dot":
        return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{shape.size:.1f}" fill="{colour}"/>'
    if shape.kind == "box":
        return f'<path d="M{x:.1f} {y:.1f}H{x2:.1f}V{y2:.1f}H{x:.1f}" fill="{colour}"/>'
    if shape.kind == "text":
        how = {"left": ' text-anchor="start"', "right": ' text-anchor="end"'}.get(shape.anchor, "")
        how += f' transform="rotate(-90 {x:.0f} {y:.0f})"' * shape.is_upright
        baseline = y + _BELOW_MIDDLE * shape.size
        return (
            f'<text x="{x:.0f}" y="{baseline:.0f}" fill="{colour}"{how}>{escape(shape.text)}</text>'
        )
    path = " ".join(f"{x:.1f} {y:.1f}" for x, y in shape.points)
    dashes = ' stroke-dasharray="{} {}"'.format(*_DASHES) * (shape.kind == "dashes")
    return f'<path d="M{path}" stroke="{colour}" stroke-width="{shape.size:.1f}"{dashes}/>'


def _drawn(figure: Figure, file_format: str) -> bytes:
    import matplotlib  # slow, and only files need it
    from matplotlib import figure as figures
    from matplotlib import lines, patches

    page = figures.Figure((figure.width / _POINTS_PER_INCH, figure.height / _POINTS_PER_INCH))
    axes = page.add_axes((0, 0, 1, 1), xlim=(0, figure.width), ylim=(figure.height, 0))
    axes.set_axis_off()
    for shape in figure.shapes:
        (x, y), (x2, y2) = shape.points[0], shape.points[-1]
        look: dict = {"color": shape.colour, "zorder": 1}
        if shape.kind == "dot":
            axes.add_artist(patches.Circle((x, y), shape.size, linewidth=0, **look))
        elif shape.kind == "box":
            axes.add_artist(patches.Rectangle((x, y), x2 - x, y2 - y, linewidth=0, **look))
        elif shape.kind == "text":
            look |= {
                "ha": shape.anchor.replace("centre", "center"),
                "rotation": 90 * shape.is_upright,
            }
            look |= {"va": "baseline", "rotation_mode": "anchor", "parse_math": False}
            drop = _BELOW_MIDDLE * shape.size
            x, y = (x + drop, y) if shape.is_upright else (x, y + drop)
            axes.text(x, y, shape.text, size=shape.size, **look)
        else:
            look["dashes"] = [n / shape.size for n in _DASHES] if shape.kind == "dashes" else []
            xs, ys = zip(*shape.points, strict=True)
            axes.add_artist(lines.Line2D(xs, ys, linewidth=shape.size, **look))
    content = io.BytesIO()
    # Journals refuse the Type 3 fonts that matplotlib would embed.
    with matplotlib.rc_context({"pdf.fonttype": 42, "svg.fonttype": "none"}):
        page.savefig(content, format=file_format, dpi=DPI)
    return content.getvalue()
