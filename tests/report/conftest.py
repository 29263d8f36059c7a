import html
import re
import shutil

import numpy as np
import parselmouth
import pytest

from praat_capt.output.tables import cell, writing_table
from praat_capt.ownership import OutputFolder

COLUMNS = {
    "speakers": "speaker group total accuracy fluency prosody completeness level wpm "
    "syllables_per_s pauses pause_s",
    "recordings": "file speaker audio channel language total session",
    "utterances": "file speaker start end total accuracy fluency prosody",
    "words": "file speaker word start end score flagged feedback stress_expected stress_heard",
    "consonants": "file speaker start end target overlap",
    "errors": "file speaker word start end kind target heard confidence advice",
    "vowels": "file speaker start end target stress heard overlap f1_50 f2_50 f3_50",
    "stops": "file speaker start end label target expected overlap vot_ms",
    "problems": "file start end reason",
}
COLUMNS["sessions"] = COLUMNS["speakers"] + " session"


class Results:
    """A results folder made row by row. Its one sound has a beep from 1 to 1.2 s."""

    def __init__(self, folder):
        self.folder = folder
        self.rows = {name: [] for name in COLUMNS}
        times = np.arange(2 * 22050) / 22050
        beep = 0.5 * np.sin(2 * np.pi * 1000 * times) * ((times >= 1) & (times < 1.2))
        folder.mkdir()
        parselmouth.Sound(beep, 22050).save(str(folder.parent / "a #1%.wav"), "WAV")

    def hum(self):
        """A voice of 200 Hz takes the beep's place."""
        voice = parselmouth.Sound(0.5 * (np.arange(32000) / 80 % 1 - 0.5), 16000)
        voice.save(str(self.folder.parent / "a #1%.wav"), "WAV")

    def speaker(self, name, language="en", **summary):
        self.rows["speakers"].append({"speaker": name, **summary})
        self.recording(name, name, language)

    def session(self, speaker, name, **summary):
        self.rows["sessions"].append({"speaker": speaker, "session": name, **summary})
        self.recording(f"{speaker}-{name}", speaker, session=name)

    def recording(self, file, speaker, language="en", **cells):
        self.current = {"file": file, "speaker": speaker}
        self.add("recordings", audio="../a #1%.wav", language=language, **cells)
        self.time = 0

    def say(self, word, phones, **cells):
        """The next word. A phone such as AE>IY was heard as another, and D> was left out."""
        start = self.time
        for phone in phones.split():
            target, is_wrong, heard = phone.partition(">")
            span = {"start": self.time, "end": self.time + 0.01, "target": target}
            table = "vowels" if target[0] in "AEIOU" else "consonants"
            self.add(table, **span)
            if is_wrong:
                self.add("errors", **span, kind=table[:-1] if heard else "omitted", heard=heard)
            self.time += 0.01
        cells = {"flagged": ">" in phones} | cells
        self.add("words", word=word, start=start, end=self.time, **cells)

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


@pytest.fixture(scope="session")
def text_of():
    """What a page says, with its marked letters in brackets."""

    def text(report):
        markup = re.sub(r"<(script|style).*?</\1>", "", report.read_text("utf-8"), flags=re.S)
        markup = re.sub("</?i>", "", markup.replace("<mark>", "[").replace("</mark>", "]"))
        return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())

    return text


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
