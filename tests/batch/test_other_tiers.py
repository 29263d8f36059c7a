"""Nothing that a user has labelled vanishes: other tiers, namesakes and the speakers' facts."""

from dataclasses import replace

import parselmouth
import pytest

import praat_capt
from praat_capt.batch.speakers import listed
from praat_capt.errors import UsageError
from praat_capt.intervals import Interval
from praat_capt.textgrid import Grid, Tier, read_grid, write_grid


def test_other_tiers_and_the_speakers_facts_are_the_last_columns(study):
    first, second = (study.add(name).with_suffix(".TextGrid") for name in "ab")
    grid = read_grid(first)
    cat = next(word for word in grid.tiers[0].intervals if word.label == "cat")
    styles = [Interval(0, cat.start, "careful"), Interval(cat.start, cat.end, " =fast ")]
    tones = Tier("tones", grid.start, grid.end, (Interval(cat.middle, cat.middle, "H*"),), True)
    write_grid(grid.appended(grid.new_tier("STYLE", styles), tones), first)
    study.write("item", [Interval(0, grid.end, "17")], second)
    table = study.root / "who.csv"
    table.write_text("file,speaker,sex,group,session\na,ana,f,L2,pre\nb,ana,,,post\n")
    study.run("--speakers", table, "--only", "vowel,aspiration,consonant")
    for name in ("vowels", "stops", "consonants"):
        rows = study.rows(name)
        last = ["sex", "group", "session", "tier_STYLE", "tier_tones", "tier_item"]
        assert list(rows[0])[-6:] == last
        assert [rows[0][column] for column in last] == ["f", "L2", "pre", "careful", "", ""]
        assert [rows[-1][column] for column in last] == ["f", "L2", "post", "", "", "17"]
    vowel = next(row for row in study.rows("vowels") if row["word"] == "cat")
    assert (vowel["tier_STYLE"], vowel["tier_tones"]) == ("'=fast", "H*")
    (speaker,) = praat_capt.annotate(first.with_suffix(".wav"), first, only="vowel").speakers
    assert speaker.labels_of(speaker.vowels[0]) == {"tier_STYLE": "careful", "tier_tones": ""}


def test_sessions_keep_the_tables_order(tmp_path):
    table, sounds = tmp_path / "who.csv", {name: tmp_path / f"{name}.wav" for name in "abcd"}
    table.write_text("file,speaker,session\nd,ben,post\nc,ana,pre\na,ana,post\nb,ana,pre\n")
    found = {file: own[""] for file, own in listed(table, sounds).items()}
    assert [found[file].session_number for file in "abcd"] == [2, 1, 1, 1]
    table.write_text("file,speaker,session\na,ana,pre\na,ana,post\n")
    with pytest.raises(UsageError, match="line 3 gives a a second session"):
        listed(table, sounds)


@pytest.mark.parametrize("options", [(), ("--in-place",)])
def test_a_blank_grid_does_not_hide_the_transcript(study, options):
    path = study.add(companion=".txt").with_suffix(".TextGrid")
    blank = Grid(0, parselmouth.Sound(str(path.with_suffix(".wav"))).xmax)
    write_grid(blank.appended(blank.new_tier("Mary", [])), path)
    result = path if options else study.result()
    study.run(*options)
    assert study.names(result)[:3] == ["Mary", "words", "phones"]
    study.edit("capt-vowel", 0, result, label="IH1")
    study.run(*options)
    assert study.column("recordings", "alignment") == ["aligned"]
    assert [study.rows("vowels")[0][key] for key in ("word", "edited")] == ["Keep", "TRUE"]


def test_speakers_whose_tiers_share_their_names_can_each_be_corrected(study):
    path = study.add().with_suffix(".TextGrid")
    grid = read_grid(path)
    turn = next(word.start for word in grid.tiers[0].intervals if word.label == "in")
    halves = [
        grid.new_tier(tier.name, [item for item in tier.labelled if (item.middle > turn) == late])
        for late in (False, True)
        for tier in grid.tiers
    ]
    write_grid(replace(grid, tiers=tuple(halves)), path)
    study.run()
    study.edit("2 - capt-vowel", -1, label="UW1")
    study.run()
    rows = study.rows("vowels")
    assert [row["speaker"] for row in rows] == ["a"] * 4 + ["a:2"] * 4
    assert [(row["word"], row["heard"]) for row in rows if row["edited"] == "TRUE"] == [
        ("tub", "UW")
    ]
    assert not any(column.startswith("tier_") for column in rows[0])
