"""From phone and word intervals, wherever they came from, to a Transcription."""

import bisect
import itertools
from collections.abc import Iterable, Mapping, Sequence

from praat_capt.intervals import Interval, containing, runs
from praat_capt.languages import ENGLISH, Language
from praat_capt.phones import STOPS, VOWELS, Reading, is_pause, parse
from praat_capt.phones.dictionary import Dictionary
from praat_capt.phones.labels import is_speech
from praat_capt.textgrid.label_map import map_key
from praat_capt.transcription import TOUCHING_S, Phone, PhoneKind, Source, Transcription

_UNKNOWN = Reading("", ())


def transcribe(
    phones: Sequence[Interval],
    words: Sequence[Interval] = (),
    *,
    source: Source = "given",
    phone_set: str = "arpabet",
    language: Language = ENGLISH,
    other_speech: Sequence[Interval] = (),
    dictionary: Dictionary | None = None,
    label_map: Mapping[str, str] | None = None,
) -> Transcription:
    """One speaker's phones and words, both in time order. Pauses in either are left out."""
    spoken, readings = read_phones(phones, phone_set, label_map or {})
    spoken_words = tuple(
        Interval(word.start, word.end, word.label.strip())
        for word in words
        if is_speech(word.label)
    )
    word_numbers = containing(spoken_words, spoken)
    readings = language.settled(readings, word_numbers, spoken_words, dictionary)
    targets = [
        reading.target if language.in_arpabet else phone.label.strip()
        for phone, reading in zip(spoken, readings, strict=True)
    ]
    touching = [b.start - a.end < TOUCHING_S for a, b in itertools.pairwise(spoken)] + [False]
    others = tuple(runs(other_speech, TOUCHING_S))
    made = (
        Phone(
            phone.start,
            phone.end,
            phone.label,
            targets[n],
            _kind(reading, language),
            reading.stress if reading.kind == "vowel" else None,
            word_numbers[n],
            before=targets[n - 1] if touching[n - 1] else "",
            after=targets[n + 1] if touching[n] else "",
            overlap=_overlaps(phone, others),
            symbol=reading.symbol,
        )
        for n, (phone, reading) in enumerate(zip(spoken, readings, strict=True))
    )
    return Transcription(tuple(made), spoken_words, source, phone_set, other_speech=others)


def read_phones(
    phones: Iterable[Interval], phone_set: str, label_map: Mapping[str, str]
) -> tuple[list[Interval], list[Reading]]:
    """The intervals that are not pauses, and what each one's label says."""
    spoken, readings = [], []
    for phone in phones:
        mapped = label_map.get(map_key(phone.label))
        label, its_set = (phone.label, phone_set) if mapped is None else (mapped, "ipa")
        if not is_pause(label, its_set):
            spoken.append(phone)
            readings.append(parse(label, its_set) or _UNKNOWN)
    return spoken, readings


def _kind(reading: Reading, language: Language) -> PhoneKind:
    if language.in_arpabet and reading.target:
        if reading.target in VOWELS:
            return "vowel"
        return "stop" if reading.target in STOPS else "consonant"
    return reading.kind


def _overlaps(phone: Interval, others: Sequence[Interval]) -> bool:
    n = bisect.bisect(others, phone.start + TOUCHING_S, key=lambda span: span.end)
    return n < len(others) and others[n].start < phone.end - TOUCHING_S
