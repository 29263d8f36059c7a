"""Alignment, recognition and speech rate: `python -m benchmarks.alignment PREPARED`."""

import random
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from pathlib import Path

import click
import numpy as np

from benchmarks import misreadings
from benchmarks.misreadings import Misreading, Piece
from praat_capt import alignment
from praat_capt.acoustics import SAMPLING_RATE
from praat_capt.errors import CaptError
from praat_capt.pipeline.transcribing import is_unclear
from praat_capt.recording import Recording
from praat_capt.research.evaluation.metrics import bootstrap, pearson
from praat_capt.settings import Settings
from praat_capt.tasks.proficiency import fluency
from praat_capt.transcription import Transcription
from recipes.corpora import speech
from recipes.corpora.manifest import CorpusRecording, read_manifest

Counts = Iterator[tuple[str, float, float]]
"""A row's name, its hits and their base."""

KINDS = (
    misreadings.lines_cut,
    misreadings.phrase_cut,
    misreadings.stops_early,
    misreadings.restart,
    misreadings.other_words_first,
    misreadings.word_replaced,
    misreadings.word_cut,
    misreadings.lines_cut_run_on,
)


@click.command()
@click.argument("prepared", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--corpus", "corpora", multiple=True, default=("librispeech", "speechocean762"))
@click.option("--split", default="test", show_default=True)
@click.option("--misreadings", "most", default=150, show_default=True, help="Of each kind.")
def main(prepared: Path, corpora: tuple[str, ...], split: str, most: int) -> None:
    """Print each figure with its 95% interval over speakers."""
    for corpus in corpora:
        report(corpus, read_manifest(prepared, corpus, split), most)


def report(corpus: str, rows: list[CorpusRecording], most: int) -> None:
    draw, table, rates = random.Random(0), defaultdict(list), []
    for row in rows:
        recording = misreadings.spliced([Piece(row)])
        _ = recording.frames  # or the encoder would be timed too
        aligned, aligning_s = _timed(_align, recording, row.text)
        recognised, recognising_s = _timed(alignment.recognise, recording)
        rates.append((row.speaker, _syllable_rate(aligned), _syllable_rate(recognised)))
        other = draw.choice(
            [item for item in draw.sample(rows, min(9, len(rows))) if item.text != row.text]
        )
        for name, *counts in (
            *_as_read(row, aligned, recognised),
            ("another text is refused", _align(recording, other.text) is None, 1),
            ("CPU time of aligning, over the sound's", aligning_s, recording.end),
            ("CPU time of recognising, over the sound's", recognising_s, recording.end),
        ):
            table[name].append((row.speaker, *counts))
    for kind in KINDS:
        cases = list(kind([row for row in rows if row.aligned], draw))
        for case in draw.sample(cases, min(most, len(cases))):
            for name, *counts in _misread(case):
                table[f"{kind.__name__}: {name}"].append((case.pieces[-1].source.speaker, *counts))
    click.echo(f"{corpus}: {len(rows)} recordings, {len({row.speaker for row in rows})} speakers")
    for name, entries in table.items():
        speakers, hits, bases = zip(*entries, strict=True)
        share = bootstrap(lambda hits, bases: hits.sum() / bases.sum(), speakers, hits, bases)
        click.echo(f"  {name:<62}{share:.2%} of {sum(bases):.0f}")
    rates = [rate for rate in rates if rate[1] is not None]
    click.echo(f"  {'syllables per second, r':<62}{bootstrap(pearson, *zip(*rates, strict=True))}")


def _align(recording: Recording, text: str) -> Transcription | None:
    try:
        return alignment.align(recording, text, is_unclear=is_unclear)
    except CaptError:
        return None


def _timed(step: Callable, *arguments: object) -> tuple[Transcription | None, float]:
    start = time.process_time()
    return step(*arguments), time.process_time() - start


def _syllable_rate(transcription: Transcription | None) -> float | None:
    return transcription and fluency.measure(transcription, Settings()).syllables_per_s


def _as_read(
    row: CorpusRecording, aligned: Transcription | None, recognised: Transcription
) -> Counts:
    yield "aligned", aligned is not None, 1
    yield (
        "spoken words called missing",
        len(aligned.unread if aligned else row.words),
        len(row.words),
    )
    yield (
        "words too many",
        len(_in_text(aligned)) - len(row.words) if aligned else 0,
        len(row.words),
    )
    if row.aligned:
        truth = speech.transcription(row)
        errors = np.array(list(_boundary_errors(truth, aligned or Transcription(()))))
        yield "boundaries within 20 ms of pocketsphinx's", (errors < 0.0201).sum(), len(errors)
        targets = [[phone.target for phone in item.phones] for item in (truth, recognised)]
        yield "phone error rate with no text", _edit_distance(*targets), len(truth.phones)


def _boundary_errors(truth: Transcription, aligned: Transcription) -> Iterator[float]:
    """From each of pocketsphinx's boundaries to the same phone's. A missing phone's is infinite."""
    names = [[f"{item.word_of(p)} {p.kind}" for p in item.phones] for item in (truth, aligned)]
    blocks = SequenceMatcher(None, *names, autojunk=False).get_matching_blocks()
    partners = {a + n: aligned.phones[b + n] for a, b, size in blocks for n in range(size)}
    for index, phone in enumerate(truth.phones):
        partner = partners.get(index)
        yield abs(partner.start - phone.start) if partner else np.inf
        if not phone.after:
            yield abs(partner.end - phone.end) if partner else np.inf


def _edit_distance(truth: Sequence[str], heard: Sequence[str]) -> int:
    steps = np.arange(len(heard) + 1)
    row = steps
    for count, phone in enumerate(truth, 1):
        kept = np.minimum(row[1:] + 1, row[:-1] + [phone != other for other in heard])
        row = np.minimum.accumulate(np.append(count, kept) - steps) + steps
    return int(row[-1])


def _in_text(aligned: Transcription) -> list[tuple[str, bool]]:
    """Each word, and whether it was read, with the unread ones in their places."""
    words = [(word.label, True) for word in aligned.words]
    for word in reversed(aligned.unread):
        words.insert(word.position, (word.label, False))
    return words


def _misread(case: Misreading) -> Counts:
    """A refusal calls no word missing rightly, and every spoken word wrongly."""
    aligned = _align(misreadings.spliced(case.pieces), case.text)
    listed = _in_text(aligned) if aligned else []
    labels = [label for label, _ in listed]
    blocks = SequenceMatcher(None, case.words, labels, autojunk=False).get_matching_blocks()
    missing = {a + n for a, b, size in blocks for n in range(size) if not listed[b + n][1]}
    spoken = len(case.words) - len(case.unread)
    if case.unread:
        yield "missing words found", len(missing & case.unread), len(case.unread)
    if case.replaced is not None:
        yield "it stays aligned", bool(aligned) and case.replaced not in missing, 1
    yield "spoken words called missing", len(missing - case.unread) if aligned else spoken, spoken
    placed = list(_well_placed(case, aligned or Transcription(())))
    yield "spoken words labelled at the right time", sum(placed), len(placed)
    yield "words too many", max(len(listed) - len(case.words) - case.repeated, 0), spoken


def _well_placed(case: Misreading, aligned: Transcription) -> Iterator[bool]:
    """Whether each word's middle lies in an interval with its label. Repeats count both times."""
    offset = 0.0
    for piece in case.pieces:
        words = piece.source.words
        shift = offset - (words[piece.first].edges[0] if piece.first else 0)
        for index in range(len(words))[piece.first : piece.stop] if piece.in_text else ():
            middle = shift + (words[index].edges[0] + words[index].edges[-1]) / 2
            label = case.words[index] if index == case.replaced else words[index].text
            yield any(w.start <= middle <= w.end and w.label == label for w in aligned.words)
        offset += len(piece.samples()) / SAMPLING_RATE


if __name__ == "__main__":
    main()
