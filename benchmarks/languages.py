"""Alignment outside English, and from Whisper: `python -m benchmarks.languages --help`."""

import csv
import random
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import click
import numpy as np

from benchmarks.corpus_runs import FOLDER
from benchmarks.hand_marks import read_voxangeles
from benchmarks.stops import measure_one
from praat_capt import pipeline
from praat_capt.errors import CaptError
from praat_capt.languages.voices import voice_of
from praat_capt.pipeline import LabelledSound
from praat_capt.pipeline.transcribing import transcribed
from praat_capt.recording import Recording
from praat_capt.research.evaluation.metrics import bootstrap
from praat_capt.settings import Settings
from praat_capt.transcription import Transcription
from praat_capt.transcripts import Transcript
from recipes.stops.marked import read_marked

_TRAINED_ON = {"ces", "ell", "eus"}
"""The boundary network learned from these languages' Common Voice."""


def _half(names: Sequence[str], development: bool) -> Sequence[str]:
    """Settings are chosen on every other language, from the first."""
    return sorted(set(names))[not development :: 2]


def _aligned(recording: Recording, text: str, settings: Settings) -> Transcription | None:
    sound = LabelledSound(recording, transcript=Transcript(text))
    try:
        return transcribed(sound, settings).takes[0].transcription
    except CaptError:
        return None


def boundary_rows(folder: Path, development: bool) -> Iterator[str]:
    """From the sound and each word's phones. A word that is not aligned counts as wrong."""
    words = read_voxangeles(folder)
    chosen = set(_half([word.speaker for word in words], development)) - _TRAINED_ON
    words = [word for word in words if word.speaker in chosen]
    cases, lost = [], 0
    with tempfile.TemporaryDirectory() as scratch:
        entries = (" ".join(phone.label for phone in word.truth.phones) for word in words)
        dictionary = Path(scratch, "words.dict")
        dictionary.write_text("".join(f"w{n} {e}\n" for n, e in enumerate(entries)), "utf-8")
        settings = Settings.of(language="und", dictionary=dictionary)
        for n, word in enumerate(words):
            said, true = _aligned(Recording.open(word.sound), f"w{n}", settings), word.truth.phones
            found = said.phones if said and len(said.phones) == len(true) else None
            lost += found is None
            cases += [
                (word.speaker, abs(found[k].end - phone.end) if found else np.inf)
                for k, (phone, after) in enumerate(pairwise(true))
                if phone.word == after.word
            ]
    languages, errors = zip(*cases, strict=True)
    counts = f"{len(cases)} in {len(words)} words of {len(chosen)} languages, {lost} not aligned"
    for ms in 20, 50:
        share = bootstrap(np.mean, languages, np.array(errors) * 1000 <= ms + 1e-6)
        yield f"VoxAngeles, boundaries inside words within {ms} ms: {share:.1%} ({counts})"


def sentence_rows(folder: Path, development: bool, most: int) -> Iterator[str]:
    """Aligned means not refused, with at least 80% of the words found."""
    names = [path.name for path in folder.iterdir() if path.name != "en" and voice_of(path.name)]
    cases = []
    for language in _half(names, development):
        with (folder / language / "validated.tsv").open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
        rows = random.Random(0).sample(rows, min(most, len(rows)))
        settings, own = Settings.of(language=language), []
        for n, row in enumerate(rows):
            recording = Recording.open(folder / language / "clips" / row["path"])
            said = _aligned(recording, row["sentence"], settings)
            is_aligned = bool(said and len(said.words) >= 4 * len(said.unread))
            other = _aligned(recording, rows[n - 1]["sentence"], settings) if n % 4 == 0 else said
            caught = np.nan if n % 4 or not said else float(not other or other.is_doubtful)
            own.append((row["client_id"], is_aligned, bool(said and said.is_doubtful), caught))
        speakers, aligned, *_ = zip(*own, strict=True)
        yield f"  {language}: {bootstrap(np.mean, speakers, aligned):.1%} ({len(own)} sentences)"
        cases += [(language, *case[1:]) for case in own]
    languages, *columns = zip(*cases, strict=True)
    tests = "sentences aligned", "right texts doubted", "wrong texts refused or doubted"
    for test, column in zip(tests, columns, strict=True):
        yield f"Common Voice, {test}: {bootstrap(np.nanmean, languages, column):.1%}"


