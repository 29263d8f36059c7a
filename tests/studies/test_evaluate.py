from dataclasses import replace

import onnx
import pytest

pytest.importorskip("torch")

import praat_capt
from praat_capt.inference.catalogue import model_path
from praat_capt.inference.models import load_model
from praat_capt.intervals import Interval
from praat_capt.phones import to_ipa
from praat_capt.pipeline import Take, measure_takes
from praat_capt.research.evaluation.labelling import in_terms_of_labels
from praat_capt.research.evaluation.tokens import Token, with_labels
from praat_capt.research.training.export import save_model
from praat_capt.settings import Settings
from praat_capt.textgrid import read_grid, write_grid


def summary(rows, folder):
    return {(row["model"], row["measure"]): row for row in rows(folder / "summary.csv")}


def test_models_are_scored_on_what_annotate_predicts(corpus, run, rows, tmp_path):
    folder = corpus(["bo", "di"], ipa=lambda phone: phone.kind == "vowel" and to_ipa(phone.target))
    options = "--model", "capt,svm-phono", "--label-tier", "ipa", "--features", "-o", tmp_path
    output = run("evaluate", "vowel", folder, *options)

    for model in ("capt", "svm-phono"):
        results = (
            praat_capt.annotate(wav, wav.with_suffix(".TextGrid"), only="vowel", vowel_model=model)
            for wav in folder.glob("*.wav")
        )
        right = [vowel.predicted == vowel.target for result in results for vowel in result.vowels]
        found = summary(rows, tmp_path)[model, "accuracy"]
        assert int(found["tokens"]) == len(right)
        assert float(found["value"]) == pytest.approx(sum(right) / len(right))
    assert all(title in output for title in ("Confusions", "By phone", "By speaker", "Tukey"))
    assert float(rows(tmp_path / "anova.csv")[0]["p"]) < 0.001
    assert (tmp_path / "features.png").stat().st_size


def test_a_corrected_tier_is_the_truth_and_not_the_prediction(corpus, run, rows, tmp_path):
    folder = corpus(["bo"], **{"capt-vowel": lambda phone: phone.target == "IY" and "AA1"})
    run("evaluate", "vowel", folder, "-o", tmp_path)
    answers = rows(tmp_path / "predictions.csv")
    assert {(row["label"], row["predicted"]) for row in answers} == {("AA", "IY")}


@pytest.mark.parametrize(
    ("options", "runs", "speakers"),
    [
        (["--protocol", "split", "--repeats", "3"], 3, None),
        (["--protocol", "folds", "--folds", "2"], 2, 4),
        (["--protocol", "leave-one-speaker-out"], 4, 4),
    ],
)
def test_protocols_train_afresh(corpus, run, rows, tmp_path, options, runs, speakers):
    run("evaluate", "aspiration", corpus(), "--model", "naive-bayes", *options, "-o", tmp_path)
    (spread,) = rows(tmp_path / "runs.csv")
    assert int(spread["runs"]) == runs
    assert speakers in (None, len(rows(tmp_path / "by_speaker.csv")))


def test_another_corpus_is_tested_alone(corpus, run, rows, tmp_path):
    options = "--test", corpus(["di"], "other"), "--vowels", "i,uw,AA1", "-o", tmp_path
    run("evaluate", "vowel", corpus(["ana", "bo", "cy"]), "--model", "svm-phono", *options)
    assert [row["speaker"] for row in rows(tmp_path / "by_speaker.csv")] == ["di"]
    assert [row["label"] for row in rows(tmp_path / "classes.csv")] == ["AA", "IY", "UW"]
    assert float(summary(rows, tmp_path)["svm-phono", "accuracy"]["value"]) > 0.8


def test_what_is_trained_on_is_not_tested_unnoticed(corpus, run):
    folder, options = corpus(["ana", "bo"]), ("--model", "svm-mfcc", "--test")
    output = run("evaluate", "vowel", folder, *options, folder / "bo.wav", status=2)
    assert "shares recordings" in output
    output = run("evaluate", "vowel", folder, *options, corpus(["bo"], "other"))
    assert "both corpora have a speaker bo" in output


def test_labels_that_are_a_models_own_predictions_are_called_so(corpus, run, tmp_path):
    folder, results = corpus(["ana", "bo"]), tmp_path / "results"
    run("annotate", folder, "-o", results, "--jobs", 1)
    for task in ("vowel", "aspiration", "proficiency"):
        assert "Warning: 0 of the" in run("evaluate", task, folder, "--textgrids", results)

    grid = read_grid(results / "bo.TextGrid")
    place = [tier.name for tier in grid.tiers].index("capt-vowel")
    first, *rest = grid.tiers[place].labelled
    corrected = grid.new_tier("capt-vowel", [replace(first, label="OY1"), *rest])
    write_grid(grid.without(place).appended(corrected), results / "bo.TextGrid")
    inputs = "vowel", folder, "--textgrids", results
    assert "Warning: 1 of the" in run("evaluate", *inputs, "--label-tier", "capt-vowel")
    assert "Warning: 1 of the" in run("train", *inputs, "-o", tmp_path / "m.onnx")
    assert "Warning" not in run("evaluate", *inputs, "--label-tier", "phones")

    (results / "bo.TextGrid").replace(folder / "bo.TextGrid")
    assert "nobody edited are a model's own predictions" in run("evaluate", "vowel", folder)


