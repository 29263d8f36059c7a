from dataclasses import replace

import pytest

from praat_capt.errors import CaptError
from praat_capt.intervals import Interval
from praat_capt.languages import UNDETERMINED
from praat_capt.textgrid import (
    Grid,
    find_speakers,
    given_transcription,
    read_label_map,
)

WORDS = "the, Potato, car, stayed, above, ladders"
ARPABET = "DH AH0, P AH0 T EY1 T OW2, K AA1 R, S T EY1 D, AH0 B AH1 V, L AE1 D ER0 Z"
MFA_IPA = "d̪ ə, p ə tʰ ej ɾ ow, kʰ ɑ ɹ, s t ej d, ə b ɐ v, l æ ɾ ɚ z"
X_SAMPA = "D @, p @ t eI t @U, k A: r, s t eI d, @ b V v, l { d 3` z"
DISC = "D @, p @ t 1 t 5, k # r, s t 1 d, @ b V v, l { d 3 z"
CHARSIU = "".join(letter for letter in ARPABET if not letter.isdigit())
GENTLE = (
    "dh_B ah_E, p_B ah_I t_I ey_I t_I ow_E, k_B aa_I r_E, s_B t_I ey_I d_E, "
    "ah_B b_I ah_I v_E, l_B ae_I d_I er_I z_E"
)
TRIGRAPHS = r"\dh \sw, p \sw t e\ic t o\hs, k \as \rt, s t e\ic d, \sw b \vt v, l \ae d \sr z"


def word_tier(words, start=1.0):
    return [Interval(start + n, start + n + 1, word) for n, word in enumerate(words.split(", "))]


def phone_tier(phones, start=1.0):
    """A second for each word. `?` stands for a phone that is not marked."""
    return [
        Interval(word.start + n / len(labels), word.start + (n + 1) / len(labels), label)
        for word in word_tier(phones, start)
        for labels in [word.label.split()]
        for n, label in enumerate(labels)
        if label != "?"
    ]


def grid_of(*tiers, **named):
    grid = Grid(0, 30)
    return grid.appended(*(grid.new_tier(*tier) for tier in (*tiers, *named.items())))


def transcribed(grid, label_map=None, **options):
    (speaker,) = find_speakers(grid, label_map=label_map)
    return given_transcription(grid, speaker, label_map=label_map, **options)


def facts(grid):
    transcription, problems = transcribed(grid)
    return (
        [replace(phone, label="") for phone in transcription.phones],
        transcription.words,
        problems,
    )


def talker(name, start):
    return (
        (name.format("words"), word_tier(WORDS, start)),
        (name.format("phones"), phone_tier(ARPABET, start)),
    )


@pytest.mark.parametrize(
    ("words", "phones", "labels", "pause", "phone_set"),
    [
        ("words", "phones", MFA_IPA, "", "mfa-ipa"),
        ("Spk - word", "Spk - phone", ARPABET, "sp", "arpabet"),
        ("ORT", "MAU", X_SAMPA, "<p:>", "x-sampa"),
        ("ORT-MAU", "MAU", X_SAMPA, "<p:>", "x-sampa"),
        ("ORT-S1", "MAU-S1", X_SAMPA, "<p:>", "x-sampa"),
        ("words", "phones", CHARSIU, "[SIL]", "arpabet-unstressed"),
        ("TokensAlign", "PhonAlign", X_SAMPA, "#", "x-sampa"),
        ("word - Spk", "phone - Spk", DISC, "", "disc"),
        ("transcript", "segments", DISC, "", "disc"),
        ("Mary", "John", GENTLE, "sil", "arpabet-lower"),
        ("Words", "", TRIGRAPHS, "", "trigraphs"),
    ],
)
def test_every_aligner_gives_the_same_transcription(words, phones, labels, pause, phone_set):
    silence = [Interval(0.0125, 1, pause)]
    grid = grid_of(
        ("KAN-MAU", word_tier("D@, p@teIt@U")),
        ("Phones", [Interval(1, 7, "D-@ p-@-t-eI-t-@U")]),
        (phones, silence + phone_tier(labels)),
        (words, silence + word_tier(WORDS)),
    )
    assert facts(grid) == facts(grid_of(*talker("{}", 1)))
    assert transcribed(grid)[0].phone_set == phone_set


