"""Figures for the Picture window, as a Table that praat_scripts/procedures/picture.praat draws."""

import re
from collections.abc import Iterator
from itertools import pairwise

from praat_capt.figures import rendering
from praat_capt.figures.choosing import FigureOptions, chosen_figure, folder_figure
from praat_capt.figures.drawing import Figure, Shape
from praat_capt.figures.vowels import LAYERS, VowelOptions
from praat_capt.output.records import tables
from praat_capt.phones.alphabets import from_trigraphs
from praat_capt.plugin import jobs
from praat_capt.plugin.exchange import Cell, Reply, Request
from praat_capt.settings import listed

_COLUMNS = ("kind", "x1", "y1", "x2", "y2", "size", "colour", "text", "anchor", "angle")
_POINTS_PER_INCH = 72


def draw_vowels(request: Request, reply: Reply) -> None:
    _draw_beside_natives("vowels", request, reply)


def draw_vot(request: Request, reply: Reply) -> None:
    _draw_beside_natives("vot", request, reply)


def draw(request: Request, reply: Reply) -> None:
    options = VowelOptions(
        request.text("scale").lower(),
        tuple(layer for layer in LAYERS if layer in request.text("show")),
        request.text("overlay_by") or None,
        request.text("panels_by") or None,
        request.ticked("native_speakers"),
        listed(request.text("vowels")),
    )
    speakers, files = (
        [name.strip() for name in request.text(field).split(",") if name.strip()]
        for field in ("speakers", "recordings")
    )
    kind, utterance = request.text("figure").lower(), int(request.text("utterance"))
    _draw(FigureOptions(kind, options, speakers, files, utterance), request, reply)


def _draw_beside_natives(kind: str, request: Request, reply: Reply) -> None:
    speakers = list(request.given("speaker").values())
    title = "speaker" if speakers else None
    options = VowelOptions(show=("tokens", "means", "ellipses"), panels=title, natives=True)
    _draw(FigureOptions(kind, options, speakers), request, reply)


def _draw(options: FigureOptions, request: Request, reply: Reply) -> None:
    width, height = (float(request.text(side)) * _POINTS_PER_INCH for side in ("width", "height"))
    figure = Figure(width, height)
    if not request.objects and (folder := request.path("results_folder")):
        folder_figure(folder, options, figure)
    elif not _of_selection(options, figure, request, reply):
        return
    rows = [row for shape in figure.shapes for row in _rows(shape)]
    reply.add_table("shapes", _COLUMNS, rows)
    if path := request.file("save_as"):
        formats = [path.suffix] if path.suffix.lower() in rendering.FORMATS else [".pdf", ".png"]
        for file in (path.with_name(path.name.removesuffix(end) + end) for end in formats):
            kept = (f" The earlier one is kept as {copy}" for copy in rendering.save(figure, file))
            reply.inform(f"Wrote {file}.{''.join(kept)}")


def _of_selection(options: FigureOptions, figure: Figure, request: Request, reply: Reply) -> bool:
    done = jobs.run(jobs.selected(request), reply)
    if reply.errors:
        return False
    made = tables(
        [own for _, result in done for own in result.speakers], done[0][0].settings.language.code
    )
    sounds = {
        (own.file, own.speaker.name): pair.labelled.recording.on_channel(own.channel).lagging(
            own.lag_s
        )
        for pair, result in done
        for own in result.speakers
    }
    chosen_figure(
        lambda name: made[name].dicts(),
        lambda row: sounds[row["file"], row["speaker"]],
        options,
        figure,
    )
    return True


def _rows(shape: Shape) -> Iterator[list[Cell]]:
    colour = "{" + ",".join(f"{value / 255:.3f}" for value in bytes.fromhex(shape.colour[1:])) + "}"
    look: list[Cell] = [
        shape.size,
        colour,
        as_typed(shape.text),
        shape.anchor,
        90 * shape.is_upright,
    ]
    ends = pairwise(shape.points) if len(shape.points) > 1 else [(shape.points[0],) * 2]
    for n, (start, end) in enumerate(ends):
        # Praat starts its dashes anew in each piece, so every other piece of a curve is left out.
        is_curve = shape.kind == "dashes" and len(shape.points) > 3
        if not (is_curve and n % 2):
            yield ["line" if is_curve else shape.kind, *start, *end, *look]


def as_typed(text: str) -> str:
    """In a picture, % # ^ and _ switch text styles, as in the X-SAMPA label `p_h`."""
    return re.sub(r"[%#^_$]", r"\\\g<0> ", from_trigraphs(text).replace("\\", r"\bs"))
