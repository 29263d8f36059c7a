"""The predictions of 0.1.0 differ from today's, and are still no edits."""

import shutil
from dataclasses import replace

import pytest

import praat_capt
from praat_capt.batch.folder import ResultsFolder
from praat_capt.corrections.baseline import digest
from praat_capt.files import file_hash
from praat_capt.textgrid import read_grid, to_parselmouth

IN_PLACE = ("--in-place",)
TEXT = "a good look at the full pool was all that the bad men had until her uncle bought the boat"


def as_released(study, *options):
    """A result as 0.1.0 left it: no consonants, no archive, and VOTs that end 3 ms later."""
    study.run("--only", "vowel,aspiration,proficiency", *options)
    grid = (study.corpus if options else study.out) / "a.TextGrid"
    folder = ResultsFolder(study.out)
    state, body = folder.state("a"), folder.body("a")
    entries = body.baseline["histories"]["capt-aspiration"]["entries"]
    for n, entry in enumerate(entries):
        if entry[2] != "unreleased":
            entry[1] = study.edit("capt-aspiration", n, grid, end=round(entry[1] + 0.003, 3)).end
    del body.baseline["tier_names"]
    content = {"textgrid_hash": file_hash(grid), "textgrid_digest": digest(read_grid(grid).tiers)}
    folder.commit(replace(state, **content), body)
    for archive in study.root.rglob("*.baselines"):
        archive.unlink()
    return grid


def correct(study, grid):
    study.edit("capt-vowel", 1, grid, label="OY1")
    first = study.tier("capt-aspiration", grid)[0]
    study.edit("capt-aspiration", 0, grid, end=first.end - 0.00437)
    study.edit("capt-proficiency", 0, grid, label="1.5")


def edited(study):
    columns = (study.column(table, "edited") for table in ("vowels", "stops", "utterances"))
    return [[n for n, cell in enumerate(column) if cell == "TRUE"] for column in columns]


@pytest.mark.parametrize("options", [(), IN_PLACE])
def test_a_grid_that_was_open_during_the_first_new_run(study, options):
    study.add(companion=".lab")
    grid = as_released(study, *options)
    in_the_editor = grid.read_bytes()
    study.run(*options)
    grid.write_bytes(in_the_editor)
    correct(study, grid)
    study.run(*options)
    assert edited(study) == [[1], [0], [0]]


def test_the_folder_knows_a_result_that_is_now_an_input(study):
    study.add()
    grid = as_released(study, *IN_PLACE)
    study.edit("capt-aspiration", 0, grid, end=study.tier("capt-aspiration", grid)[0].end - 0.005)
    study.run()
    assert edited(study) == [[], [0], []]


@pytest.mark.parametrize("options", [(), IN_PLACE])
def test_a_result_without_its_record_is_kept_whole(study, options):
    sound = study.add(companion=".lab")
    grid = as_released(study, *options)
    correct(study, grid)
    vots = study.tier("capt-aspiration", grid)
    shutil.rmtree(study.out / ".capt")
    assert [n for n, s in enumerate(praat_capt.annotate(sound, grid).stops) if s.edited] == [0]
    for pause in "0.4", "0.5":
        study.run(*options, "--pause", pause)
        assert edited(study) == [[1], [0], [0]]
        assert study.tier("capt-aspiration", grid) == vots


def test_the_earlier_vowel_models_answers_are_no_edits(synthesise):
    speech = synthesise(TEXT, "Female2")
    only = "vowel,proficiency"
    old = praat_capt.annotate(speech.sound, speech.textgrid, only=only, vowel_model="embeddings")
    new = praat_capt.annotate(speech.sound, speech.textgrid, only=only)
    assert [v.heard for v in old.vowels] != [v.heard for v in new.vowels]
    for result in old, new:
        again = praat_capt.annotate(speech.sound, to_parselmouth(result.grid))
        assert [(v.heard, v.edited) for v in again.vowels] == [
            (v.heard, False) for v in result.vowels
        ]


@pytest.mark.parametrize(("label", "is_edit"), [(None, False), ("8", True), ("2.3", True)])
def test_a_score_near_todays_is_the_earlier_scorers(speech, label, is_edit):
    old = praat_capt.annotate(speech.sound, speech.textgrid, only="vowel,proficiency")
    near = f"{int(old.utterances[0].total)}.{3 if old.utterances[0].label[-1] != '3' else 2}"
    *others, tier = (tier for tier in old.grid.tiers if tier.name != "capt-feedback")
    scores = (replace(x, label=label or near) if x.label else x for x in tier.intervals)
    grid = replace(old.grid, tiers=(*others, replace(tier, intervals=tuple(scores))))
    again = praat_capt.annotate(speech.sound, to_parselmouth(grid)).utterances[0]
    assert (again.total, again.edited) == (float(label or near), is_edit)