def vot_rows(folder: Path, development: bool, most: int) -> Iterator[str]:
    """The stops that have both a person's marks and an aligner's interval."""
    stops = [s for s in read_marked(folder) if s.aligned and int(s.speaker) % 2 != development]
    for language in "es", "fr":
        own = [stop for stop in stops if stop.language == language]
        settings, cases = Settings.of(language=language, only="aspiration"), []
        for stop in random.Random(0).sample(own, min(most, len(own))):
            assert stop.aligned
            recording, word = Recording.open(stop.audio), stop.audio.stem.partition("_")[2]
            try:
                sound = LabelledSound(recording, transcript=Transcript(word))
                found = pipeline.annotate([sound], settings)[0].stops[:1]
            except CaptError:
                found = []
            both = (
                next(iter(found), None),
                measure_one(recording, stop.aligned, stop.phone, settings),
            )
            vots = [np.inf if not s or s.vot_ms is None else s.vot_ms for s in both]
            cases.append((stop.speaker, *(abs(vot - stop.vot_ms) for vot in vots)))
        speakers, *errors = zip(*cases, strict=True)
        for ms in 5, 10:
            word, grid = (100.0 * (np.array(error) <= ms) for error in errors)
            shares = (bootstrap(np.mean, speakers, one) for one in (word, grid, word - grid))
            yield (
                "Parrish, {}, % within {} ms from the word: {:.1f}, from the grid: {:.1f}, "
                "difference: {:.1f} ({} stops)".format(language, ms, *shares, len(cases))
            )


def whisper_rows(sounds: Sequence[Path], model: str) -> Iterator[str]:
    """Each stressed vowel class with five tokens, by Whisper's words and by NAME.txt."""
    cases = []
    for path in sounds:
        sound, settings = LabelledSound(Recording.open(path)), Settings.of(only="vowel")
        own = replace(sound, transcript=Transcript(path.with_suffix(".txt").read_text("utf-8")))
        heard = settings.with_options(transcribe=True, whisper_model=model)
        true, found = _formants(own, settings), _formants(sound, heard)
        for vowel, tokens in true.items():
            if len(tokens) >= 5:
                ratios = np.median(found.get(vowel, [(0, 0)]), axis=0) / np.median(tokens, axis=0)
                cases += [(f"{path} {vowel}", abs(ratio - 1)) for ratio in ratios]
    vowels, errors = zip(*cases, strict=True)
    for name, metric in ("mean", np.mean), ("worst", np.max):
        difference = bootstrap(metric, vowels, errors)
        yield f"Whisper, {name} difference of median F1 and F2: {difference:.1%} ({len(cases)})"
    yield f"Whisper, medians within 3%: {bootstrap(np.mean, vowels, np.array(errors) <= 0.03):.1%}"


def _formants(sound: LabelledSound, settings: Settings) -> dict[str, list[tuple[float, float]]]:
    found: dict[str, list[tuple[float, float]]] = {}
    for vowel in pipeline.annotate([sound], settings)[0].vowels:
        if vowel.stress == 1 and vowel.f1_50 and vowel.f2_50:
            found.setdefault(vowel.target, []).append((vowel.f1_50, vowel.f2_50))
    return found


@click.command()
@click.option("--voxangeles", type=FOLDER, help="A folder of each language's audited words.")
@click.option("--common-voice", type=FOLDER, help="A Common Voice folder for each language.")
@click.option("--parrish", type=FOLDER, help="The folder with its tokens.csv.")
@click.option("--interview", type=Path, multiple=True, help="A sound, with NAME.txt beside it.")
@click.option("--whisper-model", default=Settings.whisper_model)
@click.option("--sentences", default=50, help="The most for each language.")
@click.option("--stops", default=1000, help="The most for each language.")
@click.option("--development", is_flag=True, help="Use the half that settings are chosen on.")
def main(
    voxangeles: Path | None,
    common_voice: Path | None,
    parrish: Path | None,
    interview: tuple[Path, ...],
    whisper_model: str,
    sentences: int,
    stops: int,
    development: bool,
) -> None:
    """Prints the rows of the corpora that are given."""
    for rows in (
        voxangeles and boundary_rows(voxangeles, development),
        common_voice and sentence_rows(common_voice, development, sentences),
        parrish and vot_rows(parrish, development, stops),
        interview and whisper_rows(interview, whisper_model),
    ):
        for row in rows or ():
            click.echo(row)


if __name__ == "__main__":
    main()
