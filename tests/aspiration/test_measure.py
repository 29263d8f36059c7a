from dataclasses import replace
from itertools import pairwise

import numpy as np
import parselmouth
import pytest

from praat_capt.errors import UsageError
from praat_capt.intervals import Interval
from praat_capt.recording import Recording
from praat_capt.settings import Settings
from praat_capt.tasks import aspiration
from praat_capt.textgrid import transcribe
from praat_capt.transcription import Phone, Transcription

BURST = 0.4


def result_of(sound, *phones, **settings):
    return aspiration.measure(Recording.open(sound), Transcription(phones), Settings.of(**settings))


def stop_of(sound, start=0.33, end=0.45, label="P", mark=None, **settings):
    (stop,) = result_of(sound, Phone(start, end, label, label, "stop", mark=mark), **settings).stops
    return stop


@pytest.mark.parametrize("f0", [110, 220, 300])
@pytest.mark.parametrize(
    ("vot_ms", "heard"),
    [
        (-110, "prevoiced"),
        (-50, "prevoiced"),
        (12, "unaspirated"),
        (60, "aspirated"),
        (130, "aspirated"),
    ],
)
def test_known_vot(klatt_stop, vot_ms, heard, f0):
    stop = stop_of(klatt_stop(vot_ms, f0), end=BURST + max(vot_ms, 10) / 1000)
    assert stop.burst == pytest.approx(BURST, abs=0.003)
    assert stop.vot_ms == pytest.approx(vot_ms, abs=10)
    assert stop.heard == stop.predicted == stop.interval.label == heard
    assert {stop.interval.start, stop.interval.end} == {stop.burst, stop.voicing}
    assert stop.f0 == pytest.approx(f0, rel=0.03)
    assert stop.closure_ms is None  # nothing shows when a closure starts after a pause


@pytest.mark.parametrize(
    ("start", "end"), [(0.02, 0.46), (0.4, 0.47), (0.43, 0.44), (0.43, 0.5), (0.3, 0.37)]
)
def test_boundaries_do_not_move_the_answer(klatt_stop, start, end):
    sound = klatt_stop(70)
    assert stop_of(sound, start, end).vot_ms == pytest.approx(stop_of(sound).vot_ms, abs=1)


def test_the_label_does_not_change_what_is_heard(klatt_stop):
    as_p, as_b = (stop_of(klatt_stop(35), label=label) for label in "PB")
    assert (as_p.vot_ms, as_p.heard, as_p.confidence) == (as_b.vot_ms, as_b.heard, as_b.confidence)


def test_gain_polarity_offset_rate_and_start_time_do_not_matter(klatt_stop):
    sound = klatt_stop(70)
    values = 0.01 - 0.02 * sound.resample(44100).values
    moved = stop_of(parselmouth.Sound(values, 44100, 100), 100.33, 100.45)
    assert moved.burst == pytest.approx(100 + BURST, abs=0.003)
    assert moved.vot_ms == pytest.approx(stop_of(sound).vot_ms, abs=2)


def test_closure(klatt_stop):
    stop = stop_of(klatt_stop(60, closure_s=0.09))
    assert stop.closure_ms == pytest.approx(90, abs=15)
    assert stop.closure_voicing < 0.2


def test_unbroken_voicing_is_a_lead_only_outside_english(klatt_stop):
    sound = klatt_stop(10, closure_s=0.08, voiced_closure=True)
    english, french = stop_of(sound, end=0.41), stop_of(sound, end=0.41, language="fr")
    assert (english.heard, english.closure_voicing) == ("unaspirated", 1)
    assert (french.heard, french.vot_ms) == ("prevoiced", -french.closure_ms)


def test_an_unreleased_stop_spans_its_phone_and_has_no_vot(klatt_stop):
    stop = stop_of(klatt_stop(None, closure_s=0.07))
    assert stop.interval == Interval(0.33, 0.45, "unreleased")
    assert (stop.burst, stop.voicing, stop.vot_ms, stop.f0, stop.vot_confidence) == (None,) * 5


@pytest.mark.parametrize("border", [0.34, 0.39, 0.42])
def test_the_one_burst_of_two_stops_is_the_second_one_s(klatt_stop, border):
    phones = transcribe([Interval(0.26, border, "K"), Interval(border, 0.46, "T")]).phones
    first, second = result_of(klatt_stop(60, closure_s=0.14), *phones).stops
    assert (first.heard, second.heard) == ("unreleased", "aspirated")
    assert first.interval.end <= second.interval.start
    assert second.closure_ms is None


