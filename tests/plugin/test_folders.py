"""The commands under New > CAPT, called from a script in real Praat."""

import pytest

from praat_capt.inference.catalogue import model_path
from praat_capt.inference.models import load_model

SPEAKERS = "the file name up to _ or -"


@pytest.fixture
def recordings(praat, synthesise):
    text = "Pat can keep two pots. Stan spoke to ten cats. Scott stopped spilling Pete's tea."
    synthesise(text).save(praat.folder / "class é", "ana_1")
    synthesise(text, "Female1").save(praat.folder / "class é", "bo_1")
    return praat.folder / "class é"


def test_a_teacher_pastes_the_passage_and_gets_the_report(praat, speech, tmp_path, monkeypatch):
    speech.save(praat.folder / "class é", "ana_1", companion=None)
    (praat.folder / "class é" / "bo.wav").write_bytes(b"")
    browser = tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\nprintf %s "$1" > {tmp_path}/opened\n')
    browser.chmod(0o755)
    monkeypatch.setenv("BROWSER", str(browser))
    message = praat.error(f"""
        runScript: plugin$ + "annotate_folder.praat", "class é", "- {speech.text}", "{SPEAKERS}",
        ... "en", "capt_results", "", "yes", "no"
    """)
    results = praat.folder / "class é" / "capt_results"
    assert "bo.wav is empty" in message
    assert (tmp_path / "opened").read_text() == (results / "report.html").as_uri()
    rows = praat.rows(results / "recordings.csv")
    assert [(row["speaker"], row["alignment"]) for row in rows] == [("ana", "aligned")]


def test_starting_afresh_is_offered_as_a_box_that_is_not_remembered(praat, speech):
    speech.save(praat.folder / "class")
    call = f"""
        runScript: plugin$ + "annotate_folder.praat", "class", "", "{SPEAKERS}",
        ... "en", "out", "", "no", """
    praat.run(call + '"no"')
    results = praat.folder / "class" / "out"
    (results / "speech.TextGrid").write_text("my notes")
    message = praat.error(call + '"no"')
    assert "Start afresh box" in message
    assert "--" not in message
    praat.run(call + '"yes"')
    assert "capt-vowel" in (results / "speech.TextGrid").read_text("utf-8")
    assert any(path.read_bytes() == b"my notes" for path in results.rglob("*") if path.is_file())
    assert "backed_up) 0" in (praat.plugin / "annotate_folder.praat").read_text("utf-8")


def test_a_users_page_is_kept_and_a_lone_textgrid_is_mentioned(praat, speech):
    speech.save(praat.folder / "class")
    speech.save(praat.folder / "class", "lone").unlink()
    results = praat.folder / "class" / "out"
    results.mkdir()
    (results / "report.html").write_text("my page")
    info = praat.run(f"""
        runScript: plugin$ + "annotate_folder.praat", "class", "", "{SPEAKERS}",
        ... "en", "out", "", "no", "no"
    """)
    (backup,) = (results / "backups").iterdir()
    assert backup.read_text() == "my page"
    assert str(backup) in info
    assert "lone" in info


def test_a_files_name_is_not_reworded_in_a_failure(praat, speech):
    speech.save(praat.folder / "class")
    (praat.folder / "class" / "my --language test.wav").write_bytes(b"")
    message = praat.error(f"""
        runScript: plugin$ + "annotate_folder.praat", "class", "", "{SPEAKERS}",
        ... "en", "out", "", "no", "no"
    """)
    assert "my --language test.wav is empty" in message


def test_a_model_is_trained_evaluated_and_used(praat, recordings):
    pytest.importorskip("sklearn")
    info = praat.run(f"""
        runScript: plugin$ + "train.praat", "aspiration", "class é", "capt_results", "",
        ... "{SPEAKERS}", "en", "mine"
        runScript: plugin$ + "evaluate.praat", "aspiration", "class é", "capt_results", "",
        ... "{SPEAKERS}", "en", "class é/mine.onnx"
        @pair: "class é/ana_1"
        runScript: plugin$ + "annotate.praat", 0, 1, 0, "en", 0, "", "", "class é/mine.onnx"
        state$ = object$ ["Table ana_1_review", 1, "capt_state"]
        assert index (state$, "mine.onnx")
    """)
    assert load_model("aspiration", str(recordings / "mine.onnx")).card.labels
    assert "accuracy" in info.partition("To use it")[2]


def test_a_model_is_evaluated_outside_english_and_a_bad_recording_is_named(praat, recordings):
    pytest.importorskip("sklearn")
    (recordings / "own.onnx").write_bytes(model_path("vowel", "capt").read_bytes())
    (recordings / "cy_1.wav").write_bytes(b"")
    message = praat.error(f"""
        runScript: plugin$ + "evaluate.praat", "vowel", "class é", "capt_results", "",
        ... "{SPEAKERS}", "de", "class é/own.onnx"
    """)
    assert message.startswith(str(recordings / "cy_1.wav"))


def test_an_experiment_is_created_run_and_scored(praat, recordings):
    pytest.importorskip("sklearn")
    praat.run(f"""
        runScript: plugin$ + "create_experiment.praat", "nativeness", "class é", "capt_results",
        ... "{SPEAKERS}", "ratings"
    """)
    run = praat.folder / "ratings" / "run.praat"
    assert "Listener_number" in run.read_text("utf-8-sig")
    run.write_text("form Stand-in\nnatural Listener 1\nendform\nwriteInfo: listener")
    assert praat.run('runScript: plugin$ + "run_experiment.praat", "ratings", 7').strip() == "7"
    assert "results" in praat.error('runScript: plugin$ + "score_experiment.praat", "ratings"')


def test_a_passage_may_be_longer_than_a_command_line(praat, speech):
    speech.save(praat.folder / "class", companion=None)
    (praat.folder / "passage").write_text(speech.text.replace(" ", " " * 200_000, 1))
    praat.run(f"""
        runScript: plugin$ + "annotate_folder.praat", "class", readFile$ ("passage"), "{SPEAKERS}",
        ... "en", "out", "", "no", "no"
    """)
    assert praat.rows(praat.folder / "class/out/recordings.csv")[0]["alignment"] == "aligned"
