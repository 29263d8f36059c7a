import pytest

from praat_capt.intervals import Interval
from praat_capt.languages import language_of
from praat_capt.languages.english.lexical_sets import lexical_sets
from praat_capt.phones.dictionary import in_cmudict
from praat_capt.textgrid import transcribe

WELLS = {
    "KIT": "ship busy mirror",
    "DRESS": "step friend very",
    "TRAP": "tap gas math plastic classic cancer traffic marry gather",
    "LOT": "stop quality watch want what",
    "STRUT": "cup blood mother",
    "FOOT": "put wolf",
    "BATH": "staff ask dance sample half after laugh last class can't demand rather",
    "CLOTH": "cough cross long often",
    "NURSE": "hurt term",
    "PALM": "father spa calm",
    "THOUGHT": "caught hawk broad talk water",
    "NEAR": "beer here serum",
    "SQUARE": "care where vary",
    "START": "far heart",
    "NORTH": "war short horse",
    "FORCE": "four sport story hoarse",
    "CURE": "poor jury",
}


@pytest.mark.parametrize("keyword", WELLS)
def test_a_word_is_in_its_lexical_set(keyword):
    for word in WELLS[keyword].split():
        phones = in_cmudict(word)[0]
        stressed = next(n for n, phone in enumerate(phones) if phone.endswith("1"))
        assert lexical_sets(word, phones)[stressed] == keyword, word


def test_the_set_goes_by_the_word_and_not_by_the_grids_accent():
    assert lexical_sets("Bath,", ("B", "AA1", "TH")) == ("", "BATH", "")
    assert lexical_sets("happy", ("HH", "AE1", "P", "IY0"))[3] == "happY"
    assert lexical_sets("letter", ("L", "EH1", "T", "AX"))[3] == "lettER"


def norm(text, phone, code="en"):
    """Of the first such phone, in words that touch."""
    phones, words = [], []
    for word in text.split():
        start = len(phones)
        phones += [Interval(n, n + 1, x) for n, x in enumerate(in_cmudict(word)[0], start)]
        words.append(Interval(start, len(phones), word))
    said = transcribe(phones, words)
    index = [item.target for item in said.phones].index(phone)
    return language_of(code).norms(said)[index]


@pytest.mark.parametrize(
    ("text", "phone", "said", "right_in"),
    [
        ("caught", "AA", "AO", "en en-US en-GB"),
        ("ask her", "HH", "∅", "en en-US en-GB"),
        ("last night", "T", "∅", "en en-US en-GB"),
        ("big game", "G", "∅", "en en-US en-GB"),
        ("we had it", "AE", "EH", "en en-US en-GB"),
        ("ten men", "N", "M", "en en-US en-GB"),
        ("water", "T", "DX", "en en-US"),
        ("bath", "AE", "AE", "en en-US"),
        ("bath", "AE", "AA", "en en-GB"),
        ("car park", "R", "R", "en en-US"),
        ("car park", "R", "∅", "en en-GB"),
        ("bird", "ER", "AH", "en en-GB"),
        ("day", "EY", "AY", "en"),
        ("goat", "OW", "AA", "en"),
        ("is there", "DH", "Z", "en en-US en-GB"),
        ("at the", "DH", "D", "en en-US en-GB"),
        ("before", "IH", "IY", "en en-US en-GB"),
        ("smooth shaven", "DH", "∅", "en en-US en-GB"),
        ("obscure", "B", "P", "en en-US en-GB"),
        ("apple", "P", "B", "en en-US en-GB"),
        ("appear", "P", "B", ""),
        ("in the", "DH", "Z", ""),
        ("take it", "IH", "IY", ""),
        ("we could", "UH", "UW", ""),
        ("had", "AE", "EH", ""),
        ("cat", "AE", "AA", ""),
        ("red", "R", "∅", ""),
        ("big house", "HH", "∅", ""),
        ("trained", "D", "∅", ""),
        ("think", "TH", "S", ""),
    ],
)
def test_what_is_right_in_each_accent(text, phone, said, right_in):
    codes = [code for code in ("en", "en-US", "en-GB") if said in norm(text, phone, code).right]
    assert codes == right_in.split()


def test_a_target_accent_sets_the_sound_to_aim_at():
    assert [norm("bath", "AE", code).target for code in ("en", "en_gb")] == ["AE", "AA"]


def test_nothing_is_known_of_another_languages_natives(speech):
    assert set(language_of("es").norms(speech.transcription)) == {None}
