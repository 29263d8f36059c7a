import importlib
import pkgutil
import random

import pytest

import recipes
from recipes.corpora import voices
from recipes.corpora.manifest import CorpusRecording, CorpusWord
from recipes.feedback.miswriting import Miswriter


def test_every_recipe_can_be_imported():
    names = [module.name for module in pkgutil.walk_packages(recipes.__path__, "recipes.")]
    assert "recipes.sounds.prepare" in names
    for name in names:
        try:
            importlib.import_module(name)
        except ModuleNotFoundError as error:  # the `recipes` extra need not be installed
            assert error.name.partition(".")[0] not in ("praat_capt", "recipes"), name


@pytest.mark.parametrize(
    ("dialect", "accent"),
    [
        ("American English", "american"),
        ("British English", "other-native"),
        ("British English (actually, mother tongue is German)", "foreign"),
    ],
)
def test_only_north_americans_are_trained_on(tmp_path, dialect, accent):
    for speaker in range(20):
        folder = tmp_path / f"s{speaker}-20100101-abc"
        (folder / "etc").mkdir(parents=True)
        (folder / "wav").mkdir()
        (folder / "etc" / "README").write_text(f"Pronunciation dialect: {dialect}\n")
        (folder / "etc" / "PROMPTS").write_text(f"{folder.name}/mfc/a1 GOOD DAY\n")
        (folder / "wav" / "a1.wav").touch()
    rows = list(voices.voxforge(tmp_path))
    assert {(row.accent, row.text) for row in rows} == {(accent, "good day")}
    assert ("train" in {row.split for row in rows}) == (accent == "american")


def test_a_miswritten_word_differs_in_the_one_sound_that_it_names():
    words = [CorpusWord("", x.split()) for x in ("S IH1 NG K", "TH IY1 Z", "S AH0 P AO1 R T")]
    row = CorpusRecording("", "", "", "", "", words)
    writer, draw, seen = Miswriter([row]), random.Random(0), set()
    for _ in range(300):
        for number, change in writer.words(row, draw).items():
            said, written = words[number].phones, change.phones
            lengths = (change.target != "∅") - (change.said != "∅")
            assert len(written) - len(said) == lengths
            assert list(written) != said
            seen.add((change.target, change.said))
    assert {("TH", "S"), ("IY", "IH"), ("Z", "∅"), ("∅", "AX")} <= seen
