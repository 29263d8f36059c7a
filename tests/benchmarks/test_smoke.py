"""Each benchmark measures something tiny, so that none breaks unseen. No figure here is a result.

A new `benchmarks/NAME.py` needs a `test_NAME`, in any file of this folder.
"""

import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from praat_capt.textgrid import Grid, write_grid


def test_every_benchmark_has_a_smoke_test():
    here = Path(__file__).parent
    tests = "".join(path.read_text("utf-8") for path in here.glob("test_*.py"))
    commands = {
        path.stem
        for path in (here.parents[1] / "benchmarks").glob("*.py")
        if '__name__ == "__main__"' in path.read_text("utf-8")
    }
    assert "vowels" in commands
    assert commands <= set(re.findall(r"^def test_(\w+)\(", tests, re.M))


def test_vowels(benchmark_prints, prepared):
    printed = benchmark_prints("vowels", prepared)
    assert printed.figure("LibriSpeech, 10 vowels: accuracy") > 0.45
    assert "6 tokens, 0 skipped" in printed
    assert printed.figure("heard as the word's own vowel") < printed.figure(
        "Swapped vowels: accuracy"
    )
    assert printed.figure("LibriSpeech, MP3 at 64 kbit/s") > 0.45


def test_formants(benchmark_prints, prepared):
    pytest.importorskip("torch")
    printed = benchmark_prints("formants", prepared)
    assert printed.figure("The median: gross") == 100
    assert printed.figure("each file alone, as recorded\n  at 50%: gross") < 20
    assert printed.figure("pooled by talker, telephone\n  at 50%: gross") < 20


def test_running_formants(benchmark_prints, speech, tmp_path):
    pytest.importorskip("torch")
    grid = Grid(0, speech.sound.xmax)
    phones = [replace(phone, label=phone.label.lower().strip("012")) for phone in speech.phones]
    path = speech.save(tmp_path / "mabc0", companion=None)
    write_grid(grid.appended(grid.new_tier("phone", phones)), path.with_suffix(".TextGrid"))
    track = speech.sound.to_formant_burg(0.005, 5, 5000)
    rows = (f"{t},0,{track.get_value_at_time(2, t)}" for t in track.xs())
    path.with_suffix(".csv").write_text("\n".join(["sec,F1,F2", *rows]))
    printed = benchmark_prints("running_formants", tmp_path)
    assert printed.figure("  praat-capt:") < 20 < printed.figure("Median:")


def test_stops(benchmark_prints, prepared, marked):
    printed = benchmark_prints("stops", prepared, marked)
    assert "24 stops, 0 with no VOT" in printed
    assert printed.figure("Aspirated or not, balanced: LibriSpeech") > 70
    assert printed.figure("Aspiration cut out, heard as unaspirated") > 70


def test_lab_boundaries(benchmark_prints, marked, monkeypatch):
    pytest.importorskip("torch")
    from praat_capt.research.training import boundaries, fitting

    monkeypatch.setattr(boundaries, "FEWEST_STOPS", 10)
    monkeypatch.setattr(fitting, "_FEWEST_PHONES", 10)
    printed = benchmark_prints("lab_boundaries", marked)
    assert "After 12 stops of one speaker" in printed
    assert abs(printed.figure("median error in ms: Parrish, English")) < 15


def test_learner_stops(benchmark_prints, marked):
    printed = benchmark_prints("learner_stops", marked)
    assert printed.figure("\ncapt ") > 0.6
    assert re.search(r"^knn +accuracy .* 24 +0 +2$", printed, re.M)


def test_proficiency(benchmark_prints, prepared):
    printed = benchmark_prints("proficiency", prepared)
    assert printed.figure("speechocean762: utterance total r") > 0.5
    assert printed.figure("Flagged words: recall") > 0
    assert printed.figure("Natives who stop at 60%: mean error of completeness") < 2


def test_feedback(benchmark_prints, prepared):
    printed = benchmark_prints("feedback", prepared)
    assert printed.figure("consonants heard as a native may say them") > 60
    named = printed.figure("LibriSpeech, a wrong text: the target and the sound said are named")
    assert named > printed.figure("Words flagged: LibriSpeech")


def test_alignment(benchmark_prints, prepared):
    printed = benchmark_prints("alignment", prepared, "--corpus=librispeech", "--misreadings=1")
    assert printed.figure("  aligned") == 100
    assert printed.figure("phone error rate with no text") < 60
    assert printed.figure("phrase_cut: spoken words labelled at the right time") > 70


def test_papers(benchmark_prints, prepared):
    printed = benchmark_prints("papers", prepared)
    assert printed.figure("vowel-svm-phono\n  LibriSpeech, 10 vowels: accuracy") > 0.45
    assert re.search(r"aspiration-knn\n.* 22 tokens, 0 skipped", printed)
    assert printed.count("segments: flexible accuracy") == 6


def test_adaptation(benchmark_prints, marked, monkeypatch):
    pytest.importorskip("torch")
    from benchmarks import adaptation

    monkeypatch.setattr(adaptation, "_TOKENS", 24)
    monkeypatch.setattr(adaptation, "_CASES", adaptation._CASES[-1:])
    printed = benchmark_prints("adaptation", marked)
    assert printed.figure("--model capt") > 0.6
    assert printed.figure("capt, after 24 tokens") > 0.6


def test_menu(benchmark_prints):
    if not shutil.which("praat"):
        pytest.skip("needs Praat")
    printed = benchmark_prints("menu", "--repeats=1")
    assert printed.figure("Sound and TextGrid") > 0
    assert printed.figure("Sound and typed text") > 0


def test_report(benchmark_prints, speech, tmp_path, monkeypatch):
    if not shutil.which("chromium"):
        pytest.skip("needs Chromium")
    monkeypatch.setattr("benchmarks.report._SIZES", [(6, 3)])
    annotate = "annotate", speech.save(tmp_path), "-o", tmp_path / "out"
    subprocess.run([sys.executable, "-m", "praat_capt", *annotate], check=True)
    printed = benchmark_prints("report", tmp_path / "out")
    assert re.search(r"^ +6 +3( +\d+\.\d+){5}$", printed, re.M)


def test_speed(benchmark_prints, speech, tmp_path, monkeypatch):
    pytest.importorskip("resource")
    speech.save(tmp_path)
    speech.save(tmp_path, companion=".lab")
    for module in "ratios", "survey":
        monkeypatch.setattr(f"benchmarks.speed_{module}.lasting", lambda clips, seconds: clips)
    monkeypatch.setattr("benchmarks.speed_survey._TINY_FILES", 3)
    monkeypatch.setattr("benchmarks.speed_ratios._SENTENCES", 1)
    rows = "yardstick", "sentences", "cores-mono", "stops", "length", "tiny-files"
    printed = benchmark_prints("speed", tmp_path, *rows, "--repeats=1")
    assert printed.figure("Praat's formants, pitch and intensity") > 0
    assert printed.figure("The same as in its parts: vowels f1_50 ±5") > 80
    assert printed.figure("sentences of 3 s") > 0
    assert printed.figure("Two cores / one, CPU time") > 0
    assert printed.figure("3 files of one word") > 0
