"""Measure and classify one speaker's stops."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from praat_capt.acoustics.bursts import ONSET_S, voice_quality
from praat_capt.acoustics.voice_bar import first_voiced, voiced_share
from praat_capt.errors import Problem
from praat_capt.inference.models import Model, load_model
from praat_capt.intervals import TOLERANCE_S, Interval
from praat_capt.phones import ASPIRATED, PREVOICED, UNASPIRATED, UNRELEASED
from praat_capt.recording import Recording
from praat_capt.settings import Settings
from praat_capt.tasks.aspiration.convention import convention_of, cues_of
from praat_capt.tasks.aspiration.features import FEATURE_SETS, RELEASE, release_features
from praat_capt.tasks.aspiration.records import MarkedLandmark, Stop, StopResult
from praat_capt.tasks.aspiration.timing import StopTiming, time_stops
from praat_capt.transcription import Transcription

FEATURE_SET_NAMES = (RELEASE, *FEATURE_SETS)

_NEAR_BURST_S = 0.025
_SAME_EDGE_S = 0.005
"""Another model may put an edge this far from where the user left it."""

_NO_LEAD = (
    "a stop that you labelled prevoiced has no VOT, as no voicing was found before its burst; "
    "move its interval to run from the start of voicing to the burst"
)
_MEASURES = (
    "vot_ms",
    "confidence",
    "closure_ms",
    "f0",
    "h1_h2",
    "closure_voicing",
    "vot_confidence",
    "lead_ms",
    "lag_ms",
)


def check(settings: Settings) -> None:
    """Refuse a bad aspiration model before any recording is read."""
    convention_of(_classifier(settings).card)


def timings(
    recording: Recording, transcription: Transcription, settings: Settings
) -> Iterator[tuple[int, StopTiming | Problem]]:
    """Each stop's index among the phones and its timing, in the aspiration model's convention."""
    network, convention = load_model("vot", "capt"), convention_of(_classifier(settings).card)
    return time_stops(recording, transcription, network, settings.language, convention)


def measure(recording: Recording, transcription: Transcription, settings: Settings) -> StopResult:
    """Every stop's record, in time order. Their tier intervals never overlap."""
    classifier = _classifier(settings)
    stops, phones, releases, only_marked, problems = [], [], [], [], []
    for index, timing in timings(recording, transcription, settings):
        phone, stop = transcription.phones[index], _unmeasured(transcription, index, settings)
        if isinstance(timing, StopTiming):
            stop = _measured(stop, recording, timing, phone.mark)
            stops.append(_with_marked_landmarks(stop, timing) if settings.keep_features else stop)
            if stop.heard.strip().lower() == PREVOICED and stop.voicing is None:
                problems.append(Problem(stop.start, stop.end, _NO_LEAD))
            phones.append(phone)
            span_ms = timing.span.duration * 1000
            releases.append(release_features(timing.frames, timing.heard, span_ms))
        elif phone.mark and phone.mark.label:
            only_marked.append(_marked(stop, phone.mark))
        else:
            problems.append(timing)

    def examples(name: str, card_settings: dict[str, Any]) -> Sequence[np.ndarray]:
        if name == RELEASE:
            return releases
        return FEATURE_SETS[name](recording, transcription, phones, card_settings)

    card = classifier.card
    rows = classifier.probabilities(examples(card.features, card.settings))
    for n, row in enumerate(rows):
        stops[n] = _rounded(_classified(stops[n], card.labels, row))
    if settings.keep_features in FEATURE_SET_NAMES:
        kept = examples(settings.keep_features, {})
        stops = [replace(stop, features=row) for stop, row in zip(stops, kept, strict=True)]
    in_order = sorted([*stops, *map(_rounded, only_marked)], key=lambda stop: stop.interval.start)
    return StopResult(tuple(in_order), tuple(reversed(problems)))


def _classifier(settings: Settings) -> Model:
    return load_model("aspiration", settings.model("aspiration"), feature_sets=FEATURE_SET_NAMES)


