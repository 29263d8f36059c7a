"""A prediction never passes for the user's edit."""

import shutil

import pytest

import praat_capt

FORCED = ("--vowels", "IY,AA")


def vowels(study):
    return [(row["heard"], row["edited"]) for row in study.rows("vowels")]


@pytest.fixture
def expected(study):
    """What a plain run gives, with the second vowel corrected."""
    study.add()
    study.run()
    found = vowels(study)
    shutil.rmtree(study.out)
    return [found[0], ("OY", "TRUE"), *found[2:]]


def test_in_place_with_another_results_folder(study, expected):
    first, grid = study.out, study.corpus / "a.TextGrid"
    study.run("--in-place", *FORCED)
    study.edit("capt-vowel", 1, grid, label="OY1")
    for results in study.root / "elsewhere", first:
        study.out = results
        study.run("--in-place")
        assert vowels(study) == expected
    assert "TRUE" not in study.column("stops", "edited") + study.column("utterances", "edited")


@pytest.mark.parametrize("options", [[], ["--in-place"]])
def test_a_grid_that_was_open_during_a_rerun_is_saved(study, expected, options):
    grid = (study.corpus if options else study.out) / "a.TextGrid"
    study.run(*options, *FORCED)
    in_the_editor = grid.read_bytes()
    study.run(*options)
    for _ in range(2):
        grid.write_bytes(in_the_editor)
        study.edit("capt-vowel", 1, grid, label="OY1")
        assert "It is kept as" in study.run(*options)
        assert vowels(study) == expected


def test_an_open_grid_does_not_bring_back_the_token_of_a_moved_phone(study):
    study.add()
    study.run()
    phone = study.edit("phones", 1, end=study.tier("phones")[1].end - 0.02)
    in_the_editor = study.result().read_bytes()
    study.run()
    study.result().write_bytes(in_the_editor)
    study.run()
    assert (float(study.rows("vowels")[0]["end"]), vowels(study)[0][1]) == (phone.end, "FALSE")


def test_an_edit_that_an_open_grid_was_saved_over_is_reported(study):
    study.add()
    study.run(*FORCED)
    in_the_editor = study.result().read_bytes()
    study.edit("capt-vowel", 1, label="OY1")
    study.run()
    study.result().write_bytes(in_the_editor)
    study.run()
    assert any("your edit 'OY1' went" in text for text in study.column("problems", "reason"))


def test_a_label_put_back_to_an_earlier_prediction_is_an_edit(study):
    study.add()
    study.run()
    first = study.tier("capt-vowel")[2]
    study.run(*FORCED)
    assert study.tier("capt-vowel")[2] != first
    study.edit("capt-vowel", 2, label=first.label)
    study.run(*FORCED)
    assert study.tier("capt-vowel")[2] == first
    assert [n for n, (_, edited) in enumerate(vowels(study)) if edited == "TRUE"] == [2]


def test_a_forced_choice_is_recognised_after_the_state_was_lost(study, expected):
    study.run(*FORCED)
    study.edit("capt-vowel", 1, label="OY1")
    shutil.rmtree(study.out / ".capt")
    study.run()
    assert vowels(study) == expected


def test_a_result_as_input_is_kept_but_only_its_edits_are_edited(study):
    sound = study.add()
    study.run("--aspiration-model", "naive-bayes", "--proficiency-model", "lstm-wpm", *FORCED)
    study.edit("capt-vowel", 1, label="OY1")
    found = praat_capt.annotate(sound, study.result())
    assert [r.heard for r in (*found.vowels, *found.stops, *found.utterances) if r.edited] == ["OY"]
    results, study.out = study.out, study.root / "again"
    study.run("--textgrids", results)
    assert [heard for heard, edited in vowels(study) if edited == "TRUE"] == ["OY"]
    assert study.column("utterances", "edited") == ["FALSE"]


def test_a_forced_choice_is_recognised_in_python(speech):
    forced = praat_capt.annotate(speech.sound, speech.textgrid, vowels="IY,AA")
    again = praat_capt.annotate(speech.sound, forced.to_parselmouth())
    assert [(v.heard, v.edited) for v in again.vowels] == [(v.heard, False) for v in forced.vowels]


@pytest.mark.parametrize(
    ("first", "second"),
    [(["--refine"], []), ([], ["--refine"]), (["--in-place"], ["--in-place", "--refine"])],
)
def test_refining_is_turned_on_or_off_after_the_state_was_lost(study, first, second):
    study.add()
    study.run(*first)
    grid = (study.corpus if "--in-place" in first else study.out) / "a.TextGrid"
    study.edit("capt-consonant", 2, grid, label="ZH")
    for folder in list(study.root.rglob(".capt")):
        shutil.rmtree(folder)
    study.run(*second)
    rows = study.rows("vowels") + study.rows("consonants") + study.rows("stops")
    assert [row["heard"] for row in rows if row["edited"] == "TRUE"] == ["ZH"]
