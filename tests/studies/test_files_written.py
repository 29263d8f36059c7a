"""No command of research loses a user's file, or leaves two runs' files mixed."""

import re
import subprocess
import sys

import parselmouth
import pytest
from parselmouth.praat import call


def visible(folder):
    found = (path.relative_to(folder) for path in folder.rglob("*"))
    return sorted(path.as_posix() for path in found if not path.parts[0].startswith("."))


def on_a_full_disk(*arguments, room):
    """Runs Python where no file can grow past `room` bytes."""
    resource = pytest.importorskip("resource")
    return subprocess.run(
        [sys.executable, "-B", *map(str, arguments)],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        capture_output=True,
        text=True,
    )


@pytest.fixture
def rated(corpus, run, rows, tmp_path):
    """A rating experiment that one listener has done."""
    folder = tmp_path / "rating"
    run("experiment", "create", "nativeness", corpus(["ana", "bo"]), "-o", folder)
    answers = [f"{row['stimulus']},{n}" for n, row in enumerate(rows(folder / "stimuli.csv"), 1)]
    (folder / "results").mkdir()
    (folder / "results" / "one.csv").write_text("\n".join(["stimulus,response", *answers]))
    return folder


def test_evaluate_leaves_only_its_own_tables_and_the_users_files(corpus, run, tmp_path):
    folder, used, fresh = corpus(["ana", "bo"]), tmp_path / "used", tmp_path / "fresh"
    run("agree", folder, folder, "-o", used)
    run("agree", folder, folder, "--tier", "phones", "-o", used)
    run("evaluate", "vowel", folder, "--features", "-o", used)
    (used / "notes.csv").write_text("mine")
    for output in (used, fresh):
        run("evaluate", "aspiration", folder, "-o", output)
    assert visible(used) == sorted([*visible(fresh), "notes.csv"])


def test_agree_leaves_only_its_own_tables(corpus, run, tmp_path):
    folder, used, fresh = corpus(["ana", "bo"]), tmp_path / "used", tmp_path / "fresh"
    table = tmp_path / "speakers.csv"
    table.write_text("file,speaker,group\nana,Ana,native\nbo,Bo,learner\n")
    run("agree", folder, folder, "--speakers", table, "-o", used)
    run("agree", folder, folder, "--speakers", table, "--tier", "phones", "-o", used)
    for output in (used, fresh):
        run("agree", folder, folder, "--tier", "phones", "-o", output)
    assert visible(used) == visible(fresh)


def test_tables_and_plots_that_are_not_as_written_are_backed_up(corpus, run, tmp_path):
    folder, output = corpus(["bo"]), tmp_path / "out"
    run("evaluate", "vowel", folder, "--features", "-o", output)
    for name in ("summary.csv", "anova.csv", "features.png"):
        (output / name).write_text(f"my {name}")
    said = run("evaluate", "vowel", folder, "-o", output)
    kept = sorted((output / "backups").iterdir())
    assert [path.read_text() for path in kept] == [
        "my anova.csv",
        "my features.png",
        "my summary.csv",
    ]
    assert all(str(path) in said for path in kept)


def test_agree_backs_up_a_users_table(corpus, run, tmp_path):
    folder = corpus(["bo"])
    (tmp_path / "items.csv").write_text("mine")
    run("agree", folder, folder, "--tier", "phones", "-o", tmp_path)
    assert (tmp_path / "backups" / "items.1.csv").read_text() == "mine"


def test_train_replaces_only_the_model_that_it_wrote_there(corpus, run, tmp_path):
    pytest.importorskip("torch")
    folder = corpus(["ana", "bo"])
    (model := folder / "m.onnx").write_text("a colleague's")
    said = [run("train", "vowel", folder, "--seed", seed, "-o", model) for seed in (0, 1)]
    (kept,) = folder.glob("backups/*")
    assert kept.read_text() == "a colleague's"
    assert str(kept) in said[0] and "from 2 speakers" in said[1]


def test_scoring_again_keeps_ratings_that_were_corrected_by_hand(rated, run):
    run("experiment", "score", rated)
    (rated / "scores" / "speakers.csv").write_text("speaker,nativeness\nana,7\n")
    run("experiment", "score", rated)
    (kept,) = rated.glob("scores/backups/*")
    assert kept.read_text() == "speaker,nativeness\nana,7\n"


def test_an_experiment_that_met_a_full_disk_can_be_created_again(corpus, run, tmp_path):
    command = "experiment", "create", "nativeness", corpus(["bo"]), "-o", tmp_path / "new"
    failed = on_a_full_disk("-mpraat_capt", *command, room=20_000)
    assert failed.returncode == 1
    assert "Traceback" not in failed.stderr and "has room" in failed.stderr
    assert not any((tmp_path / "new").iterdir())
    (tmp_path / "new" / ".unfinished" / "stimuli").mkdir(parents=True)  # as a kill would leave
    run(*command)
    assert sorted(path.name for path in (tmp_path / "new").iterdir()) == [
        "experiment.json",
        "orders",
        "run.praat",
        "stimuli",
        "stimuli.csv",
    ]


def test_a_full_disk_is_named_when_not_even_a_grid_can_be_read(corpus, tmp_path):
    command = "experiment", "create", "nativeness", corpus(["bo"]), "-o", tmp_path / "new"
    failed = on_a_full_disk("-mpraat_capt", *command, room=500)
    assert "Traceback" not in failed.stderr and "has room" in failed.stderr


def test_a_full_disk_leaves_no_earlier_table_among_the_new(corpus, run, tmp_path):
    folder, output = corpus(), tmp_path / "out"
    run("evaluate", "aspiration", folder, "-o", output)
    failed = on_a_full_disk(
        "-mpraat_capt",
        "evaluate",
        "vowel",
        folder,
        "--model=capt,svm-phono",
        "-o",
        output,
        room=4500,
    )
    assert (output / "summary.csv").exists()
    assert failed.returncode == 1 and "has room" in failed.stderr
    assert "aspirated" not in "".join(path.read_text() for path in output.glob("*.csv"))


def test_a_full_disk_does_not_cost_a_listener_their_earlier_answers(corpus, run, tmp_path):
    folder = tmp_path / "dictation"
    run("experiment", "create", "dictation", corpus(["bo"]), "--native", "bo", "-o", folder)
    # The session, with a listener who types 400 letters at once for each phrase.
    script = re.sub(
        r"(?m)^(beginPause|    comment|endPause).*$", "", (folder / "run.praat").read_text()
    )
    typing = f'you_heard$ = "{"a" * 400}"\nask.plays = 1'
    (folder / "run.praat").write_text(script.replace("@ask: stimulus$, trial", typing))
    session = "import parselmouth, sys; parselmouth.praat.run_file(sys.argv[1], 1)"

    assert on_a_full_disk("-c", session, folder / "run.praat", room=1500).returncode == 1

    answers = parselmouth.read(str(folder / "results" / "listener-1.Table"))
    assert call(answers, "Get value", 1, "response") == "a" * 400
