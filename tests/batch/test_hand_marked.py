"""Tiers whose labels are not phone symbols."""

from dataclasses import replace

import pytest

import praat_capt
from praat_capt.intervals import Interval
from praat_capt.textgrid import Grid, Tier, write_grid

TEXT = "Keep the black cat in a big tub."
STRESSED = ("keep", "black", "cat", "big", "tub")


@pytest.fixture(scope="module")
def said(synthesise):
    """The sentence, with the stressed words, their vowels and the stops that open three."""
    speech = synthesise(TEXT)
    whole = praat_capt.annotate(speech.sound, speech.textgrid, only="vowel,aspiration")

    class Said:
        sound, phones = speech.sound, speech.phones
        words = tuple(word for word in speech.words if word.label in STRESSED)
        vowels = tuple(vowel for vowel in whole.vowels if vowel.word in STRESSED)
        stops = tuple(stop for stop in whole.stops if stop.expected == "aspirated")

    return Said


def labelled(spans, labels):
    labels = labels.split(",") if "," in labels else [labels] * len(spans)
    return [Interval(s.start, s.end, label) for s, label in zip(spans, labels, strict=True)]


def grid_of(said, **tiers):
    grid = Grid(said.sound.xmin, said.sound.xmax)
    return grid.appended(*(grid.new_tier(name, own) for name, own in tiers.items()))


def annotate(said, language="en", only="vowel,aspiration", **tiers):
    return praat_capt.annotate(said.sound, grid_of(said, **tiers), language=language, only=only)


def times(tokens):
    return [(token.start, token.end) for token in tokens]


@pytest.mark.parametrize(
    ("tier", "labels", "is_word"),
    [
        ("1", "v", False),
        ("phones", "V1,V2,V3,V4,V5", False),
        ("Mary", "vowel", False),
        ("segments", "1,2,3,4,5", True),
        ("segments", "a,b,c,d,e", True),
        ("marks", "x", True),
        ("segments", "L,S,S,L,S", True),
        ("phones", "t", True),
        ("marks", "*", True),
        ("trial", "s1_a,s1_b,s2_a,s2_b,s3_a", True),
        ("sets", "FLEECE,TRAP,TRAP,KIT,STRUT", True),
        ("vowel", ",".join(STRESSED), True),
        ("words", ",".join(STRESSED), True),
        ("Mary", ",".join(STRESSED), True),
        ("word", " 1,".join(STRESSED) + " 2", True),
    ],
)
@pytest.mark.parametrize("language", ["en", "fa"])
def test_marked_vowels_are_measured_whatever_their_labels(said, tier, labels, is_word, language):
    marks = labelled(said.vowels, labels)
    result = annotate(said, language, **{tier: marks})
    assert (times(result.vowels), result.stops) == (times(marks), [])
    assert [(v.label, v.target) for v in result.vowels] == [(m.label, None) for m in marks]
    assert [v.word for v in result.vowels] == [m.label * is_word for m in marks]
    assert [v.f2_50 for v in result.vowels] == pytest.approx(
        [v.f2_50 for v in said.vowels], rel=0.05
    )
    assert f'"{tier}" has no phone symbols' in result.speakers[0].tiers_read


def test_symbols_that_the_sound_bears_out_keep_their_targets(said, synthesise):
    result = annotate(said, marks=labelled(said.vowels, "i,æ,ɛ,ɪ,ʌ"))
    assert [vowel.target for vowel in result.vowels] == ["IY", "AE", "EH", "IH", "AH"]
    assert [s.target for s in annotate(said, marks=labelled(said.stops, "k,k,t")).stops] == [*"KKT"]
    assert not result.problems


@pytest.mark.parametrize("language", ["kpm", "hi"])
def test_words_without_pronunciations_are_items(said, language):
    result = annotate(said, language, words=said.words)
    assert [(vowel.word, vowel.target) for vowel in result.vowels] == [(w, None) for w in STRESSED]


def test_an_items_spelling_finds_a_stop_that_is_too_weak_to_be_recognised(synthesise):
    speech = synthesise("Bees.")
    grid = Grid(speech.sound.xmin, speech.sound.xmax)
    grid = grid.appended(grid.new_tier("words", labelled(speech.words, "biz")))
    result = praat_capt.annotate(speech.sound, grid, language="kpm")
    assert [stop.burst for stop in result.stops] == [pytest.approx(speech.words[0].start, abs=0.01)]


