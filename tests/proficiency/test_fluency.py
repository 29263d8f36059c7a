from dataclasses import replace

import pytest

from praat_capt.intervals import Interval
from praat_capt.settings import Settings
from praat_capt.tasks.proficiency import fluency, utterances
from praat_capt.textgrid import transcribe


def spoken(*script, start=1.0):
    """A string is a word's phones, 100 ms each (200 ms with a colon), and a number is a silence."""
    phones, words, time = [], [], start
    for item in script:
        if not isinstance(item, str):
            time += item
            continue
        first = time
        for label in item.split():
            length = 0.2 if label.endswith(":") else 0.1
            phones.append(Interval(time, time + length, label.rstrip(":")))
            time += length
        words.append(Interval(first, time, f"w{len(words)}"))
    return transcribe(phones, words)


def measure(transcription, **options):
    return fluency.measure(transcription, Settings.of(**options))


def test_every_measure_of_a_worked_example():
    result = measure(spoken("S IY1", 0.2, "M AA1: N", 0.4, "S UW1 N", 1.0, "N OW1"))
    assert (result.pauses, result.pause_s, result.mean_pause_s) == pytest.approx((2, 1.4, 0.7))
    assert (result.wpm, result.syllables_per_s) == pytest.approx((4 * 60 / 2.7, 4 / 2.7))
    assert (result.articulation_rate, result.mean_run_syllables) == pytest.approx((4 / 1.3, 4 / 3))
    assert (result.percent_v, result.npvi) == pytest.approx((100 * 5 / 11, 100 * 0.1 / 0.15))


def test_the_shortest_pause_can_be_set():
    assert measure(spoken("S IY1", 0.3, "M IY1"), pause_s=0.25).pauses == 1


def test_touching_vowels_are_two_syllables_but_one_vocalic_interval():
    result = measure(spoken("N IY1 AA2 N", "S IY1:"))
    assert (result.mean_run_syllables, result.npvi) == pytest.approx((3, 0))


def test_the_other_speakers_turn_is_no_pause_and_no_speaking_time():
    alone = spoken("S IY1", 5.0, "M IY1")
    result = measure(replace(alone, other_speech=(Interval(2, 5),)))
    assert (result.pauses, result.mean_pause_s) == (0, None)
    assert result.wpm == pytest.approx(2 * 60 / 0.4)


def test_a_filler_is_not_silence():
    hesitant = replace(spoken("S IY1", 1.0, "M IY1"), added=(Interval(1.3, 1.6),))
    assert measure(hesitant).pause_s == pytest.approx(0.6)


def test_without_words_there_is_no_word_rate():
    result = measure(transcribe(spoken("S IY1 M IY1").phones, source="recognised"))
    assert (result.wpm, result.syllables_per_s) == (None, pytest.approx(5))


def test_a_grid_that_marks_only_vowels_gives_only_what_its_words_show():
    full = spoken("S IY1 M", "M AA1 N", "S UW1 N", 0.5, "N OW1 Z")
    vowels = [phone for phone in full.phones if phone.kind == "vowel"]
    assert measure(transcribe(vowels)) == fluency.Fluency()
    result = measure(transcribe(vowels, full.words))
    assert (result.pauses, result.wpm) == (1, measure(full).wpm)
    assert (result.syllables_per_s, result.percent_v) == (None, None)


def test_pooling_weighs_by_time_and_skips_what_a_recording_lacks():
    slow, quick = spoken("S IY1", 1.6, "M IY1"), spoken("S IY1 M IY1")
    wordless = transcribe(quick.phones, source="recognised")
    pooled = fluency.pool([measure(slow), measure(wordless), fluency.Fluency()])
    assert (pooled.pauses, pooled.wpm, pooled.syllables_per_s) == pytest.approx((1, 60, 4 / 2.4))
    assert fluency.pool([]) == fluency.Fluency()


def sentence(words):
    return ["S IY1 M"] * words


def test_hesitations_do_not_split_a_short_sentence():
    (utterance,) = utterances.cut(spoken(*sentence(5), 2.5, *sentence(5), 1.0, *sentence(2)))
    assert utterance.label == " ".join(f"w{n}" for n in range(12))


def test_a_passage_is_cut_at_its_longest_pauses():
    script = [*sentence(6), 0.6, *sentence(6), 1.0, *sentence(14), 0.8, *sentence(10)]
    assert [len(item.label.split()) for item in utterances.cut(spoken(*script))] == [12, 14, 10]


def test_a_passage_of_short_sentences_is_cut_between_them_all():
    script = [*sentence(5), 1.0] * 8
    assert [len(item.label.split()) for item in utterances.cut(spoken(*script))] == [5] * 8


def test_speech_with_no_pause_is_still_cut_between_words():
    transcription = spoken(*sentence(300))
    cuts = utterances.cut(transcription)
    assert all(10 <= item.duration <= 20 for item in cuts)
    assert " ".join(item.label for item in cuts).split() == [w.label for w in transcription.words]


def test_a_long_silence_or_another_speakers_turn_ends_an_utterance():
    assert len(utterances.cut(spoken("S IY1", 6.0, "M IY1"))) == 2
    dialogue = replace(spoken("S IY1", 1.0, "M IY1"), other_speech=(Interval(1.3, 2.0),))
    assert [item.label for item in utterances.cut(dialogue)] == ["w0", "w1"]


def test_phones_alone_are_cut_too():
    (utterance,) = utterances.cut(transcribe(spoken("S IY1 M").phones, source="recognised"))
    assert (utterance.start, utterance.end, utterance.label) == (1.0, pytest.approx(1.3), "")


def test_a_name_said_first_and_a_long_aside_are_not_speaking_time():
    plain = spoken("S IY1", 3.0, "M IY1")
    result = measure(replace(plain, added=(Interval(0.1, 0.9), Interval(1.5, 4.0))))
    assert (result.pauses, result.wpm) == (0, pytest.approx(2 * 60 / 0.4))


def test_key_words_with_other_speech_between_them_give_no_fluency():
    keywords = replace(spoken("S IY1", 1.0, "M IY1"), added=(Interval(1.3, 2.1),))
    assert measure(keywords) == fluency.Fluency()
