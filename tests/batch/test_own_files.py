"""No file of the user's is lost, and no voice goes into a page unasked."""

import shutil

import av
import numpy as np
import parselmouth
import pytest
from click.testing import CliRunner

import praat_capt
from praat_capt.cli import cli

ONLY = ("--only", "aspiration")


def save_m4a(wav):
    sound = parselmouth.Sound(str(wav))
    with av.open(str(wav.with_suffix(".m4a")), "w") as container:
        stream = container.add_stream("aac", rate=16000, layout="mono")
        frame = av.AudioFrame.from_ndarray(sound.values.astype(np.float32), "fltp", "mono")
        frame.sample_rate = 16000
        container.mux([*stream.encode(frame), *stream.encode(None)])
    wav.unlink()
    return wav.with_suffix(".m4a")


def report(study, *options, status=0):
    result = CliRunner().invoke(cli, ["report", str(study.out), *options], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def page(study):
    return (study.out / "report.html").read_text("utf-8")


def backups(study):
    return {path.name: path.read_bytes() for path in study.out.glob("backups/*")}


def test_a_decoded_sound_never_replaces_the_users_own(study):
    save_m4a(study.add(companion=".lab"))
    study.out.mkdir()
    (study.out / "a.wav").write_bytes(b"mine")
    assert "a.wav. Move that file away" in study.run(*ONLY, status=1)
    assert (study.out / "a.wav").read_bytes() == b"mine"


@pytest.mark.parametrize("options", [[], ["--in-place"]])
def test_a_decoded_sound_lies_beside_its_result_and_is_never_an_input(study, options):
    save_m4a(study.add(companion=".lab"))
    study.out = study.corpus / "results"
    study.run(*ONLY, *options)
    assert ((study.corpus if options else study.out) / "a.wav").is_file()
    assert "0 recordings done, 1 up to date" in study.run(*ONLY, *options)
    study.out = study.root / "elsewhere"
    assert "1 recording done" in study.run(*ONLY, *options)


@pytest.mark.parametrize(
    ("given", "options", "status"),
    [("corpus", ["--in-place"], 2), ("corpus/a.m4a", ["--in-place"], 0), ("corpus", [], 1)],
)
def test_a_sound_saved_over_the_decoded_one_stays(study, synthesise, given, options, status):
    save_m4a(study.add(companion=".lab"))
    study.run(*ONLY, *options)
    folder = study.corpus if options else study.out
    mine = synthesise("Two cats.").save(folder, "a", None).read_bytes()
    study.edit("capt-aspiration", 0, folder / "a.TextGrid", label="flap")
    study.run(*ONLY, *options, inputs=[study.root / given], status=status)
    assert (folder / "a.wav").read_bytes() == mine


def test_a_decoded_sound_may_be_renamed_with_its_recording(study):
    save_m4a(study.add(companion=".lab"))
    study.run(*ONLY, "--in-place")
    for path in study.corpus.glob("a.*"):
        path.rename(path.with_stem("b"))
    study.run(*ONLY, "--in-place")
    assert study.column("recordings", "file") == ["b"]


def test_another_programs_partial_file_stays(study):
    (download := study.add().with_name(".talk.wav.partial")).write_text("half")
    study.run(*ONLY, "--in-place")
    assert download.exists()


@pytest.mark.parametrize("by_annotate", [True, False])
def test_a_page_of_the_users_is_backed_up(study, by_annotate):
    study.add()
    study.run(*ONLY)
    (study.out / "report.html").write_text("mine")
    assert "report.1.html" in (study.run(*ONLY, "--report") if by_annotate else report(study))
    report(study)
    assert backups(study) == {"report.1.html": b"mine"}


def test_a_report_that_the_user_wrote_in_is_backed_up_when_the_tables_change(study):
    study.add()
    study.run(*ONLY, "--report")
    (study.out / "report.html").write_text(page(study) + "Well done!", "utf-8")
    study.add("b")
    study.run(*ONLY)
    assert backups(study)["report.1.html"].endswith(b"Well done!")


@pytest.mark.parametrize("lost", [None, ".capt", "report.html"])
def test_a_linked_report_stays_linked(study, lost):
    study.add()
    study.run(*ONLY)
    report(study, "--audio", "link")
    if lost:
        (study.out / lost).rename(study.root / lost)
    study.add("b")
    study.run(*ONLY, "--report")
    assert '"mp3"' not in page(study) and "b.wav" in page(study)
    report(study, "--audio", "embed")
    assert '"mp3"' in page(study)


def test_a_report_with_sound_is_not_replaced_by_a_mute_one(study):
    study.add()
    study.run(*ONLY, "--report")
    before = page(study)
    shutil.move(study.corpus, study.root / "away")
    assert "a.wav is missing" in report(study, status=1)
    assert page(study) == before

    study.corpus = study.root / "others"
    for name in "bc":
        assert "no sound for 1 recording" in study.run(*ONLY, inputs=[study.add(name, "Two cats.")])
    assert backups(study) == {"report.1.html": before.encode()}


def test_saving_a_result_keeps_a_file_that_held_other_labels(study):
    sound = study.add()
    grid = sound.with_suffix(".TextGrid")
    praat_capt.annotate(sound, grid, only="vowel").save(grid)
    assert not (study.corpus / "backups").exists()
    study.edit("capt-vowel", 0, grid, label="OY1")
    with pytest.warns(UserWarning, match="kept as"):
        praat_capt.annotate(sound, grid, only="vowel", overwrite=True).save(grid)
    assert study.tier("capt-vowel", study.corpus / "backups/a.1.TextGrid")[0].label == "OY1"