def test_a_release_into_a_fricative_has_no_vot(klatt_stop):
    phones = transcribe([Interval(0.33, 0.42, "T"), Interval(0.42, 0.5, "S")]).phones
    (stop,) = result_of(klatt_stop(100), *phones).stops
    assert stop.interval.start == stop.burst == pytest.approx(BURST, abs=0.003)
    assert stop.vot_ms is None


@pytest.mark.parametrize(
    ("label", "burst", "voicing", "vot_ms"),
    [
        ("unaspirated", 0.39, 0.41, 20),
        ("prevoiced", 0.41, 0.39, -20),
        ("unreleased", None, None, None),
        ("ejective?", 0.39, 0.41, 20),
    ],
)
def test_a_correction_wins(klatt_stop, label, burst, voicing, vot_ms):
    mark = Interval(0.39, 0.41, label)
    stop = stop_of(klatt_stop(70), mark=mark)
    assert (stop.burst, stop.voicing, stop.vot_ms) == (burst, voicing, vot_ms)
    assert (stop.interval, stop.heard, stop.predicted) == (mark, label, "aspirated")
    assert stop.edited and stop.vot_confidence is None


def test_reading_the_tier_back_changes_nothing(speech):
    said = speech.transcription
    first = aspiration.measure(speech.recording, said, Settings()).stops
    marks = {stop.start: stop.interval for stop in first}
    marked = replace(said, phones=tuple(replace(p, mark=marks.get(p.start)) for p in said.phones))
    again = aspiration.measure(speech.recording, marked, Settings()).stops
    assert len(first) == sum(phone.kind == "stop" for phone in said.phones)
    assert [(s.interval, s.burst, s.vot_ms) for s in again] == [
        (s.interval, s.burst, s.vot_ms) for s in first
    ]


@pytest.mark.parametrize("seed", range(10))
def test_intervals_never_overlap_whatever_the_grid(speech, seed):
    rng = np.random.default_rng(seed)
    edges = np.cumsum([0, *rng.choice([0.001, 0.004, 0.02, 0.06, 0.2], 70)])
    spans = [
        Interval(a, b, rng.choice(["P", "D", "K", "AA1", "S", ""])) for a, b in pairwise(edges)
    ]
    said = transcribe([span for span in spans if span.end < speech.sound.xmax])
    phones = tuple(
        replace(p, mark=Interval(p.middle, p.end, "aspirated")) if rng.random() < 0.2 else p
        for p in said.phones
    )
    result = result_of(speech.sound, *phones, language=rng.choice(["en", "es"]))
    assert len(result.stops) + len(result.problems) == sum(p.kind == "stop" for p in phones)
    assert all(stop.interval.duration > 0 for stop in result.stops)
    assert all(a.interval.end <= b.interval.start for a, b in pairwise(result.stops))
    for stop in result.stops:
        if stop.vot_ms is not None:
            assert abs(stop.vot_ms) == pytest.approx(stop.interval.duration * 1000, abs=0.01)


@pytest.mark.parametrize(
    ("start", "end", "reason"),
    [(0.4, 0.401, "too short"), (0.3, 0.4, "silence"), (13, 13.1, "outside"), (0, 11, "over 10 s")],
)
def test_what_cannot_be_measured_is_a_problem(start, end, reason):
    silence = parselmouth.Sound(np.zeros(12 * 8000), 8000)
    result = result_of(silence, Phone(start, end, "P", "P", "stop"))
    assert not result.stops
    assert reason in result.problems[0].reason


def test_no_stops(speech):
    assert result_of(speech.sound) == aspiration.StopResult((), ())


def test_neither_the_encoder_nor_the_pitch_track_is_run(speech):
    recording = speech.recording
    assert aspiration.measure(recording, speech.transcription, Settings()).stops
    assert not {"frames", "pitch"} & set(vars(recording))


def test_other_languages_and_recognised_phones_have_no_expectations(speech):
    def expectations(said, **settings):
        stops = aspiration.measure(speech.recording, said, Settings.of(**settings)).stops
        return {stop.expected for stop in stops}

    assert "aspirated" in expectations(speech.transcription)
    assert expectations(speech.transcription, language="hi") == {None}
    assert expectations(replace(speech.transcription, source="recognised")) == {None}


