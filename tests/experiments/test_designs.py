import random
from collections import Counter
from dataclasses import replace

import pytest

from praat_capt.errors import CaptError
from praat_capt.files import read_table
from praat_capt.intervals import Interval
from praat_capt.phones.dictionary import in_cmudict
from praat_capt.pipeline import Take
from praat_capt.research.experiments import choice, dictation, phrases
from praat_capt.research.experiments.design import PRACTICE, is_overlapped
from praat_capt.research.experiments.dictation import words_right
from praat_capt.speakers import Speaker
from praat_capt.transcription import Transcription

STORY = """the old ferry left the harbour at dawn with a cargo of apples and two sleepy goats
when the wind rose the captain tied a rope to the mast and sang to her crew about home"""
VOICED = {"P": "B", "T": "D", "K": "G", "F": "V", "S": "Z", "CH": "JH"}


def take(speaker, text, group=""):
    words = tuple(Interval(n, n + 1, word) for n, word in enumerate(text.split()))
    return Take(None, Transcription((), words), Speaker(speaker, group=group), speaker)


def test_the_word_sets_differ_in_vowel_and_coda_voicing_only():
    for row in read_table(choice.WORD_SETS, ["vowel_a"]):
        frames = set()
        for column in ("voiceless_a", "voiced_a", "voiceless_b", "voiced_b"):
            ways = [
                [phone.rstrip("012") for phone in way] for way in in_cmudict(row[column].lower())
            ]
            vowel = row[f"vowel_{column[-1]}"]
            for phones in [way for way in ways if vowel in way][:1] or ways[:1]:
                assert vowel in phones, row[column]
                assert (phones[-1] in VOICED) == column.startswith("voiceless"), row[column]
                rest = [phone for phone in phones[:-1] if phone != vowel]
                frames.add((*rest, VOICED.get(phones[-1], phones[-1])))
        assert len(frames) == 1, row


def test_the_thesis_words_have_sets():
    words = "pat pet sit seat said sad should shooed pot pod pick pig"
    assert set(words.split()) <= set(choice.read_word_sets(choice.WORD_SETS))


def test_a_word_set_cannot_carry_praat_syntax(tmp_path):
    path = tmp_path / "sets.csv"
    path.write_text(choice.WORD_SETS.read_text().splitlines()[0] + "\na,\\FIx,b|c,e,d,f\n")
    with pytest.raises(CaptError, match="line 2"):
        choice.read_word_sets(path)


def test_readers_of_one_text_share_its_phrases_despite_slips():
    takes = [take("a", STORY), take("b", STORY.replace("old ", "")), take("c", "one two three")]
    chosen = phrases.choose(takes)
    assert [word for phrase in chosen for word in phrase] == f"{STORY} one two three".split()
    assert all(2 <= len(phrase) <= 6 for phrase in chosen)
    assert [phrase for phrase, _ in phrases.find(takes[1], set(chosen))] == chosen[1:-1]


def test_the_papers_dictation_gives_each_speaker_twice_and_each_phrase_once():
    given = [(f"a{n}", f"b{n}") for n in range(56)]
    text = " ".join(word for phrase in given for word in phrase)
    takes = [take(f"s{n}", text) for n in range(28)] + [take("us", "good day", "Native")]
    design = dictation.design(takes, [*given, ("good", "day")], None, True, 28, random.Random(1))
    for practice, *order in design.orders:
        assert (practice.role, practice.take.speaker.name) == (PRACTICE, "us")
        for half, its_phrases in ((order[:28], given[:28]), (order[28:], given[28:])):
            assert len({item.take.speaker.name for item in half}) == 28
            assert {tuple(item.text.split()) for item in half} == set(its_phrases)
    assert len(Counter(item.name for order in design.orders for item in order[1:])) > 0.9 * 28 * 56
    assert design.notes == []


def test_with_few_phrases_the_speakers_take_turns():
    takes = [take(f"s{n}", STORY) for n in range(20)]
    design = dictation.design(takes, [], "s0", True, 10, random.Random(0))
    assert all(len({item.text for item in order}) == len(order) for order in design.orders)
    heard = Counter(item.take.speaker.name for order in design.orders for item in order[1:])
    assert len(heard) == 20
    assert max(heard.values()) - min(heard.values()) <= 1


@pytest.mark.parametrize(
    ("said", "typed", "right"),
    [
        ("don't bother us again", " Don’t BOTHER us, again!", 4),
        ("two of his cousins", "2 of his cousin", 3),
        ("twenty one days", "21 days", 3),
        ("well known here", "well-known hear", 3),
        ("shouting wolf wolf", "shouting wolf", 2),
        ("his flocks", "his his his", 1),
        ("the ship", "the sheep", 1),
        ("in the air", "", 0),
    ],
)
def test_whole_words_count(said, typed, right):
    assert words_right(said, typed) == (right, len(said.split()))


def test_a_span_is_overlapped_only_where_it_shares_time_with_another_speaker():
    others = (Interval(1, 2), Interval(4, 5))
    spoken = replace(take("a", ""), transcription=Transcription((), (), other_speech=others))
    spans = [(0, 1), (0, 1.1), (2, 4), (1.9, 3), (3, 6), (5, 6)]
    overlapped = [is_overlapped(spoken, Interval(*span)) for span in spans]
    assert overlapped == [False, True, False, True, True, False]
