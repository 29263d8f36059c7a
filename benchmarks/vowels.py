"""The vowel heard, on held-out speakers: `python -m benchmarks.vowels --help`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import click
import numpy as np

import praat_capt
from benchmarks.corpus_runs import CONDITIONS, FOLDER, grid_of, report, sound_of
from praat_capt.acoustics import SAMPLING_RATE
from praat_capt.inference.catalogue import model_path
from praat_capt.phones import HILLENBRAND_VOWELS, THESIS_VOWELS
from praat_capt.research.evaluation import metrics
from praat_capt.textgrid import read_grid
from recipes.corpora.manifest import CorpusRecording, CorpusWord, read_manifest, samples_of
from recipes.corpora.speech import transcription

_SWAPPED_SHARE = 0.25
_CLEAR_S = 0.08

Take = tuple[CorpusRecording, np.ndarray]


@dataclass(frozen=True)
class Token:
    speaker: str
    truth: str
    heard: str | None
    confidence: float
    clear: bool
    """Stressed, and at least 80 ms long."""
    written: str
    """The vowel in the grid, which is not the truth where another was spliced in."""


def hear(takes: Iterable[Take], among: Sequence[str]) -> Iterator[Token]:
    """Each recording alone, as its own speaker."""
    for item, samples in takes:
        grid = grid_of(item, len(samples) / SAMPLING_RATE)
        for v in praat_capt.annotate(sound_of(samples), grid, only="vowel", vowels=among).vowels:
            clear = bool(v.stress) and v.end - v.start >= _CLEAR_S - 1e-6
            yield Token(item.speaker, v.target, v.heard, v.confidence or 0, clear, v.target)


def hear_vtr(folder: Path) -> Iterator[Token]:
    """In the intervals that its authors marked, of the ten vowels' own labels."""
    for path in sorted(folder.rglob("*.TextGrid")):
        phones = read_grid(path).tiers[0].labelled
        words = [
            CorpusWord("", [phone.label.upper()], [phone.start, phone.end])
            for phone in phones
            if phone.label.upper() in THESIS_VOWELS
        ]
        sound = str(path.with_suffix(".wav"))
        item = CorpusRecording(path.stem, "vtr", path.parent.name, "test", sound, words)
        yield from hear([(item, samples_of(item))], THESIS_VOWELS) if words else ()


def hear_swapped(takes: Sequence[Take], rng: np.random.Generator) -> Iterator[Token]:
    """A quarter of the vowels give way to another vowel of the speaker's, at its own length."""
    own = defaultdict(list)
    for item, samples in takes:
        for phone in transcription(item).phones:
            if phone.target in THESIS_VOWELS:
                own[item.speaker].append((phone, _cut(samples, phone.start, phone.end)))
    for item, samples in takes:
        pieces, donors, position, ends = [], [], 0.0, []
        for phone in transcription(item).phones:
            donor, sound = phone, _cut(samples, phone.start, phone.end)
            if phone.target in THESIS_VOWELS and rng.random() < _SWAPPED_SHARE:
                while donor.target == phone.target:
                    donor, sound = own[item.speaker][rng.integers(len(own[item.speaker]))]
            pieces += [_cut(samples, position, phone.start), sound]
            position = phone.end
            donors += [donor] if phone.kind == "vowel" else []
        ends = (np.cumsum([len(piece) for piece in pieces]) / SAMPLING_RATE).tolist()
        spliced = np.concatenate([*pieces, samples[round(position * SAMPLING_RATE) :]])
        tokens = hear([(_with_edges(item, ends), spliced)], THESIS_VOWELS)
        for token, donor in zip(tokens, donors, strict=True):
            if donor.target != token.written:
                clear = bool(donor.stress) and donor.duration >= _CLEAR_S - 1e-6
                yield replace(token, truth=donor.target, clear=clear)


def _cut(samples: np.ndarray, start: float, end: float) -> np.ndarray:
    return samples[round(start * SAMPLING_RATE) : round(end * SAMPLING_RATE)]


def _with_edges(item: CorpusRecording, times: list[float]) -> CorpusRecording:
    """`times` holds each phone's start and end."""
    words, first = [], 0
    for word in item.words:
        own = times[first : first + 2 * len(word.phones)]
        words.append(replace(word, edges=[*own[::2], own[-1]]))
        first += len(own)
    return replace(item, words=words)


