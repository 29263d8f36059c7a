import shutil
from dataclasses import replace

import pytest

from praat_capt.textgrid import read_grid, write_grid


def starts(study):
    return [float(time) for time in study.column("vowels", "start")]


def vowel_starts(study, tier):
    return [phone.start for phone in study.tier(tier) if phone.label[0] in "AEIOU"]


def move_first_vowel(study, tier, by=0.0123):
    start = study.tier(tier)[1].start + by
    study.edit(tier, 1, start=start)
    study.edit(tier, 0, end=start)
    return start


def test_refining_adds_a_last_tier_and_measures_from_it(study):
    study.add()
    study.run()
    names, words, given = study.names(), study.column("phones", "word"), starts(study)
    study.run("--refine")
    assert study.names() == [*names, "capt-phones"]
    assert read_grid(study.result()).tiers[:2] == read_grid(study.corpus / "a.TextGrid").tiers
    assert [p.label for p in study.tier("capt-phones")] == [p.label for p in study.tier("phones")]
    assert starts(study) == vowel_starts(study, "capt-phones") != given
    assert study.column("phones", "word") == words
    study.assert_tables_agree()
    study.run()
    assert (study.names(), starts(study)) == (names, given)


@pytest.mark.parametrize("place", [(), ("--in-place",)])
def test_an_edited_refined_tier_stands_until_it_is_overwritten(study, place):
    study.add()
    if place:
        study.result = lambda: study.corpus / "a.TextGrid"
    study.run("--refine", *place)
    first, start = starts(study), move_first_vowel(study, "capt-phones")
    for options in (("--refine",), ()):
        study.run(*options, *place)
        assert starts(study) == pytest.approx([start, *first[1:]])
        assert study.names().count("capt-phones") == 1
    assert "It is kept as" in study.run("--refine", "--overwrite", *place)
    assert starts(study) == first


def test_the_refined_tier_follows_the_users_own_unless_both_were_edited(study):
    study.add()
    study.run("--refine")
    study.edit("phones", 1, label="IH1")
    study.run("--refine")
    assert study.tier("capt-phones")[1].label == "IH1"
    study.edit("capt-phones", 1, label="EH1")
    study.edit("phones", 1, label="AE1")
    study.run("--refine")
    assert study.column("vowels", "target")[0] == "EH"
    assert "edited capt-phones tier was kept" in " ".join(study.column("problems", "reason"))


def test_a_refined_tier_in_the_input_is_the_users(study):
    study.add()
    study.run("--refine")
    start = move_first_vowel(study, "capt-phones")
    grid = read_grid(study.result())
    write_grid(grid.without(*range(1, len(grid.tiers) - 1)), study.corpus / "a.TextGrid")
    shutil.rmtree(study.out)
    study.run("--refine")
    assert starts(study)[0] == pytest.approx(start)


def test_corrections_of_our_own_alignment_are_not_refined_away(study):
    study.add(companion=".lab")
    study.run("--refine")
    start = move_first_vowel(study, "phones")
    study.run("--refine")
    assert starts(study)[0] == pytest.approx(start)
    assert "capt-phones" not in study.names()


@pytest.mark.parametrize("label", ["OY1", ""])
def test_an_edit_follows_its_phone_when_the_phone_is_moved_from_under_it(study, label):
    study.add()
    study.run()
    targets = study.column("vowels", "target")
    study.edit("capt-vowel", 0, label=label)
    stop, vowel, last, *rest = study.tier("phones")
    moved = replace(vowel, start=vowel.end, end=vowel.end + 0.03)
    study.write(
        "phones", [replace(stop, end=moved.start), moved, replace(last, start=moved.end), *rest]
    )
    study.run()
    assert study.column("vowels", "target") == (targets if label else targets[1:])
    assert study.column("vowels", "edited").count("TRUE") == bool(label)


@pytest.mark.parametrize("label", ["mine", ""])
def test_an_edit_stays_with_its_stop_when_the_stop_before_takes_the_closure(study, label):
    study.add(text="Black tea.")
    study.run()
    study.edit("capt-aspiration", -1, label=label)
    *rest, first, second, vowel = study.tier("phones")
    edge = second.middle + 0.005
    study.write("phones", [*rest, replace(first, end=edge), replace(second, start=edge), vowel])
    study.run()
    rows = [(row["target"], row["edited"]) for row in study.rows("stops")]
    assert rows == [("B", "FALSE"), ("K", "FALSE"), ("T", "TRUE")][: 3 if label else 2]
