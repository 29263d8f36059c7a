from dataclasses import replace

import pytest

from praat_capt.intervals import Interval
from praat_capt.tasks.aspiration.records import Stop
from praat_capt.tasks.feedback import advise
from praat_capt.tasks.feedback.variation import is_error
from praat_capt.tasks.proficiency import PhoneScore, ProficiencyResult, WordScore
from praat_capt.tasks.proficiency.fluency import Fluency
from praat_capt.tasks.vowels import Vowel
from praat_capt.textgrid import transcribe

PHONES = [Interval(0.1, 0.2, "P"), Interval(0.2, 0.4, "IY1"), Interval(0.4, 0.5, "S")]
PIECE = transcribe(PHONES, [Interval(0.1, 0.5, "piece")])
VOWEL = Vowel("piece", 0.2, 0.4, "IY1", "IY", 1, "P", "S", "IY", "IY", 0.99, f1_50=300)
STOP = Stop(
    "piece",
    0.1,
    0.2,
    "P",
    "P",
    vot_ms=12.0,
    expected="aspirated",
    heard="aspirated",
    confidence=0.99,
    interval=Interval(0.188, 0.2, "aspirated"),
)


def scores(error_probability, word=6.0, phones=(2.0, 2.0, 2.0)):
    records = tuple(
        PhoneScore("piece", phone.start, phone.end, phone.target, score)
        for phone, score in zip(PIECE.phones, phones, strict=True)
    )
    words = (WordScore("piece", 0.1, 0.5, word, error_probability=error_probability),)
    return ProficiencyResult(records, words, (), Fluency(), 10.0, ())


def labels(vowel=VOWEL, stop=STOP, rated=None, transcription=PIECE):
    tier, words = advise(transcription, [vowel], [stop], rated)
    assert [word.feedback for word in words if word.flagged] == [i.label for i in tier if rated]
    return [interval.label for interval in tier]


def test_a_good_word_gets_no_advice():
    assert labels(rated=scores(0.02)) == []


def test_a_wrong_vowel_is_named():
    lax = replace(VOWEL, heard="IH", confidence=0.6)
    assert labels(lax, rated=scores(0.8, phones=(2, 0.5, 2))) == ["/i/ sounded like /ɪ/"]


def test_a_doubtful_vowel_in_a_well_scored_word_is_let_pass():
    assert labels(replace(VOWEL, heard="IH", confidence=0.6), rated=scores(0.05)) == []


def test_without_scores_only_a_sure_vowel_is_flagged():
    assert labels(replace(VOWEL, heard="IH", confidence=0.6)) == []
    assert labels(replace(VOWEL, heard="IH")) == ["/i/ sounded like /ɪ/"]


def test_a_users_correction_is_believed_either_way():
    corrected = replace(VOWEL, heard="IH", confidence=0.1, edited=True)
    assert labels(corrected, rated=scores(0.01)) == ["/i/ sounded like /ɪ/"]
    confirmed = replace(VOWEL, predicted="IH", edited=True)
    assert labels(confirmed, rated=scores(0.9, phones=(2, 0.2, 2))) == []


@pytest.mark.parametrize(
    ("changes", "advice"),
    [
        ({"heard": "unaspirated"}, ["/p/ needs aspiration (12 ms)"]),
        (
            {"word": "spin", "expected": "unaspirated", "vot_ms": 70.2},
            ["/p/ should not be aspirated (70 ms)"],
        ),
        ({"word": "dream", "target": "D", "expected": "unaspirated"}, []),
        ({"heard": "unaspirated", "confidence": 0.55}, []),
        ({"heard": "unaspirated", "expected": None}, []),
        ({"heard": "unreleased"}, []),
        ({"heard": "prevoiced", "expected": "unaspirated"}, []),
    ],
)
def test_aspiration(changes, advice):
    assert labels(stop=replace(STOP, **changes), rated=scores(0.02)) == advice


def test_the_weakest_sound_of_a_poor_word_is_named():
    assert labels(rated=scores(0.9, phones=(2, 2, 0.4))) == ["/s/ was unclear"]
    assert "hard to recognise" in labels(rated=scores(0.99, word=1, phones=(0, 0, 0)))[0]


def test_a_dropped_r_after_a_vowel_is_an_accent():
    rated = scores(0.9, phones=(2, 2, 0.4))
    peer = replace(rated, phones=(*rated.phones[:2], replace(rated.phones[2], target="R")))
    assert labels(rated=peer) == []


def test_a_word_that_another_speaker_talks_over_is_not_blamed():
    mixed = replace(PIECE, phones=tuple(replace(phone, overlap=True) for phone in PIECE.phones))
    assert labels(rated=scores(0.9, phones=(2, 2, 0.4)), transcription=mixed) == []


@pytest.mark.parametrize(
    ("word", "target", "stress", "after", "heard", "error"),
    [
        ("caught", "AO", 1, "T", "AA", False),
        ("roses", "IH", 0, "Z", "AX", False),
        ("and", "AE", 1, "N", "AX", False),
        ("pen", "EH", 1, "N", "IH", False),
        ("near", "IH", 1, "R", "IY", False),
        ("dance", "AE", 1, "N", "AA", False),
        ("bird", "ER", 1, "D", "AX", False),
        ("cat", "AE", 1, "T", "AA", True),
        ("pet", "EH", 1, "T", "IH", True),
        ("cat", "AE", 1, "T", "AX", True),
        ("full", "UH", 1, "L", "AA", True),
    ],
)
def test_native_variation_is_no_error(word, target, stress, after, heard, error):
    vowel = Vowel(word, 0, 1, target=target, stress=stress, after=after, heard=heard)
    assert is_error(vowel) == error
