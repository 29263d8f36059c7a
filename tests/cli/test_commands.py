import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from praat_capt.cli import cli

HEAVY = "{'numpy', 'parselmouth', 'onnxruntime'}"


def run(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)


def heavy_imports(*arguments):
    script = (
        "import atexit, sys; from praat_capt.cli import main; "
        f"atexit.register(lambda: print(sorted({HEAVY} & sys.modules.keys()))); main()"
    )
    done = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.decode().splitlines()[-1]


@pytest.mark.parametrize("command", [[], ["annotate"], ["align"]])
def test_help_imports_nothing_heavy(command):
    assert heavy_imports(*command, "--help") == "[]"


def test_a_second_run_imports_nothing_heavy(speech, tmp_path):
    arguments = ["annotate", speech.save(tmp_path), "-o", tmp_path / "out"]
    assert run(*arguments).exit_code == 0
    assert heavy_imports(*arguments) == "[]"


def test_onnxruntimes_telemetry_is_off_before_it_loads():
    script = "import os, praat_capt; print(os.environ['ORT_DISABLE_TELEMETRY'])"
    bare = {name: value for name, value in os.environ.items() if not name.startswith("ORT_")}
    assert subprocess.check_output([sys.executable, "-c", script], env=bare).strip() == b"1"


@pytest.mark.parametrize("name", cli.list_commands(None))
def test_every_listed_command_exists(name):
    assert f" {name} " in run(name, "--help").output


def test_models_marks_one_default_for_each_task():
    lines = [line.split() for line in run("models").output.splitlines() if "(default)" in line]
    tasks = "vowel", "aspiration", "proficiency", "consonant"
    assert lines == [[task, "capt", "(default)"] for task in tasks]


def test_models_sets_apart_what_no_option_takes():
    choices, parts = run("models").output.split("no option replaces")
    assert "\nencoder" in parts and "\nencoder" not in choices


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--only", "tone"], "--only"),
        (["--jobs", "0"], "--jobs"),
        (["--colour"], "--colour"),
        (["--vowel-model", "nothing"], "no such vowel model"),
        (["--vowels", "IY,XX"], "XX"),
        (["--ceiling", "5"], "ceiling"),
        (["--text", "a", "--text-file", "b"], "--text-file"),
        (["--dictionary", "nowhere.txt"], "nowhere.txt"),
        (["--textgrids", "nowhere"], "nowhere"),
        (["--speaker-pattern", "("], "regular expression"),
        (["--language", "Spanish, please"], "--language"),
        (["--scheduler", "nonsense://127.0.0.1:1"], "--scheduler"),
    ],
)
def test_a_wrong_call_has_status_2_and_a_short_message(speech, tmp_path, options, cause):
    result = run("annotate", speech.save(tmp_path), "-o", tmp_path / "out", *options)
    assert (result.exit_code, cause in result.output) == (2, True)
    assert len(result.output.splitlines()) <= 2
    assert not (tmp_path / "out").exists()


def test_align_needs_a_transcript(speech, tmp_path):
    result = run("align", speech.save(tmp_path, companion=None), "-o", tmp_path / "out")
    assert (result.exit_code, "no transcript" in result.output) == (1, True)
