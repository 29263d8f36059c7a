import re
import shutil

import parselmouth
import pytest
from click.testing import CliRunner
from parselmouth.praat import call

from praat_capt.cli import cli
from praat_capt.files import read_table
from praat_capt.research.evaluation.ratings import Ratings

TEXT = "pat, seat, moon, big. The boy ran down to the village and began to shout at the sheep."


def run(*arguments, status=0):
    result = CliRunner().invoke(cli, list(map(str, arguments)))
    assert result.exit_code == status, result.output or result.exception
    return result.output


@pytest.fixture(scope="module")
def create(synthesise, tmp_path_factory):
    """create(kind, folder, *options) -> the key, by stimulus. Ana is native and Ben is not."""
    corpus = tmp_path_factory.mktemp("corpus")
    synthesise(TEXT, "Female1").save(corpus, "ana")
    synthesise(TEXT).save(corpus, "ben")
    speakers = corpus / "speakers.csv"
    speakers.write_text("file,speaker,group\nana,Ana,native\nben,Ben,learner\n")

    def make(kind, folder, *options):
        if kind == "choice":
            options += ("--words", "pat,seat", "--vowel-model", "capt")
        run("experiment", "create", kind, corpus, "--speakers", speakers, "-o", folder, *options)
        return {row["stimulus"]: row for row in read_table(folder / "stimuli.csv", ["stimulus"])}

    return make


def order_of(folder, key, listener=1):
    (path,) = folder.glob(f"orders/order-{listener}.*")
    return [key[name] for name in re.findall(r"\bs[0-9a-f]{10}\b", path.read_text())]


def scores(folder, name, by):
    return {row[by]: row for row in read_table(folder / "scores" / f"{name}.csv", [by])}


def button_of(stimulus, word):
    return next(n for n in range(1, 5) if stimulus[f"button_{n}"] == word)


def picked(stimulus):
    """Ben's "pat" is heard as "pet" and his "seat" as "seed"; everything else is heard right."""
    slips = {"pat": "pet", "seat": "seed"} if stimulus["speaker"] == "Ben" else {}
    return button_of(stimulus, slips.get(stimulus["text"], stimulus["text"]))


def save_answers(path, answers, command="Save as text file"):
    path.parent.mkdir(exist_ok=True)
    trials = "".join(f'"{name}" "{response}" 0 1\n' for name, response in answers.items())
    path.write_text(f'"ooTextFile"\n"ResultsMFC 2"\n{len(answers)}\n{trials}')
    results = parselmouth.read(str(path))
    call(
        call(results, "Collect to Table") if "separated" in command else results, command, str(path)
    )


def press_buttons(desktop, shares, result):
    desktop.answer("^Pause", 0.3)  # saving too early must not end the session
    desktop.focus("^Pause")
    for share in [0.5, *shares]:
        desktop.click("^order-", share, 0.52)
        desktop.settle()
    desktop.answer("^Pause", 0.3)
    desktop.wait_until(result.exists)
    desktop.settle()


def test_the_choice_runs_in_praat_and_is_scored(create, praat_desktop, tmp_path):
    folder = tmp_path / "an écoute"
    key = create("choice", folder)
    assert sorted(row["role"] for row in key.values()) == ["filler"] * 4 + ["test"] * 4
    shares = [0.05 + 0.225 * (picked(item) - 0.5) for item in order_of(folder, key, 2)]
    desktop = praat_desktop(folder / "run.praat", 12)
    press_buttons(desktop, shares, folder / "results" / "listener-12.ResultsMFC")
    run("experiment", "score", folder)
    accuracy = scores(folder, "accuracy", "group")
    assert [accuracy[group]["choice_target"] for group in accuracy] == ["0.75", "0.5", "1.0"]
    assert scores(folder, "confusions", "target")["AE"]["eh"] == "1"
    assert scores(folder, "speakers", "speaker")["Ben"]["intelligibility"] == "0.0"


def test_the_rating_runs_in_praat_and_gives_training_labels(create, praat_desktop, tmp_path):
    folder = tmp_path / "rating"
    key = create("nativeness", folder)
    ratings = {"Ana": 7, "Ben": 2}
    shares = [0.05 + 0.9 / 7 * (ratings[item["speaker"]] - 0.5) for item in order_of(folder, key)]
    desktop = praat_desktop(folder / "run.praat", 1)
    press_buttons(desktop, shares, folder / "results" / "listener-1.ResultsMFC")
    save_answers(folder / "results" / "other.ResultsMFC", dict.fromkeys(key, 4))
    run("experiment", "score", folder)
    labels = Ratings.read(folder / "scores" / "speakers.csv")
    assert labels.columns == ("nativeness",)
    assert [tuple(row.values()) for row in labels.rows] == [("Ana", "5.5"), ("Ben", "3.0")]
    assert "cohen_kappa" in run("agree", folder / "results")


