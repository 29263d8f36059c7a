"""Formant errors on Hillenbrand's held-out talkers: `python -m benchmarks.formants --help`."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import click
import numpy as np
import parselmouth
from parselmouth.praat import call

from benchmarks.calibration import by_confidence
from praat_capt.inference.catalogue import model_path
from praat_capt.pipeline import Take, measure_takes
from praat_capt.recording import Recording
from praat_capt.research.evaluation.metrics import bootstrap
from praat_capt.settings import Settings
from praat_capt.tasks.vowels import Vowel
from praat_capt.tasks.vowels.formant_guide import GROSS_ERROR
from recipes.corpora.manifest import CorpusRecording, read_manifest
from recipes.corpora.speech import transcription
from recipes.figures import add_figures
from recipes.formants.corpora import HILLENBRAND_PERCENTS, hand_corrected

Token = tuple[CorpusRecording, parselmouth.Sound]

_SETTINGS = Settings.of(only="vowel", language="und")  # the same formants, and no vowel model
_CEILINGS_HZ = {"m": 5000, "w": 5500, "b": 6500, "g": 6500}
"""By the first letter of a talker's name: man, woman, boy or girl."""
_SNR_DB = 15


def telephone(sound: parselmouth.Sound) -> parselmouth.Sound:
    return call(sound, "Filter (pass Hann band)", 300, 3400, 100).resample(8000)


def with_noise(sound: parselmouth.Sound, snr_db: float, pink: bool) -> parselmouth.Sound:
    count = sound.n_samples
    spectrum = np.fft.rfft(np.random.default_rng(count).normal(size=count))
    hz = np.fft.rfftfreq(count, sound.dx)
    noise = np.fft.irfft(spectrum / np.sqrt(np.maximum(hz, 50) if pink else 1), count)
    noise *= sound.values.std() / noise.std() / 10 ** (snr_db / 20)
    return parselmouth.Sound(sound.values + noise, sound.sampling_frequency)


CONDITIONS: dict[str, Callable[[parselmouth.Sound], parselmouth.Sound]] = {
    "as recorded": lambda sound: sound,
    "telephone": lambda sound: with_noise(telephone(sound), 35, pink=False),
    f"pink noise at {_SNR_DB} dB": lambda sound: with_noise(sound, _SNR_DB, pink=True),
}
_HARSH: tuple[Callable[[parselmouth.Sound], parselmouth.Sound], ...] = (
    lambda sound: with_noise(sound, 5, pink=True),
    lambda sound: with_noise(sound, 10, pink=False),
    lambda sound: with_noise(telephone(sound), 15, pink=False),
)
"""Without these, too few tokens are in doubt to judge the confidence by."""


def measured(tokens: Sequence[Token], pooled: bool) -> list[Vowel]:
    """With each talker or else each file as one speaker."""
    found = []
    for _, own in itertools.groupby(tokens, lambda t: t[0].speaker if pooled else t[0].name):
        takes = [Take(Recording.open(sound), transcription(item)) for item, sound in own]
        found += [take.results["vowel"].vowels[0] for take in measure_takes(takes, _SETTINGS)]
    return found


def ours(found: Sequence[Vowel]) -> np.ndarray:
    """(tokens, 20 / 50 / 80%, F1 to F3)"""
    names = [[f"f{n}_{percent}" for n in (1, 2, 3)] for percent in HILLENBRAND_PERCENTS]
    return np.array([[[getattr(v, name) for name in row] for row in names] for v in found], float)


def print_calibration(speakers: np.ndarray, found: Sequence[Vowel], is_right: np.ndarray) -> None:
    stated = np.array([vowel.formant_confidence for vowel in found], float)
    for between, result in by_confidence(speakers, stated, is_right):
        print(f"  Right at a formant_confidence of {between}: {result}")
    print(f"  {np.isnan(stated).sum()} without a confidence")


