"""The vowel chart: F1 against F2."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from praat_capt.acoustics import scales
from praat_capt.errors import CaptError, UsageError
from praat_capt.figures.drawing import (
    GREY,
    INK,
    Axis,
    Box,
    CrowdedError,
    Figure,
    Point,
    Shape,
    Style,
    TableRow,
    is_true,
    number,
    split,
)
from praat_capt.figures.reference import MONOPHTHONGS, ellipse, reference_for
from praat_capt.languages import Language
from praat_capt.output.vowel_summary import class_of
from praat_capt.tasks.vowels.columns import FEWEST_TOKENS

SCALES = {"hz": "Hz", "bark": "Bark", "lobanov": "Lobanov", "nearey": "Nearey"}
LAYERS = ("tokens", "means", "ellipses", "trajectories")

_DIPHTHONGS = {"EY", "AY", "OY", "AW", "OW"}
_FEWEST_FOR_ELLIPSE = 4
_MOST_TOKENS = 150
"""Of one vowel in one series. More would only be a blot."""
_MARGIN = 0.09
_LEAST_RANGE = {"hz": 0.7, "bark": 3, "lobanov": 2, "nearey": 0.3}
"""So that a few like vowels do not fill the chart. Hz are drawn by their logarithm."""

_Scale = Callable[[np.ndarray], np.ndarray]
"""From (..., F1 and F2) in Hz."""


@dataclass(frozen=True)
class VowelOptions:
    scale: str = "hz"
    show: tuple[str, ...] = ("means", "ellipses")
    by: str | None = None
    """A column whose values are overlaid."""
    panels: str | None = None
    natives: bool = False
    vowels: tuple[str, ...] = ()
    """The classes to draw. By default, all but the unstressed."""
    for_learners: bool = False
    """Medians of the monophthongs, under their symbols and counts, each joined to the natives'."""

    def __post_init__(self) -> None:
        if self.scale not in SCALES or not self.show or not set(self.show) <= set(LAYERS):
            raise UsageError(f"Choose a scale of {', '.join(SCALES)}, to show {', '.join(LAYERS)}.")


@dataclass(frozen=True)
class _Cloud:
    """One vowel of one series, on the chart's scale."""

    name: str
    series: str
    target: str
    tracks: np.ndarray
    """(tokens, 20 / 50 / 80%, F1 and F2)"""
    centre: np.ndarray
    outline: np.ndarray


def charted(rows: Sequence[TableRow], language: Language, options: VowelOptions) -> list[TableRow]:
    """The tokens that belong on the chart, each with its class as `vowel`."""
    kept: list[TableRow] = []
    for row in rows:
        target = row.get("target") or row.get("heard") or ""
        name = language.symbol(target) if options.for_learners else class_of(row, language.symbol)
        is_wanted = number(row, "stress") != 0 and not (language.in_arpabet and target == "AX")
        if options.for_learners and language.in_arpabet:
            is_wanted &= target in MONOPHTHONGS
        if options.vowels:
            is_wanted = not {name, target}.isdisjoint(options.vowels)
        is_measured = number(row, "f1_50") > 0 and number(row, "f2_50") > 0
        if is_wanted and is_measured and not is_true(row, "overlap"):
            kept.append({**row, "vowel": name, "target": target})
    return kept


def vowel_figure(
    rows: Sequence[TableRow], language: Language, options: VowelOptions, figure: Figure
) -> Figure:
    """Draw on an empty figure. A height of 0 is made to fit."""
    tokens = charted(rows, language, options)
    if not tokens:
        raise CaptError("There is no vowel to draw. In English, the chart shows stressed vowels.")
    own, drawn = split(rows, "speaker"), split(tokens, "speaker")
    scales_of = {who: _scale(who, own[who], options.scale) for who in drawn}
    panels = {
        title: (_clouds(part, scales_of, options), _natives(part, scales_of, language, options))
        for title, part in split(tokens, options.panels).items()
    }
    shown = np.concatenate([_extent(*panel, options) for panel in panels.values()])
    styles = {name: Style.number(n) for n, name in enumerate(split(tokens, options.by))}
    top = figure.legend(styles if options.by else {}, 0)
    boxes = _boxes(figure, len(panels), top, has_titles=bool(options.panels))
    for (title, (clouds, natives)), box in zip(panels.items(), boxes, strict=True):
        across = _axis(shown[:, 1], box[2], box[0], options.scale)
        down = _axis(shown[:, 0], box[1], box[3], options.scale)
        figure.frame(across, down, box)
        _write_names(figure, box, title, options)
        panel = _Panel(figure, box, across, down, options)
        try:
            panel.draw(clouds, natives, styles, language)
        except CrowdedError:
            raise CaptError(
                "The vowels' labels do not fit. Make the figure larger, or draw fewer vowels."
            ) from None
    return figure


