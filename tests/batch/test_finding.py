import shutil
import unicodedata

import numpy as np
import parselmouth
import pytest

from praat_capt.textgrid import Grid, read_grid, write_grid

ONLY = ("--only", "aspiration")


def test_results_mirror_the_input_and_leave_it_alone(study):
    decomposed = unicodedata.normalize("NFD", "José")
    sound = study.add("女/a")  # on Windows, Praat would compose the name
    sound.with_suffix(".TextGrid").rename(sound.with_name("JOSÉ.TAKE 1.textgrid"))
    sound.rename(sound.with_name(f"{decomposed}.take 1.wav"))
    (study.corpus / "._junk.wav").write_bytes(b"\0\5\26\7")
    before = sorted(study.corpus.rglob("*"))
    study.run(*ONLY)
    (row,) = study.rows("recordings")
    assert (row["file"], row["alignment"]) == ("女/José.take 1", "given")
    assert (study.out / row["audio"]).is_file() and (study.out / row["textgrid"]).is_file()
    assert sorted(study.corpus.rglob("*")) == before


def test_a_recording_is_read_with_what_it_comes_with(study):
    for name, companion in [("grid", ".TextGrid"), ("text", ".txt"), ("bare", None)]:
        study.add(name, companion=companion)
    study.run()
    assert study.column("recordings", "alignment") == ["recognised", "given", "aligned"]
    assert study.names(study.result("text")) == study.names(study.result("grid"))
    assert "capt-feedback" not in study.names(study.result("bare"))


def test_a_word_tier_gets_phones_and_no_second_word_tier(study):
    path = study.add().with_suffix(".TextGrid")
    write_grid(read_grid(path).without(1), path)
    study.run(command="align")
    assert study.names() == ["words", "phones"]


def test_bad_recordings_fail_alone_and_are_cleared_once_mended(study):
    study.add("good")
    study.add("bad").write_bytes(b"")
    message = study.run(*ONLY, inputs=[study.corpus, study.root / "missing.wav"], status=1)
    assert "bad.wav is empty" in message and "missing.wav does not exist" in message
    assert study.column("recordings", "file") == ["good"]
    assert {"bad", "missing"} <= set(study.column("problems", "file"))
    study.add("bad")
    assert "1 recording done, 1 up to date" in study.run(*ONLY)
    assert not {"bad", "missing"} & set(study.column("problems", "file"))


def test_a_recording_without_a_grid_among_the_aligners_fails(study):
    study.add("s/a", companion=".lab")
    study.add("s/b")
    (study.root / "aligned/S").mkdir(parents=True)
    shutil.move(study.corpus / "s/b.TextGrid", study.root / "aligned/S")
    assert "has no TextGrid" in study.run(*ONLY, "--textgrids", study.root / "aligned", status=1)
    assert study.column("recordings", "file") == ["s/b"]


def test_a_clash_of_names_is_refused_before_any_work(study):
    shutil.copy(study.add(), study.corpus / "A.flac")
    assert "would share" in study.run(status=2)
    assert not study.out.exists()


def test_a_clash_with_an_earlier_run_is_refused(study):
    study.run(*ONLY, inputs=[study.add("x/a")])
    other = study.add("y/a", text="Two cats.")
    assert "would share" in study.run(*ONLY, inputs=[other], status=2)
    study.run(*ONLY, "--overwrite", inputs=[other])


def test_results_never_replace_their_inputs_unasked(study):
    study.add()
    study.out = study.corpus
    assert "--in-place" in study.run(status=2)


def test_a_misnamed_transcript_is_noticed_and_a_wrong_one_is_named(study):
    sound = study.add(companion=".txt.txt")
    assert "No TextGrid or transcript was found for 1 recording, such as a." in study.run(*ONLY)
    sound.with_suffix(".txt").write_text("...")
    assert "a.txt: The transcript has no words" in study.run(*ONLY, status=1)


@pytest.mark.parametrize(
    "options",
    [["--speaker-from-folder"], ["--speaker-pattern", r"(\w+)/"], ["--speakers", "who.csv"]],
)
def test_the_speaker_options_agree(study, options, monkeypatch):
    for name in ("ana/1", "ana/2", "bo/3"):
        study.add(name, text="Two cats.")
    table = "My study;;\r\nFile;Speaker;Sex\r\nana\\1.WAV;ana;F\r\n2;ana;\r\n;;\r\nbo/3;bo;\r\n"
    (study.root / "who.csv").write_text(table, "utf-8-sig")
    monkeypatch.chdir(study.root)
    study.run(*ONLY, *options)
    assert study.column("recordings", "speaker") == ["ana", "ana", "bo"]
    assert study.column("speakers", "recordings") == ["2", "1"]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("z,ana,", "names none"),
        ("1,ana,", "may mean"),
        ("x/1,ana,\nx/1,bo,", "line 3 gives x/1 a second speaker"),
        ("x/1,ana,0", "channel"),
    ],
)
def test_a_wrong_speakers_table_is_a_wrong_call(study, rows, cause):
    study.add("x/1"), study.add("y/1")
    (study.root / "who.csv").write_text(f"file,speaker,channel\n{rows}")
    assert cause in study.run("--speakers", study.root / "who.csv", status=2)


@pytest.fixture
def dialogues(study, synthesise):
    """Two files in which A speaks on the left and then B on the right."""
    speech = synthesise("Two cats took a cup.")
    length, grid = speech.sound.xmax, Grid(0, 2 * speech.sound.xmax)
    for who, shift in (("A", 0), ("B", length)):
        for name, spans in (("words", speech.words), ("phones", speech.phones)):
            moved = [type(span)(span.start + shift, span.end + shift, span.label) for span in spans]
            grid = grid.appended(grid.new_tier(f"{who} - {name}", moved))
    study.corpus.mkdir()
    for name in "xy":
        values = np.kron(np.eye(2), speech.sound.values)
        parselmouth.Sound(values, 16000).save(str(study.corpus / f"{name}.wav"), "WAV")
        write_grid(grid, study.corpus / f"{name}.TextGrid")
    return study


def test_a_prefix_in_two_files_is_two_people_each_on_their_channel(dialogues):
    dialogues.run(*ONLY)
    assert dialogues.column("speakers", "speaker") == ["x:A", "x:B", "y:A", "y:B"]
    assert dialogues.column("recordings", "channel") == ["1", "2", "1", "2"]
    assert "B - capt-aspiration" in dialogues.names(dialogues.result("x"))


def test_a_table_joins_tiers_across_files(dialogues):
    table = dialogues.root / "who.csv"
    table.write_text("file,speaker,tier,group\nx,ana,A,L2\ny,ana,b,")
    dialogues.run("--speakers", table)
    assert dialogues.column("recordings", "speaker") == ["ana", "x:B", "y:A", "ana"]
    assert dialogues.column("speakers", "group") == ["L2", "", ""]
