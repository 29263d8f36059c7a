"""What a review leaves in `capt-review` reaches the tables, whatever is run afterwards."""

from dataclasses import replace

import pytest

import praat_capt
from praat_capt.corrections.verdicts import point_for, verdict_of
from praat_capt.errors import CaptError
from praat_capt.intervals import Interval
from praat_capt.tasks.table import VOWEL
from praat_capt.textgrid import Tier, read_grid, write_grid


def review(path, *points):
    grid = read_grid(path)
    made = tuple(Interval(time, time, label) for time, label in sorted(points))
    write_grid(grid.appended(Tier("capt-review", grid.start, grid.end, made, True)), path)


@pytest.mark.parametrize("companion", [".TextGrid", ".txt"])
def test_fixes_and_checks_outlive_other_options(study, companion):
    sound = study.add(companion=companion)
    study.run()
    assert "capt-review" not in study.names()
    before, vowels, stop = study.rows("vowels"), study.tier("capt-vowel"), study.rows("stops")[0]
    kept = f"vowel: kept, ceiling {before[0]['ceiling_hz']}, formants {before[0]['n_formants']}"
    review(
        study.result(),
        (vowels[0].middle, kept),
        (vowels[2].middle, "vowel: ceiling 3500, formants 3.5"),
        (vowels[3].middle, "vowel: F2 1850"),
        (study.tier("capt-aspiration")[0].middle, "aspiration: kept"),
        (study.tier("capt-consonant")[1].middle, "consonant: kept"),
    )
    for options in ([], ["--ceiling", "6000", "--vowels", "OY,AW", "--tracks"]):
        study.run(*options)
        first, other, picked, typed = study.rows("vowels")[:4]
        same = ("heard", "f1_50", "f2_20", "f3_80", "ceiling_hz", "edited")
        assert [first[name] for name in same] == [before[0][name] for name in same]
        assert [row["checked"] for row in (first, other, picked)] == ["TRUE", "FALSE", "TRUE"]
        assert (picked["ceiling_hz"], picked["n_formants"]) == ("3500", "3.5")
        assert (typed["f2_50"], typed["f2_20"], typed["b2_50"]) == ("1850.0", "", "")
        assert picked["edited"] == typed["edited"] == "TRUE" and typed["f1_20"]
        assert study.rows("stops")[0] == stop | {"checked": "TRUE"}
        assert study.column("consonants", "checked")[:3] == ["FALSE", "TRUE", "FALSE"]
        assert "tier_capt-review" not in first and not study.rows("problems")
    assert other["heard"] in ("OY", "AW")
    assert {row["f2"] for row in study.rows("tracks") if row["start"] == typed["start"]} == {
        "",
        "1850.0",
    }
    read = praat_capt.annotate(sound, study.result()).vowels
    assert (read[3].f2_50, read[3].edited) == (1850, True)
    assert (read[0].checked, read[0].edited) == (True, False)
    study.run("--overwrite")
    assert "capt-review" not in study.names() and study.rows("vowels") == before
    assert read_grid(study.out / "backups/a.1.TextGrid").tiers[-1].name == "capt-review"


def test_a_point_that_cannot_be_used_is_reported(study):
    study.add()
    study.run()
    vowel = study.tier("capt-vowel")[0]
    review(study.result(), (vowel.middle, "vowel: F2 eight"), (vowel.start - 0.01, "vowel: kept"))
    study.run()
    astray, unread = study.column("problems", "reason")
    assert "lies in no token" in astray and '"F2 eight" is not like' in unread
    assert "TRUE" not in study.column("vowels", "checked")


def test_a_reviewed_grid_is_not_read_as_english(study):
    sound = study.add()
    study.run("--language", "mr")
    review(study.result(), (0, 'options: {"language": "mr"}'))
    assert 'reviewed in the language "mr"' in study.run(status=1)
    assert {stop.expected for stop in praat_capt.annotate(sound, study.result()).stops} == {None}


@pytest.mark.parametrize("text", ["kept", "kept, ceiling 4750, formants 4.5", "F1 300, F3 2900"])
def test_a_verdict_reads_back(text):
    verdict = verdict_of(text)
    assert point_for(VOWEL, Interval(1, 2), verdict) == Interval(1.5, 1.5, f"vowel: {text}")
    assert verdict == replace(verdict, is_fix="kept" not in text)


@pytest.mark.parametrize(
    "text", ["ceiling 50", "F1 900, F2 800", "formants 5", "ceiling 5000, formants 4.2", "F4 4000"]
)
def test_an_impossible_verdict_is_refused(text):
    with pytest.raises(CaptError):
        verdict_of(text)
