"""Whatever a user does to the objects, an edit is used or reported, and no prediction is one."""

import pytest

import praat_capt
from praat_capt.inference.catalogue import model_path
from praat_capt.plugin import installation

TABLES = """
    plusObject: sound
    runScript: plugin$ + "tables.praat"
    @keep: selected$ (1), "vowels.csv"
"""


@pytest.fixture
def annotated(praat, speech):
    """A script's start: `result` is made with another model, and its first vowel is corrected."""
    speech.save(praat.folder)
    (praat.folder / "own.onnx").write_bytes(model_path("vowel", "svm-mfcc").read_bytes())
    vowel = next(phone for phone in speech.transcription.phones if phone.kind == "vowel")
    return f"""
        @pair: "speech"
        runScript: plugin$ + "annotate.praat", 1, 0, 0, "en", 0, "", "", "own.onnx"
        result = selected ("TextGrid")
        review = result + 1
        selectObject: result
        vowel = Get interval at time: 3, {vowel.middle}
        Set interval text: 3, vowel, "OY1"
    """


def edits(praat):
    return [row["heard"] for row in praat.rows("vowels.csv") if row["edited"] == "TRUE"]


def test_a_result_that_is_opened_on_another_computer_finds_its_table(praat, annotated):
    praat.run(f"""{annotated}
        Save as text file: "result.TextGrid"
        selectObject: review
        Save as text file: "review.Table"
    """)
    installation.uninstall()
    installation.install()
    praat.run(f"""
        Read from file: "review.Table"
        sound = Read from file: "speech.wav"
        Read from file: "result.TextGrid"
        Rename: "renamed"
        {TABLES}
    """)
    assert edits(praat) == ["OY"]


def test_a_saved_table_is_not_taken_for_that_of_another_grid(praat, annotated, synthesise):
    """The other TextGrid has the number that the Table's own had when it was saved."""
    praat.run(f'{annotated}selectObject: review\nSave as text file: "review.Table"')
    other = synthesise("Pick two boats and go.").save(praat.folder, "other")
    praat_capt.annotate(other, other.with_suffix(".TextGrid")).save(praat.folder / "made.TextGrid")
    praat.run(f"""
        @pair: "speech"
        sound = Read from file: "other.wav"
        grid = Read from file: "made.TextGrid"
        table = Read from file: "review.Table"
        assert object [table, 1, "textgrid"] = grid
        selectObject: grid
        {TABLES}
    """)
    assert len(praat.rows("vowels.csv")) == 5
    assert edits(praat) == []


def test_shifted_times_are_no_edits(praat, speech):
    speech.save(praat.folder)
    praat.run(f"""
        @pair: "speech"
        @annotate
        selectObject: sound
        Shift times by: 10
        selectObject: result
        Shift times by: 10
        {TABLES}
    """)
    assert edits(praat) == []


def test_some_rows_taken_from_the_table_do_not_take_its_place(praat, annotated):
    praat.run(f"""{annotated}
        selectObject: review
        Extract rows where: ~ row > 5
        selectObject: result
        {TABLES}
    """)
    assert edits(praat) == ["OY"]


def test_a_stretch_keeps_its_edit_and_is_otherwise_predicted_again(
    screen, praat, speech, annotated
):
    screen.start(f"""{annotated}
        plusObject: sound
        View & Edit
        editor: result
        Select: 0, {speech.words[9].end}
        runScript: plugin$ + "annotate.praat", 1, 0, 0, "en", 0, "", "", ""
        endeditor
        selectObject: "Sound speech_part", "TextGrid speech_part_capt"
        runScript: plugin$ + "tables.praat"
        @keep: selected$ (1), "vowels.csv"
    """)
    assert edits(praat) == ["OY"]
    assert all(row["heard"] == row["predicted"] for row in praat.rows("vowels.csv")[1:])


@pytest.mark.parametrize("loss", ["removeObject: review", 'Copy: "mine"'])
def test_without_its_table_no_prediction_turns_into_an_edit(praat, annotated, loss):
    """The sound was also annotated since, with other choices."""
    praat.run(f"""{annotated}
        selectObject: sound, grid
        runScript: plugin$ + "annotate.praat", 1, 1, 0, "en", 0, "", "", ""
        selectObject: result
        {loss}
        {TABLES}
    """)
    assert edits(praat) == ["OY"]


def test_a_result_outlives_an_upgrade_and_is_forgotten_with_the_plugin(praat, annotated):
    praat.run(f'{annotated}Save as text file: "result.TextGrid"')
    plugin = installation.install()
    praat.run(f"""
        sound = Read from file: "speech.wav"
        Read from file: "result.TextGrid"
        {TABLES}
    """)
    assert edits(praat) == ["OY"]
    installation.uninstall()
    assert not plugin.exists()


def test_the_edits_of_a_renamed_tier_are_reported(praat, annotated):
    info = praat.run(f'{annotated}Set tier name: 3, "checked"\n{TABLES}')
    assert 'is now "checked", its edits are not in the tables' in info
