"""F2 and pitch in read sentences: `python -m benchmarks.running_formants --help`."""

from pathlib import Path

import click
import numpy as np
import parselmouth

from benchmarks.formants import print_calibration
from praat_capt.pipeline import Take, measure_takes
from praat_capt.recording import Recording
from praat_capt.research.evaluation.metrics import bootstrap
from praat_capt.settings import Settings
from praat_capt.speakers import Speaker
from praat_capt.tasks.vowels.formant_guide import GROSS_ERROR
from praat_capt.textgrid import read_grid
from praat_capt.transcription import Phone, Transcription

_TIMIT_VOWELS = "iy ih eh ey ae aa aw ay ah ao oy ow uh uw ux er ax ix axr"
_CEILINGS_HZ = {"m": 5000, "f": 5500}
_LONG_S = 0.05
_OCTAVE_UP = 1.7
_LATE_S = 0.015
"""VTR's tracks are stamped this much too late, by plain Praat's F2 in its regions 1, 3 and 4."""


def _take(grid: Path) -> Take:
    vowels = (p for p in read_grid(grid).tiers[0].labelled if p.label in _TIMIT_VOWELS.split())
    phones = tuple(Phone(p.start, p.end, p.label, p.label, "vowel") for p in vowels)
    sound = Recording.open(grid.with_suffix(".wav"))
    return Take(sound, Transcription(phones), Speaker(grid.parent.name))


@click.command()
@click.argument("folders", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
def main(folders: tuple[Path, ...]) -> None:
    """FOLDERS are VTR's, with a WAV, a TextGrid and a CSV of hand-edited formants a sentence."""
    grids = sorted(path for folder in folders for path in folder.rglob("*.TextGrid"))
    takes = measure_takes(list(map(_take, grids)), Settings.of(only="vowel", language="und"))
    vowels, rows, names = [], [], []
    for grid, take in zip(grids, takes, strict=True):
        edited = np.loadtxt(grid.with_suffix(".csv"), delimiter=",", skiprows=1)
        sound = parselmouth.Sound(str(grid.with_suffix(".wav")))
        by_sex = sound.to_formant_burg(None, 5, _CEILINGS_HZ[take.speaker.name[0]])
        for vowel in take.results["vowel"].vowels:
            span = vowel.interval
            truths = np.interp([span.middle, span.middle + _LATE_S], edited[:, 0], edited[:, 2])
            praat = by_sex.get_value_at_time(2, span.middle)
            rows.append((*truths, vowel.f2_50, praat, span.duration, vowel.f0))
            vowels.append(vowel)
            names.append(take.speaker.name)
    (stamped, moved, ours, praat, seconds, f0), speakers = np.array(rows, float).T, np.array(names)
    print(f"{len(set(names))} speakers. A missing F2 counts as wrong: {np.isnan(ours).sum()} are.")
    for when, truth in (("as stamped", stamped), (f"{_LATE_S * 1000:g} ms earlier", moved)):
        print(f"F2 off by over 20%, with VTR's tracks {when}:")
        answers = {"praat-capt": ours, "Praat, ceiling by sex": praat, "Median": np.median(truth)}
        wrong = {name: ~(np.abs(hz / truth - 1) <= GROSS_ERROR) for name, hz in answers.items()}
        for name, is_wrong in wrong.items():
            shares = (
                f"{bootstrap(np.mean, speakers[kept], is_wrong[kept]):.1%} of {kept.sum()}"
                for kept in (seconds > 0, seconds >= _LONG_S)
            )
            print(f"  {name}: {', and from 50 ms '.join(shares)}")
        print_calibration(speakers, vowels, ~wrong["praat-capt"])
    usual = {name: np.nanmedian(f0[speakers == name]) for name in set(names)}
    is_high = f0 > _OCTAVE_UP * np.array([usual[name] for name in names])
    print(f"f0 over {_OCTAVE_UP} times the speaker's median: {is_high.mean():.1%}")
    print(f"No f0: {np.isnan(f0).mean():.1%}")


if __name__ == "__main__":
    main()