def test_the_dictation_runs_in_praat_and_is_scored(create, praat_desktop, tmp_path):
    folder, listed = tmp_path / "dictation", tmp_path / "phrases.txt"
    listed.write_text("The boy ran down\nto the village,\n\nbegan to shout\n")
    order = order_of(folder, create("dictation", folder, "--phrases", listed))
    assert [item["role"] for item in order] == ["practice", "test", "test"]
    desktop = praat_desktop(folder / "run.praat", 1)
    desktop.answer("^Pause: Dictation", 0.5)
    desktop.answer("^Pause: Practice", 0.4)  # play again, after which there is only Next
    for item, title in zip(order, ("Practice", "Phrase 1", "Phrase 2"), strict=True):
        typed = item["text"] if item["speaker"] == "Ana" else "\"TO\", 'order$' é"
        desktop.click(f"^Pause: {title}", 0.7, 0.42)
        desktop.xdotool("type", typed)
        desktop.answer(f"^Pause: {title}", 0.8)
    desktop.focus("^Pause: Thank you")
    answers = parselmouth.read(str(folder / "results" / "listener-1.Table"))
    assert [call(answers, "Get value", row, "plays") for row in (1, 2, 3)] == ["2", "1", "1"]
    run("experiment", "score", folder)
    assert scores(folder, "answers", "speaker")["Ben"]["response"] == "\"TO\", 'order$' é"
    found = scores(folder, "speakers", "speaker").values()
    assert [float(row["intelligibility"]) for row in found] == pytest.approx([100, 100 / 3])


def test_a_listener_who_misses_the_practice_item_is_left_out(create, tmp_path):
    key = create("dictation", tmp_path)
    (tmp_path / "results").mkdir()
    for listener, typed in (("keen", None), ("asleep", "zzz")):
        rows = [f"{item['stimulus']},{typed or item['text']}" for item in order_of(tmp_path, key)]
        (tmp_path / "results" / f"{listener}.csv").write_text(
            "\n".join(["stimulus,response", *rows])
        )
    assert "asleep missed the practice item" in run("experiment", "score", tmp_path)
    assert scores(tmp_path, "speakers", "speaker")["Ben"]["intelligibility"] == "100.0"


@pytest.fixture(scope="module")
def made_choice(create, tmp_path_factory):
    folder = tmp_path_factory.mktemp("choice")
    return folder, create("choice", folder)


@pytest.fixture
def choice(made_choice, tmp_path):
    return shutil.copytree(made_choice[0], tmp_path / "copy"), made_choice[1]


@pytest.mark.parametrize("form", ["short text", "binary", "tab-separated", "comma-separated"])
def test_every_format_of_praats_is_scored_against_the_edited_key(choice, form):
    folder, key = choice
    rows = [
        {**row, "true": row["target"].lower(), "model:capt": row["target"]} for row in key.values()
    ]
    lines = [";".join(rows[0]), *(";".join(row.values()) for row in rows)]
    (folder / "stimuli.csv").write_text("\r\n".join(lines), "utf-8-sig")
    answers = {f"{name}|1  a|2  b": picked(row) for name, row in key.items()}
    save_answers(folder / "results" / "one.txt", answers, f"Save as {form} file")
    run("experiment", "score", folder)
    # Three of four agree, and by chance (2 × 1 + 2 × 2) / 16 would.
    kappa = (3 / 4 - 6 / 16) / (1 - 6 / 16)
    assert float(scores(folder, "accuracy", "group")["all"]["kappa_true_choice"]) == kappa
    assert float(scores(folder, "models", "group")["all"]["kappa_model_choice"]) == kappa


def test_unfinished_and_foreign_answers(choice):
    folder, key = choice
    assert "no answers" in run("experiment", "score", folder, status=1)
    answers = {name: picked(row) if row["speaker"] == "Ana" else "" for name, row in key.items()}
    save_answers(folder / "results" / "tired.ResultsMFC", answers)
    assert "tired left 4 trials unanswered" in run("experiment", "score", folder)
    assert list(scores(folder, "speakers", "speaker")) == ["Ana"]
    save_answers(folder / "results" / "stray.ResultsMFC", {"s0123456789": 1})
    assert "another experiment" in run("experiment", "score", folder, status=1)


def test_the_seed_decides_the_experiment(create, made_choice, tmp_path):
    folder, key = made_choice
    assert create("choice", tmp_path / "same") == key
    assert order_of(tmp_path / "same", key) == order_of(folder, key) != order_of(folder, key, 2)
    assert create("choice", tmp_path / "other", "--seed", "1") != key


def test_stimuli_are_the_words_at_one_level(made_choice):
    folder, key = made_choice
    for name, row in key.items():
        sound = parselmouth.Sound(str(folder / "stimuli" / f"{name}.wav"))
        assert sound.duration == pytest.approx(float(row["end"]) - float(row["start"]), abs=0.021)
        assert sound.get_intensity() == pytest.approx(70, abs=0.1)


def test_an_experiment_is_never_overwritten(made_choice):
    folder, _ = made_choice
    assert "not empty" in run("experiment", "create", "nativeness", folder, "-o", folder, status=2)


def test_two_sessions_under_one_number_keep_both_listeners_answers(create, praat_desktop, tmp_path):
    folder = tmp_path / "rating"
    key = create("nativeness", folder)
    desktop = praat_desktop(folder / "run.praat", 1)
    desktop.focus("^Pause")
    save_answers(other := folder / "results" / "listener-1.ResultsMFC", dict.fromkeys(key, 1))
    before = other.read_bytes()
    press_buttons(desktop, [0.9, 0.9], folder / "results" / "listener-1-again.ResultsMFC")
    assert other.read_bytes() == before
    run("experiment", "score", folder)
    assert [row["mean"] for row in scores(folder, "listeners", "listener").values()] == [
        "7.0",
        "1.0",
    ]
