"""Whether English expects aspiration, from a stop's position and the next vowel's stress."""

from dataclasses import dataclass

from praat_capt.phones import ASPIRATED, UNASPIRATED, VOWELS
from praat_capt.phones.dictionary import look_up
from praat_capt.transcription import Phone, Transcription

_ONSET_PARTNERS = {"P": "LRY", "T": "RW", "K": "LRWY", "B": "LRY", "D": "RW", "G": "LRW"}
_WEAK_WORDS = {"to", "can", "could"}
"""The dictionary stresses them, and speakers seldom do."""
_SLIVER_S = 0.01
_WORD_START_S = 0.1


@dataclass(frozen=True)
class _Position:
    before: str | None
    """The previous phone of the word: empty at the word's start, None if that is not known."""
    after: tuple[tuple[str, int | None], ...]
    """The word's next two phones, with their stress."""


def expected(transcription: Transcription, index: int) -> str | None:
    """For the stop that is phone number `index`. None where a native speaker may do either."""
    stop = transcription.phones[index]
    if _has_neighbours(transcription, stop):
        position = _position_in_grid(transcription.phones, index)
    else:
        position = _position_in_dictionary(transcription, stop)
    after = position.after
    if after and after[0][0] in tuple(_ONSET_PARTNERS.get(stop.target, "")):
        after = after[1:]
    if stop.target not in _ONSET_PARTNERS or not after or after[0][0] not in VOWELS:
        return None
    if stop.target in ("B", "D", "G") or position.before == "S":
        return UNASPIRATED
    if position.before is None or transcription.word_of(stop).lower() in _WEAK_WORDS:
        return None
    stress = after[0][1]
    return ASPIRATED if stress == 1 or (not position.before and stress != 0) else None


def _has_neighbours(transcription: Transcription, stop: Phone) -> bool:
    """False where a grid that marks only some phones leaves a gap beside the stop, in its word."""
    if stop.word is None:
        return True
    word = transcription.words[stop.word]
    left = bool(stop.before) or stop.start - word.start < _SLIVER_S
    return left and (bool(stop.after) or word.end - stop.end < _SLIVER_S)


def _position_in_grid(phones: tuple[Phone, ...], index: int) -> _Position:
    stop, after = phones[index], []
    for previous, phone in zip(
        phones[index : index + 2], phones[index + 1 : index + 3], strict=False
    ):
        if not previous.after or phone.word != stop.word:
            break
        after.append((phone.target, phone.stress))
    if not stop.before or phones[index - 1].word != stop.word:
        return _Position("", tuple(after))
    # Without words, "this pin" cannot be told from "the spin", nor "get it" from "a tip".
    unclear = stop.word is None and (stop.before == "S" or stop.target == "T")
    return _Position(None if unclear and phones[index - 1].before else stop.before, tuple(after))


def _position_in_dictionary(transcription: Transcription, stop: Phone) -> _Position:
    pronunciations = look_up(transcription.word_of(stop))
    if stop.word is None or not pronunciations:
        return _Position(None, ())
    phones = pronunciations[0]
    places = [place for place, phone in enumerate(phones) if phone == stop.target]
    if places[:1] == [0] and stop.start - transcription.words[stop.word].start < _WORD_START_S:
        places = [0]
    if len(places) != 1:
        return _Position(None, ())
    place = places[0]
    after = tuple(
        (phone[:-1], int(phone[-1])) if phone[-1].isdigit() else (phone, None)
        for phone in phones[place + 1 : place + 3]
    )
    return _Position(phones[place - 1] if place else "", after)