def test_what_a_phone_knows():
    transcription, _ = transcribed(grid_of(*talker("{}", 1)))
    first, schwa, stop, *_ = transcription.phones
    assert (first.target, first.kind, first.before, first.after) == ("DH", "consonant", "", "AX")
    assert (schwa.label, schwa.target, schwa.kind, schwa.stress) == ("AH0", "AX", "vowel", 0)
    assert (stop.kind, transcription.word_of(stop), stop.overlap) == ("stop", "Potato", False)


def test_stress_marks_and_the_users_dictionary_come_first():
    grid = grid_of(words=word_tier("permit, Blick!"), phones=phone_tier("ˈp ɝ m ˌɪ t, b l ɪ k"))
    transcription, _ = transcribed(grid, dictionary={"blick": [("B", "L", "IH2", "K")]})
    assert [p.stress for p in transcription.phones if p.kind == "vowel"] == [1, 2, 2]


def test_a_learners_vowel_keeps_its_identity_and_takes_the_words_stress():
    grid = grid_of(words=word_tier("ship, apple"), phones=phone_tier("ʃ i p, ʔ æ p ə l"))
    phones = transcribed(grid)[0].phones
    assert [(p.target, p.stress, p.kind) for p in phones[1:4:2]] == [
        ("IY", 1, "vowel"),
        ("", None, "other"),
    ]


def test_only_some_vowels_and_stops_marked():
    grid = grid_of(
        words=word_tier("potato, car"),
        vowels=phone_tier("? ? ? eɪ ? ?, ? ɑ ?"),
        stops=phone_tier("p ? ? ? ? ?, k ? ?"),
    )
    found = [(p.target, p.stress, p.word, p.after) for p in transcribed(grid)[0].phones]
    assert found == [("P", None, 0, ""), ("EY", 1, 0, ""), ("K", None, 1, "AA"), ("AA", 1, 1, "")]


@pytest.mark.parametrize("style", ["{who} - {}", "{} - {who}", "{who}_{}", "{} ({who})"])
def test_speakers_and_their_style(style):
    ana, ben = (style.replace("{who}", who) for who in ("Ana Li", "B"))
    noise = ("Noise - phone", [Interval(0, 9, "sp")])
    grid = grid_of(*talker(ana, 1), *talker(ben, 6), noise, (ben.format("capt-vowel"), []))
    first, second = find_speakers(grid)
    assert (first.name, first.capt, second.name, second.capt) == (
        "Ana Li",
        {},
        "B",
        {"capt-vowel": 5},
    )
    assert first.tier_name("capt-vowel") == ana.format("capt-vowel")
    assert find_speakers(grid, phone_tier=2) == [first]
    phones = given_transcription(grid, first)[0].phones
    assert [phone.overlap for phone in phones] == [phone.word == 5 for phone in phones]


def test_one_speakers_tiers_take_no_prefix():
    (speaker,) = find_speakers(grid_of(*talker("Ana - {}", 1), ("capt-vowel", [])))
    assert (speaker.name, speaker.tier_name("x"), speaker.capt) == ("Ana", "x", {"capt-vowel": 2})


@pytest.mark.parametrize("name", ["phones", "phones_checked", "phones2"])
def test_a_second_version_of_the_phones_is_not_a_second_speaker(name):
    grid = grid_of(*talker("{}", 1), (name, phone_tier(X_SAMPA)))
    transcription, (problem,) = transcribed(grid)
    assert transcription.phone_set == "arpabet"
    assert name in problem.reason and "--phone-tier" in problem.reason
    (chosen,) = find_speakers(grid, phone_tier="3")
    assert (chosen.phones, chosen.words) == (grid.tiers[2], grid.tiers[0])


