from dataclasses import replace
from pathlib import Path

import numpy as np
import parselmouth
import pytest

import praat_capt
from praat_capt.inference import segments
from praat_capt.intervals import Interval
from praat_capt.recording import Recording
from praat_capt.settings import Settings
from praat_capt.tasks import proficiency
from praat_capt.tasks.proficiency import ProficiencyResult, Utterance, WordScore
from praat_capt.tasks.proficiency.fluency import Fluency
from praat_capt.tasks.proficiency.rating import with_mark

EXAMPLE = Path(__file__).parents[2] / "examples" / "day-out.flac"
TEXT = EXAMPLE.with_suffix(".txt").read_text("utf-8")


def summary(sound, text=TEXT):
    return praat_capt.annotate(sound, text=text, only="proficiency").speakers[0].summary


@pytest.fixture(scope="module")
def sound():
    return parselmouth.Sound(str(EXAMPLE))


@pytest.fixture(scope="module")
def clean(sound):
    return summary(sound)


def test_a_native_voice_scores_high(clean):
    assert clean.total > 8.5
    assert (clean.completeness, clean.level) == (10, "5")


def test_a_faint_sound_after_a_pause_is_not_read_from_its_neighbour(sound):
    said = praat_capt.annotate(sound, text=TEXT, only="proficiency").speakers[0].transcription
    starts, ends = segments.edges(said.phones, 0)
    first = [n for n, phone in enumerate(said.phones) if phone.after and not phone.before]
    assert {said.phones[n].target for n in first} >= {"HH", "DH"}
    assert max(ends[n] - starts[n + 1] for n in first) < 0.011


@pytest.mark.parametrize(
    "change",
    [
        lambda s: parselmouth.Sound(s.values / 100, s.sampling_frequency),
        lambda s: s.resample(44100),
        lambda s: parselmouth.Sound(np.pad(s.values[0], 77777), s.sampling_frequency),
    ],
    ids=["quiet", "resampled", "silence round it"],
)
def test_the_score_depends_on_the_speech_alone(sound, clean, change):
    assert summary(change(sound)).total == pytest.approx(clean.total, abs=0.2)


def test_wrong_words_lower_accuracy_and_are_flagged(sound, clean):
    words = TEXT.split()
    longest = sorted(range(len(words)), key=lambda n: len(words[n]))[-4:]
    changed = " ".join("zoom" if n in longest else word for n, word in enumerate(words))
    result = praat_capt.annotate(sound, text=changed)
    assert result.speakers[0].summary.accuracy < clean.accuracy - 0.4
    assert all(word.flagged for word in result.words if word.word == "zoom" and word.start)


def test_unread_words_lower_completeness_but_not_accuracy(sound, clean):
    more = "Afterwards everybody went straight home through the village to sleep."
    result = summary(sound, f"{TEXT} {more}")
    read = len(TEXT.split())
    assert result.completeness == pytest.approx(10 * read / (read + 10), abs=0.01)
    assert result.accuracy == pytest.approx(clean.accuracy, abs=0.1)


def _chords(times):
    notes = 220 * 2 ** (np.array([0, 4, 7, 5, 9, 2])[(times * 2).astype(int) % 6] / 12)
    return sum(np.sin(2 * np.pi * notes * step * times) / step for step in (1, 1.25, 1.5, 2, 3))


@pytest.mark.parametrize(
    "make",
    [np.zeros_like, lambda times: np.random.default_rng(0).normal(size=len(times)), _chords],
    ids=["silence", "noise", "music"],
)
def test_what_is_not_speech_gets_no_score(speech, make):
    sound = parselmouth.Sound(
        0.1 * make(np.arange(round(speech.sound.duration * 16000)) / 16000), 16000
    )
    result = proficiency.measure(Recording.open(sound), speech.transcription, Settings())
    assert result.utterances == ()
    assert {word.score for word in result.words} == {None}
    assert "no speech" in result.problems[0].reason


def test_a_doubtful_syllable_is_scored_only_where_a_text_vouches_for_it(speech, monkeypatch):
    monkeypatch.setattr(proficiency.scoring, "speech_share", lambda *_: 0.85)
    short = replace(speech.transcription, phones=speech.transcription.phones[:4])
    for source, count in (("aligned", 1), ("recognised", 0)):
        result = proficiency.measure(speech.recording, replace(short, source=source), Settings())
        assert len(result.utterances) == count


def test_a_grid_with_only_vowels_is_scored_from_the_sound(sound):
    whole = praat_capt.annotate(sound, text=TEXT).speakers[0].transcription
    vowels = tuple(replace(p, word=None) for p in whole.phones if p.kind == "vowel")
    sparse = replace(whole, phones=vowels, words=(), source="given")
    result = proficiency.measure(Recording.open(sound), sparse, Settings())
    assert proficiency.summarise([result]).total > 8
    assert {phone.score for phone in result.phones} == {None}


@pytest.mark.parametrize(
    ("label", "total", "level"),
    [
        ("3.2", 3.2, "2"),
        ("9,5", 9.5, "5"),
        ("7/10", 7, "4"),
        ("level 2", None, "2"),
        ("B1", None, "B1"),
    ],
)
def test_a_users_label_wins(label, total, level):
    marked = with_mark(Utterance(0, 1, "", total=6.0, level="3", label="6.0", band=True), label)
    assert (marked.total, marked.level, marked.label, marked.edited) == (total, level, label, True)


def test_a_label_that_is_no_score_is_pointed_out(speech):
    marked = replace(speech.transcription, utterance_marks=(Interval(0, 2, "11"),))
    result = proficiency.measure(speech.recording, marked, Settings())
    assert (result.utterances[-1].total, result.utterances[-1].level) == (None, "11")
    assert "no score from 0 to 10" in result.problems[0].reason


def test_summaries_weigh_by_length_and_pool_exactly():
    def result(seconds, total, words, completeness):
        utterance = Utterance(0, seconds, "", total=total, level="1", band=True)
        word = WordScore("", None, None, None)
        return ProficiencyResult((), (word,) * words, (utterance,), Fluency(), completeness, ())

    results = [result(1, 4.0, 2, 10.0), result(3, 8.0, 8, 5.0)]
    whole = proficiency.summarise(results)
    assert (whole.total, whole.completeness, whole.level, whole.accuracy) == (7, 6, "4", None)
    assert proficiency.pool([proficiency.summarise([one]) for one in results]) == whole