def _scale(speaker: str, rows: Sequence[TableRow], name: str) -> _Scale:
    """As in vowels.csv, a speaker is normalised over all their vowels, drawn or not."""
    if name in ("hz", "bark"):
        return scales.bark if name == "bark" else np.asarray
    hz = np.array([[number(row, f"f{n}_50") for n in (1, 2, 3)] for row in rows])
    if np.isfinite(hz).sum(axis=0).min() < FEWEST_TOKENS:
        raise CaptError(
            f"{speaker} has too few vowels for the {SCALES[name]} scale.",
            "Draw in Hz, or annotate again and "
            "{give --speakers, --speaker-from-folder or --speaker-pattern}.",
        )
    if name == "nearey":
        return lambda values: values / np.exp(np.nanmean(np.log(hz), axis=0).mean())
    mean, sd = np.nanmean(hz[:, :2], axis=0), np.nanstd(hz[:, :2], axis=0, ddof=1)
    return lambda values: (values - mean) / sd


def _clouds(
    tokens: Sequence[TableRow], scales_of: Mapping[str, _Scale], options: VowelOptions
) -> list[_Cloud]:
    def track(row: TableRow) -> np.ndarray:
        hz = np.array([[number(row, f"f{n}_{at}") for n in (1, 2)] for at in (20, 50, 80)])
        (speaker,) = split([row], "speaker")
        return scales_of[speaker](np.where(np.isnan(hz), hz[1], hz))

    clouds = []
    for name, of_vowel in split(tokens, "vowel").items():
        for series, own in split(of_vowel, options.by).items():
            tracks = np.array(list(map(track, own)))
            average = np.median if options.for_learners else np.mean
            centre = average(tracks, axis=0) if len(tracks) > 1 else tracks[0]
            outline = np.empty((0, 2))
            is_spread = len(set(map(tuple, tracks[:, 1].tolist()))) >= _FEWEST_FOR_ELLIPSE
            if "ellipses" in options.show and is_spread:
                outline = _ellipse(tracks[:, 1], centre[1], options.scale == "hz")
            clouds.append(_Cloud(name, series, own[0]["target"], tracks, centre, outline))
    return clouds


def _ellipse(points: np.ndarray, centre: np.ndarray, is_log: bool) -> np.ndarray:
    """Of one standard deviation, as the axes show it."""
    shown = np.log(points) if is_log else points
    (f1_sd, f2_sd), correlation = shown.std(axis=0, ddof=1), np.corrcoef(shown.T)[0, 1]
    offsets = ellipse(f1_sd, f2_sd, np.nan_to_num(correlation))
    return centre * np.exp(offsets) if is_log else centre + offsets


def _natives(
    tokens: Sequence[TableRow],
    scales_of: Mapping[str, _Scale],
    language: Language,
    options: VowelOptions,
) -> dict[str, np.ndarray]:
    """Each native vowel's outline, as it would be in the mean of these voices."""
    reference = reference_for(language)
    if not reference or not options.natives:
        return {}
    voices = [
        {
            name: scales_of[who](spread.outline())
            for name, spread in reference.vowels_for(own).items()
        }
        for who, own in split(tokens, "speaker").items()
    ]
    return {name: np.add.reduce([own[name] for own in voices]) / len(voices) for name in voices[0]}


def _middle(points: Sequence[Point]) -> Point:
    across, down = zip(*points, strict=True)
    return sum(across) / len(points), sum(down) / len(points)


def _glides(cloud: _Cloud, options: VowelOptions) -> bool:
    return "trajectories" in options.show or (
        "means" in options.show and cloud.target in _DIPHTHONGS
    )


def _extent(
    clouds: Sequence[_Cloud], natives: Mapping[str, np.ndarray], options: VowelOptions
) -> np.ndarray:
    parts = list(natives.values())
    for cloud in clouds:
        parts += [cloud.centre if _glides(cloud, options) else cloud.centre[1:2], cloud.outline]
        parts += [cloud.tracks[:, 1]] * ("tokens" in options.show)
    return np.concatenate(parts)


def _axis(values: np.ndarray, start: float, end: float, scale: str) -> Axis:
    is_log = scale == "hz"
    low, high = (np.log if is_log else np.asarray)([values.min(), values.max()])
    margin = max(_MARGIN * (high - low), (_LEAST_RANGE[scale] - (high - low)) / 2)
    low, high = (np.exp if is_log else np.asarray)([low - margin, high + margin]).tolist()
    return Axis(low, high, start, end, is_log)


