"""The review, with real keys and clicks. Its window's title says when it is ready for the next."""

import subprocess
import sys

import pytest

import praat_capt
from praat_capt.intervals import Interval
from praat_capt.plugin import fixing
from praat_capt.plugin.doubts import doubts
from praat_capt.plugin.exchange import PraatObject, Reply, Request
from praat_capt.plugin.queued import QueuedToken
from praat_capt.tasks.table import ASPIRATION, VOWEL
from praat_capt.textgrid import Grid, read_grid, write_grid

TEXT = "Keep the black cat in a big tub."


def press(screen, title, key):
    screen.at(f"^CAPT review: {title}$", "key", key)


def click(screen, title, x, y):
    screen.at(f"^CAPT review: {title}$", "mousemove", "--window", "WINDOW", x, y, "click", 1)


def test_a_folder_is_reviewed_over_two_days(screen, praat, synthesise):
    for name in ("ana_1", "ana_2"):
        synthesise(TEXT).save(praat.folder / "study", name)
    command = [sys.executable, "-m", "praat_capt", "annotate", "study", "-o", "out", "--jobs=1"]
    options = ["--only=vowel", "--speaker-pattern=(ana)", "--language=en-GB"]
    subprocess.run([*command, *options], cwd=praat.folder, check=True, capture_output=True)
    total = len(praat.rows("out/vowels.csv"))
    script = 'runScript: plugin$ + "review_folder.praat", defaultDirectory$ + "/out", "vowels"'

    today = screen.begin(script)
    press(screen, f"1 of {total}", "d")
    press(screen, "2 of [0-9]+", "Left")
    press(screen, "1 of .*, dropped", "Return")
    press(screen, "2 of [0-9]+", "f")
    press(screen, "2 of .*, candidates", "3")
    press(screen, "3 of [0-9]+", "t")
    screen.at("CAPT: type", "key", "Tab", "Tab", "Tab", "3", "3", "3", "Return")
    press(screen, "3 of .*, fixed", "Return")
    press(screen, "4 of [0-9]+", "d")
    screen.wait_for(lambda: screen.windows("CAPT review: 5 of"))
    today.kill()
    today.wait()
    for stale in [*praat.home.glob(".praat-dir/pid"), *praat.home.glob(".config/praat/pid.txt")]:
        stale.unlink()
    assert "TRUE" not in [row["checked"] for row in praat.rows("out/vowels.csv")]

    leftover = 'Create Table with column names: "capt_queue", 1, "task"'
    screen.begin(f"{leftover}\n{script}\nselect all\nassert numberOfSelected () = 0")
    click(screen, f"1 of {total - 4}", 150, 725)
    press(screen, "2 of [0-9]+", "q")
    screen.wait_for((praat.folder / "finished").exists)
    rows = praat.rows("out/vowels.csv")
    checked = [row for row in rows if row["checked"] == "TRUE"]
    assert (len(rows), {row["speaker"] for row in rows}) == (total - 1, {"ana"})
    assert sorted(row["edited"] for row in checked) == ["FALSE", "FALSE", "TRUE", "TRUE"]
    assert [row["edited"] for row in checked if row["f1_50"] == "333.0"] == ["TRUE"]
    assert {row["language"] for row in praat.rows("out/recordings.csv")} == {"en-GB"}


def test_a_vot_is_fixed_in_a_pair_and_the_language_travels_with_it(screen, praat, synthesise):
    synthesise("Pa").save(praat.folder)
    screen.begin("""
        @pair: "speech"
        runScript: plugin$ + "annotate.praat", 1, 1, 0, "mr", 0, "", "", ""
        result = selected ("TextGrid")
        removeObject: result + 1
        View & Edit
        editor: result
        runScript: plugin$ + "review.praat", "stops", defaultDirectory$ + "/saved"
        endeditor
        @listObjects
    """)
    press(screen, "1 of 1", "f")
    click(screen, "1 of 1, click 1", 800, 300)
    click(screen, "1 of 1, click 2", 950, 300)
    press(screen, "1 of 1, fixed", "Return")
    screen.wait_for((praat.folder / "finished").exists)
    assert praat.lines("objects.txt") == ["Sound speech", "TextGrid speech", "TextGrid speech_capt"]
    saved = praat.folder / "saved/speech_capt.TextGrid"
    (vot,) = read_grid(saved).tiers[3].labelled
    for record in praat.plugin.glob(".capt/*.baselines"):
        record.unlink()
    praat.run("""
        Read from file: "speech.wav"
        Read from file: "saved/speech_capt.TextGrid"
        select all
        runScript: plugin$ + "tables.praat"
        @keep: "Table speech_stops", "stops.csv"
        @keep: "Table speech_recordings", "recordings.csv"
    """)
    (stop,) = praat.rows("stops.csv")
    assert float(stop["vot_ms"]) == pytest.approx(vot.duration * 1000) and vot.duration > 0.04
    assert stop["edited"] == stop["checked"] == "TRUE"
    assert praat.rows("recordings.csv")[0]["language"] == "mr"


