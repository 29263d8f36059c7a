import shutil
from dataclasses import replace

import parselmouth
import pytest

from praat_capt.intervals import Interval
from praat_capt.tasks.table import TIERS
from praat_capt.textgrid import read_grid, write_grid

TWO_SENTENCES = "Keep the black cat in a big tub. She took two good books to school."


def edited(study, table):
    return [n for n, flag in enumerate(study.column(table, "edited")) if flag == "TRUE"]


def change_sound(path):
    sound = parselmouth.Sound(str(path))
    sound.scale_peak(0.5)
    sound.save(str(path), "WAV")


def first_vowel(study, path=None):
    return next(n for n, p in enumerate(study.tier("phones", path)) if p.label[-1].isdigit())


@pytest.fixture
def done(study):
    study.add()
    study.run()
    return study


@pytest.fixture(params=[False, True], ids=["folder", "in place"])
def either(request, study):
    """A finished run, the grid that the user edits, and the options that repeat the run."""
    study.add()
    options = ["--in-place"] * request.param
    study.run(*options)
    return study, study.corpus / "a.TextGrid" if request.param else study.result(), options


def test_an_unedited_result_is_redone_when_an_option_changes(either):
    study, grid, options = either
    study.run(*options, "--vowels", "UW")
    assert set(study.column("vowels", "heard")) == {"UW"}
    assert edited(study, "vowels") == []
    study.assert_tables_agree(grid)


def test_an_edit_outlasts_any_change_of_options(either):
    study, grid, options = either
    predicted = study.column("vowels", "predicted")[1]
    mark = study.edit("capt-vowel", 1, grid, label="OY1")
    for more in (["--vowels", "UW"], ["--only", "aspiration"], ["--vowel-model", "svm-phono"], []):
        study.run(*options, *more)
        assert study.tier("capt-vowel", grid)[1] == mark
        assert edited(study, "vowels") == [1]
    assert study.rows("vowels")[1]["predicted"] == predicted
    study.assert_tables_agree(grid)


def test_unedited_tokens_beside_an_edit_follow_the_options(done):
    done.edit("capt-vowel", 0, label="OY1")
    done.run("--vowels", "UW")
    assert done.column("vowels", "heard")[:3] == ["OY", "UW", "UW"]


def test_a_moved_vot_is_measured_from_its_new_boundaries(either):
    study, grid, options = either
    start = study.tier("capt-aspiration", grid)[0].start
    study.edit("capt-aspiration", 0, grid, end=start + 0.033, label="aspirated")
    study.run(*options)
    assert float(study.rows("stops")[0]["vot_ms"]) == pytest.approx(33)
    assert study.rows("stops")[0]["target"] == "K"
    assert edited(study, "stops") == [0]


@pytest.mark.parametrize(
    ("tier", "table"),
    [("capt-vowel", "vowels"), ("capt-aspiration", "stops"), ("capt-proficiency", "utterances")],
)
def test_a_deleted_interval_stays_deleted(done, tier, table):
    starts = done.column(table, "start")
    done.edit(tier, 0, label="")
    for options in ([], ["--pause", "0.3"]):
        done.run(*options)
        assert done.column(table, "start") == starts[1:]
        done.assert_tables_agree()


def test_an_added_interval_gets_a_row_without_a_target(done):
    lateral = next(phone for phone in done.tier("phones") if phone.label == "L")
    added = Interval(lateral.start, lateral.end, "UH0")
    done.write("capt-vowel", [*done.tier("capt-vowel"), added])
    done.run()
    (row,) = [done.rows("vowels")[n] for n in edited(done, "vowels")]
    assert (row["word"], row["label"], row["target"], row["heard"]) == ("black", "L", "", "UH")
    done.assert_tables_agree()


