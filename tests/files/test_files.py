import os
import sys
import unicodedata

import pytest

from praat_capt import files
from praat_capt.errors import CaptError
from praat_capt.files import read_table, read_text, replacing, write_atomically

TEXT = "Don’t say “café” – ever.\nSecond line\n"
CLEAN = [{"file": "a", "speaker": "Zoë"}, {"file": "b", "speaker": "Li, Na"}]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_is_the_same_however_it_was_saved(tmp_path, encoding, newline):
    path = tmp_path / "текст 'a'.txt"
    path.write_bytes(TEXT.replace("\n", newline).encode(encoding))
    assert read_text(path) == TEXT


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        *(("cp1252", name) for name in ["Más", "Zoë", "Íñigo", "João", "é", "don’t", "Þór", "€5"]),
        *(("cp1251", name) for name in ["Иван", "Мария", "Оля"]),
        ("cp1253", "Κατερίνα"),
        ("gb18030", "我们的名字"),
        ("gb18030", "王芳"),
        ("cp1252", "“é…”"),
        ("utf-16-le", "ʃə"),
        ("utf-8", "a\x1ab"),
    ],
)
def test_a_short_table_is_decoded(tmp_path, encoding, name):
    (tmp_path / "t.csv").write_bytes(f"file,speaker\r\na,{name}\r\n".encode(encoding))
    assert read_table(tmp_path / "t.csv", ["speaker"]) == [{"file": "a", "speaker": name}]


def test_what_is_no_text_is_refused(tmp_path):
    (tmp_path / "a.txt").write_bytes(bytes(range(256)))
    with pytest.raises(CaptError, match="Save it as UTF-8"):
        read_text(tmp_path / "a.txt")


def test_accents_are_composed(tmp_path):
    (tmp_path / "a.txt").write_bytes(unicodedata.normalize("NFD", TEXT).encode())
    assert read_text(tmp_path / "a.txt") == TEXT


def test_missing_empty_and_huge_files_are_named(tmp_path, monkeypatch):
    path = tmp_path / "a.txt"
    with pytest.raises(CaptError, match=r"a\.txt does not exist"):
        read_text(path)
    path.touch()
    with pytest.raises(CaptError, match="is empty"):
        read_text(path)
    path.write_text("four")
    monkeypatch.setattr(files, "MAX_TEXT_BYTES", 3)
    with pytest.raises(CaptError, match="limit"):
        read_text(path)


@pytest.mark.parametrize(
    "text",
    [
        'file,speaker\na,Zoë\nb,"Li, Na"\n',
        "\ufeffFile;SPEAKER\r\na;Zoë\r\nb;Li, Na",
        "sep=;\nfile;speaker;;\na;Zoë;;\n;;;\nb;Li, Na;;\n",
        "Speakers, spring term\n\nspeaker\tfile\nZoë\ta\n\nLi, Na\tb\n",
        ' file , speaker \n a , Zoë\u00a0\nfile,speaker\nb, "Li, Na"\n',
    ],
)
def test_tables_as_people_save_them(tmp_path, text):
    (tmp_path / "t.csv").write_bytes(text.encode())
    assert read_table(tmp_path / "t.csv", ("file", "speaker")) == CLEAN


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,Zoë\n", "no header row with the columns file, speaker"),
        ("file,speaker\nb,Li, Na\n", "line 2 has more cells"),
        ("file,speaker,Speaker\n", 'two columns named "speaker"'),
        ('file,speaker\na,"Li\nb,Na\n', "quote"),
    ],
)
def test_ambiguous_tables_are_refused(tmp_path, text, cause):
    (tmp_path / "t.csv").write_bytes(text.encode())
    with pytest.raises(CaptError, match=cause):
        read_table(tmp_path / "t.csv", ("file", "speaker"))


def test_a_workbook_is_told_from_a_csv_file(tmp_path):
    (tmp_path / "t.xlsx").write_bytes(b"PK\x03\x04\x14\x00\x06\x00\xff\xfe")
    with pytest.raises(CaptError, match="CSV"):
        read_table(tmp_path / "t.xlsx", ("file",))


def test_an_interrupted_write_leaves_the_old_file_alone(tmp_path):
    path = tmp_path / "new" / "a"
    write_atomically(path, b"old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert [(item.name, item.read_bytes()) for item in path.parent.iterdir()] == [("a", b"old")]


def test_a_full_disk_is_reported(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(CaptError, match="No space left"):
        write_atomically(tmp_path / "a", b"data")
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(os.name == "nt", reason="links and modes")
def test_links_and_permissions_survive(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_bytes(b"old")
    real.chmod(0o640)
    link.symlink_to(real)
    write_atomically(link, b"new")
    assert link.is_symlink()
    assert (real.read_bytes(), real.stat().st_mode & 0o777) == (b"new", 0o640)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such names")
def test_a_name_that_praat_cannot_open(tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9.txt")
    path.write_text("text")
    with pytest.raises(CaptError, match="Rename it"):
        read_text(path)
