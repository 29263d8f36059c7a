"""The commands of the Objects window, called from a script in real Praat."""

import subprocess
import sys

from click.testing import CliRunner

import praat_capt
from praat_capt.cli import cli
from praat_capt.textgrid import read_grid

CAPT_TIERS = [
    "capt-vowel",
    "capt-aspiration",
    "capt-proficiency",
    "capt-feedback",
    "capt-consonant",
]
LABEL = "ʃ𝼆'plugin$' \"é\" \\sw 100%"


def test_annotate_adds_a_grid_and_changes_nothing(praat, speech):
    speech.save(praat.folder, "é ʃ")
    (praat.folder / "label.txt").write_text(LABEL, "utf-8")
    praat.run("""
        Text writing preferences: "try ISO Latin-1, then UTF-16"
        @pair: "é ʃ"
        selectObject: grid
        Shift times by: 100
        Insert point tier: 3, "notes"
        Insert point: 3, 101, readFile$ ("label.txt")
        gridCopy = Copy: "gridCopy"
        selectObject: sound
        Shift times by: 100
        Multiply: 3
        soundCopy = Copy: "soundCopy"
        selectObject: sound, grid
        Text reading preferences: "ISO Latin-1"
        @annotate
        assert objectsAreIdentical (sound, soundCopy) and objectsAreIdentical (grid, gridCopy)
        Text writing preferences: "UTF-8"
        @listObjects
        @keep: "TextGrid é_ʃ", "before.TextGrid"
        @keep: "TextGrid é_ʃ_capt", "after.TextGrid"
        @keep: "Sound é_ʃ", "loud.Sound"
    """)
    assert praat.lines("selected.txt") == ["Sound é_ʃ", "TextGrid é_ʃ_capt"]
    assert praat.lines("objects.txt")[4:] == ["TextGrid é_ʃ_capt", "Table é_ʃ_review"]
    before, after = (read_grid(praat.folder / f"{name}.TextGrid") for name in ("before", "after"))
    assert after.tiers[:3] == before.tiers
    assert after.tiers[2].intervals[0].label == LABEL
    assert [tier.name for tier in after.tiers[3:]] == CAPT_TIERS
    assert after == praat_capt.annotate(praat.folder / "loud.Sound", before).grid


def test_refining_holds_for_the_tables_too(praat, speech):
    sound = speech.save(praat.folder)
    praat.run("""
        @pair: "speech"
        runScript: plugin$ + "refine.praat", "yes", "yes", "yes", "en", "no", "", "", ""
        @keep: "TextGrid speech_capt", "after.TextGrid"
        runScript: plugin$ + "tables.praat"
        @keep: "Table speech_vowels", "vowels.csv"
    """)
    result = praat_capt.annotate(sound, speech.textgrid, refine=True)
    assert result.grid.tiers[-1].name == "capt-phones"
    assert read_grid(praat.folder / "after.TextGrid") == result.grid
    starts = [float(row["start"]) for row in praat.rows("vowels.csv")]
    assert starts == [vowel.start for vowel in result.vowels]