def praat(tokens: Sequence[Token], setting: Callable[[str], tuple[float, float]]) -> np.ndarray:
    """The same from the whole file, with a number of formants and a ceiling for each talker."""
    found = []
    for item, sound in tokens:
        formant = sound.to_formant_burg(None, *setting(item.speaker))
        vowel = transcription(item).phones[1]
        times = [vowel.start + vowel.duration * percent / 100 for percent in HILLENBRAND_PERCENTS]
        found.append([[formant.get_value_at_time(n, time) for n in (1, 2, 3)] for time in times])
    return np.array(found)


def methods(tokens: Sequence[Token], alone: Sequence[Vowel]) -> Iterator[tuple[str, np.ndarray]]:
    yield "praat-capt, each file alone", ours(alone)
    yield "praat-capt, pooled by talker", ours(measured(tokens, pooled=True))
    if tokens[0][1].sampling_frequency == 8000:
        yield "Praat, 4 formants to 4000 Hz", praat(tokens, lambda _: (4, 4000))
    else:
        yield "Praat, default", praat(tokens, lambda _: (5, 5500))
        yield "Praat, ceiling by age and sex", praat(tokens, lambda t: (5, _CEILINGS_HZ[t[0]]))


def score(hz: np.ndarray, truth: np.ndarray, talkers: np.ndarray) -> str:
    """Gross and mean errors of (tokens, F1 to F3). A missing F1 or F2 is a gross error."""
    known = ~np.isnan(truth[:, :2]).any(axis=1)
    errors = np.abs(hz - truth)[known]
    gross = ~(errors / truth[known] <= GROSS_ERROR)[:, :2].all(axis=1)
    means = (f"{bootstrap(np.nanmean, talkers[known], column):.1f}" for column in errors.T)
    missing = np.isnan(hz[known, :2]).any(axis=1).sum()
    return (
        f"gross {bootstrap(np.mean, talkers[known], gross):.1%}, F1 / F2 / F3 off by "
        f"{' / '.join(means)} Hz, {known.sum()} points, {missing} missing"
    )


@click.command()
@click.argument("prepared", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--split", default="test", show_default=True)
@click.option("--write-card", is_flag=True, help="Record the first row in the model's card.")
def main(prepared: Path, split: str, write_card: bool) -> None:
    """Compare with the hand-corrected formants. PREPARED holds the prepared corpora."""
    items = sorted(read_manifest(prepared, "hillenbrand", split), key=lambda item: item.speaker)
    truth, talkers = hand_corrected(items)[..., :3], np.array([item.speaker for item in items])
    constant = np.broadcast_to(np.nanmedian(truth, axis=0), truth.shape)
    print(f"{len(set(talkers))} talkers. The median: {score(constant[:, 1], truth[:, 1], talkers)}")
    middles, judged = [], []
    for condition, degrade in CONDITIONS.items():
        tokens = [(item, degrade(parselmouth.Sound(item.audio))) for item in items]
        alone = measured(tokens, pooled=False)
        judged += alone
        for method, hz in methods(tokens, alone):
            middles.append(score(hz[:, 1], truth[:, 1], talkers))
            flanks = [array[:, ::2].reshape(-1, 3) for array in (hz, truth)]
            print(f"{method}, {condition}\n  at 50%: {middles[-1]}")
            print(f"  at 20 and 80%: {score(*flanks, talkers.repeat(2))}")
    for degrade in _HARSH:
        judged += measured([(i, degrade(parselmouth.Sound(i.audio))) for i in items], pooled=False)
    rows = np.arange(len(judged)) % len(items)
    known = ~np.isnan(truth[rows, 1, :2]).any(axis=1)
    is_right = (np.abs(ours(judged) / truth[rows] - 1)[:, 1, :2] <= GROSS_ERROR).all(axis=1)
    print("In all these sounds and three harsher ones:")
    print_calibration(talkers[rows][known], [*itertools.compress(judged, known)], is_right[known])
    if write_card:
        add_figures(model_path("formant", "capt"), {f"Hillenbrand, {split} talkers": middles[0]})


if __name__ == "__main__":
    main()
