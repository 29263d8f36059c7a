import pytest

from praat_capt.ownership import OutputFolder


def write(path, data, name="a.csv"):
    folder = OutputFolder(path)
    with folder.replacing(name) as file:
        file.write(data)
    return [copy.read_bytes() for copy in folder.backups]


def test_only_our_own_bytes_are_replaced_without_a_backup(tmp_path):
    (tmp_path / "a.csv").write_bytes(b"mine")
    assert write(tmp_path, b"first") == [b"mine"]
    assert write(tmp_path, b"second") == []
    (tmp_path / "a.csv").write_bytes(b"second, with a note")
    assert write(tmp_path, b"third") == [b"second, with a note"]
    assert sorted(path.name for path in (tmp_path / "backups").iterdir()) == ["a.1.csv", "a.2.csv"]


def test_the_same_bytes_need_no_receipt(tmp_path):
    (tmp_path / "a.csv").write_bytes(b"same")
    assert write(tmp_path, b"same") == []


def test_a_changed_file_is_backed_up_before_it_is_removed(tmp_path):
    write(tmp_path, b"ours", "a.csv"), write(tmp_path, b"ours", "sub/b.csv")
    (tmp_path / "sub/b.csv").write_bytes(b"changed")
    folder = OutputFolder(tmp_path)
    assert folder.written() == ["a.csv", "sub/b.csv"]
    for name in folder.written():
        folder.remove(name)
    assert list(tmp_path.rglob("*.csv")) == [tmp_path / "backups/sub/b.1.csv"]
    assert folder.written() == []


def test_a_failed_write_changes_nothing(tmp_path):
    (tmp_path / "a.csv").write_bytes(b"mine")
    with pytest.raises(KeyboardInterrupt), OutputFolder(tmp_path).replacing("a.csv"):
        raise KeyboardInterrupt
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"mine"]
