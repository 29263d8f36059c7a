import base64
import io
import json
import re

import av
import numpy as np
import pytest
from click.testing import CliRunner

from praat_capt.cli import cli
from praat_capt.report import write_report


def pages(results):
    return {path.name: path.read_text("utf-8") for path in (results.folder / "reports").iterdir()}


def sounds_in(page):
    return json.loads(re.search(r'id="sounds"[^>]*>(.*?)</script>', page)[1])


def peak(sound):
    with av.open(io.BytesIO(base64.b64decode(sound["mp3"]))) as file:
        samples = np.hstack([frame.to_ndarray()[0] for frame in file.decode(audio=0)])
    return np.abs(samples[:-2400]).max()  # before the click that the player finds its place by


def test_a_page_has_nothing_of_anyone_else(results, text_of):
    for name, group, total in ("Xenia", "weak", 3.3), ("Yusuf", "model", 9.1), ("Zoë", "", 7.7):
        results.speaker(name, group=group, total=total)
        results.add("words", word="beep")
        results.add("problems", file="Quentin", reason="Quentin.wav is empty")
    ended = CliRunner().invoke(cli, ["report", str(results.save()), "--each-speaker"])
    assert ended.exit_code == 0
    assert sorted(pages(results)) == ["Xenia.html", "Yusuf.html", "Zoë.html"]
    page, text = pages(results)["Xenia.html"], text_of(results.folder / "reports" / "Xenia.html")
    assert not re.search('Yusuf|Zoë|Quentin|data-model="', page)
    assert not re.search(r"9\.1|7\.7|median|weak|grade", text)
    assert "Your pronunciation Xenia" in text
    assert [peak(sound) > 0.5 for sound in sounds_in(page)] == [True]


@pytest.mark.parametrize("spans", [[(0.5, 0.8), (1.4, 1.6)], [(0.5, 1.6)]])
def test_the_other_voice_in_a_conversation_is_silenced(results, spans):
    for name, own in ("Xenia", spans), ("Yusuf", [(1.0, 1.2)]):
        results.rows["speakers"].append({"speaker": name})
        results.recording("Xenia and Yusuf", name)
        for start, end in own:
            results.add("words", word="word", start=start, end=end)
    write_report(results.save(), each_speaker=True)
    page = pages(results)["Xenia.html"]
    assert "Yusuf" not in page
    assert [peak(sound) < 0.01 for sound in sounds_in(page)] == [True]
    write_report(results.folder, "link")
    assert sounds_in(pages(results)["Xenia.html"]) == []


def test_a_choice_of_linking_holds(results):
    results.speaker("ana")
    results.add("words", word="beep")
    write_report(results.save(), "link")
    write_report(results.folder, each_speaker=True)
    assert sounds_in(pages(results)["ana.html"]) == [{"url": "../../a%20%231%25.wav"}]


def test_any_name_gives_a_file_of_its_own_in_the_folder(results):
    names = ["../up", "a/b", "a:b", "a_b", "Ana", "ana", "CON", "nul.x", "..", "李" * 200, "Mei L"]
    for name in names:
        results.speaker(name)
    write_report(results.save(), each_speaker=True)
    files = list(pages(results))
    assert len({file.casefold() for file in files}) == len(names)
    assert {"a_b.html", "Mei L.html"} <= set(files)
    assert not [file for file in files if re.search(r"(?i)^\.|:|^(con|nul)\b", file)]


def test_pages_follow_the_tables_and_spare_the_users_files(results):
    for name in "ana", "ben", "chen":
        results.speaker(name, total=5.0)
    write_report(results.save(), each_speaker=True)
    (results.folder / "reports" / "ana.html").write_text("Well done!")
    (results.folder / "reports" / "mine.html").write_text("mine")
    for table in "speakers", "recordings":
        results.rows[table].pop()
    results.rows["speakers"][1]["total"] = 6.5
    write_report(results.save())
    assert sorted(pages(results)) == ["ana.html", "ben.html", "mine.html"]
    assert "6.5" in pages(results)["ben.html"]
    assert [path.read_text() for path in results.folder.glob("backups/*/*")] == ["Well done!"]


def test_the_last_page_that_can_play_a_recording_is_kept(results):
    results.speaker("ana")
    results.add("words", word="beep")
    write_report(results.save(), each_speaker=True).unlink()
    before = pages(results)["ana.html"]
    next(results.folder.parent.glob("*.wav")).unlink()
    with pytest.warns(match="no sound"):
        write_report(results.folder)
    assert (results.folder / "backups/reports/ana.1.html").read_text("utf-8") == before