def test_numbers_are_words_only_where_they_are_said(said, synthesise):
    speech = synthesise("Six, two, four.")
    grid = Grid(speech.sound.xmin, speech.sound.xmax)
    grid = grid.appended(grid.new_tier("words", labelled(speech.words, "6,2,4")))
    read = praat_capt.annotate(speech.sound, grid, only="vowel")
    assert [vowel.target for vowel in read.vowels] == ["IH", "UW", "AO"]
    assert {v.target for v in annotate(said, words=labelled(said.words, "6,2,4,9,1")).vowels} == {
        None
    }
    marks = labelled(said.vowels, "1,2,3,4,5")
    result = annotate(said, words=said.words, token=marks)
    assert (times(result.vowels), [v.word for v in result.vowels]) == (times(marks), [*STRESSED])


def test_a_stops_symbol_on_a_window_round_its_burst_is_believed(said):
    stop = said.stops[2]
    window = Interval(stop.burst - 0.02, stop.voicing + 0.1, "t")
    (found,) = annotate(said, "und", phones=[window]).stops
    assert (found.target, found.vot_ms) == ("t", pytest.approx(stop.vot_ms, abs=3))


def test_consonants_and_vowels_give_rhythm_and_no_low_score(said):
    marks = [replace(p, label="V" if p.label[0] in "AEIOU" else "C") for p in said.phones]
    result = annotate(said, only="vowel,aspiration,consonant,proficiency", segments=marks)
    assert times(result.vowels) == times(mark for mark in marks if mark.label == "V")
    assert set(times(said.stops)) <= set(times(result.stops))
    assert times(result.consonants) == times(mark for mark in marks if mark.label == "C")
    assert not result.errors
    assert {token.target for token in (*result.vowels, *result.stops)} == {None}
    summary = result.speakers[0].summary
    unlabelled = praat_capt.annotate(said.sound, only="proficiency").speakers[0].summary
    assert summary.total == unlabelled.total
    vocalic = sum(mark.duration for mark in marks if mark.label == "V")
    assert summary.timing.percent_v == pytest.approx(100 * vocalic / sum(m.duration for m in marks))


@pytest.mark.parametrize(
    ("tier", "labels"), [("segments", "1,2,3,4,5"), ("words", "1,2,3,4,5"), ("phones", "i,a,a,i,u")]
)
def test_items_are_looked_into(said, tier, labels):
    marks = labelled(said.words, labels)
    result = annotate(said, "fa", **{tier: marks})
    assert [(v.word, v.label) for v in result.vowels] == [(m.label, m.label) for m in marks]
    for found, vowel in zip(result.vowels, said.vowels, strict=True):
        assert found.start < vowel.interval.middle < found.end
    for stop in said.stops:
        (found,) = (own for own in result.stops if own.start < stop.interval.middle < own.end)
        assert found.vot_ms == pytest.approx(stop.vot_ms, abs=5)
    assert not annotate(said, "fa", vowels=marks).stops


@pytest.mark.parametrize(("tier", "label"), [("vot", "vot"), ("VOT", "v"), ("marks", "T_vot")])
def test_a_marked_vot_keeps_its_times(said, tier, label):
    marks = [Interval(stop.burst - 0.002, stop.voicing + 0.004, label) for stop in said.stops]
    result = annotate(said, words=said.words, **{tier: marks})
    assert [stop.vot_ms for stop in result.stops] == [round(s.vot_ms + 6, 3) for s in said.stops]
    assert [(s.word, s.heard, s.edited) for s in result.stops] == [
        (s.word, s.heard, False) for s in said.stops
    ]
    assert not result.vowels


def test_a_window_and_the_parts_of_a_stop_each_give_one_stop(said):
    _, stop, _ = said.stops
    window = [Interval(stop.burst - 0.04, stop.voicing + 0.02, "vot")]
    parts = [
        Interval(stop.burst - 0.06, stop.burst, "clo"),
        Interval(stop.burst, stop.voicing, "rel"),
    ]
    for marks, label in (window, "vot"), (parts, "clo rel"):
        (found,) = annotate(said, marks=marks).stops
        assert (found.label, found.vot_ms) == (label, pytest.approx(stop.vot_ms, abs=3))


def test_symbols_among_codes_are_measured_too(said):
    stop, vowel = said.stops[1], said.vowels[2]
    marks = [
        Interval(stop.burst - 0.06, stop.burst, "k"),
        Interval(stop.burst, stop.voicing, "vot"),
        Interval(stop.voicing, vowel.end, "a"),
    ]
    result = annotate(said, "es", segments=marks)
    assert [(s.label, s.vot_ms) for s in result.stops] == [("k vot", stop.vot_ms)]
    assert times(result.vowels) == times(marks[2:])


