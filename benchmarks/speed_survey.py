"""Inputs and commands that nothing was tuned to, each beside Praat's analysis of the same sound."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.speed_bench import Bench, Cost, Row
from benchmarks.speed_inputs import cut_words, lasting, sounds_in
from benchmarks.speed_ratios import HOUR_S

_FORMATS = (("a.wav", 44_100), ("a.flac", 48_000), ("a.mp3", 44_100), ("a.m4a", 48_000))
_TINY_FILES = 5000
_COMPILE = (
    "import praat_capt.research.training.fitting, praat_capt.research.evaluation.agreement, "
    "praat_capt.report"
)
_CALL = "import praat_capt, sys; praat_capt.annotate(*sys.argv[1:]).to_parselmouth()"


def hour(bench: Bench) -> Iterator[Row]:
    """Praat's cost is that of ten minutes, scaled, which spares it the memory for an hour."""
    praats = bench.yardstick(_ten_minutes(bench, "a.wav", 16_000)).cpu_s * HOUR_S / 600
    for companion in ".lab", None:
        folder = bench.joined(lasting(bench.clips, HOUR_S), "a.wav", companion, 16_000)
        yield _row(f"An hour with {companion or 'nothing'}", bench.annotate(folder), praats)


def formats(bench: Bench) -> Iterator[Row]:
    """All are set beside Praat's analysis of the first, since Praat reads no .m4a."""
    folders = [_ten_minutes(bench, name, rate) for name, rate in _FORMATS]
    praats = bench.yardstick(folders[0]).cpu_s
    for (name, rate), folder in zip(_FORMATS, folders, strict=True):
        yield _row(f"Ten minutes of {Path(name).suffix}, {rate} Hz", bench.annotate(folder), praats)


def tiny_files(bench: Bench) -> Iterator[Row]:
    folder = bench.made("words", lambda to: cut_words(bench.clips, to, _TINY_FILES))
    praats = bench.yardstick(folder).cpu_s
    yield _row(f"{_TINY_FILES} files of one word", bench.annotate(folder), praats)
    again = bench.capt("annotate", folder, "-o", bench.work / "out")
    yield _row("The same again, with nothing to do", again, praats)


def one_speaker(bench: Bench) -> Iterator[Row]:
    folder = bench.copied(bench.clips * 4, ".TextGrid")
    cost = bench.annotate(folder, "--speaker-from-folder")
    yield _row(f"One speaker in {len(bench.clips) * 4} files", cost, bench.yardstick(folder).cpu_s)


def commands(bench: Bench) -> Iterator[Row]:
    """On many short recordings, and then on the same speech as one."""
    bench.python("-c", _COMPILE)
    clips = bench.clips
    sets = {
        f"{len(clips)} files": [bench.copied(clips, kind) for kind in (".TextGrid", ".lab")],
        "one file": [bench.joined(clips, "a.wav", kind, 16_000) for kind in (".TextGrid", ".lab")],
    }
    praats = bench.yardstick(bench.copied(clips, ".TextGrid")).cpu_s
    for size, (grids, texts) in sets.items():
        for name, cost in _commands(bench, grids, texts):
            yield _row(f"{name}, {size}", cost, praats)
    yield _row("models", bench.capt("models"), None)


def python_call(bench: Bench) -> Iterator[Row]:
    sentence = bench.joined(bench.clips[:1], "a.wav", ".TextGrid", 16_000)
    sizes = {"a sentence": sentence, "ten minutes": _ten_minutes(bench, "a.wav", 16_000)}
    for size, folder in sizes.items():
        (sound,) = sounds_in(folder)
        ours, praats = bench.best(
            lambda s=sound: bench.python("-c", _CALL, s, s.with_suffix(".TextGrid")),
            lambda f=folder: bench.yardstick(f),
        )
        yield _row(f"The Python call, {size}", ours, praats.cpu_s)


def _commands(bench: Bench, grids: Path, texts: Path) -> Iterator[tuple[str, Cost]]:
    results = bench.work / "results"
    yield "annotate", bench.annotate(grids, into=results.name)
    yield "align", bench.capt("align", texts, "-o", bench.empty("out"), "--jobs", 1)
    yield "report", bench.capt("report", results)
    yield "agree", bench.capt("agree", results, results)
    yield "evaluate vowel", bench.capt("evaluate", "vowel", grids)
    if len(sounds_in(grids)) == 1:  # the rest need several speakers
        return
    yield "train vowel", bench.capt("train", "vowel", grids, "-o", bench.empty("out") / "a.onnx")
    for kind in "nativeness", "dictation":
        cost = bench.capt("experiment", "create", kind, grids, "-o", bench.empty("out") / kind)
        yield f"experiment create {kind}", cost


def _ten_minutes(bench: Bench, name: str, rate: int) -> Path:
    return bench.joined(lasting(bench.clips, 600), name, ".TextGrid", rate)


def _row(measure: str, cost: Cost, praats_s: float | None) -> Row:
    used = f"{cost.cpu_s:.3g} s, {cost.peak_mb:.0f} MB"
    return Row(measure, f"{cost.cpu_s / praats_s:.2f}" if praats_s else "", used)
