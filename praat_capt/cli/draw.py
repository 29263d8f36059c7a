"""`praat-capt draw`: a figure of a results folder."""

from pathlib import Path
from typing import Any

import click

from praat_capt.cli.options import list_option
from praat_capt.figures import rendering
from praat_capt.figures.choosing import KINDS, FigureOptions, folder_figure
from praat_capt.figures.drawing import Figure
from praat_capt.figures.vowels import LAYERS, SCALES, VowelOptions
from praat_capt.settings import listed

_POINTS_PER_MM = 72 / 25.4
_MM = click.FloatRange(50, 400)


@click.command("draw")
@click.argument("kind", type=click.Choice(KINDS, case_sensitive=False))
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "-o",
    "--output",
    "outputs",
    type=click.Path(dir_okay=False, path_type=Path),
    multiple=True,
    metavar="FILE",
    help="A .pdf, .png or .svg; can be repeated. By default, KIND.pdf and KIND.png in DIR.",
)
@click.option("--scale", type=click.Choice(list(SCALES), case_sensitive=False), default="hz")
@click.option("--show", default="means,ellipses", metavar="LAYERS", help=f"Of {','.join(LAYERS)}.")
@list_option("--vowels", metavar="KIT,DRESS,...", help="Only these classes.")
@click.option("--by", metavar="COLUMN", help="Overlay by speaker, group, session or a tier.")
@click.option("--panels", metavar="COLUMN", help="A panel for each value of such a column.")
@click.option("--natives", is_flag=True, help="Add the native reference.")
@click.option("--speaker", "speakers", multiple=True, help="Only this one; can be repeated.")
@click.option("--file", "files", multiple=True, help="Only this recording; can be repeated.")
@click.option("--utterance", default=1, help="For pitch: its number in each recording.")
@click.option("--width", type=_MM, default=140, metavar="MM", help="140 by default.")
@click.option("--height", type=_MM, metavar="MM", help="By default, what the figure needs.")
def command(kind: str, folder: Path, outputs: tuple[Path, ...], **options: Any) -> None:
    """Draw the vowels, the VOTs or a pitch curve of a results folder, as PDF and 600-dpi PNG."""
    width, height = ((options.pop(side) or 0) * _POINTS_PER_MM for side in ("width", "height"))
    which = {name: options.pop(name) for name in ("speakers", "files", "utterance")}
    options |= {name: listed(options[name]) for name in ("show", "vowels")}
    wanted = FigureOptions(kind, VowelOptions(**options), **which)
    figure = folder_figure(folder, wanted, Figure(width, height))
    for path in outputs or (folder / f"{kind}.pdf", folder / f"{kind}.png"):
        for backup in rendering.save(figure, path):
            click.echo(f"{path} was not as praat-capt wrote it. It is kept as {backup}")
        click.echo(f"Wrote {path}")