def _unmeasured(transcription: Transcription, index: int, settings: Settings) -> Stop:
    phone = transcription.phones[index]
    expected = settings.language.expected_of_stop
    return Stop(
        word=transcription.word_of(phone),
        start=phone.start,
        end=phone.end,
        label=phone.label,
        target=transcription.target_of(phone),
        expected=expected(transcription, index) if transcription.has_text else None,
        overlap=phone.overlap,
        interval=Interval(phone.start, phone.end),
    )


def _measured(stop: Stop, recording: Recording, timing: StopTiming, mark: Interval | None) -> Stop:
    found = timing.landmarks
    if found.burst is None:
        kind, confidence = UNRELEASED, 1 - found.released
    elif found.lead is not None:
        kind, confidence = PREVOICED, found.released * found.prevoiced
    else:
        kind, confidence = UNASPIRATED, found.released * (1 - found.prevoiced)
    voicing = found.vowel if found.lead is None else found.lead
    stop = replace(
        stop,
        burst=timing.seconds(found.burst),
        voicing=timing.seconds(voicing),
        heard=kind,
        predicted=kind,
        confidence=confidence,
        vot_confidence=None if voicing is None else found.confidence,
        interval=Interval(timing.span.start, timing.span.end, kind),
    )
    if mark and not mark.label:
        stop = _timed_by_hand(stop, mark)
    if mark and _is_only_relabelled(stop, mark):
        stop = _relabelled(stop, mark, timing)
    else:
        stop = _marked(stop, mark) if mark and mark.label else _with_vot(stop)
    return _with_surroundings(stop, recording, timing)


def _is_only_relabelled(stop: Stop, mark: Interval) -> bool:
    """Whether a lag is now called a lead, or the reverse, while its interval stayed as it was."""
    kind = mark.label.strip().lower()
    if stop.burst is None or kind not in (PREVOICED, ASPIRATED, UNASPIRATED):
        return False
    moved = max(abs(mark.start - stop.interval.start), abs(mark.end - stop.interval.end))
    return (kind == PREVOICED) != (stop.heard == PREVOICED) and moved < _SAME_EDGE_S


def _relabelled(stop: Stop, mark: Interval, timing: StopTiming) -> Stop:
    """The burst stands, and the voicing is looked for on its other side."""
    found = timing.landmarks
    assert found.burst is not None
    onset = found.vowel
    if stop.heard != PREVOICED:
        closed = timing.closed or max(round((stop.start - timing.origin) * 1000), 0)
        onset = first_voiced(timing.frames, closed, found.burst)
    stop = replace(stop, voicing=timing.seconds(onset), vot_confidence=None)
    return _with_vot(replace(stop, heard=mark.label, edited=True, interval=mark))


def _marked(stop: Stop, mark: Interval) -> Stop:
    """Take the times from the user's interval, unless it only repeats what was measured."""
    kind = mark.label.strip().lower()
    if kind in (ASPIRATED, UNASPIRATED):
        kind = UNASPIRATED
    elif kind not in (PREVOICED, UNRELEASED):  # a label of their own says nothing of the sign
        kind = stop.heard
    moved = max(abs(mark.start - stop.interval.start), abs(mark.end - stop.interval.end))
    if moved > TOLERANCE_S or kind != stop.heard:
        burst, voicing = (mark.end, mark.start) if kind == PREVOICED else (mark.start, mark.end)
        stop = replace(stop, burst=burst, voicing=voicing, vot_confidence=None)
        if mark.label.strip().lower() == UNRELEASED:
            stop = replace(stop, burst=None, voicing=None)
    return _with_vot(replace(stop, heard=mark.label, edited=True, interval=mark))