def test_corrections_give_the_tables_of_the_command_line(praat, speech):
    """A label is corrected, a vowel deleted, a phone moved under its prediction, a VOT moved."""
    sound = speech.save(praat.folder)
    correct = """
        vowel = Get interval at time: 3, {0.middle}
        Set interval text: 3, vowel, "OY1"
        vowel = Get interval at time: 3, {1.middle}
        Set interval text: 3, vowel, ""
        phone = Get interval at time: 2, {2.middle}
        Insert boundary: 2, {2.end} - 0.02
        Remove right boundary: 2, phone + 1
        end = Get end time of interval: 4, 2
        Insert boundary: 4, end + 0.01
        Remove right boundary: 4, 2
    """.format(*[phone for phone in speech.transcription.phones if phone.kind == "vowel"])
    command = [sys.executable, "-m", "praat_capt", "annotate", sound, "-o", praat.folder / "out"]
    subprocess.run(command, check=True, capture_output=True)
    tables = ("vowels", "stops", "phones", "words", "utterances", "speakers")
    info = praat.run(
        f"""
        Read from file: "out/speech.TextGrid"
        {correct}
        Save as text file: "out/speech.TextGrid"
        @pair: "speech"
        @annotate
        selectObject: result
        Rename: "renamed"
        {correct}
        plusObject: sound
        runScript: plugin$ + "tables.praat"
        @keep: "TextGrid renamed", "new.TextGrid"
        @listObjects
        """
        + "".join(f'@keep: "Table renamed_{name}", "{name}.csv"\n' for name in tables)
    )
    subprocess.run(command, check=True, capture_output=True)
    for name in tables:
        assert praat.rows(f"{name}.csv") == praat.rows(f"out/{name}.csv")
    assert [row["heard"] for row in praat.rows("vowels.csv") if row["edited"] == "TRUE"] == ["OY"]
    assert [row["edited"] for row in praat.rows("stops.csv")].count("TRUE") == 1
    assert "in TextGrid renamed were made anew" in info
    assert "TextGrid renamed_capt" not in praat.lines("objects.txt")
    assert sum(name.endswith("_review") for name in praat.lines("objects.txt")) == 1
    assert read_grid(praat.folder / "new.TextGrid") == read_grid(
        praat.folder / "out/speech.TextGrid"
    )


def test_hand_marked_vowels_reach_the_tables_with_their_other_tiers(praat, speech):
    speech.save(praat.folder)
    vowel = next(phone for phone in speech.transcription.phones if phone.kind == "vowel")
    info = praat.run(f"""
        sound = Read from file: "speech.wav"
        To TextGrid: "Mary style", ""
        Insert boundary: 1, {vowel.start}
        Insert boundary: 1, {vowel.end}
        Set interval text: 1, 2, "v"
        Set interval text: 2, 1, "careful"
        plusObject: sound
        @annotate
        runScript: plugin$ + "tables.praat"
        @keep: "Table speech_vowels", "vowels.csv"
    """)
    (row,) = praat.rows("vowels.csv")
    assert [row[name] for name in ("label", "target", "tier_style")] == ["v", "", "careful"]
    assert '"Mary" has no phone symbols' in info


def test_several_long_sounds_are_paired_by_name_and_pooled(praat, speech, synthesise):
    speech.save(praat.folder, "a")
    synthesise("Pick two boats.").save(praat.folder, "b")
    praat.run("""
        Open long sound file: "a.wav"
        Open long sound file: "b.wav"
        Read from file: "b.TextGrid"
        Read from file: "a.TextGrid"
        select all
        runScript: plugin$ + "annotate.praat", "yes", "no", "yes", "en", "yes", "", "", ""
        @listObjects
        runScript: plugin$ + "tables.praat"
        @keep: "Table capt_words", "words.csv"
        @keep: "Table capt_speakers", "speakers.csv"
        select all
        assert numberOfSelected ("TextGrid") = 4
    """)
    selected = ["LongSound a", "LongSound b", "TextGrid a_capt", "TextGrid b_capt"]
    assert praat.lines("selected.txt") == selected
    words = [row["word"] for row in praat.rows("words.csv") if row["file"] == "b"]
    assert words == ["pick", "two", "boats"]
    assert [row["speaker"] for row in praat.rows("speakers.csv")] == ["a"]


def test_a_sound_alone_with_and_without_its_text(praat, speech):
    speech.save(praat.folder)
    info = praat.run(f"""
        sound = Read from file: "speech.wav"
        runScript: plugin$ + "annotate_sound.praat", "", "no"
        @keep: "TextGrid speech_capt", "recognised.TextGrid"
        selectObject: sound
        text$ = "“{speech.text}”" + newline$ + "Nobody ""reads"" umbrellas \\ anywhere."
        runScript: plugin$ + "annotate_sound.praat", text$, "no"
        runScript: plugin$ + "scores.praat"
        @keep: "TextGrid speech_capt", "aligned.TextGrid"
    """)
    recognised = read_grid(praat.folder / "recognised.TextGrid")
    assert [tier.name for tier in recognised.tiers] == ["phones", *CAPT_TIERS[:3], CAPT_TIERS[4]]
    words = read_grid(praat.folder / "aligned.TextGrid").tiers[0].labelled
    assert [word.label.lower() for word in words] == [word.label for word in speech.words]
    assert "of 10, accuracy" in info
    assert "'umbrellas' was not read" in info


