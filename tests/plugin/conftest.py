"""A real Praat with the plugin installed, in a home folder whose name needs care."""

import contextlib
import csv
import shutil
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import pytest

from praat_capt.plugin import installation

PATIENCE_S = 180

_PROCEDURES = """
procedure pair: .name$
    sound = Read from file: .name$ + ".wav"
    grid = Read from file: .name$ + ".TextGrid"
    selectObject: sound, grid
endproc

procedure annotate
    runScript: plugin$ + "annotate.praat", "yes", "yes", "yes", "en", "no", "", "", ""
    result = selected ("TextGrid", -1)
endproc

procedure keep: .object$, .file$
    .before# = selected# ()
    selectObject: .object$
    if numberOfSelected ("Table")
        Save as comma-separated file: .file$
    else
        Save as text file: .file$
    endif
    selectObject: .before#
endproc

procedure listObjects
    .before# = selected# ()
    for .i to size (.before#)
        appendFileLine: "selected.txt", selected$ (.i)
    endfor
    select all
    for .i to numberOfSelected ()
        appendFileLine: "objects.txt", selected$ (.i)
    endfor
    selectObject: .before#
endproc
"""


@dataclass
class Praat:
    """Scripts run in `folder`, with `plugin$` and the procedures above at hand."""

    home: Path
    folder: Path
    plugin: Path
    version: int

    def script(self, text, name="test.praat"):
        plugin = str(self.plugin).replace('"', '""')
        start = f'Text writing preferences: "UTF-8"\nplugin$ = "{plugin}/"\n'
        (self.folder / name).write_text(start + text + "\n" + _PROCEDURES, "utf-8")
        return str(self.folder / name)

    @property
    def command(self):
        return ["praat", *(["--FULL-TRUST"] if self.version >= 7 else [])]

    def run(self, text):
        """What the script wrote in the Info window."""
        ended = self._run(text)
        assert ended.returncode == 0, ended.stderr
        return ended.stdout

    def error(self, text):
        """What Praat's dialog would say."""
        ended = self._run(text)
        assert "Script exited" in ended.stderr, ended.stderr
        return ended.stderr.partition("Error: ")[2].partition("Script exited")[0].strip()

    def lines(self, name):
        return (self.folder / name).read_text("utf-8").splitlines()

    def rows(self, name):
        with (self.folder / name).open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
        return [{key: "" if text == "?" else text for key, text in row.items()} for row in rows]

    def assert_tidy(self):
        assert not list(self.plugin.glob("exchange/*"))
        assert not [path for path in self.home.iterdir() if not path.name.startswith(".")]

    def _run(self, text):
        ended = subprocess.run(
            [*self.command, "--run", self.script(text)],
            capture_output=True,
            encoding="utf-8",
            timeout=PATIENCE_S,
        )
        self.assert_tidy()
        return ended


@dataclass
class Screen:
    """Praat with its windows, on a virtual screen that has no window manager."""

    praat: Praat
    processes: contextlib.ExitStack

    def start(self, text):
        """Run a script in the windows, and leave them open."""
        self.begin(text)
        self.wait_for((self.praat.folder / "finished").exists)

    def begin(self, text):
        """Run a script that waits for the user, and so does not finish yet."""
        (self.praat.folder / "finished").unlink(missing_ok=True)
        script = self.praat.script(text + '\nwriteFile: "finished", ""')
        return self.launch(*self.praat.command, "--new-send", "--hide-picture", script)

    def at(self, title, *actions):
        """Act once, in a window whose title says that it is ready."""
        window = self.wait_for(lambda: self.windows(title))[0]
        self.xdotool("windowfocus", window, "mousemove", "--window", window, 20, 20)
        self.xdotool(*(window if action == "WINDOW" else action for action in actions))

    def send(self, text):
        """Run another script in the same windows."""
        (self.praat.folder / "finished").unlink()
        script = self.praat.script(text + '\nwriteFile: "finished", ""', "sent.praat")
        subprocess.run([*self.praat.command, "--send", script], check=True, timeout=PATIENCE_S)
        self.trust(until=(self.praat.folder / "finished").exists)

    def trust(self, until):
        """In Praat 7, --FULL-TRUST holds neither for a menu's script nor for one that is sent."""
        if self.praat.version >= 7:
            self.click("Trust", 350, -100, until)
        self.wait_for(until)

    def launch(self, *command, **options):
        process = subprocess.Popen(command, stderr=subprocess.DEVNULL, **options)
        self.processes.enter_context(process)
        self.processes.callback(process.terminate)
        return process

    def xdotool(self, *arguments):
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True).stdout.split()

    def windows(self, title):
        return self.xdotool("search", "--onlyvisible", "--name", title)

    def click(self, title, x, y, until):
        """Repeated, as a button may not be drawn yet. Negative places count from the far edge."""
        window = self.wait_for(lambda: self.windows(title))[0]
        size = dict(
            pair.split("=") for pair in self.xdotool("getwindowgeometry", "--shell", window)
        )
        place = x % int(size["WIDTH"]), y % int(size["HEIGHT"])

        def attempt():
            if not until():
                self.xdotool("mousemove", "--window", window, *place, "click", 1, "sleep", 1)
            return until()

        self.wait_for(attempt)

    def wait_for(self, condition):
        deadline = time.monotonic() + PATIENCE_S
        while not (found := condition()):
            assert time.monotonic() < deadline, "Praat did not get there"
            time.sleep(0.2)
        return found


@pytest.fixture
def home(tmp_path, monkeypatch):
    folder = tmp_path / "Zoë's $HOME 'plugin$' ə"
    folder.mkdir()
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(folder))
    monkeypatch.setenv("APPDATA", str(folder / "AppData"))
    return folder


@pytest.fixture
def praat(praat_version, home, tmp_path):
    folder = tmp_path / 'my "data"; `é` 100%'
    folder.mkdir()
    # In a script's own text, Praat would replace 'plugin$'.
    link = tmp_path / "plugin"
    link.symlink_to(installation.install())
    return Praat(home, folder, link, praat_version)


@pytest.fixture
def screen(praat, monkeypatch):
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs xvfb and xdotool")
    (praat.home / ".config").mkdir()  # or Praat 7 keeps no pid file, by which --send finds it
    with contextlib.ExitStack() as processes:
        screen = Screen(praat, processes)
        server = screen.launch(
            "Xvfb",
            "-displayfd",
            "1",
            "-noreset",
            "-screen",
            "0",
            "1280x900x24",
            stdout=subprocess.PIPE,
        )
        monkeypatch.setenv("DISPLAY", f":{int(server.stdout.readline())}")
        monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
        monkeypatch.setenv("NO_AT_BRIDGE", "1")
        yield screen
    praat.assert_tidy()