def test_tiers_chosen_by_the_name_that_speakers_share():
    grid = grid_of(*((f"{who} - lab", phone_tier(ARPABET, at)) for who, at in [("A", 1), ("B", 9)]))
    assert [s.tier_name("x") for s in find_speakers(grid, phone_tier="lab")] == ["A - x", "B - x"]
    for wrong in ("phones", 3, 0):
        with pytest.raises(CaptError, match=r"no tier .*1 'A - lab'.*--phone-tier"):
            find_speakers(grid, phone_tier=wrong)


def test_utterance_tiers_are_speakers_before_and_after_alignment():
    ana, ben = [Interval(1, 7, "The potato car.")], [Interval(9, 15, "It stayed above.")]
    grid = grid_of(
        Ana=ana, Ben=[Interval(0, 9, "[noise]"), *ben], notes=[Interval(20, 21, "too loud")]
    )
    found = [(s.tier_name("words"), s.phones, list(s.text)) for s in find_speakers(grid)]
    assert found == [("Ana - words", None, ana), ("Ben - words", None, ben)]
    aligned = grid.appended(*grid_of(*talker("Ana - {}", 1), *talker("Ben - {}", 9)).tiers)
    assert [s.phones.name for s in find_speakers(aligned)] == ["Ana - phones", "Ben - phones"]


def test_an_empty_phone_tier_leaves_the_words_to_align():
    (speaker,) = find_speakers(grid_of(words=word_tier(WORDS), phones=[Interval(0, 9, "sil")]))
    assert (speaker.phones, len(speaker.text)) == (None, 6)


@pytest.mark.parametrize(
    ("labels", "message"),
    [("", "nothing to measure.*'marks'.*Label"), ("dzisiaj jest zimno", "'marks'.*--language")],
)
def test_a_grid_with_nothing_usable(labels, message):
    with pytest.raises(CaptError, match=message):
        find_speakers(grid_of(marks=word_tier(labels) if labels else [], phones=[]))


@pytest.mark.parametrize("labels", ["1, 2, 3", "x1, zzq", "silent, sounding, silent", "item 1"])
def test_the_finest_tier_of_codes_is_the_last_resort(labels):
    grid = grid_of(block=[Interval(0, 20, "A")], marks=word_tier(labels), phones=[])
    (speaker,) = find_speakers(grid)
    assert (speaker.joined, speaker.is_last_resort) == ((grid.tiers[1],), True)


def test_failed_alignment():
    with pytest.raises(CaptError, match="failed alignment"):
        transcribed(grid_of(words=word_tier("the, cat"), phones=phone_tier("spn, spn")))
    _, problems = transcribed(grid_of(phones=phone_tier("DH AH0 K, spn, X9")))
    assert [problem.start for problem in problems] == [2, 3]


@pytest.mark.parametrize(
    ("words", "phones"),
    [
        ("", "l a, k a s a, d e, p e p e"),
        ("pato", "p a t̪ o"),
        ("la, casa, de, pepe", "l a, k a s a, ð e, p e p e"),
        ("un, petit, chaton", "œ̃, p ə t i, ʃ a t ɔ̃"),
        ("ich, möchte, Bücher", "ɪ ç, m œ ç t ə, b yː ç ɐ"),
        ("", "n i3, h ao3, zh ang4"),
    ],
)
def test_another_language_needs_its_option(words, phones):
    grid = grid_of(words=word_tier(words), phones=phone_tier(phones))
    with pytest.raises(CaptError, match="--language"):
        transcribed(grid)
    transcription, problems = transcribed(grid, language=UNDETERMINED)
    assert [phone.target for phone in transcription.phones] == phones.replace(",", "").split()
    assert not problems


