import re

import pytest

from praat_capt.intervals import Interval
from praat_capt.languages.english.stops import expected
from praat_capt.phones.dictionary import look_up
from praat_capt.textgrid import transcribe


def expectations(text, with_words=True, marked=""):
    """A letter for each stop: a for aspirated, u for unaspirated and - for either."""
    phones, words = [], []
    for word in text.split():
        start = len(phones)
        phones += look_up(word)[0]
        words.append(Interval(start / 10, len(phones) / 10, word))
    spans = [Interval(n / 10, (n + 1) / 10, phone) for n, phone in enumerate(phones)]
    if marked:
        spans = [span for span in spans if re.fullmatch(marked, span.label)]
    said = transcribe(spans, words if with_words else ())
    stops = [index for index, phone in enumerate(said.phones) if phone.kind == "stop"]
    return "".join((expected(said, index) or "-")[0] for index in stops)


@pytest.mark.parametrize("marked", ["", "[PTKBDG]", r"[PTKBDG]|..\d"])
@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("pin", "a"),
        ("spin", "u"),
        ("nip", "-"),
        ("pop", "a-"),
        ("appear", "a"),
        ("happy", "-"),
        ("water", "-"),
        ("play", "a"),
        ("string", "u"),
        ("atlantis", "--"),
        ("bag", "u-"),
        ("this pin", "a"),
        ("take care", "a-a"),
        ("up on", "-"),
        ("to", "-"),
    ],
)
def test_position_and_stress(text, wanted, marked):
    assert expectations(text, marked=marked) == wanted


@pytest.mark.parametrize(
    ("text", "wanted"), [("pin", "a"), ("spin", "u"), ("this pin", "-"), ("let us", "-")]
)
def test_without_words_only_what_is_certain(text, wanted):
    assert expectations(text, with_words=False) == wanted
