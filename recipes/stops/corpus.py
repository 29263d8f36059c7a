"""Real stops from aligned corpora, labelled first by the detector and then by a network."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from praat_capt.acoustics.burst_frames import HOP, BurstFrames, burst_frames
from praat_capt.acoustics.bursts import detect, voicing_onset
from praat_capt.inference.models import Model
from praat_capt.languages.english.stops import expected
from praat_capt.recording import Recording
from praat_capt.tasks.aspiration.decoding import STRIDE, BurstSearch, Landmarks, find_landmarks
from praat_capt.transcription import Phone
from recipes.corpora.manifest import CorpusRecording
from recipes.corpora.speech import transcription
from recipes.stops.tokens import StopClip

_MARGIN = 240
_SONORANTS = ("L", "R", "W", "Y")
_VOICELESS = ("", "P", "T", "K", "F", "TH", "S", "SH", "CH", "HH")
_WITH_BURSTS = ("P", "T", "K", "B", "D", "G", "CH", "JH", "DH", "TH")
_SHARP_RISE_DB = 9
_SURE = 0.7


@dataclass(frozen=True)
class CorpusStop:
    """A clip in which the phone starts at `_MARGIN` ms."""

    samples: np.ndarray
    speaker: str
    phone: Phone
    prevocalic: bool
    native: bool
    expected: str | None

    @property
    def search(self) -> BurstSearch:
        """Keeps clear of the neighbours' bursts."""
        end = _MARGIN + round(self.phone.duration * 1000)
        earliest = _MARGIN - (0 if self.phone.before in _WITH_BURSTS else 40)
        return BurstSearch(_MARGIN, end, earliest, end + (70 if self.prevocalic else 0))

    @property
    def may_be_prevoiced(self) -> bool:
        """Voicing that only carries on from the previous sound is no prevoicing."""
        return self.phone.target not in _VOICELESS and self.phone.before in _VOICELESS

    def frames(self) -> BurstFrames:
        return burst_frames(self.samples.astype(np.float32))

    def token(self, burst: int | None = None, vowel: int | None = None) -> StopClip:
        search = self.search
        known = not self.may_be_prevoiced
        return StopClip(self.samples, search.earliest, search.latest, burst, vowel, None, known)


def collect(recordings: Iterable[CorpusRecording]) -> tuple[list[CorpusStop], list[np.ndarray]]:
    """The stops, and some long voiced sounds to make prevoicing of."""
    stops, voices = [], []
    for item in recordings:
        recording, said = Recording.open(item.audio), transcription(item)
        for index, phone in enumerate(said.phones):
            if phone.kind == "stop" and phone.duration < 0.3:
                length = (round(phone.duration * 1000) + 2 * _MARGIN) // STRIDE * STRIDE
                start = phone.start - _MARGIN / 1000
                samples = recording.samples(start, start + length / 1000).astype(np.float16)
                vowel = bool(phone.after) and said.phones[index + 1].kind == "vowel"
                prevocalic = vowel or phone.after in _SONORANTS
                native = item.corpus == "librispeech"
                wanted = expected(said, index)
                stops.append(CorpusStop(samples, item.speaker, phone, prevocalic, native, wanted))
            elif phone.duration > 0.16 and (phone.target in ("M", "N", "IY", "UW", "OW", "L")):
                voice = recording.samples(phone.start + 0.02, phone.end - 0.02)
                if burst_frames(voice[: len(voice) // HOP * HOP]).periodicity[:-25].min() > 0.7:
                    voices.append(voice.astype(np.float16))
    return stops, voices


def detector_labelled(stops: Iterable[CorpusStop]) -> Iterator[StopClip]:
    """Those with a sharp burst and a clear voicing onset, and those that plainly have no burst."""
    for stop in stops:
        frames, search = stop.frames(), stop.search
        found = detect(frames, search.earliest + 30, round(search.end) + 15)
        if found is None:
            if not stop.prevocalic or _is_flap(stop):
                yield stop.token()
        elif found.rise_db < _SHARP_RISE_DB or found.burst < search.start + 10:
            continue
        elif not stop.prevocalic:
            silent = found.voicing is None or found.voicing > search.latest + 30
            if silent and found.burst < search.end - 10:
                yield stop.token(found.burst)
        elif found.voicing is not None:
            in_place = -35 < found.voicing - search.end < 45
            if in_place and _is_clear(frames, found.burst, found.voicing):
                yield stop.token(found.burst, found.voicing)


def _is_clear(frames: BurstFrames, burst: int, voicing: int) -> bool:
    """The onset hardly depends on the threshold, and no creaky vowel has started before it."""
    early, late = (voicing_onset(frames, burst, below) or 0 for below in (12, 5))
    low = frames.power(250, 900)
    before = low[max(burst + 6, voicing - 20) : voicing - 4].max(initial=0)
    return late - early <= 18 and before < low[voicing : voicing + 25].max() / 3.5


def network_labelled(stops: Iterable[CorpusStop], model: Model) -> Iterator[StopClip]:
    """Those of which a network is sure, unless its answer goes against the transcript."""
    for stop in stops:
        # After a pause, prevoicing may start well before the aligner's boundary.
        search = stop.search if stop.phone.before else replace(stop.search, earliest=STRIDE)
        frames = stop.frames()
        found = find_landmarks(model, frames, search)
        if found.burst is None:
            if found.released < 1 - _SURE and (not stop.prevocalic or _is_flap(stop)):
                yield stop.token()
        elif found.released < _SURE or found.burst < stop.search.earliest:
            continue
        elif not stop.prevocalic:
            if found.pulse is None:
                yield stop.token(found.burst)
        elif vowel := _agreed_vowel(frames, found):
            token = stop.token(found.burst, vowel)
            if stop.may_be_prevoiced:
                token = replace(token, lead=found.lead, lead_known=True)
            yield token


def _agreed_vowel(frames: BurstFrames, found: Landmarks) -> int | None:
    """The detector's onset is used where both agree: a network's own drifts earlier each round."""
    if found.burst is None or found.pulse is None or found.precise < 0.37:
        return None
    detected = voicing_onset(frames, found.burst)
    if detected is not None and -5 <= detected - found.pulse <= 12:
        return detected
    return found.pulse + 1 if found.precise > 0.72 else None


def _is_flap(stop: CorpusStop) -> bool:
    between_voices = stop.phone.before not in _VOICELESS and stop.expected is None
    return between_voices and stop.phone.target in ("T", "D") and stop.phone.duration < 0.055
