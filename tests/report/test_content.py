import re
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner

from praat_capt.cli import cli
from praat_capt.errors import CaptError
from praat_capt.figures.reference import shipped_reference, spread_of
from praat_capt.languages import ENGLISH
from praat_capt.output.tables import read_table
from praat_capt.report import sounds, write_report
from praat_capt.report.heard import Heard, heard
from praat_capt.report.results import VowelRow


def native_vowel(name, scale=1.0):
    spread = shipped_reference().vowels[name]
    hz = (scale * formant for formant in (spread.f1, spread.f2, spread.f3))
    return VowelRow(0, 1, name, 1, name, False, *hz)


def test_an_outline_lies_one_standard_deviation_from_the_centre():
    logs = np.random.default_rng(0).multivariate_normal([6, 7], [[0.04, 0.02], [0.02, 0.09]], 5000)
    offsets = np.log(spread_of(np.exp(logs[:, [0, 1, 1]])).outline()) - [6, 7]
    distances = np.sum(offsets @ np.linalg.inv(np.cov(logs.T)) * offsets, axis=1) ** 0.5
    assert distances == pytest.approx(1, abs=0.05)


def test_target_against_heard_leaves_out_unstressed_vowels():
    said = native_vowel("IY")
    vowels = [said, replace(said, heard="IH"), replace(said, heard="AX", stress=0)]
    vowels.append(replace(said, heard="AA", overlap=True))
    assert heard(vowels, ENGLISH) == [Heard("IY", 2, 1, [("IH", 1)])]


def test_another_language_gets_no_english_norms(results, text_of):
    results.speaker("ana", language="es")
    results.add("vowels", target="a", heard="a", f1_50=700, f2_50=1400)
    results.add("stops", label="b", target="b", vot_ms=-80)
    text = text_of(write_report(results.save()))
    assert "Vowel chart" in text
    assert "-80 ms" in text
    assert not re.search("native|practising|meant", text, re.IGNORECASE)


def test_failures_and_unread_words_are_named(results, text_of):
    results.speaker("ana")
    results.add("words", word="skipped", start=None, end=None)
    results.add("problems", file="ben", reason="ben.wav is empty")
    text = text_of(write_report(results.save()))
    assert "1 recording could not be analysed ben : ben.wav is empty" in text
    assert "skipped not read" in text


def test_much_speech_is_linked_by_a_relative_path(results, monkeypatch):
    monkeypatch.setattr(sounds, "MOST_EMBEDDED_S", 0.1)
    results.speaker("ana")
    results.add("words", word="beep")
    assert '[{"url": "../a%20%231%25.wav"}]' in write_report(results.save()).read_text("utf-8")


def test_a_table_saved_by_a_spreadsheet_is_refused(results):
    results.speaker("ana")
    results.add("words", word="beep")
    table = results.save() / "words.csv"
    table.write_text(table.read_text().replace(",", ";").replace(".", ","))
    with pytest.raises(CaptError, match=r"words\.csv is not as"):
        write_report(results.folder)


def test_a_folder_without_results_is_a_wrong_call(tmp_path):
    result = CliRunner().invoke(cli, ["report", str(tmp_path)])
    assert result.exit_code == 2
    assert "not a results folder" in result.output


@pytest.mark.parametrize(
    ("companion", "only", "present", "absent"),
    [
        (
            ".TextGrid",
            "vowel,aspiration,proficiency",
            "Total|Vowel chart|voice onset|black",
            "None",
        ),
        (".TextGrid", "aspiration", "voice onset|Words|tub|practising", "Total|Vowel chart"),
        (None, "vowel,aspiration,proficiency", "Total|Vowel chart|voice onset", "practising|meant"),
    ],
)
def test_the_report_shows_what_annotate_did(
    speech, tmp_path, text_of, companion, only, present, absent
):
    sound, folder = speech.save(tmp_path, companion=companion), tmp_path / "out"
    arguments = ["annotate", str(sound), "-o", folder, "--only", only, "--report"]
    assert CliRunner().invoke(cli, arguments).exit_code == 0
    text = text_of(folder / "report.html")
    assert [part for part in present.split("|") if part not in text] == []
    assert not re.search(absent, text)
    assert all(word["word"] in re.sub(r"[][]", "", text) for word in read_table(folder, "words"))
    assert '"mp3"' in (folder / "report.html").read_text("utf-8")


def test_scores_that_seem_to_contradict_each_other_are_explained(results, text_of):
    results.speaker("ana", total=4.9)
    results.say("see", "S IY", score=8.6)
    results.speaker("ben", total=8.9)
    results.say("see", "S IY", score=9.0)
    for _ in range(4):
        results.add("words", word="skipped", start=None, end=None)
    overview, ana, ben = text_of(write_report(results.save())).split("Print this speaker")
    assert "8.9 for 1 of 5 words" in overview
    assert ["total is lower than" in page for page in (ana, ben)] == [True, False]
    assert ["Only 1 of the text's 5 words" in page for page in (ana, ben)] == [False, True]


def test_a_low_score_without_advice_is_explained(results, text_of):
    results.speaker("ana")
    results.say("cat", "K AE>IY T", score=4.0)
    assert "no one sound" not in text_of(write_report(results.save()))
    results.say("then", "DH EH N", score=4.0)
    assert "no one sound" in text_of(write_report(results.save()))


def test_exact_values_stand_in_tables(results, text_of):
    results.speaker("ana")
    for f1, vot in (300, 20), (320, 260):
        results.add("vowels", target="IY", stress=1, f1_50=f1, f2_50=2300)
        results.add("stops", target="P", expected="aspirated", vot_ms=vot)
    text = text_of(write_report(results.save()))
    assert "F2 (Hz) i 2 310 2300" in text
    assert "/p/ aspirated 2 20 to 260" in text
