"""Align read speech with the project's own aligner: `python -m recipes.sounds.prepare`."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import click

from praat_capt.alignment import align, recognise, search
from praat_capt.alignment.evidence import Stretch
from praat_capt.errors import CaptError
from praat_capt.languages.words import TextToken, Word
from praat_capt.phones import VOWELS
from praat_capt.recording import Recording
from praat_capt.transcription import Phone
from recipes.corpora import layouts, voices
from recipes.corpora.manifest import CorpusRecording, CorpusWord, write_manifest
from recipes.sounds import common_voice

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command()
@click.option("--librispeech", type=_FOLDER, help="LibriSpeech subsets.")
@click.option("--librispeech-other", type=_FOLDER, help="Its subsets of harder speakers.")
@click.option("--untranscribed", type=_FOLDER, help="FLAC files of more speakers, one for each.")
@click.option("--common-voice", "english", type=_FOLDER, multiple=True, help="Its English.")
@click.option("--first-common-voice", type=_FOLDER, help="The release of 2017.")
@click.option("--voxforge", type=_FOLDER, help="VoxForge's English submissions.")
@click.option("--languages", type=_FOLDER, help="A Common Voice folder for each language.")
@click.option("-o", "--output", type=Path, required=True, help="The prepared folder.")
def main(
    librispeech: Path | None,
    librispeech_other: Path | None,
    untranscribed: Path | None,
    english: tuple[Path, ...],
    first_common_voice: Path | None,
    voxforge: Path | None,
    languages: Path | None,
    output: Path,
) -> None:
    """Write a manifest for each corpus. Recordings that do not fit their text are left out."""
    if english:
        rows = voices.capped_by_speaker(x for own in english for x in voices.common_voice(own))
        write_manifest(_aligned(rows), output / "common-voice.jsonl")
    if first_common_voice:
        rows = _aligned(voices.first_common_voice(first_common_voice))
        write_manifest(rows, output / "common-voice-1.jsonl")
    if voxforge:
        rows = voices.capped_by_speaker(voices.voxforge(voxforge))
        write_manifest(_aligned(rows), output / "voxforge.jsonl")
    if librispeech:
        write_manifest(_aligned(layouts.librispeech(librispeech)), output / "natives.jsonl")
    if librispeech_other:
        rows = _aligned(layouts.librispeech(librispeech_other))
        write_manifest(rows, output / "librispeech-other.jsonl")
    if untranscribed:
        paths = sorted(untranscribed.resolve().rglob("*.flac"))
        write_manifest(map(_recognised, paths), output / "untranscribed.jsonl")
    if languages:
        folders = (languages / code for code in common_voice.LANGUAGES.split())
        rows = voices.capped_by_speaker(
            row for folder in folders for row in common_voice.other_language(folder)
        )
        write_manifest(filter(None, map(_forced, rows)), output / "other-languages.jsonl")


def _aligned(rows: Iterable[CorpusRecording]) -> Iterator[CorpusRecording]:
    for row in rows:
        try:
            found = align(Recording.open(row.audio), row.text)
        except CaptError:
            continue
        if not found.unread and not found.added:
            by_word = (list(own) for _, own in groupby(found.phones, lambda phone: phone.word))
            yield replace(row, words=[_word(found.word_of(own[0]), own) for own in by_word])


def _recognised(path: Path) -> CorpusRecording:
    """With no text, each phone stands for a word."""
    words = [_word("", [phone]) for phone in recognise(Recording.open(path)).phones]
    return CorpusRecording(path.stem, "untranscribed", path.stem, "train", str(path), words)


def _word(text: str, phones: Sequence[Phone]) -> CorpusWord:
    edges = [*(phone.start for phone in phones), phones[-1].end]
    return CorpusWord(text, [phone.label for phone in phones], [round(x, 3) for x in edges])


def _forced(row: CorpusRecording) -> CorpusRecording | None:
    """Another language, aligned as its nearest English phones."""
    recording = Recording.open(row.audio)
    frames = recording.frames
    stretch = Stretch.without_long_pauses(frames, frames.rows(recording.start, recording.end))
    words = [replace(word, phones=[x for x, _ in groupby(word.phones)]) for word in row.words]
    tokens = [TextToken("", ((Word("", _as_english(word.phones)),),)) for word in words]
    found = search.force(stretch, tokens, range(len(tokens))) if len(stretch) else []
    if not found:
        return None
    timed = []
    for word, spoken in zip(words, found, strict=True):
        edges = [stretch.times(edge, edge + 1)[0] for edge in spoken.edges[:-1]]
        timed.append(replace(word, edges=[*edges, stretch.times(spoken.start, spoken.end)[1]]))
    return replace(row, words=timed)


def _as_english(labels: Sequence[str]) -> tuple[tuple[str, ...], ...]:
    """The aligner may hear a tap as R or D, and a fricative at the back as HH, R or K."""
    firsts = [label.partition("|")[0] for label in labels]
    stressed = ["AH0" if x == "AX" else x + "1" * (x in VOWELS) for x in firsts]
    ways = ({"DX": tap, "X": back} for tap in ("R", "D") for back in ("HH", "R", "K"))
    return tuple(dict.fromkeys(tuple(way.get(x, x) for x in stressed) for way in ways))


if __name__ == "__main__":
    main()
