"""Whatever is renamed or moved, a recording counts once, and an edit is used or reported."""

import os
import shutil
from dataclasses import replace

import pytest

from praat_capt.textgrid import read_grid, write_grid

ONLY = ("--only", "vowel")
OTHER = "She took two good books to school."


def rename(folder, old, new):
    (folder / new).parent.mkdir(exist_ok=True)
    for path in list(folder.glob(f"{old}.*")):
        path.rename(folder / f"{new}{path.suffix}")


def rename_tiers(path, old, new):
    grid = read_grid(path)
    tiers = tuple(replace(tier, name=tier.name.replace(old, new)) for tier in grid.tiers)
    write_grid(replace(grid, tiers=tiers), path)


def reasons(study):
    return " ".join(study.column("problems", "reason"))


def edits(study):
    return [(row["file"], row["heard"]) for row in study.rows("vowels") if row["edited"] == "TRUE"]


@pytest.mark.parametrize("options", [[], ["--in-place"]])
@pytest.mark.parametrize("order", ["folder file folder", "file folder file", "folder link folder"])
def test_a_recording_counts_once_however_it_is_reached(study, order, options):
    sound = study.add("s/a")
    study.add("a", OTHER)
    if "link" in order:
        if os.name == "nt":
            pytest.skip("a link takes special rights on Windows, and Wine makes none")
        (study.root / "link").symlink_to(sound.parent)
    ways = {"folder": study.corpus, "file": sound, "link": study.root / "link"}
    first, *others = order.split()
    study.run(*ONLY, *options, inputs=[ways[first]])
    grid = (
        sound.with_suffix(".TextGrid") if options else study.result("s/a"[2 * (first == "file") :])
    )
    study.edit("capt-vowel", 0, grid, label="OY1")
    for way in others:
        study.run(*ONLY, *options, inputs=[ways[way]])
        assert study.column("recordings", "file") == ["a", "s/a"]
        assert edits(study) == [("s/a", "OY")]
    assert not reasons(study)


def test_a_recording_counts_once_after_its_state_was_lost(study):
    sound = study.add("s/a")
    study.run(*ONLY)
    shutil.rmtree(study.out / ".capt")
    study.run(*ONLY, inputs=[sound])
    assert study.column("recordings", "file") == ["a"]
    assert "s/a.TextGrid belongs to no recording" in reasons(study)


@pytest.mark.parametrize("edited", ["a", "s/a"])
def test_a_folder_that_already_holds_a_recording_twice_is_mended(study, edited):
    sound = study.add("s/a")
    study.run(*ONLY, inputs=[sound])
    once, study.out = study.out, study.root / "twice"
    study.run(*ONLY)
    shutil.copytree(once, study.out, dirs_exist_ok=True)
    study.edit("capt-vowel", 0, study.result(edited), label="OY1")
    study.run(*ONLY)
    assert (study.column("recordings", "file"), edits(study)) == (["s/a"], [("s/a", "OY")])
    assert not study.result("a").exists()


@pytest.mark.parametrize("name", ["b", "s/a"])
@pytest.mark.parametrize("how", ["folder", "folder, with its result", "in place"])
def test_edits_follow_a_renamed_recording(study, name, how):
    study.add()
    options = ["--in-place"] * (how == "in place")
    study.run(*ONLY, *options)
    study.edit(
        "capt-vowel", 0, (study.corpus if options else study.out) / "a.TextGrid", label="OY1"
    )
    rename(study.corpus, "a", name)
    if how.endswith("result"):
        rename(study.out, "a", name)
    study.run(*ONLY, *options, "--vowels", "UW")
    assert (study.column("recordings", "file"), edits(study)) == ([name], [(name, "OY")])
    assert not reasons(study)


def test_edits_follow_a_change_to_in_place_though_the_state_was_lost(study):
    study.add()
    study.run(*ONLY)
    study.edit("capt-vowel", 0, label="OY1")
    shutil.rmtree(study.out / ".capt")
    study.run(*ONLY, "--in-place")
    assert edits(study) == [("a", "OY")]


def test_a_renamed_or_missing_result_is_reported(study):
    study.add()
    study.run(*ONLY)
    study.edit("capt-vowel", 0, label="OY1")
    study.result().rename(study.result("a_fixed"))
    said = study.run(*ONLY)
    assert "a_fixed.TextGrid belongs to no recording" in reasons(study)
    assert "a_fixed.TextGrid" in said and "earlier result was gone" in said

    study.result("a_fixed").replace(study.result())
    study.run(*ONLY)
    assert (edits(study), reasons(study)) == ([("a", "OY")], "")
    study.result().unlink()
    study.run(*ONLY)
    assert "its edited result was gone" in reasons(study)


def test_a_renamed_tier_is_reported(study):
    study.add()
    study.run(*ONLY)
    study.edit("capt-vowel", 0, label="OY1")
    rename_tiers(study.result(), "capt-vowel", "checked")
    study.run(*ONLY)
    assert '"capt-vowel" was gone' in reasons(study) and '"checked"' in reasons(study)


def test_a_renamed_speaker_keeps_the_edits_or_they_are_reported(study):
    path = study.add(text=f"Keep the black cat in a big tub. {OTHER}").with_suffix(".TextGrid")
    grid = read_grid(path)
    cut = grid.tiers[0].labelled[8].start
    tiers = (
        grid.new_tier(f"{who} - {t.name}", [x for x in t.labelled if (x.middle < cut) == is_first])
        for who, is_first in [("Ana", True), ("Ben", False)]
        for t in grid.tiers
    )
    write_grid(replace(grid, tiers=tuple(tiers)), path)
    study.run(*ONLY, "--vowel-model", "svm-phono")
    study.edit("Ana - capt-vowel", 0, label="OY1")
    rename_tiers(study.result(), "Ana", "Anna")
    study.run(*ONLY, "--vowels", "UW")
    assert (edits(study), set(study.column("vowels", "heard"))) == ([("a", "OY")], {"OY", "UW"})
    for name in "phones", "words":
        rename_tiers(study.result(), f"Anna - {name}", f"Cy - {name}")
    study.run(*ONLY)
    assert 'edits in "Anna - capt-vowel" are not in the tables' in reasons(study)


@pytest.mark.parametrize("aligned", [False, True])
def test_a_textgrid_without_a_sound_is_mentioned(study, aligned):
    study.add(), study.add("lone").unlink()
    options = []
    if aligned:
        options = ["--textgrids", shutil.copytree(study.corpus, study.root / "aligned")]
        (study.corpus / "lone.TextGrid").unlink()
    assert "lone.TextGrid" in study.run(*ONLY, *options)
    assert study.column("problems", "file") == ["lone"]


@pytest.mark.parametrize("how", ["folder", "folder without its state", "in place", "elsewhere"])
def test_aligning_leaves_annotated_recordings_as_they_are(study, how):
    study.add(companion=".lab")
    options = [] if how.startswith("folder") else ["--in-place"]
    study.run(*options)
    grid = (study.corpus if options else study.out) / "a.TextGrid"
    before = grid.read_bytes(), study.rows("vowels")
    if how == "elsewhere":
        study.out = shutil.copytree(study.out, study.root / "other")
    if how in ("elsewhere", "folder without its state"):
        shutil.rmtree(study.out / ".capt")
    study.add("b", OTHER, ".lab")
    assert "stayed as they were" in study.run(*options, command="align")
    assert (grid.read_bytes(), study.rows("vowels")) == before
    assert study.names(grid.with_stem("b")) == ["words", "phones"]
