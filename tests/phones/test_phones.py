import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from praat_capt.languages import ENGLISH, UNDETERMINED
from praat_capt.phones import (
    CONSONANTS,
    VOWELS,
    detect_phone_set,
    is_pause,
    parse,
    spell,
)

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)

PHONE_SETS = (
    "arpabet",
    "ipa",
    "arpabet-lower",
    "trigraphs",
    "x-sampa",
    "disc",
    "arpabet-unstressed",
    "mfa-ipa",
)


@pytest.mark.parametrize("phone_set", PHONE_SETS)
def test_every_spelling_is_read_back(phone_set):
    for phone in VOWELS + CONSONANTS:
        for stress in (None, 0, 1, 2):
            label = spell(phone, phone_set, stress)
            assert not is_pause(label, phone_set)
            assert parse(label, phone_set).target == phone


@seeded
@given(st.sampled_from(PHONE_SETS), st.sets(st.sampled_from(VOWELS + CONSONANTS), min_size=12))
def test_the_detected_set_reads_a_tier_as_it_was_meant(phone_set, phones):
    labels = {spell(phone, phone_set, 1): phone for phone in phones}
    found = detect_phone_set(["", "sil", *labels], in_words=labels)
    assert {label: parse(label, found).target for label in labels} == labels


@seeded
@given(st.text(max_size=30) | st.text("\\_:'\"/ ˈʰaptAH01{`", max_size=5), st.booleans())
def test_any_label_is_read_or_unknown(label, english):
    reading = parse(label, (ENGLISH if english else UNDETERMINED).phone_set([label]))
    assert reading is None or reading.target in ("", *VOWELS, *CONSONANTS)


@pytest.mark.parametrize(
    ("phone_set", "labels", "target"),
    [
        ("ipa", "p pʰ pʲ pʷ p̚", "P"),
        ("ipa", "t tʰ tʲ tʷ ʈ ʈʲ ʔ ɾ ɾʲ", "T"),
        ("ipa", "k kʰ kʷ c cʰ cʷ", "K"),
        ("ipa", "ɡ g ɟ ɟʷ", "G"),
        ("ipa", "t̪", "TH"),
        ("ipa", "d̪", "DH"),
        ("ipa", "tʃ t͡ʃ ʧ", "CH"),
        ("ipa", "ʉː ʉ u: uː", "UW"),
        ("ipa", "ɝ ɜː ɚ ɜ˞ ɜːɹ", "ER"),
        ("ipa", "ow əw əʊ oʊ̯", "OW"),
        ("ipa", "ɐ ˈʌ /ʌ/", "AH"),
        ("ipa", "æ̃ æː", "AE"),
        ("arpabet", "AH0 AX AH0_E ə", "AX"),
        ("arpabet-lower", "ah_B ah_S ah1", "AH"),
        ("x-sampa", 't_S tS "tS', "CH"),
        ("x-sampa", "r r\\", "R"),
        ("x-sampa", "3: 3` @`", "ER"),
        ("disc", "J", "CH"),
        ("trigraphs", "\\ct\\:f \\ct", "AO"),
    ],
)
def test_english_allophones(phone_set, labels, target):
    assert {parse(label, phone_set).target for label in labels.split()} == {target}


@pytest.mark.parametrize(
    "label",
    [
        "sil",
        "sp",
        "spn",
        "ns",
        "br",
        "lg",
        "cg",
        "ls",
        "<p:>",
        "[SIL]",
        "{LG}",
        "#",
        "_",
        "sil_S",
        "oov_B",
        "<unk>",
        "SIL",
    ],
)
def test_pauses(label):
    assert is_pause(label, "x-sampa")


@pytest.mark.parametrize(
    ("labels", "phone_set"),
    [
        ("P T K", "arpabet"),
        ("p t k", "ipa"),
        ("i u", "ipa"),
        ("IY IH", "arpabet-unstressed"),
        ("iy_B t_E", "arpabet-lower"),
        ("k { t #", "x-sampa"),
        ("k 1 k", "disc"),
        ("tʰ aj m", "mfa-ipa"),
        ("\\sw m i", "trigraphs"),
    ],
)
def test_detection_from_few_labels(labels, phone_set):
    assert detect_phone_set(labels.split()) == phone_set


@pytest.mark.parametrize(
    ("labels", "kinds"),
    [
        ("t̪ a β o ɾ ʔ tʃ", "s v o v o o o"),
        ("p ɑ̃ ʁ ø j ɥi", "s v o v o v"),
        ("t_h a~ R 2 J\\ ts", "s v o v s o"),
        ("P A T O", "s v s v"),
        ("q ing1 b ve2 c", "o v s v o"),
        ("kk á i̯ ᵐb end", "s v o s o"),
    ],
)
def test_vowels_and_stops_in_other_languages(labels, kinds):
    phone_set = UNDETERMINED.phone_set(labels.split())
    assert [parse(label, phone_set).kind[0] for label in labels.split()] == kinds.split()


def test_stops_of_any_language():
    assert parse("d̪ʱ", "ipa").kind == "stop"
    assert parse("K", "arpabet").kind == "stop"
    assert parse("b", "pinyin").kind == "stop"
    assert parse("T", "x-sampa").kind == "other"


@pytest.mark.parametrize(
    ("phone_set", "labels"),
    [("ipa", "ɓ ɗ̥ ʄ kʼ t’ p' p* t͈ kk k͡p ɡb mb ⁿd ʰt"), ("x-sampa", r"b_< J\_< k_> p* t_h")],
)
def test_stops_of_every_airstream_and_phonation(phone_set, labels):
    assert {parse(label, phone_set).kind for label in labels.split()} == {"stop"}


def test_lower_case_typed_into_an_arpabet_tier():
    targets = [parse(label, "arpabet").target for label in ("eh", "iy1", "ah0", "er", "i")]
    assert targets == ["EH", "IY", "AX", "ER", "IY"]
    assert parse("y", "arpabet").kind == "vowel"
