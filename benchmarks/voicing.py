"""VOT in sentences, and its sign in many languages: `python -m benchmarks.voicing --help`."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import click
import numpy as np

from benchmarks.corpus_runs import FOLDER
from benchmarks.hand_marks import read_voxangeles, read_vtr
from benchmarks.stops import Measured, Row, accuracy_rows, confidence_rows, print_rows
from praat_capt.languages import language_of
from praat_capt.phones import ipa
from praat_capt.recording import Recording
from praat_capt.research.evaluation.metrics import bootstrap
from praat_capt.settings import Settings
from praat_capt.tasks import aspiration
from praat_capt.textgrid import read_grid, transcribe
from praat_capt.transcription import Transcription
from recipes.stops.marked import MarkedStop

_ANY_LANGUAGE = Settings.of(language="und")
_VOICED = "bdɖɟɡɢɓɗʄɠʛ"
_DEVOICED = ("\u0325", "\u030a")
_ROOM_FOR_A_BAR_S = 0.07
"""VoxAngeles starts an initial voiced stop at its voice bar, so a short one has none."""


def _stops(sound: Path, said: Transcription, settings: Settings) -> dict[float, aspiration.Stop]:
    return {s.start: s for s in aspiration.measure(Recording.open(sound), said, settings).stops}


def sentence_rows(folder: Path, half: int) -> Iterator[Row]:
    """A release that is marked between a closure and a vowel runs from burst to voicing."""
    recordings, measured = read_vtr(folder), []
    speakers = sorted({item.sound.parent for item in recordings})[half::2]
    for item in (item for item in recordings if item.sound.parent in speakers):
        stops, phones = _stops(item.sound, item.truth, Settings()), item.truth.phones
        marked = read_grid(item.sound.with_suffix(".TextGrid")).tiers[0].labelled
        bursts = {p.end: p.start for p in marked if p.label in tuple("ptkbdg")}
        for phone, following in pairwise(phones):
            burst = bursts.get(phone.end, phone.start)
            if burst > phone.start and following.kind == "vowel" and phone.after:
                true = MarkedStop("vtr", item.sound, item.speaker, "en", "", burst, phone.end, None)
                measured.append((true, stops.get(phone.start)))
    yield from accuracy_rows("VTR", measured)
    yield from confidence_rows("VTR", measured)


def sign_rows(folder: Path, half: int) -> Iterator[Row]:
    """Before a vowel. The transcription's symbol is taken for the truth."""
    recordings, cases = read_voxangeles(folder), defaultdict(list)
    languages = sorted({item.speaker for item in recordings})[half::2]
    for item in (item for item in recordings if item.speaker in languages):
        stops, phones = _stops(item.sound, item.truth, _ANY_LANGUAGE), item.truth.phones
        for n, phone in enumerate(phones[:-1]):
            symbol = ipa.tidy(phone.label)
            is_wanted = phones[n + 1].kind == "vowel" and (not n or phones[n - 1].kind == "vowel")
            if phone.kind != "stop" or not is_wanted or any(mark in symbol for mark in _DEVOICED):
                continue
            vot_ms = (phone.start in stops and stops[phone.start].vot_ms) or 0
            voiced = symbol[0] in _VOICED
            name = f"{'medial' if n else 'initial'}, {'voiced' if voiced else 'voiceless'}"
            case = item.speaker, vot_ms < 0 if voiced else vot_ms > 0
            cases[name].append(case)
            if voiced and not n and phone.duration >= _ROOM_FOR_A_BAR_S:
                cases[f"{name}, with a marked bar"].append(case)
    for name, own in sorted(cases.items()):
        share = bootstrap(np.mean, *zip(*own, strict=True))
        yield "vot", f"VOT's sign: {name}", f"{share:.1%} ({len(own)} stops)"


def expert_rows(folder: Path) -> Iterator[Row]:
    """Abramson and Whalen's examples, whose English follows their convention too."""
    sound = folder / "VOT_examples.wav"
    tiers = {t.name: t.labelled for t in read_grid(folder / "VOT_examples_vot.TextGrid").tiers}
    said = transcribe(tiers["Segment"], phone_set="ipa", language=language_of("und"))
    stops = _stops(sound, said, _ANY_LANGUAGE).values()
    for label, name in (("VOT", "Haskins, lags"), ("mVOT", "Haskins, leads")):
        measured: Measured = []
        for mark in (mark for mark in tiers["VOT"] if mark.label == label):
            burst, voicing = (mark.start, mark.end)[:: 1 if label == "VOT" else -1]
            stop = next((s for s in stops if s.start <= mark.middle < s.end), None)
            measured.append((MarkedStop("haskins", sound, "", "", "", burst, voicing, None), stop))
        if not measured:
            continue
        right = sum(bool(m and (m.vot_ms or 0) * true.vot_ms > 0) for true, m in measured)
        yield from accuracy_rows(name, measured)
        yield "vot", f"VOT's sign: {name}", f"{right} of {len(measured)}"


@click.command()
@click.option("--vtr", type=FOLDER, help="Holds VTR's sentences and their TextGrids.")
@click.option("--voxangeles", type=FOLDER, help="Holds a folder for each language.")
@click.option("--haskins", type=FOLDER, help="The folder example_result of get_vot.")
@click.option("--development", is_flag=True, help="Use the half on which errors were studied.")
def main(
    vtr: Path | None, voxangeles: Path | None, haskins: Path | None, development: bool
) -> None:
    """Measure on every other speaker or language, starting from the hand-marked phones."""
    half = 0 if development else 1
    print_rows(sentence_rows(vtr, half) if vtr else ())
    print_rows(sign_rows(voxangeles, half) if voxangeles else ())
    print_rows(expert_rows(haskins) if haskins else ())


if __name__ == "__main__":
    main()