def test_a_transcript_file_is_aligned(praat, speech):
    speech.save(praat.folder, companion=None)
    (praat.folder / "said.txt").write_text(f"A\tAna\t0\t{speech.sound.xmax}\t{speech.text}")
    praat.run("""
        Read from file: "speech.wav"
        file$ = defaultDirectory$ + "/said.txt"
        runScript: plugin$ + "annotate_speech.praat", "en", "", file$, "no", "", "", "no"
        runScript: plugin$ + "tables.praat"
        @keep: "TextGrid speech_capt", "aligned.TextGrid"
    """)
    said, words, *_ = read_grid(praat.folder / "aligned.TextGrid").tiers
    assert (said.name, len(words.labelled)) == ("Ana - transcript", len(speech.words))


def test_pictures_keep_the_pen_and_the_objects(praat, speech):
    speech.save(praat.folder, "a_b")
    praat.run("""
        @pair: "a_b"
        Red
        Line width: 3
        runScript: plugin$ + "draw_vowels.praat", "", "no"
        Select outer viewport: 0, 6, 4, 8
        runScript: plugin$ + "draw_vot.praat", "A_b", "no"
        pen$ = Picture info
        assert extractWord$ (pen$, "Colour: ") = "red" and extractNumber (pen$, "Line width: ") = 3
        Save as praat picture file: "both.prapic"
        @listObjects
    """)
    assert (
        praat.lines("objects.txt") == praat.lines("selected.txt") == ["Sound a_b", "TextGrid a_b"]
    )
    drawn = (praat.folder / "both.prapic").read_bytes()
    for text in ("F1 (Hz)", "æ", "/k/ aspirated", "Voice onset time (ms)", "a\\_ b"):
        assert text.encode() in drawn


def test_a_figure_is_drawn_and_saved_from_the_selection_or_a_folder(praat, speech):
    sound = speech.save(praat.folder, "a")
    assert (
        CliRunner().invoke(cli, ["annotate", str(sound), "-o", str(praat.folder / "out")]).exit_code
        == 0
    )
    praat.run("""
        @pair: "a"
        here$ = defaultDirectory$ + "/"
        runScript: plugin$ + "draw.praat", "Pitch", "", "", "", "", "no", "Hz", "means",
        ... "", "", 1, "", "no"
        selectObject ()
        Select outer viewport: 0, 6, 4, 9
        runScript: plugin$ + "draw.praat", "Vowels", here$ + "out", "", "speaker", "", "yes",
        ... "Lobanov", "trajectories", "", "", 1, here$ + "chart", "no"
        Save as praat picture file: "both.prapic"
    """)
    drawn = (praat.folder / "both.prapic").read_bytes()
    assert all(text in drawn for text in (b"Semitones", b"black", b"F1 (Lobanov)"))
    assert (praat.folder / "chart.pdf").read_bytes().startswith(b"%PDF")
    assert (praat.folder / "chart.png").is_file()


def test_practise_records_and_scores(praat, speech):
    recorded = speech.sound.resample(48000).values[0]
    microphone = praat.plugin.parent / "microphone.raw"
    microphone.write_bytes((recorded * 30000).astype("<i2").tobytes() + bytes(200_000))
    (praat.home / ".asoundrc").write_text(
        f'pcm.!default {{ type file; slave.pcm "null"; file "/dev/null"; infile "{microphone}" }}'
    )
    info = praat.run(f"""
        runScript: plugin$ + "practise.praat", "{speech.text}", {speech.sound.duration + 0.2}
        @listObjects
    """)
    assert praat.lines("selected.txt") == ["Sound practice", "TextGrid practice_capt"]
    assert "of 10, accuracy" in info
    assert "not read" not in info
