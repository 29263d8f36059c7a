"""The main measures. Each is a ratio, or a cost that hardly depends on the load."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.speed_bench import Bench, Cost, Row
from benchmarks.speed_inputs import cut_words, lasting
from praat_capt.files import file_hash
from praat_capt.output.tables import read_table

HOUR_S = 3600
_SENTENCES, _SENTENCE_S = 250, 3
_SAME_WITHIN = {
    "vowels": {"heard": None, "f1_50": 5, "f2_50": 10, "f0": 2},
    "stops": {"heard": None, "vot_ms": 1},
    "words": {"score": 0.5},
    "utterances": {"total": 0.5},
}


def yardstick(bench: Bench) -> Iterator[Row]:
    speech = bench.speech
    ours, praats = bench.best(lambda: bench.annotate(speech), lambda: bench.yardstick(speech))
    yield ratio("annotate --jobs 1 / Praat's formants, pitch and intensity", ours, praats)


def sentences(bench: Bench) -> Iterator[Row]:
    folder = bench.made("sentences", lambda to: cut_words(bench.clips, to, _SENTENCES, _SENTENCE_S))
    costs = bench.best(lambda: bench.annotate(folder), lambda: bench.yardstick(folder))
    yield ratio(f"The same on {_SENTENCES} sentences of {_SENTENCE_S} s", *costs)


def new_fave(bench: Bench) -> Iterator[Row]:
    if bench.new_fave is None:
        yield Row("new-fave / --only vowel", "not run", "give --new-fave")
        return
    folder = bench.joined(lasting(bench.clips[::-1], 300), "a.wav", ".TextGrid", 16_000)
    files = "audio-textgrid", folder / "a.wav", folder / "a.TextGrid"
    bench.run(bench.new_fave, "--help")  # compiles it
    theirs = bench.run(
        bench.new_fave, *files, "--speakers", "all", "--destination", bench.empty("new-fave")
    )
    (ours,) = bench.best(lambda: bench.annotate(folder, "--only", "vowel"))
    yield ratio("new-fave / --only vowel, on 5 minutes", theirs, ours)


def stops(bench: Bench) -> Iterator[Row]:
    (cost,) = bench.best(lambda: bench.annotate(bench.speech, "--only", "aspiration"))
    count = sum(1 for _ in read_table(bench.work / "out", "stops"))
    each = f"{cost.cpu_s / count * 1000:.2f} ms"
    yield Row("--only aspiration, CPU a stop", each, f"{cost.cpu_s:.2f} s / {count} stops")


def transcripts(bench: Bench) -> Iterator[Row]:
    texts, grids = (bench.copied(bench.clips, kind) for kind in (".lab", ".TextGrid"))
    costs = bench.best(lambda: bench.annotate(texts), lambda: bench.annotate(grids))
    yield ratio("From transcripts / from TextGrids", *costs)


def workers(bench: Bench) -> Iterator[Row]:
    for clips in bench.clips, bench.clips * 4:
        folder = bench.copied(clips, ".TextGrid")
        one, two = bench.best(*(lambda n=n, f=folder: bench.annotate(f, jobs=n) for n in (1, 2)))
        measure = f"One worker / two, {len(clips)} files, wall time"
        yield Row(measure, f"{one.wall_s / two.wall_s:.2f}", _sides(one.wall_s, two.wall_s, "s"))


def cores(bench: Bench, rate: int = 44_100, channels: int = 2) -> Iterator[Row]:
    """One recording of an hour, once each way."""
    folder = bench.joined(lasting(bench.clips, HOUR_S), "a.wav", ".TextGrid", rate, channels)
    one, two = (bench.annotate(folder, jobs=n, into=f"jobs-{n}") for n in (1, 2))
    measure = f"One core / two, an hour in {channels} channels at {rate} Hz, wall time"
    yield Row(measure, f"{one.wall_s / two.wall_s:.2f}", _sides(one.wall_s, two.wall_s, "s"))
    yield ratio("Two cores / one, CPU time", two, one)
    written = [
        {path.name: file_hash(path) for path in (bench.work / f"jobs-{n}").glob("[!.]*")}
        for n in (1, 2)
    ]
    is_same = written[0] == written[1]
    yield Row("The same, byte for byte", "yes" if is_same else "NO", f"{len(written[0])} files")


def files(bench: Bench) -> Iterator[Row]:
    folders = (bench.copied(bench.clips * n, ".TextGrid") for n in (10, 1))
    yield from _growth("the files", *map(bench.annotate, folders))


def length(bench: Bench) -> Iterator[Row]:
    """A 44.1 kHz stereo dialogue of two hours, which is one part ten times over."""
    clips = lasting(bench.clips, 720)
    costs = []
    for name, said in ("whole", clips * 10), ("part", clips):
        folder = bench.joined(said, "a.wav", ".TextGrid", 44_100, channels=2)
        costs.append(bench.annotate(folder, into=name))
    yield from _growth("the length", *costs)
    yield Row("2 hours, 44.1 kHz stereo: peak memory", f"{costs[0].peak_mb:.0f} MB", "")
    part_s = sum(clip.duration for clip in clips)
    for table in _SAME_WITHIN:
        yield from _agreement(bench.work / "whole", bench.work / "part", part_s, table)


def second_run(bench: Bench) -> Iterator[Row]:
    again = "annotate", bench.speech, "-o", bench.work / "out", "--jobs", 1
    first, second = bench.best(lambda: bench.annotate(bench.speech), lambda: bench.capt(*again))
    share = f"{second.cpu_s / first.cpu_s:.1%}"
    yield Row("A second run / the first", share, _sides(second.cpu_s, first.cpu_s, "s"))


def help_text(bench: Bench) -> Iterator[Row]:
    for words in ["--help"], ["annotate", "--help"]:
        ours, bare = bench.best(lambda w=words: bench.capt(*w), lambda: bench.python("-c", ""))
        sides = f"{ours.cpu_s:.3f} - {bare.cpu_s:.3f} s"
        yield Row(f"{' '.join(words)}, over bare Python", f"{ours.cpu_s - bare.cpu_s:.3f} s", sides)


def ratio(measure: str, one: Cost, other: Cost) -> Row:
    return Row(measure, f"{one.cpu_s / other.cpu_s:.2f}", _sides(one.cpu_s, other.cpu_s, "s"))


def _sides(one: float, other: float, unit: str) -> str:
    return f"{one:.4g} / {other:.4g} {unit}"


def _growth(of: str, large: Cost, small: Cost) -> Iterator[Row]:
    yield ratio(f"Time at ten times {of}", large, small)
    memory = large.peak_mb, small.peak_mb
    yield Row(f"Memory at ten times {of}", f"{memory[0] / memory[1]:.2f}", _sides(*memory, "MB"))


def _agreement(whole: Path, part: Path, part_s: float, table: str) -> Iterator[Row]:
    """The share of the whole's rows that the part has too, with the same value."""

    def place(row: dict[str, str]) -> tuple[str, int]:
        return row["speaker"][-3:], round(float(row["start"]) * 1000) % round(part_s * 1000)

    own = {place(row): row for row in read_table(part, table)}
    pairs = [(row, own.get(place(row))) for row in read_table(whole, table)]
    for column, limit in _SAME_WITHIN[table].items():
        same = [b is not None and _is_same(a[column], b[column], limit) for a, b in pairs]
        measure = f"The same as in its parts: {table} {column}" + (f" ±{limit}" if limit else "")
        yield Row(measure, f"{np.mean(same):.1%}", f"{len(pairs)} rows, {len(own)} a part")


def _is_same(one: str, other: str, limit: float | None) -> bool:
    if limit is None or not one or not other:
        return one == other
    return abs(float(one) - float(other)) <= limit
