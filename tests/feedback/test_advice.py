import math
from dataclasses import replace

import pytest

from praat_capt.intervals import Interval
from praat_capt.languages import ENGLISH, language_of
from praat_capt.languages.norms import Evidence, Norm
from praat_capt.tasks.aspiration import Stop
from praat_capt.tasks.consonants import Consonant
from praat_capt.tasks.consonants.records import AddedVowel
from praat_capt.tasks.feedback import Habits, advise, as_reviewed, habits_of, with_scores_in_step
from praat_capt.tasks.feedback.suspects import suspects_in
from praat_capt.tasks.proficiency import PhoneScore, Utterance, WordScore
from praat_capt.tasks.vowels import Vowel
from praat_capt.textgrid import transcribe

PHONES = [Interval(0.1, 0.2, "P"), Interval(0.2, 0.4, "IY1"), Interval(0.4, 0.5, "Z")]
PEAS = transcribe(PHONES, [Interval(0.1, 0.5, "peas")])
STOP = Stop(
    "peas",
    0.1,
    0.2,
    "P",
    "P",
    vot_ms=12.0,
    expected="aspirated",
    heard="unaspirated",
    confidence=0.99,
    vot_confidence=0.9,
    interval=Interval(0.188, 0.2, "unaspirated"),
)


def sound(index, heard, ratio=1e4, doubt=2.0, **changes):
    phone, norm = PEAS.phones[index], ENGLISH.norms(PEAS)[index]
    evidence = Evidence(norm, doubt, math.log1p(ratio) / 2, ratio)
    kind = Vowel if phone.kind == "vowel" else Consonant
    facts = {"heard": heard, "predicted": heard, "evidence": evidence} | changes
    return kind("peas", phone.start, phone.end, phone.label, phone.target, **facts)


def advised(*tokens, habits=None, words=(), phones=()):
    own = ([t for t in tokens if isinstance(t, kind)] for kind in (Vowel, Consonant, Stop))
    return advise(PEAS, habits or Habits(), *own, words, phones)


def labels(*tokens, **others):
    return [interval.label for interval in advised(*tokens, **others)[1]]


def rows(*tokens):
    return [(e.kind, e.target, e.heard, e.start, e.end) for e in advised(*tokens)[0]]


def test_a_good_word_gets_no_advice():
    assert advised(sound(0, "P"), sound(1, "IY"), sound(2, "Z")) == ([], [])


def test_each_kind_of_error_names_its_sounds():
    assert rows(sound(1, "IH"), sound(2, "S")) == [
        ("vowel", "IY", "IH", 0.2, 0.4),
        ("consonant", "Z", "S", 0.4, 0.5),
    ]
    assert rows(sound(2, "∅")) == [("omitted", "Z", "", 0.4, 0.5)]
    clear = Evidence(Norm("∅", frozenset("∅")), 4, 4, 100)
    added = sound(2, "Z", added=AddedVowel(0.48, 0.55, "AX", evidence=clear))
    assert rows(added) == [("added", "", "AX", 0.48, 0.55)]
    assert labels(sound(1, "IH")) == ["/i/ sounded like /ɪ/"]
    assert labels(sound(2, "∅")) == ["/z/ was left out"]


@pytest.mark.parametrize(("second_start", "count"), [(0.3, 1), (0.48, 2)])
def test_a_vowel_that_two_consonants_share_was_added_once(second_start, count):
    clear = Evidence(Norm("∅", frozenset("∅")), 4, 4, 100)
    first = sound(0, "P", added=AddedVowel(0.2, 0.3, "AX", evidence=clear))
    second = sound(2, "Z", added=AddedVowel(second_start, 0.55, "AX", evidence=clear))
    assert len(rows(first, second)) == count


def test_advice_needs_no_ipa():
    errors, _ = advised(STOP, sound(1, "IH"), sound(2, "S"))
    assert len(errors) == 3
    assert all(error.advice.isascii() and '"peas"' in error.advice for error in errors)


def test_one_doubtful_sound_proves_little_and_a_habit_much():
    doubtful, right = sound(2, "S", ratio=30, doubt=0), sound(2, "Z")
    assert labels(doubtful, habits=habits_of([doubtful, *[right] * 8])) == []
    assert labels(doubtful, habits=habits_of([doubtful] * 21 + [right] * 6)) != []


def test_each_sign_of_a_foreign_accent_counts():
    right = [sound(0, "P")] * 30
    native, learner = ([Utterance(0, 3, "", nativeness=x)] for x in (9, 3))
    assert habits_of(right, [], native).accent < 0.02
    assert habits_of(right, [], learner).accent > 0.05
    assert habits_of(right, [STOP] * 3, native).accent > 0.5
    assert habits_of(right + [sound(2, "S")] * 10, [], native).accent > 0.2
    assert habits_of(right + [sound(0, "M")] * 10, [], native).accent < 0.02
    assert habits_of(right, [replace(STOP, vot_confidence=0.2)] * 3, native).accent < 0.02


def test_the_other_accents_r_is_named_where_one_is_the_target():
    phones = [Interval(0.1, 0.2, "K"), Interval(0.2, 0.4, "AA1"), Interval(0.4, 0.5, "R")]
    car = transcribe(phones, [Interval(0.1, 0.5, "car")])
    for code, advice in ("en", []), ("en-US", []), ("en-GB", ["/ɹ/ was added"]):
        evidence = Evidence(language_of(code).norms(car)[2], 3, 3, 100)
        said = Consonant("car", 0.4, 0.5, "R", "R", heard="R", predicted="R", evidence=evidence)
        _, tier = advise(car, Habits(accent=0.3), [], [said], [], [], [])
        assert [interval.label for interval in tier] == advice


