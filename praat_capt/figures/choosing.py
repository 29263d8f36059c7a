"""From a results folder's tables, or the same in memory, to the figure that was asked for."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from praat_capt.errors import CaptError, UsageError
from praat_capt.figures.drawing import Figure, TableRow, number
from praat_capt.figures.pitch import PitchCurve, pitch_figure
from praat_capt.figures.vot import vot_figure, vot_lines
from praat_capt.figures.vowels import VowelOptions, vowel_figure
from praat_capt.files import key_of
from praat_capt.intervals import Interval, inside
from praat_capt.languages import language_of
from praat_capt.output.tables import read_table
from praat_capt.recording import Recording

KINDS = ("vowels", "vot", "pitch")

_MOST_CURVES = 6


@dataclass(frozen=True)
class FigureOptions:
    kind: str
    vowels: VowelOptions = field(default_factory=VowelOptions)
    """Its `by`, `panels` and `natives` hold for VOTs too."""
    speakers: Sequence[str] = ()
    files: Sequence[str] = ()
    utterance: int = 1


def folder_figure(folder: Path, options: FigureOptions, figure: Figure) -> Figure:
    if not (folder / "recordings.csv").is_file():
        raise UsageError(f"{folder} is not a results folder: it has no recordings.csv.")

    def sound(row: TableRow) -> Recording:
        channel, lag = int(row["channel"] or 0) or None, float(row.get("lag_s") or 0)
        return Recording.open(folder / row["audio"], channel).lagging(lag)

    try:
        return chosen_figure(lambda name: read_table(folder, name), sound, options, figure)
    except (KeyError, ValueError):
        raise CaptError(
            f"The tables in {folder} are not as `praat-capt annotate` wrote them. Run it again."
        ) from None


def chosen_figure(
    table: Callable[[str], Iterable[TableRow]],
    sound: Callable[[TableRow], Recording],
    options: FigureOptions,
    figure: Figure,
) -> Figure:
    """`sound` opens the recording of a row of the table `recordings`."""
    takes = list(table("recordings"))
    takes = _chosen(_chosen(takes, options.speakers, "speaker", "tier"), options.files, "file")
    wanted = {(take["file"], take["speaker"]) for take in takes}

    def rows(name: str) -> list[TableRow]:
        return [row for row in table(name) if (row["file"], row["speaker"]) in wanted]

    if not takes:
        raise CaptError("No recording has results, so there is nothing to draw.")
    if options.kind == "pitch":
        if len(takes) > _MOST_CURVES:
            raise UsageError(f"There are {len(takes)} recordings.", "Name a few with {--file}.")
        words, spans = rows("words"), rows("utterances")
        curves = [_curve(take, sound(take), words, spans, options.utterance) for take in takes]
        return pitch_figure(curves, figure)
    tokens, how = rows("vowels" if options.kind == "vowels" else "stops"), options.vowels
    how = replace(how, by=_column(how.by, tokens), panels=_column(how.panels, tokens))
    language = language_of(takes[0]["language"])
    if options.kind == "vowels":
        return vowel_figure(tokens, language, how, figure)
    return vot_figure(vot_lines(tokens, language, how.by or how.panels, how.natives), figure)


def _chosen(takes: Sequence[TableRow], names: Sequence[str], *columns: str) -> list[TableRow]:
    """In the order of the names. With none, all."""
    chosen = []
    for name in dict.fromkeys(map(key_of, names)):
        own = [take for take in takes if name in (key_of(take[column]) for column in columns)]
        if not own:
            known = list(dict.fromkeys(take[columns[0]] for take in takes))[:12]
            raise UsageError(
                f"There is no {columns[0]} “{name}”. Choose among: {', '.join(known)}."
            )
        chosen += own
    return chosen if names else list(takes)


def _column(name: str | None, rows: Sequence[TableRow]) -> str | None:
    """A user's tier may be named without `tier_`."""
    if not name or not rows:
        return None
    filled = {key_of(column): column for column in rows[0] if any(row.get(column) for row in rows)}
    if found := filled.get(key_of(name)) or filled.get(key_of(f"tier_{name}")):
        return found
    usual = ("speaker", "group", "session", "sex", "tier_")
    known = ", ".join(column for column in filled.values() if column.startswith(usual))
    raise UsageError(f"No token has a value in the column “{name}”. Choose among: {known}.")


def _curve(
    take: TableRow,
    recording: Recording,
    words: Sequence[TableRow],
    utterances: Sequence[TableRow],
    utterance: int,
) -> PitchCurve:
    def own(rows: Sequence[TableRow]) -> list[Interval]:
        return [
            Interval(number(row, "start"), number(row, "end"), row.get("word", ""))
            for row in rows
            if (row["file"], row["speaker"]) == (take["file"], take["speaker"]) and row["start"]
        ]

    spans = own(utterances) or [Interval(recording.start, recording.end)]
    if not 0 < utterance <= len(spans):
        raise UsageError(f"{take['file']} has no utterance {utterance}: it has {len(spans)}.")
    span, names = spans[utterance - 1], dict.fromkeys((take["speaker"], take["file"]))
    return PitchCurve.of(", ".join(names), recording, span, inside(own(words), span))
