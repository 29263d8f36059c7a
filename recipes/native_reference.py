"""Measure the report's native vowels and voice onset times on LibriSpeech's training speakers.

python -m recipes.native_reference PREPARED
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import click
import numpy as np

from praat_capt.figures import reference
from praat_capt.figures.reference import Reference, VotRange, VowelSpread
from praat_capt.files import write_atomically
from praat_capt.pipeline import Take, measure_takes
from praat_capt.recording import Recording
from praat_capt.research.evaluation.tokens import grouped
from praat_capt.settings import Settings
from praat_capt.tasks import aspiration
from praat_capt.tasks.aspiration import Stop
from praat_capt.tasks.vowels import Vowel
from recipes.corpora.manifest import CorpusRecording, read_manifest
from recipes.corpora.speech import transcription

_WORDS_PER_SPEAKER = 200
_FORMANTS_ONLY = Settings.of(only="vowel", language="und")


@click.command()
@click.argument("prepared", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(prepared: Path) -> None:
    """Rewrite the shipped reference from a folder of prepared corpora."""
    aligned = [item for item in read_manifest(prepared, "librispeech", "train") if item.aligned]
    measured = [_measure(own) for own in grouped(aligned, lambda item: item.speaker).values()]
    made = Reference(
        f"{len(measured)} readers of audiobooks in LibriSpeech (Panayotov et al. 2015, CC BY 4.0)",
        _vowel_spreads([voice for voice, _ in measured]),
        _vot_ranges([stop for _, stops in measured for stop in stops]),
    )
    write_atomically(reference.SHIPPED, f"{made.to_json()}\n".encode())
    click.echo(f"Wrote {reference.SHIPPED}")


def _measure(recordings: Sequence[CorpusRecording]) -> tuple[list[Vowel], list[Stop]]:
    """About as much of every speaker, so that none outweighs the others."""
    takes, words = [], 0
    stops: list[Stop] = []
    for item in recordings:
        sound, said = Recording.open(item.audio), transcription(item)
        takes.append(Take(sound, said))
        stops += aspiration.measure(sound, said, Settings()).stops
        if (words := words + len(item.words)) >= _WORDS_PER_SPEAKER:
            break
    found = [
        v for take in measure_takes(takes, _FORMANTS_ONLY) for v in take.results["vowel"].vowels
    ]
    stressed = (v for v in found if v.stress != 0 and v.target in reference.MONOPHTHONGS)
    return [v for v in stressed if v.f1_50 and v.f2_50 and v.f3_50 and not v.outlier], stops


def _vowel_spreads(voices: Sequence[Sequence[Vowel]]) -> dict[str, VowelSpread]:
    """With every voice scaled to the middle one, as the report scales them to its speaker's."""
    unscaled = _spreads(voices, [1.0] * len(voices))
    return _spreads(
        voices, [reference.voice_scale(map(asdict, voice), unscaled) for voice in voices]
    )


def _spreads(voices: Sequence[Sequence[Vowel]], scales: Sequence[float]) -> dict[str, VowelSpread]:
    hz = defaultdict(list)
    for voice, scale in zip(voices, scales, strict=True):
        for vowel in voice:
            hz[vowel.target].append(np.array([vowel.f1_50, vowel.f2_50, vowel.f3_50]) / scale)
    return {name: reference.spread_of(np.array(hz[name])) for name in reference.MONOPHTHONGS}


def _vot_ranges(stops: Sequence[Stop]) -> dict[tuple[str, str], VotRange]:
    vots = defaultdict(list)
    for stop in stops:
        if stop.target and stop.expected and stop.vot_ms is not None:
            vots[stop.target, stop.expected].append(stop.vot_ms)
    return {
        kind: VotRange(len(values), *np.percentile(values, [10, 50, 90]).round().tolist())
        for kind, values in sorted(vots.items())
    }


if __name__ == "__main__":
    main()