def test_the_shipped_labels_are_known_however_they_are_typed(corpus, run, rows, tmp_path):
    folder = corpus(["bo"], mine=lambda phone: phone.kind == "stop" and "Aspirated")
    run("evaluate", "aspiration", folder, "--label-tier", "mine", "-o", tmp_path)
    assert [row["label"] for row in rows(tmp_path / "classes.csv")] == ["aspirated"]
    (tmp_path / "vowel.csv").write_text("file,vowel\nbo,iy1\n")
    run("evaluate", "vowel", folder, "--labels", tmp_path / "vowel.csv", "-o", tmp_path)
    assert [row["label"] for row in rows(tmp_path / "classes.csv")] == ["IY"]


@pytest.mark.parametrize(
    ("phone", "labels", "predicted", "counted"),
    [
        ("T", ["unaspirated", "aspirated"], "unreleased", "unaspirated"),
        ("B", ["unaspirated", "prevoiced"], "prevoiced", "prevoiced"),
        ("T", ["unaspirated", "prevoiced"], "unreleased", "unreleased"),
        ("AX", ["AH", "IY"], "AX", "AH"),
        ("AX", ["AH", "AX"], "AX", "AX"),
        ("AH", ["AH", "IY"], "AX", "AX"),
    ],
)
def test_a_distinction_counts_only_if_the_labels_make_it(phone, labels, predicted, counted):
    tokens = [Token("f", "s", Interval(0, 1), phone, one, predicted=predicted) for one in labels]
    assert in_terms_of_labels(tokens)[0].predicted == counted


def test_proficiency_is_correlated_with_an_outside_score(corpus, run, rows, tmp_path):
    table = tmp_path / "toeic.csv"
    table.write_text("file,toeic\nana,400\nbo,550\ncy,700\ndi,990\n")
    options = "--model", "capt", "--model", "lstm-wpm", "--labels", table, "-o", tmp_path
    run("evaluate", "proficiency", corpus(), *options)

    answers = [row for row in rows(tmp_path / "predictions.csv") if row["model"] == "lstm-wpm"]
    assert {(row["file"], row["label"], float(row["rating"])) for row in answers} == {
        ("ana", "1", 400),
        ("bo", "2", 550),
        ("cy", "3", 700),
        ("di", "4", 990),
    }
    found = summary(rows, tmp_path)
    assert ("lstm-wpm", "flexible accuracy") in found and ("capt", "accuracy") not in found
    assert -1 <= float(found["capt", "Pearson r, speakers"]["value"]) <= 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["proficiency"], "--labels FILE.csv"),
        (["vowel", "--repeats", "3"], "Add --protocol"),
        (["vowel", "--language", "es"], "know only English"),
        (["vowel", "--model", "knn"], "no such vowel model"),
        (["aspiration", "--vowels", "IY"], "has no vowels"),
    ],
)
def test_a_wrong_call_is_explained(corpus, run, arguments, message):
    assert message in run("evaluate", arguments[0], corpus(["bo"]), *arguments[1:], status=2)


@pytest.mark.parametrize(
    ("marks", "label"),
    [
        ([Interval(1.02, 1.12, " a ")], "a"),
        ([Interval(0, 5, "word")], "word"),
        ([Interval(1.05, 1.05, "point")], "point"),
        ([Interval(0.9, 1.03, "before"), Interval(1.03, 1.2, "most")], "most"),
        ([Interval(0.9, 1.02, "neighbour")], ""),
    ],
)
def test_a_token_takes_the_label_that_lies_on_it(marks, label):
    token = Token("f", "s", Interval(1.0, 1.1), label="old")
    assert with_labels([token], marks) == [replace(token, label=label)]


def test_a_damaged_model_is_not_blamed_on_the_recordings(corpus, run, tmp_path):
    card = replace(load_model("vowel", "capt").card, labels=("a", "i"))
    save_model(onnx.load(model_path("vowel", "capt")), card, tmp_path / "m.onnx")
    output = run("evaluate", "vowel", corpus(["bo"]), "--model", tmp_path / "m.onnx", status=2)
    assert "damaged" in output and "Check INPUT" not in output


def test_a_speakers_recordings_do_not_all_stay_in_memory(speech):
    takes = [Take(speech.recording, speech.transcription, file=name) for name in "ab"]
    for take in takes + measure_takes(takes, Settings(only=("vowel",))):
        assert not vars(take.recording).keys() & {"frames", "pitch", "_original_blocks"}