def _timed_by_hand(stop: Stop, vot: Interval) -> Stop:
    """The user's times, with the model's class. An interval round the burst only points to it."""
    burst = vot.start if stop.burst is None else stop.burst
    if min(burst - vot.start, vot.end - burst) > _NEAR_BURST_S:
        return stop
    leads = burst > vot.middle and (stop.heard == PREVOICED or burst > vot.start + _NEAR_BURST_S)
    return replace(
        stop,
        burst=vot.end if leads else vot.start,
        voicing=vot.start if leads else vot.end,
        heard=PREVOICED if leads else "",
        predicted=PREVOICED if leads else UNASPIRATED,
        vot_confidence=None,
        edited=True,
        interval=replace(vot, label=PREVOICED if leads else UNASPIRATED),
    )


def _with_vot(stop: Stop) -> Stop:
    if stop.burst is None or stop.voicing is None:
        return stop
    vot_ms = (stop.voicing - stop.burst) * 1000
    if vot_ms < 0:
        return replace(stop, vot_ms=vot_ms, lead_ms=-vot_ms)
    return replace(stop, vot_ms=vot_ms, lag_ms=vot_ms)


def _with_marked_landmarks(stop: Stop, timing: StopTiming) -> Stop:
    """What `train` learns a lab's boundaries from: voicing only where the signs agree."""
    heard = timing.heard
    if not stop.edited or stop.burst is None or stop.voicing is None or heard.burst is None:
        return stop
    times = {"burst": stop.burst}
    if (heard.lead is not None) == bool(stop.lead_ms):
        times["lead" if stop.lead_ms else "vowel"] = stop.voicing
    marked = {
        name: MarkedLandmark(
            cues_of(timing.frames, heard, name), (time - timing.origin) * 1000 - at
        )
        for name, time in times.items()
        if (at := getattr(heard, name)) is not None
    }
    return replace(stop, marked_landmarks=marked)


def _rounded(stop: Stop) -> Stop:
    values = {name: getattr(stop, name) for name in _MEASURES}
    return replace(stop, **{name: value and round(value, 3) for name, value in values.items()})


def _with_surroundings(stop: Stop, recording: Recording, timing: StopTiming) -> Stop:
    """The closure that ends at the stop's burst, and the vowel that starts after it."""
    if stop.burst is None:
        return stop
    closed = timing.seconds(timing.closed)
    if timing.closed is not None and closed is not None and closed < stop.burst:
        burst = min(round((stop.burst - timing.origin) * 1000), len(timing.frames.click))
        stop = replace(
            stop,
            closure_ms=(stop.burst - closed) * 1000,
            closure_voicing=voiced_share(timing.frames, timing.closed, burst),
        )
    vowel, pulse = map(timing.seconds, (timing.landmarks.vowel, timing.landmarks.pulse))
    if not stop.lead_ms:
        vowel, pulse = stop.voicing, pulse if stop.voicing == vowel else stop.voicing
    elif (lag_end := timing.seconds(timing.lag_end)) is not None and stop.burst is not None:
        stop = replace(stop, lag_ms=max(lag_end - stop.burst, 0) * 1000)
    stop = replace(stop, vowel_onset=vowel)
    if pulse is None:
        return stop
    f0, h1_h2 = voice_quality(recording.samples(pulse, pulse + ONSET_S))
    return replace(stop, f0=f0, h1_h2=h1_h2)


def _classified(stop: Stop, labels: Sequence[str], probabilities: np.ndarray) -> Stop:
    """A model with our labels leaves prevoiced or unreleased stops alone if it never saw one."""
    predicted, confidence = labels[int(probabilities.argmax())], float(probabilities.max())
    ours = set(labels) <= {ASPIRATED, UNASPIRATED, PREVOICED, UNRELEASED}
    if ours and stop.predicted != UNASPIRATED and stop.predicted not in labels:
        return stop
    if set(labels) <= {ASPIRATED, UNASPIRATED}:
        confidence *= stop.confidence or 0
    stop = replace(stop, predicted=predicted, confidence=confidence)
    if stop.edited and stop.heard:
        return stop
    return replace(stop, heard=predicted, interval=replace(stop.interval, label=predicted))
