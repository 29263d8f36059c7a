import contextlib
import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest


class Desktop:
    """Praat's windows on a private screen, with a sound device that plays into nothing."""

    def __init__(self, environment, praat):
        self.environment, self.praat = environment, praat

    def xdotool(self, *arguments):
        done = subprocess.run(
            ["xdotool", *map(str, arguments)],
            env=self.environment,
            capture_output=True,
            text=True,
            timeout=60,
            check=True,
        )
        return done.stdout.split()

    def focus(self, title):
        window = self.xdotool("search", "--sync", "--onlyvisible", "--name", title)[-1]
        self.xdotool("windowraise", window, "windowfocus", "--sync", window)
        self.xdotool("mousemove", "--window", window, 5, 60)
        return window

    def click(self, title, x, y):
        """At a share of the window's width and height."""
        window = self.focus(title)
        shell = self.xdotool("getwindowgeometry", "--shell", window)
        size = dict(entry.split("=") for entry in shell)
        place = round(x * int(size["WIDTH"])), round(y * int(size["HEIGHT"]))
        self.xdotool("mousemove", "--window", window, *place, "click", 1)
        return window

    def answer(self, title, x):
        """Click a button in the bottom row of a dialog, and wait for the dialog to go."""
        window = self.click(title, x, 0.8)
        self.wait_until(
            lambda: window not in self.xdotool("search", "--onlyvisible", "--name", ".")
        )

    def settle(self):
        """Wait until Praat has nothing left to do."""
        status = Path(f"/proc/{self.praat.pid}/stat")
        states = []

        def is_idle():
            states.append(status.read_text().split()[2])
            return states[-4:] == ["S"] * 4

        self.wait_until(is_idle)

    def wait_until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.1)


@pytest.fixture
def praat_desktop(praat_version, tmp_path):
    """praat_desktop(script, listener) starts an experiment's script in real Praat."""
    if not all(map(shutil.which, ("Xvfb", "xdotool"))):
        pytest.skip("needs Xvfb and xdotool")
    home = tmp_path / "home"
    prefs = home / (".praat-dir/prefs5" if praat_version < 7 else ".config/praat/Preferences.txt")
    prefs.parent.mkdir(parents=True)
    prefs.write_text("Audio.outputSoundSystem: ALSA via PortAudio\n")
    (home / ".asoundrc").write_text("pcm.!default { type null }\n")

    with contextlib.ExitStack() as running:

        def spawn(*command, **options):
            process = subprocess.Popen(command, stderr=subprocess.DEVNULL, **options)
            running.enter_context(process)
            running.callback(process.terminate)
            return process

        def start(script, listener):
            options = "-displayfd 1 -nolisten tcp -screen 0 1280x800x24".split()  # noqa: SIM905
            display = spawn("Xvfb", *options, stdout=subprocess.PIPE, text=True).stdout.readline()
            environment = {"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8"}
            environment |= {"DISPLAY": f":{display.strip()}", "NO_AT_BRIDGE": "1"}
            (home / "start.praat").write_text(f'runScript: "{script}", {listener}\n', "utf-8")
            praat = spawn("praat", "--new-send", str(home / "start.praat"), env=environment)
            desktop = Desktop(environment, praat)
            if praat_version >= 7:
                desktop.answer("^Praat Trust", 0.5)
            return desktop

        yield start
