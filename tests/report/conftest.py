import shutil

import numpy as np
import parselmouth
import pytest

from praat_capt.output.tables import cell, writing_table
from praat_capt.ownership import OutputFolder

COLUMNS = {
    "speakers": "speaker group total accuracy fluency prosody completeness level wpm "
    "syllables_per_s pauses pause_s",
    "recordings": "file speaker audio channel language total",
    "words": "file speaker word start end score flagged feedback",
    "vowels": "file speaker start end target stress heard overlap f1_50 f2_50 f3_50",
    "stops": "file speaker start end label target expected overlap vot_ms",
    "problems": "file start end reason",
}


class Results:
    """A results folder made row by row. Its one sound has a beep from 1 to 1.2 s."""

    def __init__(self, folder):
        self.folder = folder
        self.rows = {name: [] for name in COLUMNS}
        times = np.arange(2 * 22050) / 22050
        beep = 0.5 * np.sin(2 * np.pi * 1000 * times) * ((times >= 1) & (times < 1.2))
        folder.mkdir()
        parselmouth.Sound(beep, 22050).save(str(folder.parent / "a #1%.wav"), "WAV")

    def speaker(self, name, language="en", **summary):
        self.rows["speakers"].append({"speaker": name, **summary})
        self.recording(name, name, language)

    def recording(self, file, speaker, language="en"):
        self.current = {"file": file, "speaker": speaker}
        self.add("recordings", audio="../a #1%.wav", language=language)

    def add(self, table, **cells):
        self.rows[table].append({**self.current, "start": 1.0, "end": 1.2, **cells})

    def save(self):
        for name, rows in self.rows.items():
            with writing_table(OutputFolder(self.folder), name, COLUMNS[name].split()) as add:
                for row in rows:
                    add({column: cell(value) for column, value in row.items()})
        return self.folder


@pytest.fixture
def results(tmp_path):
    return Results(tmp_path / "results")


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium")
    playwright = pytest.importorskip("playwright.sync_api")
    quiet = "gpu quic background-networking component-update sync".split()  # noqa: SIM905
    with playwright.sync_playwright() as driver:
        flags = ["--no-first-run", *(f"--disable-{name}" for name in quiet)]
        yield driver.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture
def visit(browser):
    """Open a report. A script error, or a request for anything but a file, fails the test."""
    faults = []
    page = browser.new_page(offline=True)
    page.on("pageerror", faults.append)
    page.on("request", lambda request: request.url.startswith("http") and faults.append(request))

    def open_report(path):
        page.goto(path.as_uri())
        return page

    yield open_report
    page.close()
    assert faults == []
