import io
import json
import shutil

import pytest

from praat_capt import sharing
from praat_capt.batch import body, scheduling
from praat_capt.batch.body import StoredBody
from praat_capt.errors import CaptError
from praat_capt.files import shipped_folder
from praat_capt.pipeline import steps

EXAMPLES = shipped_folder("onnx_models").with_name("examples")


def test_workers_share_one_recording_and_change_nothing(with_workers, monkeypatch):
    study, functions, run_apart = with_workers, [], scheduling.run_apart

    def noted(call):
        functions.append(call.arguments[0].__name__)
        return run_apart(call)

    monkeypatch.setattr(sharing, "_SHORTEST_S", 5)
    monkeypatch.setattr(scheduling, "run_apart", noted)
    study.corpus.mkdir(exist_ok=True)
    for suffix in ".flac", ".txt":
        shutil.copy(EXAMPLES / f"day-out{suffix}", study.corpus)
    study.run("--jobs", "1", "--tracks")
    alone = study.tables(), study.result("day-out").read_bytes()
    assert not functions
    study.out = study.root / "two"
    monkeypatch.setattr(steps, "_PART_S", 1)
    monkeypatch.setattr(steps, "_PART_PAUSE_S", 0.45)
    study.run("--jobs", "2", "--tracks")
    assert functions.count("measure") > 1
    assert set(functions) == {"_track_block", "_assessed", "measure", "analyse_vowel"}
    assert (study.tables(), study.result("day-out").read_bytes()) == alone


def test_values_come_in_order_and_a_helpers_error_is_raised():
    with scheduling.this_process(2):
        calls = [(n, 7) for n in range(50)]
        found = sharing.shared(divmod, calls, 3600, together=3, are_large=True)
        assert list(found) == [divmod(*call) for call in calls]
        with pytest.raises(CaptError, match="zero"):
            list(sharing.shared(divmod, [(1, 0)], 3600))


def test_rows_in_portions_are_plain_json_and_read_back_whole(monkeypatch):
    monkeypatch.setattr(body, "_PORTION", 2)
    monkeypatch.setattr(body, "_READ_BYTES", 7)
    rows = {"vowels": [[str(n), 'a\t"]é'] for n in range(5)], "stops": [], "words": [["x"]]}
    values = {"baseline": {"tier": "\t"}, "rows": rows, "speakers": [{"speaker": "A"}]}
    line = b"".join(StoredBody(**values).pieces())
    assert json.loads(line) == values
    for written in line, json.dumps(values).encode():
        read = StoredBody.parse(io.BytesIO(written))
        assert vars(read) | {"rows": {n: list(own) for n, own in read.rows.items()}} == values
