import numpy as np
import pytest

from praat_capt.acoustics import scales
from praat_capt.acoustics.formants import PERCENTS, Track
from praat_capt.tasks.vowels import columns

TIMES = np.array(PERCENTS) / 100
HEED, HOD, WHOD = (280, 2250, 2900, 3500), (730, 1100, 2450, 3400), (310, 870, 2250, 3300)


def describe(formants, qualities, f0=120.0, has_targets=True):
    hz = [np.broadcast_to(np.array(row, float), (len(PERCENTS), 4)) for row in formants]
    tracks = [Track(TIMES, row, row / 10) for row in hz]
    table = columns.describe(tracks, np.full(len(tracks), f0), list(qualities), has_targets)
    return {name: columns.values(column) for name, column in table.items()}


def test_height_and_frontness():
    table = describe([HEED, HOD, WHOD, [np.nan] * 4], "iauu")
    assert table["high"] == [True, False, True, None]
    assert table["front"] == [True, False, False, None]


def test_height_needs_a_pitch():
    table = describe([HEED], "i", f0=np.nan)
    assert (table["high"], table["f1_f0_bark"], table["front"]) == ([None], [None], [True])


def test_a_falling_f1_is_tense():
    fall = np.outer(TIMES, [100, 0, 0, 0])
    table = describe([HEED - fall, HEED + fall], "iɪ")
    assert (table["f1_slope"], table["tense"]) == ([-65, 65], [True, False])


def test_dct_coefficients_are_amplitudes_in_hz():
    angle = np.pi * (TIMES * 10 - 0.5) / 9
    table = describe(
        [HOD + np.outer(50 * np.cos(angle) - 20 * np.cos(2 * angle), [0, 1, 0, 0])], "a"
    )
    assert [table[f"f2_dct{n}"][0] for n in range(3)] == pytest.approx([1100, 50, -20], abs=0.1)


@pytest.mark.parametrize(
    ("qualities", "defined"), [("iauiauia", True), ("iauiaui", False), ("iaiaiaiaia", False)]
)
def test_normalising_needs_a_vowel_space(qualities, defined):
    table = describe([{"i": HEED, "a": HOD, "u": WHOD}[name] for name in qualities], qualities)
    assert ("f1_lobanov" in table, "f2_nearey" in table) == (defined, defined)


def test_one_vowel_without_a_target_is_no_vowel_space():
    near = [np.multiply(HEED, factor) for factor in np.linspace(0.9, 1.1, 9)]
    table = describe(near, "v" * 9, has_targets=False)
    assert ("f1_lobanov" in table, table["outlier"]) == (False, [False] * 9)


def test_an_outlier_is_judged_among_enough_tokens_of_its_vowel():
    near = [np.multiply(HEED, factor) for factor in (0.95, 0.98, 1, 1.02, 1.05)]
    table = describe([*near, WHOD, HOD], "iiiiiia")
    assert table["outlier"] == [False] * 5 + [True, None]


def test_the_table_alone_gives_the_derived_columns_again(annotate, speech):
    found = annotate(speech.sound, speech.transcription).vowels

    def column(*names):
        return np.array([[getattr(vowel, name) for name in names] for vowel in found])

    hz = column("f1_50", "f2_50", "f3_50")
    for scale, expected in {
        "bark": scales.bark(hz),
        "lobanov": (hz - hz.mean(axis=0)) / hz.std(axis=0, ddof=1),
        "nearey": hz / np.exp(np.log(hz).mean()),
    }.items():
        given = column(*(f"f{n}_{scale}" for n in (1, 2, 3)))
        np.testing.assert_allclose(given, expected, atol=5.1e-5)