def test_every_kind_of_stop_keeps_features_of_one_length(klatt_stop):
    sounds = klatt_stop(70), klatt_stop(-50), klatt_stop(None, closure_s=0.07)
    kept = np.stack([stop_of(sound, keep_features="release").features for sound in sounds])
    assert np.isfinite(kept).all()
    assert stop_of(sounds[0]).features is None


def test_an_unknown_model_is_refused():
    with pytest.raises(UsageError, match="no such aspiration model"):
        aspiration.check(Settings.of(aspiration_model="nonesuch"))


@pytest.mark.parametrize(("vot_ms", "heard"), [(12, "unaspirated"), (70, "aspirated")])
def test_an_s_before_the_stop_does_not_decide_what_is_heard(klatt_stop, vot_ms, heard):
    samples = klatt_stop(vot_ms).values[0].copy()
    hiss = np.diff(np.random.default_rng(0).normal(0, 0.02, 1923), 3)
    samples[3520:5440] += hiss  # 120 ms, and then a closure of 60
    stop = stop_of(parselmouth.Sound(samples, 16000), 0.34, BURST + vot_ms / 1000)
    assert stop.heard == heard


def with_bar(sound, start, end, level=0.1):
    """A voice bar between two times."""
    time, samples = sound.xs(), sound.values[0].copy()
    envelope = np.interp(time, [start, start + 0.005, end - 0.02, end], [0, level, level, 0])
    samples += envelope * (np.sin(2 * np.pi * 130 * time) + 0.4 * np.sin(2 * np.pi * 260 * time))
    return parselmouth.Sound(samples, 16000)


def test_voicing_starts_at_the_first_cycle_though_it_is_faint(klatt_stop):
    sound = klatt_stop(70)
    faint = with_bar(sound, BURST + 0.058, BURST + 0.1, level=0.17)
    assert stop_of(faint).vot_ms <= stop_of(sound).vot_ms - 4
    assert stop_of(sound).vot_ms == pytest.approx(72, abs=4)


@pytest.mark.parametrize(
    ("start", "end", "level"),
    [(0.08, 0.31, 0.1), (0.1, 0.4, 0.1), (0.3, 0.4, 0.012), (0.25, 0.36, 0.3)],
    ids=["dies early", "long", "faint", "loud"],
)
def test_any_voice_bar_in_the_phone_is_a_lead(klatt_stop, start, end, level):
    stop = stop_of(with_bar(klatt_stop(12), start, end, level), start, 0.415, language="th")
    assert stop.heard == "prevoiced"
    assert stop.lead_ms == -stop.vot_ms == pytest.approx((BURST - start) * 1000, abs=10)
    assert stop.lag_ms == pytest.approx(12, abs=6)


def test_a_murmur_that_ends_before_the_phone_is_no_lead(klatt_stop):
    stop = stop_of(with_bar(klatt_stop(12), 0.15, 0.29), 0.34, 0.415, language="th")
    assert (stop.heard, stop.lead_ms, stop.lag_ms) == ("unaspirated", None, stop.vot_ms)


@pytest.mark.parametrize(("voiced_until", "heard"), [(0.315, "unaspirated"), (0.38, "prevoiced")])
def test_a_closure_is_a_lead_if_most_of_it_is_voiced(klatt_stop, voiced_until, heard):
    sound = with_bar(klatt_stop(12, closure_s=0.12), 0.25, voiced_until)
    stop = stop_of(sound, 0.28, 0.415, language="fr")
    assert stop.heard == heard
    assert stop.vot_ms == pytest.approx(-120 if heard == "prevoiced" else 12, abs=15)


def test_a_voiced_closure_with_no_burst_is_a_lead_outside_english(klatt_stop):
    vowel = klatt_stop(None, closure_s=0.01).values[0, 2400:6000]
    sound = parselmouth.Sound(np.tile(vowel[:3200], 4), 16000)  # 26 whole periods each
    sound.values[0] *= np.interp(sound.xs(), [0.29, 0.32, 0.385, 0.43], [1, 0, 0, 1]) ** 2
    stop = stop_of(with_bar(sound, 0.28, 0.44), 0.31, 0.41, language="fr")
    assert (stop.heard, stop.vot_ms) == ("prevoiced", pytest.approx(-90, abs=20))


