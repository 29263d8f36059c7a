import parselmouth
import pytest
from parselmouth.praat import call

import praat_capt
from praat_capt.errors import CaptError
from praat_capt.intervals import Interval
from praat_capt.languages import espeak, language_of
from praat_capt.languages.user_dictionary import read_dictionary
from praat_capt.phones.nearest import nearest
from praat_capt.textgrid import Grid, read_grid

SPANISH = "El pato come la sopa de tomate en mi casa"


def phones(code, text, dictionary=None):
    tokens = language_of(code).tokenise(text, dictionary)
    return {t.label: [" ".join(way) for way in t.readings[0][0].pronunciations] for t in tokens}


@pytest.fixture(scope="module")
def spanish():
    """The sound, and eSpeak's own words and phones."""
    synthesizer = call("Create SpeechSynthesizer", "Spanish (Spain)", "Male1")
    call(synthesizer, "Speech output settings", 16000, 0.01, 1.0, 1.0, 140, "IPA")
    made = {type(item): item for item in call(synthesizer, "To Sound", SPANISH, "yes")}
    tiers = read_grid(made[parselmouth.TextGrid]).tiers
    return made[parselmouth.Sound], tiers[2].labelled, tiers[3].labelled


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("es", "¿Qué perro? [tos] 10", {"Qué": ["k e"], "perro": ["p e r o"], "10": ["d j ɛ θ"]}),
        ("es-MX", "cena", {"cena": ["s e n a"]}),
        ("fr", "les amis", {"les": ["l e", "l e z"], "amis": ["a m i"]}),
        ("de", "Kurt", {"Kurt": ["k ʊ ɐ̯ t"]}),
        ("ca", "calma", {"calma": ["k a ɫ m ɐ"]}),
        ("cs", "v", {"v": ["v", "v eː"]}),
        ("hi", "भारत। चार", {"भारत": ["bʰ aː ɾ ə t"], "चार": ["tʃ aː ɾ"]}),
        ("zh", "你中。", {"你": ["n i"], "中": ["ʈʂ o ŋ"]}),
        ("ja", "東京は", {"東京": ["t o̞ː kʲ o̞ː"], "は": ["w ä", "h ä"]}),
        ("yue", "香港", {"香": ["h œː ŋ"], "港": ["k ɔː ŋ"]}),
        ("as", "সময়", {"সময়": ["χ ə m ɔ j"]}),
        ("und", "/ˈpʰa.t͡sa:/ ⁿdatʃʼi", {"ˈpʰa.t͡sa:": ["pʰ ˈa t͡s aː"], "ⁿdatʃʼi": ["ⁿd a tʃʼ i"]}),
    ],
)
def test_pronunciations(code, text, expected):
    assert phones(code, text) == expected


def test_a_word_that_hangs_espeak_is_unknown_and_the_next_is_read(monkeypatch):
    monkeypatch.setattr(espeak, "_PATIENCE_S", 1)
    espeak._end_child()
    assert espeak.in_ipa("எதிரில்", "Tamil") == ""
    monkeypatch.undo()
    assert espeak.in_ipa("sol", "Spanish (Spain)").split() == ["s", "o", "l"]


def test_a_dictionary_keeps_its_ipa_and_parts_unspaced_text(tmp_path):
    (tmp_path / "d").write_text("กา k aː ˧\nไป 0.9 p a j\nakpa a k͡p a\n", "utf-8")
    assert phones("th", "กาไป Akpa", read_dictionary(tmp_path / "d", in_arpabet=False)) == {
        "กา": ["k aː"],
        "ไป": ["p a j"],
        "Akpa": ["a k͡p a"],
    }
    assert read_dictionary(tmp_path / "d")["akpa"] == [("AE", "P", "AE")]


def test_the_nearest_english_phone():
    assert list(map(nearest, ["ɓ", "q", "ʂ", "ɳ", "y", "ɬ"])) == ["B", "K", "SH", "N", "IY", "TH"]


@pytest.mark.parametrize("given", ["text", "Ana", "words"])
def test_spanish_is_aligned_and_measured(spanish, given):
    sound, words, true = spanish
    grid = Grid(sound.xmin, sound.xmax)
    spans = words if given == "words" else [Interval(sound.xmin, sound.xmax, SPANISH)]
    options = {"textgrid": grid.appended(grid.new_tier(given, spans))}
    result = praat_capt.annotate(
        sound, language="es", **({"text": SPANISH} if given == "text" else options)
    )
    assert [stop.target for stop in result.stops] == list("ptkpdttk")
    vowels = [phone for phone in true if phone.label in "aeiouɛ"]
    assert len(result.vowels) == len(vowels)
    assert all(
        v.shared_s(Interval(f.start, f.end)) for v, f in zip(vowels, result.vowels, strict=True)
    )
    assert not result.problems


def test_a_word_without_a_pronunciation_is_named_and_many_are_refused(spanish):
    sound, words, _ = spanish
    result = praat_capt.annotate(sound, text=SPANISH.replace("sopa", "汤"), language="es")
    (problem,) = (p for p in result.problems if "no pronunciation" in p.reason)
    assert Interval(problem.start, problem.end).mostly_overlaps(words[4])
    with pytest.raises(CaptError, match=r"3 of 3 words have no pronunciation.*--dictionary"):
        praat_capt.annotate(sound, text="日曜日", language="es")
    with pytest.raises(CaptError, match=r"no pronunciations for the language kpm.*und"):
        praat_capt.annotate(sound, text="pato", language="kpm")


def test_another_text_is_not_taken_in_silence(spanish):
    other = "Nunca hubo fiestas judiciales, y ningún niño quiso escribir"
    with pytest.raises(CaptError, match="does not match"):
        praat_capt.annotate(spanish[0], text=other, language="es")