def test_a_moved_phone_is_predicted_again(either):
    study, grid, options = either
    old = study.tier("phones", grid)[first_vowel(study, grid)]
    phone = study.edit("phones", first_vowel(study, grid), grid, end=old.end - 0.02, label="IH1")
    study.run(*options)
    row = study.rows("vowels")[0]
    assert (float(row["end"]), row["target"], row["edited"]) == (phone.end, "IH", "FALSE")
    assert phone in study.tier("phones", grid)
    study.assert_tables_agree(grid)


@pytest.mark.parametrize("label", ["IH1", "L"])
def test_an_edited_interval_wins_over_its_edited_phone(done, label):
    mark = done.edit("capt-vowel", 0, label="OY1")
    done.edit("phones", first_vowel(done), end=mark.end - 0.02, label=label)
    done.run()
    assert done.tier("capt-vowel")[0] == mark
    assert done.rows("vowels")[0]["label"] == label
    done.assert_tables_agree()


def test_an_edited_score_reaches_the_summaries_and_spares_the_other_utterance(study):
    study.add(text=TWO_SENTENCES)
    study.run()
    (whole, *_) = study.tier("capt-proficiency")
    study.write("capt-proficiency", [Interval(whole.start, 1.5, "2.5"), Interval(1.5, 9, "2.5")])
    study.run()
    assert study.column("utterances", "total") == ["2.5", "2.5"]
    assert study.column("speakers", "total") == study.column("recordings", "total") == ["2.5"]


def test_feedback_follows_a_correction_until_the_user_edits_it(done):
    done.edit("capt-vowel", 0, label="AA1")
    done.run()
    assert "sounded like /ɑ/" in done.tier("capt-feedback")[0].label
    word = done.tier("words")[3]
    done.write("capt-feedback", [Interval(word.start, word.end, "=slower")])
    done.run("--pause", "0.3")
    assert [item.label for item in done.tier("capt-feedback")] == ["=slower"]
    flagged = [row for row in done.rows("words") if row["flagged"] == "TRUE"]
    assert [(row["word"], row["feedback"]) for row in flagged] == [("cat", "'=slower")]


def test_the_tiers_order_does_not_depend_on_which_tasks_ran_first(study):
    study.add()
    study.run("--only", "aspiration")
    study.run()
    assert study.names()[-len(TIERS) :] == list(TIERS)


def test_an_added_tier_keeps_its_place(done):
    done.write("notes", [Interval(0.2, 0.4, "ask her")])
    names = done.names()
    done.run("--vowels", "UW")
    assert done.names() == names
    assert done.tier("notes") == (Interval(0.2, 0.4, "ask her"),)


@pytest.mark.parametrize("name", ["capt-vowel", "capt-vowel_old"])
def test_a_copy_of_a_capt_tier_is_the_users_own(study, name):
    study.add()
    study.run("--in-place")
    path = study.corpus / "a.TextGrid"
    grid = read_grid(path)
    copy = replace(grid.tiers[2], name=name)
    write_grid(grid.appended(copy), path)
    study.run("--in-place", "--vowels", "UW")
    assert set(study.column("vowels", "heard")) == {"UW"}
    assert read_grid(path).tiers[-1] == copy
    study.run("--in-place", "--overwrite")
    assert study.names(path).count(name) == 1


@pytest.mark.parametrize("changed", ["sound", "grid"])
def test_a_changed_input_redoes_a_result_unless_it_was_edited(done, changed):
    def change(label):
        if changed == "sound":
            done.add(text=f"Keep the black cat in a big tub{label}", companion=None)
        else:
            done.edit("words", 0, done.corpus / "a.TextGrid", label=f"keep{label}")

    change("!")
    assert "1 recording done" in done.run()
    done.edit("capt-vowel", 0, label="OY1")
    before = done.result().read_bytes()
    change_sound(done.corpus / "a.wav") if changed == "sound" else change("?")
    message = done.run(status=1)
    assert "--overwrite" in message and "copy it to" in message
    assert done.result().read_bytes() == before
    assert done.rows("vowels") == [] and done.column("problems", "file") == ["a"]

    done.run("--overwrite")
    assert (done.out / "backups/a.1.TextGrid").read_bytes() == before
    assert edited(done, "vowels") == []


