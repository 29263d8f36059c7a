import csv

import pytest
from parselmouth.praat import call

from praat_capt.output.records import tables
from praat_capt.output.tables import cell, read_table, writing_table
from praat_capt.ownership import OutputFolder

PROMISED = {
    "vowels": "word start end label target stress before after heard predicted confidence edited "
    "overlap f0 f1_20 f2_20 f3_20 f1_50 f2_50 f3_50 f1_80 f2_80 f3_80",
    "stops": "word start end label target burst voicing vot_ms expected heard predicted confidence "
    "edited overlap",
    "phones": "word start end target score",
    "words": "word start end score flagged",
    "utterances": "start end text total accuracy fluency prosody",
    "recordings": "total accuracy fluency prosody completeness level pauses pause_s wpm "
    "syllables_per_s",
}


def written(folder, texts):
    with writing_table(OutputFolder(folder), "t", ["text", "n"]) as add:
        for text in texts:
            add({"text": cell(text)})
    with (folder / "t.csv").open(encoding="utf-8", newline="") as file:
        return [row["text"] for row in csv.DictReader(file)]


@pytest.mark.parametrize("text", ["=1+1", " =A1", "+A1", "-ing", "-1+1", "@SUM(A1)", "'=1"])
def test_a_formula_stays_text_and_reads_back(tmp_path, text):
    assert written(tmp_path, [text]) == [f"'{text}"]
    assert next(read_table(tmp_path, "t"))["text"] == text


@pytest.mark.parametrize("value", [-35.5, -3, -1e-05, "@", "@U", "'tis", "-", "ə", 'a,"b"'])
def test_numbers_and_phone_labels_are_written_as_they_are(tmp_path, value):
    assert written(tmp_path, [value]) == [str(value)]


def test_a_missing_value_is_empty():
    assert [cell(value) for value in (None, float("nan"), 0.0, False)] == ["", "", "0.0", "FALSE"]


def test_praat_reads_a_table(tmp_path):
    written(tmp_path, ["ə, so", "two\nlines", None])
    table = call("Read Table from comma-separated file", str(tmp_path / "t.csv"))
    assert [call(table, "Get value", n, "text") for n in (1, 2, 3)] == ["ə, so", "two lines", ""]


def test_a_table_that_fails_midway_leaves_the_old_one(tmp_path):
    written(tmp_path, ["old"])
    with (
        pytest.raises(ZeroDivisionError),
        writing_table(OutputFolder(tmp_path), "t", ["text"]) as add,
    ):
        add({"text": str(1 / 0)})
    assert [row["text"] for row in read_table(tmp_path, "t")] == ["old"]


@pytest.mark.parametrize("table", PROMISED)
def test_the_columns_that_scripts_rely_on_come_first(table):
    promised = ["file", "speaker", *PROMISED[table].split()]
    assert tables([], "en")[table].columns[: len(promised)] == promised
