from dataclasses import replace

from praat_capt.intervals import Interval
from praat_capt.textgrid import Grid, write_grid


def _save(speech, path, **tiers):
    path.parent.mkdir(parents=True, exist_ok=True)
    speech.sound.save(str(path.with_suffix(".wav")), "WAV")
    grid = Grid(0, speech.sound.xmax)
    made = (grid.new_tier(name, intervals) for name, intervals in tiers.items())
    write_grid(grid.appended(*made), path.with_suffix(".TextGrid"))


def test_voicing(benchmark_prints, synthesise, tmp_path):
    speech = synthesise("tea")
    stop, vowel = speech.phones
    phones = [replace(stop, label="t"), replace(vowel, label="i")]
    release = Interval(stop.start + 0.005, stop.end, "t")
    timit = [Interval(stop.start, release.start, "tcl"), release, replace(vowel, label="iy")]
    _save(speech, tmp_path / "vtr" / "fabc0" / "a", phone=timit, word=speech.words)
    _save(speech, tmp_path / "vox" / "abc" / "a", words=speech.words, phones=phones)
    speech.sound.save(str(tmp_path / "VOT_examples.wav"), "WAV")
    _save(
        speech, tmp_path / "VOT_examples_vot", Segment=phones, VOT=[replace(release, label="VOT")]
    )

    folders = "--vtr", tmp_path / "vtr", "--voxangeles", tmp_path / "vox", "--haskins", tmp_path
    printed = benchmark_prints("voicing", *folders, "--development")

    assert abs(printed.figure("median error in ms: VTR")) < 40
    assert printed.figure("initial, voiceless") == 100
    assert printed.figure("VOT's sign: Haskins, lags") == 1