def test_a_tier_of_symbols_and_one_of_codes_are_both_measured(said):
    vots = [replace(stop.interval, label="vot") for stop in said.stops]
    result = annotate(said, vowels=labelled(said.vowels, "i,æ,æ,ɪ,ʌ"), VOT=vots)
    assert [vowel.target for vowel in result.vowels] == ["IY", "AE", "AE", "IH", "AH"]
    assert times(result.stops) == times(vots)
    refined = praat_capt.annotate(said.sound, result.grid.without(2, 3, 4), refine=True)
    assert (len(refined.vowels), times(refined.stops)) == (5, times(vots))


def test_a_tier_for_each_item_is_one_speakers(said):
    tiers = {f"syll{n}": [replace(word, label=f"s_{n}")] for n, word in enumerate(said.words)}
    (speaker,) = annotate(said, "es", **tiers).speakers
    assert [vowel.label for vowel in speaker.vowels] == [f"s_{n}" for n in range(5)]
    assert len(set(times(speaker.stops))) == len(speaker.stops) > 2


def test_points_pick_their_vowels(said):
    points = tuple(Interval(v.interval.middle, v.interval.middle) for v in said.vowels)
    grid = grid_of(said)
    grid = grid.appended(Tier("vowel", grid.start, grid.end, points, is_points=True))
    found = praat_capt.annotate(said.sound, grid, only="vowel,aspiration").vowels
    assert all(v.start < point.start < v.end for v, point in zip(found, points, strict=True))


def test_two_points_are_the_ends_of_a_vowel_or_a_vot(said):
    def measured(spans, *labels):
        ends = (
            Interval(t, t, label) for s in times(spans) for t, label in zip(s, labels, strict=True)
        )
        grid = grid_of(said)
        grid = grid.appended(Tier("landmarks", grid.start, grid.end, tuple(ends), is_points=True))
        result = praat_capt.annotate(said.sound, grid, only="vowel,aspiration")
        return times(result.vowels), [(stop.burst, stop.voicing) for stop in result.stops]

    vots = [Interval(stop.burst - 0.002, stop.voicing + 0.004) for stop in said.stops]
    assert measured(vots, "burst", "voicing") == ([], times(vots))
    assert measured(said.vowels, "v_on", "v_off") == (times(said.vowels), [])


def test_marked_tokens_can_be_corrected_and_given_targets(study, said):
    path = study.add(text=TEXT).with_suffix(".TextGrid")
    vots = [replace(stop.interval, label="vot") for stop in said.stops]
    write_grid(grid_of(said, Mary=labelled(said.vowels, "v"), vot=vots), path)
    assert '"Mary" has no phone symbols' in study.run()
    vowel = study.edit("capt-vowel", 1, label="EH1", end=said.vowels[1].end - 0.02)
    study.edit("capt-vowel", 0, label="")
    stop = study.edit("capt-aspiration", 2, end=vots[2].end + 0.01)
    study.run()
    assert study.column("vowels", "edited") == ["TRUE", "FALSE", "FALSE", "FALSE"]
    row = study.rows("vowels")[0]
    assert (row["label"], row["heard"], float(row["end"])) == ("v", "EH", vowel.end)
    assert study.column("stops", "edited") == ["FALSE", "FALSE", "TRUE"]
    assert float(study.column("stops", "vot_ms")[2]) == pytest.approx(1000 * stop.duration)
    (study.root / "map.csv").write_text("label,phone\nv,AE1\n")
    study.run("--label-map", study.root / "map.csv")
    assert (study.column("vowels", "target"), len(study.rows("stops"))) == (["AE"] * 4, 3)


@pytest.mark.parametrize(
    ("names", "speakers"),
    [
        (("A - vot", "B - vot"), ["a:A", "a:B"]),
        (("vot", "vot"), ["a", "a:2"]),
        ("AB", ["a:A", "a:B"]),
    ],
)
def test_each_speakers_marks_are_their_own(study, said, names, speakers):
    path, grid = study.add(text=TEXT).with_suffix(".TextGrid"), grid_of(said)
    vots = [[replace(stop.interval, label="vot")] for stop in said.stops]
    write_grid(grid.appended(*map(grid.new_tier, names, vots)), path)
    study.run("--only", "aspiration")
    study.edit(study.names()[-2], 0, label="unaspirated")
    study.run("--only", "aspiration")
    assert study.column("stops", "speaker") == speakers
    assert study.column("stops", "edited") == ["FALSE", "TRUE"]