def scored(tokens: Iterable[Token], among: Sequence[str], metric: metrics.Metric) -> str:
    chosen = [token for token in tokens if token.truth in among]
    truth, heard = [token.truth for token in chosen], [token.heard or "" for token in chosen]
    estimate = metrics.bootstrap(metric, [token.speaker for token in chosen], truth, heard)
    constant = metrics.best_constant(metric, truth)[1]
    counts = f"{len(chosen)} tokens, {heard.count('')} skipped"
    return f"{estimate} (best constant {constant:.3f}; {counts})"


def calibration_error(tokens: Sequence[Token]) -> float:
    """The mean gap between confidence and accuracy, in ten bands of confidence."""
    confidence = np.array([token.confidence for token in tokens])
    gaps = confidence - [token.heard == token.truth for token in tokens]
    return np.abs(np.bincount((confidence * 9.999).astype(int), gaps)).sum() / len(tokens)


@click.command()
@click.argument("prepared", type=FOLDER)
@click.option("--vtr", type=FOLDER, help="VTR's sentences, which no model learned from.")
@click.option("--development", is_flag=True, help="Use the speakers that settings are chosen on.")
@click.option("--write-cards", is_flag=True, help="Put the figures in the model's card.")
def main(prepared: Path, vtr: Path | None, development: bool, write_cards: bool) -> None:
    """PREPARED holds the corpus manifests."""
    rng, split = np.random.default_rng(0), "validation" if development else "test"
    words, sentences = (
        [(item, samples_of(item)) for item in read_manifest(prepared, corpus, split)]
        for corpus in ("hillenbrand", "librispeech")
    )
    rows: dict[str, str] = {}
    twelve, ten = HILLENBRAND_VOWELS, THESIS_VOWELS
    for name, among in (("12 vowels", twelve), ("free choice", ())):
        result = scored(hear(words, among), twelve, metrics.accuracy)
        report(rows, f"Hillenbrand, {name}: accuracy", result)
    read = [token for token in hear(sentences, ten) if token.truth in ten]
    report(rows, "LibriSpeech, 10 vowels: macro recall", scored(read, ten, metrics.macro_recall))
    marked = list(hear_vtr(vtr)) if vtr else []
    for name, metric in (("accuracy", metrics.accuracy), ("macro recall", metrics.macro_recall)):
        if marked:
            report(rows, f"VTR, 10 vowels: {name}", scored(marked, ten, metric))
    headline = dict(rows)
    report(rows, "LibriSpeech, 10 vowels: accuracy", scored(read, ten, metrics.accuracy))
    recalls = metrics.recalls([token.truth for token in read], [token.heard for token in read])
    report(rows, "  by vowel", ", ".join(f"{k} {v:.2f}" for k, v in recalls.items()))
    free = list(hear(sentences, ()))
    every = sorted({token.truth for token in free})
    report(rows, "LibriSpeech, 16 vowels: accuracy", scored(free, every, metrics.accuracy))
    report(rows, "  calibration error", f"{calibration_error(free):.3f}")
    swapped = list(hear_swapped(sentences, rng))
    report(rows, "Swapped vowels: macro recall", scored(swapped, ten, metrics.macro_recall))
    report(rows, "Swapped vowels: accuracy", scored(swapped, ten, metrics.accuracy))
    pulled = np.mean([token.heard == token.written for token in swapped])
    report(rows, "  heard as the word's own vowel", f"{pulled:.3f}")
    for name, tokens in (("in place", read), ("swapped", swapped)):
        result = scored((token for token in tokens if token.clear), ten, metrics.accuracy)
        report(rows, f"Stressed vowels of 80 ms or more, {name}: accuracy", result)
    for name, condition in CONDITIONS.items():
        for corpus, takes, among in (
            ("LibriSpeech", sentences, ten),
            ("Hillenbrand", words, twelve),
        ):
            tokens = hear(((item, condition(samples, rng)) for item, samples in takes), among)
            report(rows, f"{corpus}, {name}", scored(tokens, among, metrics.accuracy))
    if write_cards:
        from recipes.figures import add_figures

        add_figures(model_path("vowel", "capt"), headline)


if __name__ == "__main__":
    main()
