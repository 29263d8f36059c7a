import pytest
from click.testing import CliRunner

from praat_capt.cli import cli
from praat_capt.languages.english.spelling import letters_of, syllables_of
from praat_capt.phones import CONSONANTS, VOWELS
from praat_capt.phones.dictionary import look_up
from praat_capt.phones.english import unstressed
from praat_capt.report import write_report
from praat_capt.tasks.feedback.tips import Fault, shipped_tips


def ways_to_say(word):
    return [list(map(unstressed, way)) for way in look_up(word)]


def test_a_habit_is_named_in_words_with_its_letters_a_tip_and_pairs(results, text_of):
    results.speaker("ana")
    results.say("black", "B L AE>IY K")
    results.say("laugh", "L AE>IY F")
    results.say("hat", "HH AE T")
    results.say("see", "S IY")
    assert (
        "The a of cat sounded like the ee of see, in 2 of 3 words. /æ/ → /i/ bl[a]ck l[au]gh "
        "Open your mouth wide, with your tongue forward. Say: sat – seat man – mean"
    ) in text_of(write_report(results.save()))


def test_habits_that_change_a_word_come_first_and_slips_last(results, text_of):
    results.speaker("ana")
    results.say("thin", "TH>S IH N")
    for _ in range(3):
        results.say("red", "R>DX EH D")
    for _ in range(2):
        results.say("road", "R OW D>")
    text = text_of(write_report(results.save()))
    points = "d of day was left out, in 2 of 5", "rolled r, in 3 of 5", "s of sun, in one word"
    places = [text.index(point) for point in points]
    assert places == sorted(places)


def test_a_wrong_stress_shows_both_syllables(results, text_of):
    results.speaker("ana")
    results.say("banana", "B AX N AE N AX", stress_expected=2, stress_heard=1, flagged=True)
    results.add("errors", kind="stress", start=0, end=results.time)
    results.say("table", "T EY B AX L", stress_expected=1, stress_heard=1)
    text = text_of(write_report(results.save()))
    assert "wrong syllable, in 1 of 2 words" in text
    assert "Say: ba[na]na, not [ba]nana" in text


def test_aspiration_is_advised_in_the_right_direction(results, text_of):
    results.speaker("ana")
    for word, expected in ("pin", "aspirated"), ("spin", "unaspirated"):
        span = {"start": results.time, "end": results.time + 0.01, "target": "P"}
        results.add("stops", **span, expected=expected)
        results.add("errors", **span, kind="aspiration", heard="P")
        results.say(word, "P IH N", flagged=True)
    text = text_of(write_report(results.save()))
    assert "needs a puff of air, in one word. /p/ [p]in" in text
    assert "no puff of air here, in one word. /p/ s[p]in" in text


def test_a_teachers_own_advice_is_kept_whole_beside_the_programs(results, text_of):
    results.speaker("ana")
    results.say("cat", "K AE>IY T", feedback="/æ/ sounded like /i/; slower (see *page* 12)")
    results.add("errors", kind="word", start=0, end=results.time, advice="slower (see *page* 12)")
    text = text_of(write_report(results.save()))
    assert "slower (see *page* 12), in one word" in text
    assert (
        "cat : the a of cat sounded like the ee of see /æ/ → /i/ ; slower (see *page* 12)" in text
    )


def test_the_first_releases_tables_still_give_advice(results, text_of):
    results.speaker("ana")
    for vot in 8, 12:
        results.say("pin", "P IH N", flagged=True, feedback=f"/p/ needs aspiration ({vot} ms)")
    results.save()
    for name in "errors", "consonants", "sessions":
        (results.folder / f"{name}.csv").unlink()
    assert "/p/ needs aspiration, in 2 words pin" in text_of(write_report(results.folder))


def test_a_teacher_replaces_tips_and_keeps_the_rest(results, text_of):
    results.speaker("ana")
    results.say("cat", "K AE>IY T")
    tips, arguments = results.save() / "tips.csv", ["report", str(results.folder), "--copy-tips"]
    assert CliRunner().invoke(cli, arguments).exit_code == 0
    assert "the *a* of *cat*" in tips.read_text("utf-8")
    own = "about;wording;tip\nreplaced;{target} sonó <b> {heard} {sic};\nAE;;Abre más la boca.\n"
    tips.write_text(own, "cp1252")
    assert CliRunner().invoke(cli, arguments).exit_code == 0
    text = text_of(results.folder / "report.html")
    assert "The a of cat sonó <b> the ee of see {sic}, in one word" in text
    assert "Abre más la boca. Say: sat – seat" in text
    tips.write_text("about,tip\næ,Abre la boca.\n", "utf-8")
    assert 'a row about "æ"' in CliRunner().invoke(cli, arguments).output


def test_a_sentence_is_set_beside_the_models(results, text_of):
    for name, group, stress in ("ana", "", 2), ("teacher", "native", 1):
        results.speaker(name, group=group)
        results.add("utterances", start=0.9, end=1.3)
        results.add("words", word="a", start=0.9, end=1.1)
        results.add("words", word="table", start=1.1, end=1.3, stress_heard=stress)
    results.hum()
    text = text_of(write_report(results.save()))
    assert text.count("Melody and stress") == 1
    assert text.index("Learner (0 = 200 Hz) a taBLE") < text.index("Model (0 = 200 Hz) a TAble")


@pytest.mark.parametrize(
    "spelt", ["th ough t", "kn igh t", "s t a ti o n", "b o x x", "u u s", "l au gh ed", "ph o n"]
)
def test_each_sound_gets_its_letters(spelt):
    word = {"b o x x": "box", "u u s": "use", "ph o n": "phone"}.get(spelt, spelt.replace(" ", ""))
    spans = letters_of(word, tuple(ways_to_say(word)[0]))
    assert " ".join(word[slice(*span)] for span in spans) == spelt


@pytest.mark.parametrize("parts", ["com-pu-ter", "A-PRIL", "pho-to-graph", "i-de-a", "ta-ble"])
def test_syllables_are_cut_as_a_learner_would(parts):
    word = parts.replace("-", "")
    assert "-".join(word[slice(*span)] for span in syllables_of(word)) == parts


def test_every_sound_has_a_tip_and_words_that_hold_it():
    tips = shipped_tips()
    for phone in (*VOWELS, *CONSONANTS):
        fault = Fault("replaced", phone, "X")
        assert tips.how(fault)
        for word in (tips.keyword(phone), *tips.practice(fault)):
            assert any(phone in way for way in ways_to_say(word)), (phone, word)


def test_every_pair_differs_in_just_its_contrast():
    def is_minimal(one, other, target, heard):
        return any(
            [*way[:n], *heard, *way[n + len(target) :]] in ways_to_say(other)
            for way in ways_to_say(one)
            for n in range(len(way) + 1)
            if way[n : n + len(target)] == target
        )

    wrong = [
        (about, pair)
        for (about, column), pairs in shipped_tips().cells.items()
        if "/" in about and column == "practice"
        for pair in pairs.split()
        if not is_minimal(*pair.split("/"), *map(str.split, about.split("/")))
    ]
    assert wrong == []


def test_a_vowel_added_after_a_word_belongs_to_that_word(results, text_of):
    results.speaker("ana")
    results.say("it", "IH T", flagged=True, feedback="/ə/ was added")
    results.add("errors", word="it", kind="added", heard="AX", start=0.02, end=0.03)
    results.say("is", "IH Z")
    assert "it : you added the weak a of about" in text_of(write_report(results.save()))
