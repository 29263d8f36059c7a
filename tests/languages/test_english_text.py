import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from praat_capt.alignment.evidence import class_of
from praat_capt.errors import CaptError
from praat_capt.languages.english.lexicon import pronunciations
from praat_capt.languages.english.text import tokenise
from praat_capt.languages.user_dictionary import read_dictionary
from praat_capt.languages.words import MAX_CHARACTERS


def ways(token):
    return [" ".join(phones) for phones in token.readings[0][0].pronunciations]


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("“Don’t,” said Mr. O’Neil—‘ever…’", "Don't said Mr O'Neil ever"),
        ("a well-known e-mail -- yes/no", "a well known e-mail yes / no"),
        ("the [coughs] cat <unk> {NS} sat", "the cat sat"),
        ("\ufeffof\u00adfice\u00a0ﬁsh¹\r\ncafe\u0301", "office fish café"),
        ("the U.S.A. at 5pm.Then", "the U.S.A at 5 pm Then"),
        ("the dogs' _bones_, *all*", "the dogs bones all"),
    ],
)
def test_words_are_kept_as_typed_without_punctuation(text, labels):
    assert " ".join(token.label for token in tokenise(text)) == labels


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("42", "forty two"),
        ("1,250", "a thousand two hundred and fifty"),
        ("1984", "nineteen eighty four"),
        ("2024", "twenty twenty four"),
        ("1900", "nineteen hundred"),
        ("007", "oh oh seven"),
        ("21st", "twenty first"),
        ("5", "fifth"),
        ("1990s", "nineteen nineties"),
        ("3.14", "three point one four"),
        ("-5", "minus five"),
        ("$1", "one dollar"),
        ("$5.50", "five dollars and fifty cents"),
        ("$0.99", "ninety nine cents"),
        ("£3 million", "three million pounds"),
        ("10:05", "ten oh five"),
        ("7:00", "seven o'clock"),
        ("¾", "three quarters"),
        ("%", "percent"),
        ("&", "and"),
        ("9" * 30, " ".join(["nine"] * 30)),
    ],
)
def test_numbers_and_signs_have_the_readings_that_people_use(typed, said):
    (token,) = tokenise(typed)
    assert said in [" ".join(word.label for word in reading) for reading in token.readings]


@pytest.mark.parametrize(
    ("text", "phones"),
    [
        ("naïve", "N AY2 IY1 V"),
        ("Prof.", "P R AH0 F EH1 S ER0"),
        ("the WHO", "D AH1 B AH0 L Y UW0 EY1 CH OW1"),
        ("Henry VIII", "DH AH0 EY1 T TH"),
        ("3 m", "M IY1 T ER0 Z"),
        ("zorblatt's", "Z AO1 R B L AE2 T S"),
        ("whistlin'", "W IH1 S L IH0 N"),
    ],
)
def test_words_outside_the_dictionary_can_be_said(text, phones):
    assert phones in ways(tokenise(text)[-1])


def test_a_text_all_in_capitals_has_no_initialisms():
    assert ways(tokenise("THE WHO")[-1]) == ["HH UW1"]


def test_line_numbers_speakers_and_parentheses_are_optional():
    tokens = tokenise("1. Go (now)\nAna: home")
    assert [token.label for token in tokens if token.optional] == ["1", "now", "Ana"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("say привет", "привет.*Latin"),
        ("你好", "Latin"),
        ("a" * 99, "no word"),
        ("a " * MAX_CHARACTERS, "limit"),
    ],
    ids=["cyrillic", "chinese", "long word", "long text"],
)
def test_text_that_cannot_be_said_is_refused(text, cause):
    with pytest.raises(CaptError, match=cause):
        tokenise(text)


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(st.text("aIXé0159$£%.,:'’-–/()[] \ns", max_size=20) | st.text(max_size=8))
def test_any_text_gives_phones_or_a_message(text):
    try:
        tokens = tokenise(text)
    except CaptError:
        return
    for word in (word for token in tokens for reading in token.readings for word in reading):
        assert word.pronunciations
        assert all(phones and all(map(class_of, phones)) for phones in word.pronunciations)


def test_a_dictionary_in_arpabet_or_ipa_with_or_without_probabilities(tmp_path):
    path = tmp_path / "extra.dict"
    path.write_text(
        ";;; names\r\nXIAO  SH AW1\r\n\r\nxiao(2)\t0.5\tS IY0 AW1\r\n<unk>\tspn\r\n"
        "hotel\t0.99\t0.1\t1.0\t1.0\th ow tʰ ɛ ɫ\r\nR2D2 AA1 R T UW1\r\n北京 b ej dʒ ɪ ŋ\r\n",
        "utf-16",
    )
    dictionary = read_dictionary(path)
    assert pronunciations("xiao", dictionary)[:2] == [("SH", "AW1"), ("S", "IY0", "AW1")]
    assert pronunciations("hotel", dictionary) == [("HH", "OW0", "T", "EH1", "L")]
    robot, city = tokenise("R2D2, 北京", dictionary)
    assert (ways(robot)[0], ways(city)) == ("AA1 R T UW1", ["B EY1 JH IH2 NG"])


@pytest.mark.parametrize(("line", "cause"), [("cat K QQ T", '"QQ"'), ("cat 0.9", "no phones")])
def test_a_bad_dictionary_line_is_named(tmp_path, line, cause):
    path = tmp_path / "extra.dict"
    path.write_text(f"dog D AO1 G\n{line}\n", "utf-8")
    with pytest.raises(CaptError, match=f"line 2: .*{cause}"):
        read_dictionary(path)
