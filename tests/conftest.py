"""Fixtures for every area: synthesised speech with its tiers, and real speech if present."""

import functools
import itertools
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import parselmouth
import pytest
from parselmouth.praat import call

from praat_capt.intervals import Interval
from praat_capt.phones import spell
from praat_capt.recording import Recording
from praat_capt.textgrid import transcribe

SENTENCES = "Keep the black cat in a big tub. She took two good books to school."


@dataclass(frozen=True)
class Speech:
    """eSpeak's reading of a text, at 16 kHz. The phones are ARPAbet, and pauses are left out."""

    text: str
    sound: parselmouth.Sound
    words: tuple[Interval, ...]
    phones: tuple[Interval, ...]

    @property
    def recording(self):
        return Recording.open(self.sound)

    @property
    def transcription(self):
        return transcribe(self.phones, self.words)

    @property
    def textgrid(self):
        """A new parselmouth.TextGrid with the tiers `words` and `phones`."""
        grid = call("Create TextGrid", self.sound.xmin, self.sound.xmax, "words phones", "")
        for tier, intervals in enumerate((self.words, self.phones), 1):
            edges = {time for item in intervals for time in (item.start, item.end)}
            for time in sorted(edges - {self.sound.xmin, self.sound.xmax}):
                call(grid, "Insert boundary", tier, time)
            for item in intervals:
                number = call(grid, "Get interval at time", tier, item.middle)
                call(grid, "Set interval text", tier, number, item.label)
        return grid

    def save(self, folder, name="speech", companion=".TextGrid"):
        """Write NAME.wav with a ".TextGrid", ".lab", ".txt" or no companion; give its path."""
        path = Path(folder) / f"{name}.wav"
        path.parent.mkdir(parents=True, exist_ok=True)
        self.sound.save(str(path), "WAV")
        if companion == ".TextGrid":
            self.textgrid.save(str(path.with_suffix(companion)))
        elif companion:
            path.with_suffix(companion).write_text(self.text, "utf-8")
        return path


@functools.cache
def _synthesise(text, voice="Male1", words_per_minute=150):
    synthesizer = call("Create SpeechSynthesizer", "English (America)", voice)
    call(synthesizer, "Speech output settings", 16000, 0.01, 1.0, 1.0, words_per_minute, "IPA")
    made = {type(item): item for item in call(synthesizer, "To Sound", text, "yes")}
    sound, grid = made[parselmouth.Sound], made[parselmouth.TextGrid]
    sound.scale_peak(0.8)
    words = [Interval(w.start, w.end, w.label.strip(".,?!").lower()) for w in _labelled(grid, 3)]
    ipa = _labelled(grid, 4)
    heard = transcribe(ipa, words, phone_set="ipa").phones
    phones = (Interval(p.start, p.end, spell(p.target, "arpabet", p.stress)) for p in heard)
    return Speech(text, sound, tuple(words), tuple(phone for phone in phones if phone.label))


def _labelled(grid, tier):
    numbers = range(1, call(grid, "Get number of intervals", tier) + 1)
    edges = [grid.xmin, *(call(grid, "Get end time of interval", tier, n) for n in numbers)]
    labels = [call(grid, "Get label of interval", tier, n) for n in numbers]
    spans = zip(itertools.pairwise(edges), labels, strict=True)
    return [Interval(start, end, label) for (start, end), label in spans if label]


@pytest.fixture(scope="session")
def synthesise():
    """synthesise(text, voice="Male1", words_per_minute=150) -> Speech, shared: do not modify it."""
    return _synthesise


@pytest.fixture(scope="session")
def speech():
    return _synthesise(SENTENCES)


@pytest.fixture(scope="session")
def praat_version():
    """The major version of the real Praat."""
    if not shutil.which("praat") or sys.platform != "linux":
        pytest.skip("needs Praat on Linux")
    version = subprocess.run(["praat", "--version"], capture_output=True, text=True).stdout
    return int(re.search(r"\d+", version)[0])


@pytest.fixture(scope="session")
def shared_data():
    """The folder of real speech and TextGrids, which is not part of the project."""
    beside_checkout = Path(__file__).parents[2] / "shared" / "data"
    folder = Path(os.environ.get("PRAAT_CAPT_TEST_DATA", beside_checkout))
    if not folder.is_dir():
        pytest.skip("needs real speech: set PRAAT_CAPT_TEST_DATA to its folder")
    return folder