def test_a_low_score_alone_names_nothing():
    low = [PhoneScore("peas", phone.start, phone.end, phone.target, 0.2) for phone in PEAS.phones]
    assert labels(sound(2, "Z"), phones=low, words=[WordScore("peas", 0.1, 0.5, 5.0)]) == []
    poor = [WordScore("peas", 0.1, 0.5, 1.0)]
    assert labels(sound(2, "Z"), words=poor) == []
    (label,) = labels(sound(2, "G", ratio=1, doubt=0), words=poor)
    assert "hard to recognise" in label


def test_only_a_sure_wrong_stress_is_an_error():
    word = WordScore("peas", 0.1, 0.5, 9.0, stress_expected=2, stress_heard=1)
    assert labels(words=[word]) == []
    wrong = replace(word, misstressed=True, stress_confidence=0.99)
    assert labels(words=[wrong]) == ["stress syllable 2, not 1"]
    assert labels(words=[wrong], habits=Habits(accent=0.3)) == []


def test_a_users_correction_is_believed_either_way():
    assert labels(sound(1, "IH", 0, 0, predicted="IY", edited=True)) == ["/i/ sounded like /ɪ/"]
    assert labels(sound(1, "IY", predicted="IH", edited=True)) == []
    assert labels(sound(1, "FLEECE", edited=True)) == []


def test_a_sound_that_another_speaker_talks_over_is_not_blamed():
    assert labels(sound(2, "S", overlap=True), replace(STOP, overlap=True)) == []


@pytest.mark.parametrize(
    ("changes", "advice"),
    [
        ({}, ["/p/ needs aspiration (12 ms)"]),
        (
            {"word": "spin", "expected": "unaspirated", "heard": "aspirated", "vot_ms": 70.2},
            ["/p/ should not be aspirated (70 ms)"],
        ),
        ({"word": "dream", "target": "D", "expected": "unaspirated", "heard": "aspirated"}, []),
        ({"confidence": 0.55}, []),
        ({"vot_confidence": 0.24}, []),
        ({"expected": None}, []),
        ({"heard": "unreleased"}, []),
        ({"heard": "prevoiced", "expected": "unaspirated"}, []),
    ],
)
def test_aspiration(changes, advice):
    assert labels(replace(STOP, **changes)) == advice


def test_a_stop_heard_as_voiced_for_want_of_aspiration_is_one_error():
    assert rows(STOP, sound(0, "B")) == [("aspiration", "P", "B", 0.1, 0.2)]


def test_a_stop_that_was_aspirated_is_not_called_voiced_unless_the_user_says_so():
    aspirated = replace(STOP, heard="aspirated", vot_ms=55.0)
    assert rows(aspirated, sound(0, "B")) == []
    assert rows(aspirated, sound(0, "B", edited=True)) == [("consonant", "P", "B", 0.1, 0.2)]


def test_an_odd_sound_in_a_squeezed_place_takes_more_evidence():
    odd = sound(2, "G")
    (roomy,), (squeezed,) = (list(suspects_in([x])) for x in (odd, replace(odd, end=0.43)))
    assert Habits().probability(squeezed, 1.0) < Habits().probability(roomy, 1.0) / 2


def test_a_near_vowel_is_named_only_in_a_foreign_accent():
    phones = [Interval(0.1, 0.2, "SH"), Interval(0.2, 0.3, "IH1"), Interval(0.3, 0.4, "P")]
    words = [Interval(0.1, 0.4, "ship"), Interval(0.4, 0.5, "oh")]
    said = transcribe([*phones, Interval(0.4, 0.5, "OW1")], words)
    evidence = Evidence(ENGLISH.norms(said)[1], 2, 3, 100)
    vowel = Vowel("ship", 0.2, 0.3, "IH1", "IH", heard="IY", predicted="IY", evidence=evidence)
    native, foreign = (advise(said, Habits(x), [vowel], [], [], [], [])[0] for x in (0.01, 2))
    assert (native, [error.heard for error in foreign]) == ([], ["IY"])


def test_the_errors_follow_the_users_feedback_tier():
    errors, (span,) = advised(sound(1, "IH"), sound(2, "S"))
    assert as_reviewed(errors, [span], PEAS.words) == errors
    assert as_reviewed(errors, [], PEAS.words) == []
    kept, own = as_reviewed(
        errors, [replace(span, label="/z/ sounded like /s/; slower")], PEAS.words
    )
    assert kept == errors[1]
    assert (own.word, own.kind, own.advice) == ("peas", "word", "slower")


def test_only_a_word_with_advice_scores_low():
    word = WordScore("peas", 0.1, 0.5, 5.2)
    low = [PhoneScore("peas", p.start, p.end, p.target, 0.4) for p in PEAS.phones]
    for errors, scores in ([], (6, 1)), (advised(sound(2, "∅"))[0], (5.2, 0.4)):
        words, phones = with_scores_in_step(errors, [word], low)
        assert (words[0].score, phones[0].score) == scores


def test_a_word_with_an_error_does_not_score_full_marks():
    errors, _ = advised(sound(2, "∅"))
    perfect = [PhoneScore("peas", p.start, p.end, p.target, 2.0) for p in PEAS.phones]
    (word,), phones = with_scores_in_step(errors, [WordScore("peas", 0.1, 0.5, 10.0)], perfect)
    assert word.score < 8.5
    assert [phone.score < 1.6 for phone in phones] == [False, False, True]
