import pytest

from praat_capt.intervals import Interval
from praat_capt.textgrid import Grid, write_grid


@pytest.fixture
def speech(synthesise, tmp_path):
    """One word, laid out as in VoxAngeles."""
    speech = synthesise("Pasta")
    grid = Grid(0, speech.sound.xmax)
    labels = zip(speech.phones, "pasta", strict=True)
    phones = [Interval(phone.start, phone.end, label) for phone, label in labels]
    grid = grid.appended(grid.new_tier("words", speech.words), grid.new_tier("phones", phones))
    write_grid(grid, speech.save(tmp_path / "it" / "ita", companion=None).with_suffix(".TextGrid"))
    return speech


def test_languages(benchmark_prints, speech, tmp_path):
    table = "client_id\tpath\tsentence\nana\t../ita/speech.wav\tPasta\n"
    (tmp_path / "it" / "validated.tsv").write_text(table)
    (tmp_path / "it" / "clips").mkdir()
    rows = (f"s,1_pasta.wav,2,{language},p,0.01,0.05,0.001,0.06\n" for language in ("es", "fr"))
    columns = "set,wav,speaker,lang,phone,burst_s,voicing_s,aligner_start,aligner_end\n"
    (tmp_path / "tokens.csv").write_text(columns + "".join(rows))
    speech.save(tmp_path, "1_pasta", None)
    folders = "--voxangeles", tmp_path / "it", "--common-voice", tmp_path, "--parrish", tmp_path
    printed = benchmark_prints("languages", *folders, "--development")
    assert printed.figure("inside words within 50 ms") >= 75
    assert printed.figure("sentences aligned") == 100
    assert "Parrish, fr" in printed


def test_own_labels(benchmark_prints, speech, tmp_path):
    printed = benchmark_prints("own_labels", "--voxangeles", tmp_path / "it", "--development")
    assert printed.figure("numbered words: stops found or reported") == 100
    assert printed.figure("a word on its vowel: aligned") == 0
