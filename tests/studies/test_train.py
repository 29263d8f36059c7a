import re
import sys

import numpy as np
import parselmouth
import pytest
from scipy.signal import lfilter

pytest.importorskip("torch")

import praat_capt
from praat_capt.inference.models import load_model
from praat_capt.intervals import Interval
from praat_capt.textgrid import Tier, read_grid, write_grid

FIVE = {"IY": "i", "IH": "i", "AE": "a", "AA": "a", "AX": "e", "UW": "u", "UH": "u"}
FOUR_WAY = {"p": (0, 8), "pʰ": (0, 75), "b": (90, 3), "bʱ": (90, 75)}
"""Milliseconds of voice before the burst, and of breath after it."""


def annotated(folder, name, **options):
    return praat_capt.annotate(folder / f"{name}.wav", folder / f"{name}.TextGrid", **options)


def in_five_vowels(phone):
    return FIVE.get(phone.target, "o") if phone.kind == "vowel" else "s"


@pytest.mark.parametrize("model", ["capt", "svm-phono", "svm-mfcc"])
def test_another_languages_vowels_are_heard_through_annotate(corpus, run, tmp_path, model):
    known = corpus(["ana", "bo", "cy"], phones=in_five_vowels)
    run("train", "vowel", known, "--language", "es", "--model", model, "-o", tmp_path / "m.onnx")

    new = corpus(["di"], "new", phones=in_five_vowels)
    vowels = annotated(
        new, "di", language="es", only="vowel", vowel_model=tmp_path / "m.onnx"
    ).vowels

    assert {vowel.predicted for vowel in vowels} <= set("aeiou")
    assert np.mean([vowel.heard == vowel.label for vowel in vowels]) >= 0.8


