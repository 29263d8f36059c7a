"""Phone-marked speech, relabelled as people mark by hand: `python -m benchmarks.own_labels`."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from benchmarks.corpus_runs import FOLDER
from benchmarks.hand_marks import HandMarked, read_voxangeles, read_vtr
from praat_capt.errors import CaptError
from praat_capt.intervals import Interval
from praat_capt.pipeline import LabelledSound, Take
from praat_capt.pipeline.transcribing import transcribed
from praat_capt.recording import Recording
from praat_capt.research.evaluation.metrics import bootstrap
from praat_capt.settings import Settings
from praat_capt.textgrid import Grid
from praat_capt.transcription import Transcription

_Case = tuple[str, bool]


def _read(
    recording: Recording, name: str, marks: Sequence[Interval], settings: Settings
) -> Take | None:
    grid = Grid(recording.start, recording.end)
    plain = [Interval(mark.start, mark.end, mark.label) for mark in marks]
    try:
        sound = LabelledSound(recording, grid.appended(grid.new_tier(name, plain)))
        return transcribed(sound, settings).takes[0]
    except CaptError:
        return None


def _sounds(
    what: str, take: Take | None, truth: Transcription, marks: Sequence[Interval]
) -> Iterator[_Case]:
    """A sound is found by a row of its kind, and reported by that or a problem on its mark."""
    found = take.transcription.phones if take else ()
    rows = [Interval(p.start or 0, p.end) for p in take.problems if p.end] if take else marks
    for mark in marks:
        is_noted = any(row.shared_s(mark) for row in rows)
        for kind in "vowel", "stop":
            true, own = ([p for p in ps if p.kind == kind] for ps in (truth.phones, found))
            for phone in (p for p in true if mark.start < p.middle < mark.end):
                is_found = any(phone.mostly_overlaps(other) for other in own)
                yield f"{what}: {kind}s found", is_found
                yield f"{what}: {kind}s found or reported", is_found or is_noted
            for phone in (p for p in own if mark.start < p.middle < mark.end):
                yield f"{what}: rows of {kind}s that are none", not any(map(phone.shared_s, true))
        yield f"{what}: intervals with a problem", is_noted


def _cases(recording: Recording, truth: Transcription, settings: Settings) -> Iterator[_Case]:
    words = [word for word in truth.words if word.duration > 0.25][::2]
    numbered = [replace(word, label="17") for word in words]
    classes = [replace(p, label="V" if p.kind == "vowel" else "C") for p in truth.phones]
    # eSpeak lacks Aymara, so its words are items.
    unsayable = settings if settings.language.in_arpabet else Settings.of(language="ay")
    spelt = "stops" if settings.language.in_arpabet else "words"
    for what, name, marks, how in (
        ("numbered words", "items", numbered, settings),
        ("spelt words", spelt, words, unsayable),
        ("C and V", "segments", classes, settings),
    ):
        cases = _sounds(what, _read(recording, name, marks, how), truth, marks)
        yield from (case for case in cases if name != "stops" or "vowel" not in case[0])
    vowels = [
        replace(phone, label=truth.word_of(phone))
        for phone in truth.phones
        if phone.kind == "vowel" and sum(p.word == phone.word for p in truth.phones) > 1
    ]
    # One interval in a file is the hard case, as several outvote a mistake.
    for what, spans in ("a word on its vowel", vowels), ("a whole word", words):
        if spans := [span for span in spans if span.duration > 0.05]:
            mark = random.Random(recording.end).choice(spans)
            take = _read(recording, "word", [mark], settings)
            is_aligned = bool(take and "to align" in take.tiers_read)
            is_noted = not take or any("only its vowel" in str(p.reason) for p in take.problems)
            yield f"{what}: aligned", is_aligned
            yield f"{what}: aligned with no note", is_aligned and not is_noted
            kept = ((p.start, p.end) for p in take.transcription.phones) if take else ()
            yield f"{what}: measured as one sound", (mark.start, mark.end) in kept


def rows(name: str, files: Sequence[HandMarked], language: str, development: bool) -> Iterator[str]:
    """Settings are chosen on every other speaker, from the first."""
    chosen = sorted({file.speaker for file in files})[not development :: 2]
    table, settings = defaultdict(list), Settings.of(language=language)
    for file in (file for file in files if file.speaker in chosen):
        for what, holds in _cases(Recording.open(file.sound), file.truth, settings):
            table[what].append((file.speaker, holds))
    for what, cases in sorted(table.items()):
        speakers, values = zip(*cases, strict=True)
        yield f"{name}, {what}: {bootstrap(np.mean, speakers, values):.1%} ({len(cases)})"


@click.command()
@click.option("--voxangeles", type=FOLDER, help="A folder of each language's audited words.")
@click.option("--vtr", type=FOLDER, help="A folder with each speaker's hand-marked sentences.")
@click.option("--development", is_flag=True, help="Use the half that settings are chosen on.")
def main(voxangeles: Path | None, vtr: Path | None, development: bool) -> None:
    """Prints the rows of the corpora that are given."""
    for corpus in (
        voxangeles and rows("VoxAngeles", read_voxangeles(voxangeles), "und", development),
        vtr and rows("VTR", read_vtr(vtr)[::3], "en", development),
    ):
        for row in corpus or ():
            click.echo(row)


if __name__ == "__main__":
    main()