def test_what_could_hold_a_vowel_or_a_stop_is_a_token_or_a_problem():
    grid = grid_of(phones=phone_tier("ɓ a ts, kǃ u ʔ, s pa n"))
    transcription, problems = transcribed(grid, language=UNDETERMINED)
    assert [p.label for p in transcription.phones if p.kind in ("vowel", "stop")] == ["ɓ", "a", "u"]
    assert [problem.reason.split('"')[1] for problem in problems] == ["kǃ", "ʔ", "pa"]
    mapped, problems = transcribed(grid, {"kǃ": "k", "ʔ": "", "pa": "a"}, language=UNDETERMINED)
    assert (sum(p.kind in ("vowel", "stop") for p in mapped.phones), problems) == (5, [])


def test_capital_consonants_beside_small_vowels_are_not_x_sampa():
    transcription, _ = transcribed(grid_of(phones=phone_tier("P a, T A~ K")), language=UNDETERMINED)
    assert [p.label for p in transcription.phones if p.kind == "stop"] == ["P", "T", "K"]


@pytest.mark.parametrize(("style", "names"), [("{}", ["", "2"]), ("A - {}", ["A", "A 2"])])
def test_repeated_tier_names_are_separate_speakers(style, names):
    grid = grid_of(*talker(style, 1), *talker(style, 9))
    first, second = find_speakers(grid)
    assert [first.name, second.name] == names
    assert (second.words, second.phones) == grid.tiers[2:]
    assert second.tier_name("capt-vowel") == f"{names[1]} - capt-vowel"
    assert find_speakers(grid, phone_tier=4) == [second]
    assert find_speakers(grid, phone_tier=style.format("phones")) == [first, second]


def test_accented_english_is_english():
    grid = grid_of(words=word_tier("the, red, book"), phones=phone_tier("z ø, ʁ ɛ d, b u k"))
    vowels = [phone.target for phone in transcribed(grid)[0].phones if phone.kind == "vowel"]
    assert vowels == ["", "EH", "UW"]


def test_a_label_map(tmp_path):
    grid = grid_of(phones=phone_tier("FLEECE KIT, burst TRAP"))
    path = tmp_path / "map.csv"
    path.write_text("Label;Phone\nFLEECE;IY1\nKIT;IH\nTRAP;æ\nburst;\n", "utf-8")
    phones = transcribed(grid, read_label_map(path))[0].phones
    assert [(p.label, p.target) for p in phones] == [
        ("FLEECE", "IY"),
        ("KIT", "IH"),
        ("TRAP", "AE"),
    ]


def test_a_tier_that_a_label_map_half_covers_is_the_phone_tier():
    grid = grid_of(sets=phone_tier("FLEECE KIT, TRAP GOOSE"))
    (speaker,) = find_speakers(grid, label_map={"FLEECE": "IY1", "KIT": "IH1"})
    assert speaker.phones == grid.tiers[0]


@pytest.mark.parametrize(
    ("rows", "cause"), [("a,IY\na,IH", "line 3.*twice"), ("a,FLEECE", "line 2.*not a phone")]
)
def test_a_bad_label_map(tmp_path, rows, cause):
    (tmp_path / "map.csv").write_text(f"label,phone\n{rows}")
    with pytest.raises(CaptError, match=cause):
        read_label_map(tmp_path / "map.csv")


def test_a_listener_who_only_speaks_over_the_other_is_a_speaker():
    turns = [Interval(1, 9, "The car stayed there."), Interval(10, 19, "It was late.")]
    grid = grid_of(Ana=turns, Ben=[Interval(2, 3, "yeah")])
    assert [speaker.name for speaker in find_speakers(grid)] == ["Ana", "Ben"]


def test_one_speakers_failed_alignment_does_not_stop_the_other():
    failed = ("B - phones", phone_tier("spn", 9))
    grid = grid_of(*talker("A - {}", 1), failed)
    transcription, problems = given_transcription(grid, find_speakers(grid)[1])
    assert (transcription.phones, len(problems)) == ((), 1)
    grid = grid_of(("A - phones", phone_tier("spn")), failed)
    with pytest.raises(CaptError, match="failed alignment"):
        given_transcription(grid, find_speakers(grid)[0])