def _boxes(figure: Figure, count: int, top: float, has_titles: bool) -> list[Box]:
    """Each panel's plot."""
    columns = min(count, 2 if count <= 4 else 3)
    rows, width, font = math.ceil(count / columns), figure.width / columns, figure.font
    figure.height = figure.height or top + rows * width * (0.95 if count > 1 else 0.85)
    height = (figure.height - top) / rows
    corners = ((width * (n % columns), top + height * (n // columns)) for n in range(count))
    above = (1.8 if has_titles else 0.8) * font
    return [
        (x + 4.4 * font, y + above, x + width - 1.4 * font, y + height - 3.2 * font)
        for x, y in corners
    ]


def _write_names(figure: Figure, box: Box, title: str, options: VowelOptions) -> None:
    left, top, right, bottom = box
    f1, f2 = (f"F{n} ({SCALES[options.scale]})" for n in (1, 2))
    if options.for_learners:
        f1, f2 = f"mouth open ← {f1} → closed", f"tongue forward ← {f2} → back"
    figure.write(f2, ((left + right) / 2, bottom + 2.4 * figure.font))
    figure.write(f1, (left - 3.7 * figure.font, (top + bottom) / 2), is_upright=True)
    if title:
        figure.write(title, ((left + right) / 2, top - 0.9 * figure.font))


@dataclass(frozen=True)
class _Panel:
    figure: Figure
    box: Box
    across: Axis
    down: Axis
    options: VowelOptions

    def draw(
        self,
        clouds: Sequence[_Cloud],
        natives: Mapping[str, np.ndarray],
        styles: Mapping[str, Style],
        language: Language,
    ) -> None:
        """What is fainter comes first, and labels last, when all that they avoid is there."""
        figure, options = self.figure, self.options
        names = list(dict.fromkeys(cloud.name for cloud in clouds))
        is_one_kind = options.by or options.for_learners or "tokens" not in options.show
        styled = [
            (cloud, styles[cloud.series] if is_one_kind else Style.number(names.index(cloud.name)))
            for cloud in clouds
        ]
        rings = {name: self._places(ring) for name, ring in natives.items()}
        middles = {name: _middle(ring[1:]) for name, ring in rings.items()}
        figure.add(*(Shape("dashes", ring, GREY, 0.5) for ring in rings.values()))
        for cloud, style in styled:
            self._draw_spread(cloud, style, middles.get(cloud.target))
        for cloud, style in styled:
            self._draw_centre(cloud, style)
        for name in names:
            self._label([pair for pair in styled if pair[0].name == name])
        for name, middle in middles.items():
            figure.add(Shape("dot", [middle], GREY, 1))
            figure.label(language.symbol(name), middle, self.box, GREY)

    def _draw_spread(self, cloud: _Cloud, style: Style, native: Point | None) -> None:
        figure = self.figure
        if native and self.options.for_learners and not self.options.by:
            figure.trace(Shape("line", [*self._places(cloud.centre[1]), native], GREY, 0.6))
        if "tokens" in self.options.show:
            few = cloud.tracks[:: math.ceil(len(cloud.tracks) / _MOST_TOKENS), 1]
            figure.add(*(style.mark(at, figure.font / 7) for at in self._places(few)))
        if len(cloud.outline):
            figure.trace(Shape(style.line, self._places(cloud.outline), style.colour))

    def _draw_centre(self, cloud: _Cloud, style: Style) -> None:
        figure, (start, middle, end) = self.figure, self._places(cloud.centre)
        if _glides(cloud, self.options):
            figure.trace(Shape(style.line, [start, middle, end], style.colour, 1))
            turn, size = math.atan2(middle[1] - end[1], middle[0] - end[0]), figure.font / 2
            one, other = (
                (end[0] + size * math.cos(turn + side), end[1] + size * math.sin(turn + side))
                for side in (-0.45, 0.45)
            )
            figure.trace(Shape("line", [one, end, other], style.colour, 1))
        if {"means", "trajectories"} & set(self.options.show):
            is_lone = self.options.for_learners and len(cloud.tracks) == 1
            mark = replace(style, is_filled=False) if is_lone else style
            figure.add(mark.mark(middle, figure.font / 3))
        figure.keep_clear(middle, figure.font / 3)

    def _label(self, styled: Sequence[tuple[_Cloud, Style]]) -> None:
        """Once for all the series, whose marks of the vowel are joined."""
        clouds, (first, style) = [cloud for cloud, _ in styled], styled[0]
        places = self._places(np.array([cloud.centre[1] for cloud in clouds]))
        colour, width = (INK, 0.9) if self.options.for_learners else (GREY, 0.4)
        self.figure.add(*(Shape("line", [places[0], at], colour, width) for at in places[1:]))
        count = sum(len(cloud.tracks) for cloud in clouds)
        text = f"{first.name} ×{count}" if self.options.for_learners else first.name
        self.figure.label(text, places[0], self.box, INK if self.options.by else style.colour)

    def _places(self, values: np.ndarray) -> list[Point]:
        f1, f2 = values.reshape(-1, 2).T.tolist()
        return list(zip(self.across.places(f2), self.down.places(f1), strict=True))
