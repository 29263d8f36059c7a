"""Praat's real buttons, forms and editor, on a virtual screen."""

import praat_capt
from praat_capt.textgrid import read_grid

ANNOTATE_BUTTON = {6: (400, 293), 7: (400, 398)}
"""Praat 7 has three more buttons of its own above it."""
OK_BUTTON = (-50, -30)


def test_clicking_annotate(screen, praat, speech):
    speech.save(praat.folder)
    screen.start('@pair: "speech"')
    button = ANNOTATE_BUTTON[praat.version]
    screen.click("Praat Objects", *button, until=lambda: screen.windows("CAPT annotate"))
    has_begun = (praat.plugin / "exchange").exists
    screen.click("CAPT annotate", *OK_BUTTON, until=lambda: has_begun() or screen.windows("Trust"))
    screen.trust(until=has_begun)
    screen.send('@listObjects\n@keep: "TextGrid speech_capt", "result.TextGrid"')
    assert praat.lines("selected.txt") == ["Sound speech", "TextGrid speech_capt"]
    expected = praat_capt.annotate(praat.folder / "speech.wav", praat.folder / "speech.TextGrid")
    assert read_grid(praat.folder / "result.TextGrid") == expected.grid


def test_reviewing_in_the_editor(screen, praat, speech):
    sound = speech.save(praat.folder)
    result = praat_capt.annotate(sound, sound.with_suffix(".TextGrid"))
    result.save(sound.with_suffix(".TextGrid"))
    tokens = [token for token in result.vowels + result.stops if token.confidence is not None]
    doubtful = sorted(tokens, key=lambda token: token.confidence)[:2]
    vowel, flagged = result.vowels[0], [speech.words[2], speech.words[5]]
    screen.start(f"""
        @pair: "speech"
        selectObject: grid
        Remove tier: 6
        Duplicate tier: 1, 6, "capt-feedback"
        Replace interval texts: 6, 0, 0, "^(?!{flagged[0].label}$|{flagged[1].label}$).+", "",
        ... "Regular Expressions"
        plusObject: sound
        View & Edit
        @inEditor: "next_uncertain.praat"
        @inEditor: "next_uncertain.praat"
        @cursor: 0
        @inEditor: "next_flagged.praat"
        @inEditor: "next_flagged.praat"
        @inEditor: "next_flagged.praat"

        @cursor: {vowel.interval.middle}
        @inEditor: "measurements.praat"
        writeFile: "predicted.txt", info$ ()
        selectObject: grid
        interval = Get interval at time: 3, {vowel.interval.middle}
        Set interval text: 3, interval, "OY1"
        @inEditor: "measurements.praat"
        writeFile: "corrected.txt", info$ ()
        @inEditor: "tables.praat"
        @keep: "Table speech_vowels", "vowels.csv"
        @listObjects

        procedure cursor: .time
            editor: grid
            Move cursor to: .time
            endeditor
        endproc

        procedure inEditor: .script$
            editor: grid
            runScript: plugin$ + .script$
            .start = Get start of selection
            .label$ = Get label of interval
            endeditor
            appendFileLine: "visited.txt", fixed$ (.start, 4), " ", .label$
        endproc
    """)
    expected = [*(token.interval for token in doubtful), *flagged, flagged[0]]
    assert praat.lines("visited.txt")[:5] == [f"{span.start:.4f} {span.label}" for span in expected]
    assert f"    At 50%: F1 {vowel.f1_50:.0f}, F2 {vowel.f2_50:.0f}" in "\n".join(
        praat.lines("predicted.txt")
    )
    assert any(line.startswith("    Your label: /ɔɪ/ OY") for line in praat.lines("corrected.txt"))
    assert [row["heard"] for row in praat.rows("vowels.csv") if row["edited"] == "TRUE"] == ["OY"]
    others = [name for name in praat.lines("objects.txt") if not name.startswith("Table")]
    assert others == ["Sound speech", "TextGrid speech"]


def test_a_stretch_of_a_long_sound_grows_to_whole_words(screen, praat, speech):
    speech.save(praat.folder)
    words = speech.words[2:5]
    screen.start(f"""
        Open long sound file: "speech.wav"
        grid = Read from file: "speech.TextGrid"
        select all
        View & Edit
        editor: grid
        Select: {words[0].middle}, {words[-1].middle}
        runScript: plugin$ + "annotate.praat", "yes", "yes", "yes", "en", "no", "", "", ""
        endeditor
        @listObjects
        @keep: "TextGrid speech_part_capt", "part.TextGrid"
    """)
    assert praat.lines("selected.txt") == ["Sound speech_part", "TextGrid speech_part_capt"]
    part = read_grid(praat.folder / "part.TextGrid")
    assert part.tiers[0].labelled == words
    vowels = [p for p in speech.transcription.phones if p.kind == "vowel" and p.word in (2, 3, 4)]
    assert [(v.start, v.end) for v in part.tiers[2].labelled] == [(v.start, v.end) for v in vowels]


def test_the_editor_gives_the_same_tables_as_the_objects_window(screen, praat, speech):
    """The TextGrid is shorter than the sound, of which the editor then shows only a part."""
    speech.save(praat.folder)
    screen.start(f"""
        @pair: "speech"
        selectObject: grid
        Extract part: {speech.words[1].start}, {speech.words[5].end}, "yes"
        plusObject: sound
        @annotate
        View & Edit
        runScript: plugin$ + "tables.praat"
        @keep: selected$ (1), "objects.csv"
        @inEditor: "editor.csv"
        removeObject: sound
        @inEditor: "orphan.csv"

        procedure inEditor: .file$
            editor: result
            runScript: plugin$ + "tables.praat"
            endeditor
            @keep: selected$ (1), .file$
        endproc
    """)
    assert praat.rows("editor.csv") == praat.rows("objects.csv")
    assert [row["word"] for row in praat.rows("orphan.csv")] == ["the", "black", "cat", "in", "a"]