def test_the_conflicts_other_remedy_keeps_the_edits(done):
    done.edit("capt-vowel", 0, label="OY1")
    change_sound(done.corpus / "a.wav")
    done.run(status=1)
    shutil.copy(done.result(), done.corpus)
    done.run()
    assert done.column("vowels", "heard")[0] == "OY"


def test_saving_a_file_again_is_no_edit(done):
    for path in done.result(), done.corpus / "a.TextGrid":
        parselmouth.read(str(path)).save(str(path), "BINARY")
    change_sound(done.corpus / "a.wav")
    done.run()
    done.run("--overwrite")
    assert not (done.out / "backups").exists()


def test_overwrite_never_replaces_a_backup(either):
    study, grid, options = either
    for label in ("OY1", "AW1"):
        study.edit("capt-vowel", 0, grid, label=label)
        study.run(*options, "--overwrite")
    backups = sorted((study.out / "backups").iterdir())
    assert [study.tier("capt-vowel", path)[0].label for path in backups] == ["OY1", "AW1"]
    assert edited(study, "vowels") == []


def test_a_result_fed_back_as_input_is_kept_whole(done):
    done.edit("capt-vowel", 2, label="OY1")
    done.edit("capt-aspiration", 1, label="")
    fed = shutil.copy(done.result(), done.corpus)
    shutil.rmtree(done.out)
    done.run()
    assert (edited(done, "vowels"), edited(done, "stops")) == ([2], [])
    done.run("--vowels", "UW")
    assert done.result().read_bytes() == (done.corpus / "a.TextGrid").read_bytes()
    assert set(done.column("vowels", "predicted")) == {"UW"}
    done.assert_tables_agree(fed)


def test_edits_outlast_the_state_folder(done):
    done.edit("capt-vowel", 2, label="OY1")
    shutil.rmtree(done.out / ".capt")
    done.run()
    assert edited(done, "vowels") == [2]
    done.run("--vowels", "UW")
    assert done.column("vowels", "heard")[1:4] == ["UW", "OY", "UW"]


def test_without_its_state_an_unedited_result_is_as_it_was(study):
    study.add(companion=".lab")
    study.run()
    before = study.tables()
    shutil.rmtree(study.out / ".capt")
    study.run()
    assert study.tables() == before


def test_without_its_state_a_result_that_differs_from_its_input_is_left_alone(done):
    done.edit("words", 0, label="weep")
    shutil.rmtree(done.out / ".capt")
    assert "--overwrite" in done.run(status=1)
    assert done.tier("words")[0].label == "weep"


def test_edits_follow_a_change_to_in_place(done):
    done.edit("capt-vowel", 0, label="OY1")
    done.run("--in-place")
    assert done.tier("capt-vowel", done.corpus / "a.TextGrid")[0].label == "OY1"
    assert not done.result().exists()


@pytest.mark.parametrize("options", [[], ["--in-place"]])
def test_a_corrected_alignment_is_kept(study, options):
    study.add(companion=".lab")
    grid = study.corpus / "a.TextGrid" if options else study.result()
    study.run(*options, command="align")
    assert study.names(grid) == ["words", "phones"]
    (study.corpus / "a.lab").write_text("KEEP the black cat in a big tub")
    study.run(*options, command="align")
    assert study.tier("words", grid)[0].label == "KEEP"

    study.edit("phones", first_vowel(study, grid), grid, label="IH1")
    study.run(*options)
    assert study.rows("vowels")[0]["target"] == "IH"
    assert study.column("recordings", "alignment") == ["aligned"]
    (study.corpus / "a.lab").write_text("keep a black cat in a big tub")
    study.run(*options)
    assert study.rows("vowels")[0]["target"] == "IH"
    assert any("transcript has changed" in text for text in study.column("problems", "reason"))


