"""The shipped models on the bundled example, a clear native reading."""

from dataclasses import replace
from pathlib import Path

import pytest

import praat_capt
from praat_capt.phones import CONSONANTS
from praat_capt.textgrid import to_parselmouth

SOUND = Path(__file__).parents[2] / "examples" / "day-out.flac"
TEXT = SOUND.with_suffix(".txt").read_text("utf-8")


@pytest.fixture(scope="module")
def result():
    return praat_capt.annotate(SOUND, text=TEXT, only="consonant")


def test_every_consonant_is_heard(result):
    phones = [p for p in result.speakers[0].transcription.phones if p.target in CONSONANTS]
    assert [(c.start, c.end, c.target) for c in result.consonants] == [
        (p.start, p.end, p.target) for p in phones
    ]
    assert sum(c.heard == c.target for c in result.consonants) > 0.9 * len(phones)
    assert result.grid.tiers[-1].name == "capt-consonant"
    assert [i.label for i in result.grid.tiers[-1].labelled] == [c.heard for c in result.consonants]
    assert not result.errors


@pytest.mark.parametrize(
    ("said", "written", "error"),
    [
        ("day", "days", ("omitted", "Z", "")),
        ("pool", "fool", ("consonant", "F", "P")),
        ("cake", "cague", ("consonant", "G", "K")),
    ],
)
def test_a_text_that_asks_for_another_sound(said, written, error):
    errors = praat_capt.annotate(SOUND, text=TEXT.replace(said, written)).errors
    assert [(e.word, e.kind, e.target, e.heard) for e in errors] == [(written, *error)]


def test_labels_are_in_the_grids_phone_set(speech):
    grid = praat_capt.annotate(speech.sound, speech.textgrid, only="consonant").grid
    words, phones = grid.tiers[:2]
    lower = [replace(item, label=item.label.lower().rstrip("012")) for item in phones.intervals]
    given = to_parselmouth(replace(grid, tiers=(words, replace(phones, intervals=tuple(lower)))))
    result = praat_capt.annotate(speech.sound, given, only="consonant")
    assert (result.consonants[0].heard, result.grid.tiers[-1].labelled[0].label) == ("K", "k")


def test_another_language_has_no_consonant_tier(speech):
    result = praat_capt.annotate(speech.sound, speech.textgrid, language="es")
    assert not result.consonants
    assert "capt-consonant" not in [tier.name for tier in result.grid.tiers]
