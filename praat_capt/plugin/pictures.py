"""The vowel chart and the VOT chart, with the same tokens and natives as the report's.

A picture is a Table of shapes, which praat_scripts/procedures/picture.praat draws.
"""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass, fields
from itertools import chain, cycle, pairwise

import numpy as np

from praat_capt.errors import CaptError
from praat_capt.languages import Language
from praat_capt.phones.alphabets import from_trigraphs
from praat_capt.pipeline import SpeakerResult
from praat_capt.plugin import jobs
from praat_capt.plugin.exchange import Reply, Request
from praat_capt.report import vot_chart, vowel_chart
from praat_capt.report.reference import (
    MONOPHTHONGS,
    reference_for,
    spread_of,
)

_MOST_NAMED = 3
_COLOURS = ("Red", "Blue", "Green", "Purple", "Maroon", "Teal", "Navy", "Olive", "Magenta", "Black")
_FEWEST_FOR_ELLIPSE = 4
_MARGIN = 0.08
"""In log Hz, which is the scale of both formant axes."""


@dataclass(frozen=True)
class Shape:
    """`text` is the colour of a pen, dot or band. `size` is a line width, mm or font points."""

    shape: str
    x1: float = 0
    y1: float = 0
    x2: float = 0
    y2: float = 0
    size: float = 0
    text: str = ""


def draw_vowels(request: Request, reply: Reply) -> None:
    _draw(_vowel_shapes, request, reply)


def draw_vot(request: Request, reply: Reply) -> None:
    _draw(_vot_shapes, request, reply)


def _draw(chart: Callable[..., Iterator[Shape]], request: Request, reply: Reply) -> None:
    done = jobs.run(jobs.selected(request), reply)
    if reply.errors:
        return
    everyone = [own for _, result in done for own in result.speakers]
    wanted = request.text("speaker").casefold()
    chosen = [s for s in everyone if wanted in ("", s.speaker.name.casefold(), s.prefix.casefold())]
    if not chosen:
        known = ", ".join(dict.fromkeys(own.prefix or own.speaker.name for own in everyone))
        raise CaptError(f"There is no speaker “{request.text('speaker')}”. Choose among: {known}.")
    names = dict.fromkeys(own.speaker.name for own in chosen)
    title = ", ".join(names) if len(names) <= _MOST_NAMED else f"{len(names)} speakers"
    languages = (pair.settings.language for pair, _ in done)
    language = min(languages, key=lambda language: language.has_native_norms)
    rows = map(astuple, [*chart(chosen, language), writing("title", title)])
    reply.add_table("shapes", [column.name for column in fields(Shape)], rows)


def _vowel_shapes(speakers: Sequence[SpeakerResult], language: Language) -> Iterator[Shape]:
    reference = reference_for(language)
    charted = vowel_chart.charted([v for own in speakers for v in own.vowels], language)
    if not charted:
        raise CaptError(
            "There is no vowel to draw. In English, the chart shows stressed monophthongs."
        )
    spoken = {
        name: np.array([(token.f1_50, token.f2_50, token.f3_50) for token in tokens], float)
        for name, tokens in charted.items()
    }
    natives = reference.vowels_for(chain(*charted.values())) if reference else {}
    ellipses = {
        name: spread_of(hz).outline()
        for name, hz in spoken.items()
        if len(np.unique(hz[:, :2], axis=0)) >= _FEWEST_FOR_ELLIPSE
    }
    shown = [*spoken.values(), *ellipses.values(), *(n.outline() for n in natives.values())]
    yield from _formant_axes(np.concatenate([hz[:, :2] for hz in shown]))
    legend = "Symbols at the medians, ellipses of one SD"
    yield writing("legend", legend + (". Grey: native speakers" if natives else ""))
    yield pen("Grey")
    for name, native in natives.items():
        yield from outline(_place(*hz) for hz in native.outline())
        yield writing("label", language.symbol(name), *_place(native.f1, native.f2), 12)
    colours = dict(zip(MONOPHTHONGS if reference else sorted(spoken), cycle(_COLOURS)))
    for name, hz in spoken.items():
        colour = colours[name]
        yield pen(colour, 1.5)
        yield from outline(_place(*point) for point in ellipses.get(name, ()))
        if len(hz) > 1:
            yield from (Shape("dot", *_place(f1, f2), size=0.7, text=colour) for f1, f2, _ in hz)
        centre = _place(*np.median(hz[:, :2], axis=0))
        yield writing("label", language.symbol(name), *centre, 18)
    yield pen("Black")


def _vot_shapes(speakers: Sequence[SpeakerResult], language: Language) -> Iterator[Shape]:
    reference = reference_for(language)
    chart = vot_chart.chart([stop for own in speakers for stop in own.stops], reference)
    if not chart:
        raise CaptError(
            "There is no VOT to draw. In English, the chart shows the stops that should be "
            "aspirated or unaspirated, as in “pin”, “spin” and “bin”."
        )
    # The stops' names stand inside the box, because Praat's left margin is too narrow for them.
    yield Shape("axes", 0, len(chart.lines), vot_chart.RIGHT + 10, 0)
    yield pen("Black")
    for row, line in enumerate(chart.lines):
        middle = row + 0.5
        if line.native_places:
            low, high = line.native_places
            yield Shape("band", low, middle - 0.3, high, middle + 0.3, text="Silver")
        yield writing("label", f"{line.name} ({line.tokens})", vot_chart.LEFT / 2, middle, 11)
        yield from (Shape("dot", place, middle, size=1.2, text="Blue") for place in line.places)
        yield Shape("line", line.median_place, middle - 0.35, line.median_place, middle + 0.35)
    yield from (writing("mark bottom", str(ms), x=place) for ms, place in chart.ticks)
    yield writing("caption bottom", "Voice onset time (ms)")
    legend = "A dot is a token, a line the median"
    yield writing("legend", legend + (". Grey: 80% of native tokens" if reference else ""))
    yield Shape("box")


def _formant_axes(hz: np.ndarray) -> Iterator[Shape]:
    left, bottom = (edge + _MARGIN for edge in _place(*hz.max(axis=0)))
    right, top = (edge - _MARGIN for edge in _place(*hz.min(axis=0)))
    yield Shape("axes", left, bottom, right, top)
    yield pen("Black")
    yield Shape("box")
    for tick in vowel_chart.F1_TICKS:
        if top < math.log(tick) < bottom:
            yield writing("mark left", str(tick), y=math.log(tick))
    for tick in vowel_chart.F2_TICKS:
        if right < math.log(tick) < left:
            yield writing("mark bottom", str(tick), x=math.log(tick))
    yield writing("caption left", "F1 (Hz)")
    yield writing("caption bottom", "F2 (Hz)")


def _place(f1: float, f2: float) -> tuple[float, float]:
    return math.log(f2), math.log(f1)


def pen(colour: str, width: float = 1) -> Shape:
    return Shape("pen", size=width, text=colour)


def writing(shape: str, text: str, x: float = 0, y: float = 0, points: float = 0) -> Shape:
    """In a picture, % # ^ and _ switch text styles, as in the X-SAMPA label `p_h`."""
    unicode = " ".join(from_trigraphs(text).split())
    as_typed = re.sub(r"[%#^_$]", r"\\\g<0> ", unicode.replace("\\", r"\bs"))
    return Shape(shape, x, y, size=points, text=as_typed)


def outline(points: Iterable[tuple[float, float]]) -> Iterator[Shape]:
    return (Shape("line", *start, *end) for start, end in pairwise(points))
