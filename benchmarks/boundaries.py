"""Boundaries against hand marks: `python -m benchmarks.boundaries VTR VOXANGELES`."""

import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

import click
import numpy as np

import praat_capt
from benchmarks.corpus_runs import FOLDER
from benchmarks.hand_marks import HandMarked, partners, read_voxangeles, read_vtr
from praat_capt import alignment, boundaries
from praat_capt.intervals import Interval
from praat_capt.phones.manners import PAUSE, manners_of
from praat_capt.recording import Recording
from praat_capt.research.evaluation.metrics import bootstrap
from praat_capt.textgrid import Grid, to_parselmouth
from praat_capt.transcription import TOUCHING_S, Phone, Transcription

Errors = Iterator[tuple[str, float]]
"""A row's name, and one error in seconds. That of something which was not found is infinite."""

_SHORTEST_VOWEL_S = 0.05
_EARLY_S, _SCATTER_S = 0.01, 0.015


@click.command()
@click.argument("vtr", type=FOLDER)
@click.argument("voxangeles", type=FOLDER)
@click.option("--study", is_flag=True, help="The half of the speakers that errors are studied on.")
@click.option("--kinds", is_flag=True, help="Also vowel edges by the neighbouring sound.")
def main(vtr: Path, voxangeles: Path, study: bool, kinds: bool) -> None:
    """Print each figure with its 95% interval over speakers."""
    for name, language, marked in (
        ("VTR", "en", read_vtr(vtr)),
        ("VoxAngeles", "und", read_voxangeles(voxangeles)),
    ):
        speakers = sorted({item.speaker for item in marked})[0 if study else 1 :: 2]
        items = [item for item in marked if item.speaker in speakers]
        click.echo(f"{name}: {len(items)} recordings, {len(speakers)} speakers")
        table, draw = defaultdict(lambda: defaultdict(list)), np.random.default_rng(0)
        for item in items:
            for condition, found, onsets in _conditions(item, language, draw):
                for row, error in (*_errors(item.truth, found, kinds), *onsets):
                    table[condition][row].append((item.speaker, 1000 * error))
        for condition, rows in table.items():
            click.echo(f" {condition}")
            for row, entries in sorted(rows.items()):
                click.echo(f"  {row:<40}{_figures(*zip(*entries, strict=True))}")


def _conditions(item: HandMarked, language: str, draw: np.random.Generator) -> Iterator[tuple]:
    recording, truth = Recording.open(item.sound), item.truth
    if language == "en":
        text = " ".join(word.label for word in truth.words)
        yield "The aligner alone", alignment.align(recording, text, is_unclear=lambda _: True), []
        yield "From a transcript", *_annotated(item, text=text)
    shaken = _shaken(truth, draw)
    yield "Early and scattered, as given", shaken, []
    for name, given in ("Early and scattered", shaken), ("Already right", truth):
        grid = Grid(recording.start, recording.end)
        grid = grid.appended(
            grid.new_tier("words", given.words), grid.new_tier("phones", given.phones)
        )
        options = {"textgrid": to_parselmouth(grid), "language": language, "refine": True}
        yield f"{name}, refined", *_annotated(item, **options)


def _annotated(item: HandMarked, **options: Any) -> tuple[Transcription, list[tuple[str, float]]]:
    """What was measured from, and how far each vowel after a stop starts from the stop's onset."""
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*no stop was found")
            result = praat_capt.annotate(item.sound, only="aspiration", **options)
    except praat_capt.CaptError:
        return Transcription(()), []
    found = result.speakers[0].transcription
    starts = {phone.start for phone in found.phones if phone.kind == "vowel"}
    timed = (stop for stop in result.stops if stop.end in starts and stop.vowel_onset is not None)
    return found, [("vowel starts, against our own onset", s.end - s.vowel_onset) for s in timed]


def _shaken(truth: Transcription, draw: np.random.Generator) -> Transcription:
    """As an aligner might have it. Each phone keeps 5 ms."""
    old = np.unique([(phone.start, phone.end) for phone in truth.phones])
    steps = 0.005 * np.arange(len(old))
    new = (old + draw.normal(-_EARLY_S, _SCATTER_S, len(old))).clip(min=0)
    moves = dict(
        zip(old.tolist(), (np.maximum.accumulate(new - steps) + steps).tolist(), strict=True)
    )
    phones, words = (boundaries.retimed(spans, moves) for spans in (truth.phones, truth.words))
    return replace(truth, phones=phones, words=words)


def _errors(truth: Transcription, found: Transcription, kinds: bool) -> Errors:
    numbers = [n for n, phone in enumerate(truth.phones) if phone.kind == "vowel"]
    vowels = [phone for phone in found.phones if phone.kind == "vowel"]
    partner = partners([truth.phones[n] for n in numbers], vowels)
    for place, n in enumerate(numbers):
        if truth.phones[n].duration >= _SHORTEST_VOWEL_S:
            start, end = _apart(
                truth.phones[n], vowels[partner[place]] if place in partner else None
            )
            yield from (("vowel edges", start), ("vowel edges", end))
            yield from (("vowel starts", start), ("vowel ends", end))
            if kinds:
                yield f"vowel starts, after {_beside(truth.phones, n, -1)}", start
                yield f"vowel ends, before {_beside(truth.phones, n, 1)}", end
    labels = ([word.label.lower() for word in said.words] for said in (truth, found))
    blocks = SequenceMatcher(None, *labels, autojunk=False).get_matching_blocks()
    same = {a + n: found.words[b + n] for a, b, size in blocks for n in range(size)}
    for n, word in enumerate(truth.words):
        yield from (("word boundaries", error) for error in _apart(word, same.get(n)))


def _apart(marked: Interval, found: Interval | None) -> tuple[float, float]:
    return (found.start - marked.start, found.end - marked.end) if found else (np.inf, np.inf)


def _beside(phones: Sequence[Phone], n: int, side: int) -> str:
    if not 0 <= n + side < len(phones):
        return PAUSE
    first, second = sorted([n, n + side])
    is_apart = phones[second].start - phones[first].end >= TOUCHING_S
    symbol = phones[n + side].symbol
    return PAUSE if is_apart else "ʔ" if symbol == "ʔ" else manners_of(symbol)[side < 0]


def _figures(speakers: Sequence[str], errors_ms: Sequence[float]) -> str:
    errors = np.round(errors_ms, 3)
    shares = (
        f"{limit} ms {bootstrap(np.mean, speakers, abs(errors) <= limit):.1%}"
        for limit in (1, 10, 20, 50)
    )
    median = bootstrap(lambda some: np.median(some[np.isfinite(some)]), speakers, errors)
    counts = f"n {len(errors)}, {np.isinf(errors).sum()} not found"
    return f"{counts}; median {median:+.1f} ms; within {', '.join(shares)}"


if __name__ == "__main__":
    main()
