"""Names from macOS, and the ways of Windows."""

import os
import subprocess
import unicodedata

import parselmouth
import pytest

from praat_capt.batch import plan, workers
from praat_capt.cli import expanded
from praat_capt.errors import explain

DECOMPOSED = unicodedata.normalize("NFD", "José")


@pytest.mark.parametrize("sound", [".wav", ".Sound"])
def test_a_name_with_decomposed_accents_is_read_like_any_other(study, sound):
    path = study.add()
    study.run()
    expected = study.column("vowels", "duration_ms")
    grid = path.with_suffix(".TextGrid")
    parselmouth.read(str(grid)).save_as_binary_file(str(grid))
    if sound == ".Sound":
        parselmouth.read(str(path)).save_as_binary_file(str(path))
    folder = study.root / DECOMPOSED
    folder.mkdir()
    path.rename(folder / f"{DECOMPOSED}{sound}")
    grid.rename(folder / f"{DECOMPOSED}.TextGrid")
    study.out = study.root / "second"
    study.run(inputs=[folder])
    assert expected
    assert study.column("vowels", "duration_ms") == expected


def test_only_stars_and_question_marks_are_wildcards(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("Class A", "Class [A]"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "a.wav").touch()
    assert expanded("Class [A]") == ["Class [A]"]
    assert expanded("Class [A]/*.wav") == [f"Class [A]{os.sep}a.wav"]
    assert expanded("Is it 100% $HOME?") == ["Is it 100% $HOME?"]


def test_on_windows_a_sound_with_its_old_size_and_dates_is_read_again(study, monkeypatch):
    path = study.add()
    study.run()
    before = plan.stamp(path)
    path.write_bytes(path.read_bytes()[:-2] + b"\1\1")
    monkeypatch.setattr(plan, "stamp", lambda _: before)
    monkeypatch.setattr(plan, "sys", type("Windows", (), {"platform": "win32"}))
    assert "1 recording done" in study.run()


def test_a_worker_that_cannot_be_killed_as_it_is_ending_gets_a_second_try(monkeypatch):
    def refuse(process):
        raise PermissionError

    monkeypatch.setattr(subprocess.Popen, "kill", refuse)
    with workers.local_workers():
        failure = workers.run_apart(workers.WorkerCall("os._exit", (3,), 60))
    assert "crashed twice (status 3)" in failure.message


def test_a_missing_runtime_is_named_on_windows():
    error = ImportError("DLL load failed while importing onnxruntime_pybind11_state")
    assert "vc_redist" in explain(error)
    assert "vc_redist" in explain(ImportError(error))
