import numpy as np
import pytest
from parselmouth.praat import call

from praat_capt.pipeline import Take, measure_takes
from praat_capt.recording import Recording
from praat_capt.settings import Settings
from praat_capt.speakers import Speaker


@pytest.fixture(scope="session")
def annotate():
    """The vowel task on one sound, as its own speaker. By default no vowel model is run."""

    def run(sound, transcription, sex=None, **options):
        settings = Settings.of(**{"only": "vowel", "language": "und", **options})
        take = Take(Recording.open(sound), transcription, Speaker(sex=sex))
        return measure_takes([take], settings)[0].results["vowel"]

    return run


@pytest.fixture(scope="session")
def klatt():
    """0.3 s of a vowel with known F1 to F3. `scale` shortens a man's vocal tract."""

    def make(formants, f0=110, scale=1.0, rate=16_000):
        grid = call("Create KlattGrid", "vowel", 0, 0.3, 6, 0, 0, 0, 0, 0, 0)
        call(grid, "Add pitch point", 0.15, f0)
        call(grid, "Add voicing amplitude point", 0.15, 90)
        for number, hz in enumerate(np.array([*formants, 3500.0, 4500, 5500]) * scale, 1):
            call(grid, "Add oral formant frequency point", number, 0.15, hz)
            call(grid, "Add oral formant bandwidth point", number, 0.15, 50 + 25 * number)
        return call(grid, "To Sound").resample(rate)

    return make