def test_a_breathy_voiced_stop_has_a_lead_and_a_lag(klatt_stop):
    stop = stop_of(with_bar(klatt_stop(80), 0.3, 0.5), 0.3, 0.48, language="hi")
    assert stop.heard == "prevoiced"
    assert (stop.lead_ms, stop.lag_ms) == pytest.approx((100, 80), abs=10)


@pytest.mark.parametrize("step_db", [10, 20])
def test_a_burst_is_not_put_inside_an_s(klatt_stop, step_db):
    samples = klatt_stop(30).values[0].copy()
    samples[6390:6700] *= 0.05  # a faint release, after an /s/ that ends in a sudden swell
    hiss = np.diff(np.random.default_rng(0).normal(0, 0.004, 2403), 3)
    samples[2900:5300] += hiss * np.where(np.arange(2400) < 1900, 1, 10 ** (step_db / 20))
    stop = stop_of(parselmouth.Sound(samples, 16000), 0.31, 0.42)
    assert stop.burst > 0.38


def test_the_case_of_a_voice_bar_that_dies(shared_data):
    case = shared_data.parent / "cases" / "prevoicing_with_gap" / "a.wav"
    stop = stop_of(case, 0.3, 0.635, language="th")
    assert (stop.heard, stop.vot_ms) == ("prevoiced", pytest.approx(-320, abs=10))


def relabelled(sound, label, *phone):
    plain = stop_of(sound, *phone)
    mark = replace(plain.interval, label=label)
    return plain, result_of(sound, Phone(*phone, "B", "B", "stop", mark=mark))


def test_a_lag_relabelled_prevoiced_gets_the_lead_that_is_there(klatt_stop):
    sound = klatt_stop(30, closure_s=0.1, voiced_closure=True)
    plain, result = relabelled(sound, "prevoiced", 0.3, 0.43)
    assert plain.vot_ms > 0 and result.stops[0].burst == plain.burst and not result.problems
    assert result.stops[0].vot_ms == pytest.approx(-100, abs=15)


def test_without_a_lead_to_find_the_user_is_asked(klatt_stop):
    plain, result = relabelled(klatt_stop(54), "prevoiced", 0.33, 0.45)
    assert (result.stops[0].burst, result.stops[0].vot_ms) == (plain.burst, None)
    assert "move its interval" in result.problems[0].reason


def test_a_lead_relabelled_unaspirated_gets_its_lag(klatt_stop):
    plain, result = relabelled(klatt_stop(-110), "unaspirated", 0.28, 0.41)
    assert result.stops[0].vot_ms == pytest.approx(8, abs=6) and plain.vot_ms < -90


def test_mains_hum_does_not_voice_a_closure(klatt_stop):
    sound = klatt_stop(12, closure_s=0.1).copy()
    sound.values[0] += 0.05 * np.sin(2 * np.pi * 50 * sound.xs())
    stop = stop_of(sound, 0.3, 0.415, language="fr")
    assert stop.heard == "unaspirated" and stop.closure_voicing < 0.3


def with_earlier_transient(sound, before_ms, level):
    samples, start = sound.values[0].copy(), 6400 - 16 * before_ms
    samples[start : start + 48] += level * samples[6400:6448] * np.hanning(96)[48:]
    return parselmouth.Sound(samples, 16000)


@pytest.mark.parametrize(("before_ms", "level"), [(12, 0.04), (18, 0.07), (18, 1), (24, 0.35)])
def test_of_two_transients_the_first_is_the_burst(klatt_stop, before_ms, level):
    stop = stop_of(with_earlier_transient(klatt_stop(30), before_ms, level), 0.31, 0.43, "K")
    assert stop.burst == pytest.approx(BURST - before_ms / 1000, abs=0.003)
    assert stop.vot_confidence < stop_of(klatt_stop(30), 0.31, 0.43, "K").vot_confidence


def test_a_click_early_in_the_closure_is_no_burst(klatt_stop):
    stop = stop_of(with_earlier_transient(klatt_stop(30), 45, 0.3), 0.31, 0.43, "K")
    assert stop.burst == pytest.approx(BURST, abs=0.003)