def test_a_result_saved_during_the_run_is_not_replaced(done, monkeypatch):
    from praat_capt.batch import steps

    def finish_after_an_edit(*arguments, finish=steps.finish):
        done.edit("capt-vowel", 0, label="OY1")
        return finish(*arguments)

    monkeypatch.setattr(steps, "finish", finish_after_an_edit)
    assert "changed during this run" in done.run("--vowels", "UW", status=1)
    assert done.tier("capt-vowel")[0].label == "OY1"


@pytest.mark.parametrize("companion", [".TextGrid", ".lab"])
def test_edits_outlive_a_run_that_takes_the_results_as_its_input(study, companion):
    study.add(companion=companion)
    study.run(command="align")
    moved = study.edit("phones", first_vowel(study), label="OY1")
    study.run("--textgrids", study.out)
    study.run()
    assert moved in study.tier("phones")
    assert study.column("vowels", "target")[0] == "OY"


@pytest.mark.parametrize("companion", [".lab", None])
@pytest.mark.parametrize(
    ("name", "label"), [("vowels", "UW1"), ("judge", "UW1"), ("remarks", "much too fast here")]
)
def test_a_tier_that_the_user_adds_does_not_displace_the_alignment(study, companion, name, label):
    study.add(companion=companion)
    study.run()
    names, tables = study.names(), study.measurements()
    study.write(name, [replace(study.tier("capt-vowel")[0], label=label)])
    study.run()
    assert (study.names(), study.measurements()) == ([*names, name], tables)
    assert study.column("vowels", f"tier_{name}")[:2] == [label, ""]


@pytest.mark.parametrize("word", ["Keep", "Kip"])
def test_a_removed_phone_tier_is_aligned_again_from_the_word_tier(study, word):
    study.add(companion=".lab")
    study.run()
    names = study.names()
    study.edit("words", 0, label=word)
    write_grid(read_grid(study.result()).without(names.index("phones")), study.result())
    study.run()
    assert sorted(study.names()) == sorted(names)
    assert study.column("vowels", "word")[0] == word
    assert study.column("vowels", "target")[0] == {"Keep": "IY", "Kip": "IH"}[word]


def test_a_tier_number_is_the_inputs_however_the_result_is_rearranged(study):
    study.add()
    study.run("--phone-tier", "2")
    tables, grid = study.measurements(), read_grid(study.result())
    write_grid(replace(grid, tiers=(grid.new_tier("notes", []), *grid.tiers)), study.result())
    study.run("--phone-tier", "2")
    assert study.measurements() == tables


@pytest.mark.parametrize("tier", ["1", "segments"])
def test_a_tier_option_for_other_recordings_leaves_an_edited_alignment_alone(study, tier):
    study.add(companion=".lab")
    study.run("--phone-tier", tier)
    names = study.names()
    study.edit("phones", first_vowel(study), label="OY1")
    study.run("--phone-tier", tier)
    assert (study.names(), study.column("vowels", "target")[0]) == (names, "OY")


def test_correcting_one_speakers_phones_keeps_the_other_speaker(study):
    study.add(text=TWO_SENTENCES)
    path = study.corpus / "a.TextGrid"
    grid, words = read_grid(path), study.tier("words", path)
    tiers = (
        grid.new_tier(who, [Interval(own[0].start, own[-1].end, " ".join(w.label for w in own))])
        for who, own in [("Ana", words[:8]), ("Ben", words[8:])]
    )
    write_grid(replace(grid, tiers=tuple(tiers)), path)
    study.run()
    names = study.names()
    study.edit("Ana - phones", 1, label="OY1")
    study.run()
    assert (study.names(), study.column("speakers", "speaker")) == (names, ["a:Ana", "a:Ben"])


def test_a_score_that_is_none_is_listed_as_a_problem(done):
    done.edit("capt-proficiency", 0, label="11")
    done.run()
    assert sum("'11' is no score" in reason for reason in done.column("problems", "reason")) == 1


def test_a_repeated_only_adds_a_task(study):
    study.add()
    study.run("--only", "vowel", "--only", "aspiration")
    assert study.column("vowels", "heard") and study.column("stops", "heard")
    assert not study.column("consonants", "heard")