def test_another_languages_result_without_any_record_keeps_its_contrasts(praat, synthesise):
    speech = synthesise("Pa pa")
    labels = iter(["p", "a", "pʰ", "a"])
    grid = Grid(0, speech.sound.xmax)
    phones = [Interval(phone.start, phone.end, next(labels)) for phone in speech.phones]
    sound = speech.save(praat.folder, companion=None)
    result = praat_capt.annotate(
        sound, grid.appended(grid.new_tier("phones", phones)), language="mr"
    )
    result.save(sound.with_suffix(".TextGrid"))
    info = praat.run("""
        @pair: "speech"
        runScript: plugin$ + "tables.praat"
        @keep: "Table speech_stops", "stops.csv"
    """)
    assert [row["target"] for row in praat.rows("stops.csv")] == ["p", "pʰ"]
    assert "no record of its language" in info


def test_chosen_tables_replace_only_unchanged_ones(praat, synthesise):
    synthesise(TEXT).save(praat.folder)
    praat.run("""
        @pair: "speech"
        @annotate
        runScript: plugin$ + "choose_tables.praat", "vowels and stops"
        selectObject: "Table speech_stops"
        Append column: "mine"
        selectObject: sound, result
        runScript: plugin$ + "choose_tables.praat", "vowels and stops"
        @listObjects
    """)
    tables = ["Table speech_stops", "Table speech_vowels", "Table speech_stops"]
    assert praat.lines("objects.txt")[4:] == tables


def vowel(f2, **cells):
    plain = {"speaker": "a", "word": "", "target": "AO", "edited": "FALSE", "confidence": "0.95"}
    return plain | {"formant_confidence": "0.999", "f1_50": "500", "f2_50": str(f2)} | cells


def test_a_wrong_formant_comes_before_a_doubtful_label():
    rows = [vowel(850), vowel(870, confidence="0.4"), vowel(2470), vowel(840)]
    first, second, *_ = sorted(doubts(VOWEL, rows), key=lambda doubt: -doubt.weight)
    assert (first.row, second.row) == (rows[2], rows[1])
    assert "F2 is far from" in first.reason and "label is 40% sure" in second.reason


@pytest.mark.parametrize(
    ("command", "fields", "answer"),
    [
        ("typed", {"typed_label": "prevoiced"}, "Not changed. Press F"),
        ("typed", {"typed_label": " "}, "Not changed. The label is empty"),
        ("clicked", {"first": "0.3", "second": "0.55"}, "Not changed. That runs into"),
        ("clicked", {"first": "0.3", "second": "0.3"}, "Not changed. Click at two"),
        ("clicked", {"first": "0.3", "second": "0.21"}, '"VOT −90 ms"'),
    ],
)
def test_a_slip_is_answered_beside_the_token(tmp_path, command, fields, answer):
    stops, grid = [Interval(0.3, 0.354, "aspirated"), Interval(0.5, 0.6, "aspirated")], Grid(0, 1)
    write_grid(grid.appended(grid.new_tier(ASPIRATION.tier, stops)), tmp_path / "grid")
    token = QueuedToken("aspiration", tier=ASPIRATION.tier, start=0.3, end=0.354, label="aspirated")
    cells = {name: str(value) for name, value in vars(token.timed(0.3, 0.354)).items()}
    attached = (PraatObject("TextGrid", 1, "a", str(tmp_path / "grid")),)
    reply = Reply(tmp_path / "1.request")
    getattr(fixing, command)(Request(command, cells | fields, attached, tmp_path), reply)
    assert answer in next(tmp_path.glob("1.out*")).read_text("utf-16")