def syllables(f0, seed):
    """Each kind of stop three times before [a], and the stops' intervals."""
    generator, parts, stops = np.random.default_rng(seed), [], []
    voice = lfilter([1], [1, -0.95], np.arange(8000) % (16000 // f0) == 0)
    voice -= voice.mean()
    vowel = voice
    for hz in (700, 1200, 2600):
        vowel = lfilter([1], [1, -1.94 * np.cos(2 * np.pi * hz / 16000), 0.97**2], vowel)
    for label, (lead, lag) in list(FOUR_WAY.items()) * 3:
        start = sum(map(len, parts)) / 16000 + 0.1
        noise = generator.normal(size=16 * lag) * np.where(np.arange(16 * lag) < 50, 0.2, 0.04)
        murmur = lfilter([0.01], [1, -0.97], voice)[: 16 * (lead + lag)] * (lead > 0)
        release = np.pad(noise, (16 * lead, 0)) + murmur
        parts += [np.zeros(16 * (200 - lead)), release, 0.5 * vowel[:3200] / vowel.max()]
        stops.append(Interval(start, start + 0.1 + lag / 1000, label))
    samples = np.concatenate(parts)
    return parselmouth.Sound(samples + generator.normal(0, 3e-4, len(samples)), 16000), stops


def test_a_four_way_stop_contrast_is_heard_through_annotate(run, save, tmp_path):
    for seed, f0 in enumerate((100, 130, 210, 180)):
        sound, stops = syllables(f0, seed)
        save(tmp_path / ("known" if seed < 3 else "new") / f"s{seed}", sound, phones=stops)
    path = tmp_path / "m.onnx"
    run("train", "aspiration", tmp_path / "known", "--language", "hi", "-o", path)

    result = annotated(
        tmp_path / "new", "s3", language="hi", only="aspiration", aspiration_model=path
    )

    assert [stop.heard for stop in result.stops] == list(FOUR_WAY) * 3


def test_corrections_adapt_the_default_model_and_it_keeps_its_other_vowels(corpus, run, tmp_path):
    corrections = {
        "capt-vowel": lambda phone: {"IY": "EY1", "UW": "UW1", "AA": "AA1"}.get(phone.target)
    }
    known = corpus(["ana", "bo", "cy"], **corrections)
    output = run("train", "vowel", known, "-o", tmp_path / "m.onnx")

    new = corpus(["di"], "new")
    before = annotated(new, "di", only="vowel").vowels
    after = annotated(new, "di", only="vowel", vowel_model=tmp_path / "m.onnx").vowels

    card = load_model("vowel", str(tmp_path / "m.onnx")).card
    assert "the capt-vowel tiers" in output and "Held-out accuracy" in card.figures
    assert card.labels == load_model("vowel", "capt").card.labels
    assert [{v.heard for v in vowels if v.target == "IY"} for vowels in (before, after)] == [
        {"IY"},
        {"EY"},
    ]
    assert {vowel.heard for vowel in after} - {"EY", "UW", "AA"}


def test_a_label_tier_keeps_the_users_own_labels_and_a_seed_repeats_a_model(corpus, run, tmp_path):
    folder = corpus(["ana", "bo"], Mine=lambda phone: FIVE.get(phone.target))
    made = []
    for n, seed in enumerate((1, 1, 2)):
        options = "--model", "lstm-phono", "--epochs", 1, "--seed", seed, "--label-tier", "mine"
        run("train", "vowel", folder, *options, "-o", tmp_path / f"{n}.onnx")
        made.append((tmp_path / f"{n}.onnx").read_bytes())
    assert load_model("vowel", str(tmp_path / "0.onnx")).card.labels == tuple("aeiu")
    assert made[0] == made[1] != made[2]


@pytest.mark.parametrize(
    ("options", "labels"),
    [
        (["--model", "capt", "--grid-search"], ("A2", "B1")),
        (["--model", "lstm-pauses", "--epochs", "1", "--segment", "1"], ("A2", "B1")),
        (["--model", "capt", "--levels-from", "wpm=3,pauses", "--levels", "2"], ("1", "2")),
    ],
)
def test_proficiency_levels_from_a_table_or_from_fluency(corpus, run, tmp_path, options, labels):
    folder, table, path = corpus(), tmp_path / "levels.csv", tmp_path / "m.onnx"
    for name in list(folder.iterdir()):
        name.with_stem(name.stem + "2").write_bytes(name.read_bytes())
    table.write_text("speaker,cefr\nana,A2\nbo,A2\ncy,B1\ndi,B1\nana2,A2\ncy2,B1\n")
    run("train", "proficiency", folder, "--labels", table, *options, "-o", path)

    result = annotated(folder, "di", only="proficiency", proficiency_model=path)

    assert load_model("proficiency", str(path)).card.labels == labels
    assert result.utterances[0].label in [f"level {label}" for label in labels]
    if "capt" in options:
        assert result.utterances[0].level == labels[1]


@pytest.mark.parametrize(
    ("voices", "options", "message"),
    [
        (["bo"], [], "from one speaker, bo"),
        (["bo", "cy"], ["--label-tier", "same"], "only one class"),
        (["bo", "cy"], ["--label-tier", "few"], "Too few labelled tokens"),
        (["bo", "cy"], ["--label-tier", "typo"], 'has no tier "typo"'),
        (["bo"], ["--model", "knn"], "Choose among capt, svm-phono"),
        (["bo"], ["--levels", "3"], "has no levels"),
    ],
)
def test_what_cannot_be_trained_is_explained(corpus, run, tmp_path, voices, options, message):
    folder = corpus(voices, same=lambda _: "x", few=lambda p: {"AE": "a", "IY": "i"}.get(p.target))
    assert message in run("train", "vowel", folder, *options, "-o", tmp_path / "m.onnx", status=2)
    assert not (tmp_path / "m.onnx").exists()


def test_a_bad_recording_is_reported_and_the_rest_are_learnt(corpus, run, tmp_path):
    folder = corpus(["ana", "bo", "cy"])
    (folder / "cy.wav").write_bytes(b"")
    assert "cy.wav" in run("train", "vowel", folder, "-o", tmp_path / "m.onnx", status=1)
    assert "from 2 speakers" in load_model("vowel", str(tmp_path / "m.onnx")).card.training_data


def test_without_the_train_extra_the_message_names_it(corpus, run, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.delitem(sys.modules, "praat_capt.research.training.methods", raising=False)
    folder = corpus(["bo"])
    assert "[train]" in run("train", "vowel", folder, "-o", tmp_path / "m.onnx", status=2)
    assert "macro recall" in run("evaluate", "vowel", folder)


def test_corrected_scores_on_the_proficiency_tier_become_levels(synthesise, save, run, tmp_path):
    for n, score in enumerate(("2,5", "3.0", "4", "7.5", "8", "9.1")):
        speech = synthesise("Stop the cat.", words_per_minute=100 + 20 * n)
        rated = {"capt-proficiency": [Interval(0, speech.sound.xmax, score)]}
        save(tmp_path / f"s{n}", speech.sound, words=speech.words, phones=speech.phones, **rated)
    output = run("train", "proficiency", tmp_path, "--levels", 2, "-o", tmp_path / "m.onnx")
    assert "the capt-proficiency tiers: 1 (3), 2 (3)." in output


def test_checked_tokens_alone_can_be_learnt_from(corpus, run, tmp_path):
    folder = corpus(["ana", "bo", "cy"], **{"capt-vowel": lambda p: p.kind == "vowel" and p.label})
    command = "train", "vowel", folder, "--checked", "-o", tmp_path / "m.onnx"
    assert "No vowel token is checked" in run(*command, status=2)
    counts = []
    for path in folder.glob("*.TextGrid"):
        grid = read_grid(path)
        times = [v.middle for v in grid.tiers[-1].labelled if v.label[:2] in ("IY", "UW")]
        points = tuple(Interval(time, time, "vowel: kept") for time in times)
        write_grid(grid.appended(Tier("capt-review", grid.start, grid.end, points, True)), path)
        counts.append(len(points))
    output = run(*command)
    assert re.search(r": IY \(\d+\), UW \(\d+\)\.", output) and f"On {sum(counts)} tokens" in output
    assert "Warning" not in output
