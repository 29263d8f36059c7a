from dataclasses import replace
from itertools import pairwise

import numpy as np
import parselmouth
import pytest
from scipy.signal import butter, lfilter, sosfilt

import praat_capt
from praat_capt import boundaries
from praat_capt.intervals import Interval
from praat_capt.languages import language_of
from praat_capt.phones.manners import manners_of
from praat_capt.recording import Recording
from praat_capt.textgrid import transcribe

RATE = 16_000
JOINS = (0.3, 0.437, 0.713, 0.841, 1.102, 1.249)
LABELS = ("s", "a", "m", "i", "ʃ")


def voice(*formants):
    samples = (np.arange(2 * RATE) % 100 == 0).astype(float)
    samples = lfilter([1], [1, -0.9], samples - samples.mean())
    for hertz in formants:
        samples = lfilter([1], [1, -1.96 * np.cos(2 * np.pi * hertz / RATE), 0.9604], samples)
    return samples


@pytest.fixture(scope="module")
def spliced():
    """[samiʃ], with joins that are known."""
    noise = np.random.default_rng(0).standard_normal(2 * RATE)
    s, sh = (
        sosfilt(butter(4, hertz, "high", fs=RATE, output="sos"), noise) for hertz in (4500, 2400)
    )
    sounds = s, voice(700, 1200, 2600, 3500), voice(250, 1100), voice(330, 2200, 2900, 3600), sh
    samples = 1e-4 * noise
    for sound, level, times in zip(sounds, (0.3, 1, 0.3, 0.8, 0.3), pairwise(JOINS), strict=True):
        part = slice(*(round(time * RATE) for time in times))
        samples[part] += 0.1 * level * sound[part] / sound.std()
    return Recording.open(parselmouth.Sound(samples, RATE))


def said(edges, labels=LABELS, words=(), source="given"):
    phones = [Interval(*times, label) for times, label in zip(pairwise(edges), labels, strict=True)]
    return transcribe(phones, words, phone_set="ipa", language=language_of("und"), source=source)


def edges_of(transcription):
    return [transcription.phones[0].start, *(phone.end for phone in transcription.phones)]


@pytest.mark.parametrize(
    ("source", "errors_ms"),
    [
        ("given", (-20, 25, -30, -15, 20, -25)),
        ("given", (0, 0, 0, 0, 0, 0)),
        ("aligned", (-100, 20, -90, 30, 110, 150)),
    ],
)
def test_boundaries_go_to_the_joins(spliced, source, errors_ms):
    guessed = said(np.add(JOINS, np.divide(errors_ms, 1000)).tolist(), source=source)
    found = edges_of(boundaries.on_landmarks(spliced, guessed))
    assert found[1:-1] == pytest.approx(JOINS[1:-1], abs=0.007)
    assert found == pytest.approx(JOINS, abs=0.015)
    assert found == [round(time, 3) for time in found]


def test_a_vowel_marked_alone_does_not_take_in_its_neighbours(spliced):
    found = boundaries.on_landmarks(spliced, said((0.86, 1.08), "i"))
    assert edges_of(found) == pytest.approx(JOINS[3:5], abs=0.012)


def test_a_given_word_keeps_its_edges(spliced):
    words = [Interval(0.15, 0.73217, "sa"), Interval(0.73217, 1.27, "mish")]
    guessed = said((0.28, 0.42, 0.73217, 0.86, 1.08, 1.27), words=words, source="aligned")
    found = boundaries.on_landmarks(spliced, guessed, words)
    assert found.words == tuple(words)
    assert edges_of(found)[2::3] == [0.73217, 1.27]
    assert edges_of(found)[3:5] == pytest.approx(JOINS[3:5], abs=0.007)


@pytest.mark.parametrize("seed", range(4))
def test_no_phone_is_lost_however_wrong_the_tier(spliced, seed):
    rng = np.random.default_rng(seed)
    edges = np.cumsum(rng.choice([0.0004, 0.003, 0.021, 0.25], 40)) - 0.1
    guessed = said(edges.tolist(), rng.choice([*LABELS, "t", "?!"], 39).tolist())
    found = boundaries.on_landmarks(
        spliced, replace(guessed, source=("given", "aligned")[seed % 2])
    )
    for old, new in zip(guessed.phones, found.phones, strict=True):
        assert new.duration >= min(old.duration, 0.03 if old.kind == "vowel" else 0.016) - 1e-8
    assert all(one.end == other.start for one, other in pairwise(found.phones))


@pytest.mark.parametrize(
    ("symbol", "manners"),
    [
        ("aːɪ", ("vowel", "vowel")),
        ("tʰ", ("voiceless stop", "voiceless stop")),
        ("kw", ("voiceless stop", "voiceless stop")),
        ("t͡ʃ", ("affricate", "affricate")),
        ("mb", ("nasal", "voiced stop")),
        ("i̯", ("front glide", "front glide")),
        ("", ("unknown", "unknown")),
    ],
)
def test_a_symbol_gives_its_manners(symbol, manners):
    assert manners_of(symbol) == manners


@pytest.mark.parametrize("labels", ["text", "refine"])
def test_a_vowel_after_a_stop_starts_where_its_vot_ends(speech, labels):
    options = (
        {"text": speech.text} if labels == "text" else {"textgrid": speech.textgrid, "refine": True}
    )
    result = praat_capt.annotate(speech.sound, **options)
    starts = {vowel.start for vowel in result.vowels}
    stops = [stop for stop in result.stops if stop.end in starts and (stop.vot_ms or 0) > 0]
    assert len(stops) >= 5
    assert [stop.interval.end for stop in stops] == [stop.end for stop in stops]


def test_the_tiers_do_not_depend_on_the_tasks_or_on_being_read_back(speech):
    whole = praat_capt.annotate(speech.sound, text=speech.text)
    assert praat_capt.annotate(speech.sound, text=speech.text, only="vowel").vowels == whole.vowels
    again = praat_capt.annotate(speech.sound, whole.to_parselmouth(), overwrite=True)
    assert (again.vowels, again.stops, again.phones) == (whole.vowels, whole.stops, whole.phones)


@pytest.mark.parametrize(
    ("onset", "edges"),
    [(0.12, [0.12, 0.15]), (0.14, [0.14, 0.16]), (0.17, [0.1, 0.15])],
    ids=["voiced", "mostly devoiced", "devoiced"],
)
def test_a_vowel_starts_with_its_voice_if_it_has_any(onset, edges):
    found = boundaries.with_vowels_from(said((0, 0.1, 0.15, 0.25), "kan"), {0: onset})
    assert edges_of(found) == [0, *edges, 0.25]
