import pytest

from praat_capt.errors import UsageError
from praat_capt.intervals import Interval
from praat_capt.research.evaluation.levels import (
    equal_levels,
    fluency_measure,
    parse_weights,
    with_levels,
)
from praat_capt.research.evaluation.tokens import Token

# Table 4 of Kobayashi and Wilson: participant:value, a line per level from 4 down to 1.
TABLE_4 = {
    "pauses": """7:12 1:17 15:19 6:19 10:19 4:20 8:20
        12:21 5:21 2:21 11:23 9:26 13:28 26:28
        3:29 16:32 18:32 14:32 25:33 27:33 23:34
        22:35 24:36 19:37 17:39 21:41 20:46 28:79""",
    "pause-length": """1:23.2 15:23.2 12:23.5 10:23.8 6:27.0 5:28.5 7:28.5
        11:29.5 2:31.1 13:31.1 8:31.2 18:31.3 26:33.9 3:35.3
        22:35.3 16:37.0 27:37.8 17:39.1 4:39.6 25:40.5 9:45.0
        24:45.8 23:48.2 19:49.5 21:53.1 20:60.3 14:62.5 28:96.9""",
    "wpm": """10:156.9 1:152.4 7:134.5 3:127.8 8:125.4 11:125.3 15:124.3
        6:115.2 26:111.3 4:110.9 12:109.6 5:108.1 16:107.3 13:105.1
        23:103.7 9:103.3 18:102.1 22:101.0 21:99.8 17:99.2 27:95.1
        2:94.2 24:92.9 25:90.3 19:87.8 14:87.8 20:84.9 28:64.0""",
    "intelligibility": """8:93.5 7:92.2 4:89.6 1:89.4 5:89.0 12:85.7 15:85.5
        6:84.3 14:83.1 3:81.3 11:78.3 26:76.8 27:76.3 10:72.2
        17:72.1 13:72.0 2:70.2 9:68.6 18:66.8 24:64.4 16:64.1
        22:64.1 21:62.9 19:62.4 28:58.4 20:55.7 23:54.5 25:36.4""",
}
TIED_ACROSS_LEVELS = {"pause-length": {"22": "3"}, "intelligibility": {"22": "2"}}


def token(speaker, **measures):
    return Token(speaker, speaker, Interval(0, 1), measures=measures)


def levels_of(tokens, measures, weights, count):
    return {t.speaker: t.label for t in with_levels(tokens, measures, weights, count)}


@pytest.mark.parametrize("name", TABLE_4)
def test_the_papers_table_4_comes_from_its_raw_values(name):
    rows = [
        (*cell.split(":"), str(4 - n))
        for n, line in enumerate(TABLE_4[name].splitlines())
        for cell in line.split()
    ]
    tokens = [token(speaker, **{name: float(value)}) for speaker, value, _ in sorted(rows)]
    rated = [(t.speaker, t.measures[name]) for t in tokens]
    measure = rated if name == "intelligibility" else fluency_measure(tokens, name)

    printed = {speaker: level for speaker, _, level in rows}
    assert levels_of(tokens, {name: measure}, {name: 1}, 4) == printed | TIED_ACROSS_LEVELS.get(
        name, {}
    )


def test_tied_values_share_the_level_of_their_mean_rank():
    assert equal_levels([1, 2, 2, 3], 2) == [1, 2, 2, 2]
    assert equal_levels([1, 1, 1, 1, 2, 3], 2) == [1, 1, 1, 1, 2, 2]


def test_a_speaker_counts_once_however_much_they_say():
    tokens = [token("a", wpm=60.5)] * 20 + [
        token(n, wpm=w) for n, w in zip("bcd", (70, 80, 90), strict=True)
    ]
    found = levels_of(tokens, {"wpm": fluency_measure(tokens, "wpm")}, {"wpm": 1}, 2)
    assert found == {"a": "1", "b": "1", "c": "2", "d": "2"}


def test_a_mix_follows_its_weights_and_not_its_units():
    tokens = [token("fast", wpm=200, pauses=0.2), token("smooth", wpm=100, pauses=0.1)]
    measures = {name: fluency_measure(tokens, name) for name in ("wpm", "pauses")}
    assert levels_of(tokens, measures, parse_weights("wpm, Pauses=2"), 2)["smooth"] == "2"
    assert levels_of(tokens, measures, parse_weights("wpm=2,pauses"), 2)["fast"] == "2"


def test_ratings_that_are_levels_already_are_kept():
    tokens = [token(name) for name in "abcde"]
    rated = list(zip("abcde", (1, 1, 1, 2, 5), strict=True))
    assert list(levels_of(tokens, {"r": rated}, {"r": 1}, 5).values()) == list("11125")


def test_a_speaker_without_the_measure_has_no_level():
    tokens = [token("a", wpm=90), token("b", wpm=None), token("c", wpm=120)]
    found = levels_of(tokens, {"wpm": fluency_measure(tokens, "wpm")}, {"wpm": 1}, 4)
    assert found == {"a": "1", "c": "2"}


@pytest.mark.parametrize("text", ["", "wpm=fast", "wpm=0", "=2", "wpm=nan"])
def test_a_wrong_mix_is_refused(text):
    with pytest.raises(UsageError, match="--levels-from"):
        parse_weights(text)