@pytest.mark.parametrize("language", ["en", "es"])
@pytest.mark.parametrize("number", [0, 3, 4])  # eSpeak's other two vowels take in a closure
def test_one_word_is_told_from_its_vowel(said, language, number):
    word, vowel = said.words[number], said.vowels[number]
    marked = annotate(said, language, "vowel", word=labelled([vowel], word.label))
    assert [(v.start, v.end, v.target) for v in marked.vowels] == [(vowel.start, vowel.end, None)]
    whole = annotate(said, language, "vowel", word=[word])
    assert (whole.speakers[0].tiers_read, whole.problems) == ('"word" holds words to align', [])


def test_a_stop_that_is_not_heard_in_an_item_is_reported_and_can_be_added(study, synthesise):
    text = "Cat, moon, noon, noon."
    words, path = synthesise(text).words, study.add(text=text).with_suffix(".TextGrid")
    grid = Grid(0, synthesise(text).sound.xmax)
    write_grid(grid.appended(grid.new_tier("trial", labelled(words, "1,2,nun,tupak"))), path)
    study.run("--language", "ay")
    _, numbered, spelt = study.column("problems", "reason")
    assert numbered.startswith('"2" of tier "trial" has no stop that could be heard')
    assert spelt.startswith('"tupak" of tier "trial" is spelt with 3 stops, but sounds like')
    added = Interval(words[1].start, words[1].start + 0.02, "unaspirated")
    study.write(
        "capt-aspiration", sorted([*study.tier("capt-aspiration"), added], key=lambda i: i.start)
    )
    study.run("--language", "ay")
    assert study.column("problems", "reason")[1:] == [spelt]
    assert "20.0" in study.column("stops", "vot_ms")


def test_glosses_spell_no_stops(said):
    glossed, numbered = (
        annotate(said, "ay", words=labelled(said.words, labels))
        for labels in ("moon,dog,potato,sun,rain", "1,2,3,4,5")
    )
    assert times(glossed.stops) == times(numbered.stops)
    assert len(glossed.problems) == len(numbered.problems)


def test_boundaries_without_labels_are_marks(said):
    marks = labelled(said.vowels[::2], "")
    edges = [said.sound.xmin, *(t for span in times(marks) for t in span), said.sound.xmax]
    grid = grid_of(said)
    tier = Tier("first_vowel", grid.start, grid.end, tuple(map(Interval, edges, edges[1:])))
    found = praat_capt.annotate(said.sound, grid.appended(tier), only="vowel").vowels
    assert (times(found), [vowel.label for vowel in found]) == (times(marks), [*"123"])


def test_one_marked_phone_does_not_hide_the_syllables_tiers(said):
    tiers = {f"syll{n}": [word] for n, word in enumerate(said.words)}
    result = annotate(said, "es", onset=labelled(said.stops[:1], "k"), **tiers)
    assert [vowel.word for vowel in result.vowels] == [*STRESSED]
    assert [stop.target for stop in result.stops][:2] == ["k", None]


def test_words_that_a_phone_tier_leaves_off_are_counted(said):
    (note,) = annotate(said, words=said.words, phones=said.phones[:3]).problems
    assert note.reason.startswith('4 of the 5 words have no phones in tier "phones"')
    grid = grid_of(said, words=said.words, phones=said.phones[:3])
    by_ear = praat_capt.annotate(said.sound, grid, phone_tier="words", only="vowel")
    assert [vowel.word for vowel in by_ear.vowels] == [*STRESSED]


def test_vowels_that_are_all_labelled_alike_are_normalised_if_they_differ(said):
    vowels = [phone for phone in said.phones if phone.label[0] in "AEIOU"]
    named, alike = (annotate(said, marks=marks).vowels for marks in (vowels, labelled(vowels, "v")))
    assert None not in [v.f1_lobanov for v in named]
    assert [(v.f1_lobanov, v.f2_nearey, v.outlier) for v in alike] == [
        (v.f1_lobanov, v.f2_nearey, None) for v in named
    ]


def test_a_run_that_measures_nothing_fails(study, said):
    path = study.add(text=TEXT).with_suffix(".TextGrid")
    grid = grid_of(said, marks=[Interval(said.sound.xmax - 0.1, said.sound.xmax, "17")])
    write_grid(grid, path)
    for _ in ("done", "up to date"):
        assert "Nothing was measured in 1 recording" in study.run(status=1)
    assert 'no vowel or stop was heard in "17"' in study.column("problems", "reason")[-1]
    study.add("b")
    assert "Nothing was measured in 1 recording, such as a" in study.run()
    with pytest.warns(UserWarning, match="nothing was measured"):
        praat_capt.annotate(said.sound, grid)
