"""The vowels and stops that hand-marked tiers point to. They keep their labels, and get no target.

A token is an interval that is one sound, and keeps the user's boundaries. An item is a longer one,
such as a word, whose sounds are recognised.
"""

import functools
import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from praat_capt.errors import Problem
from praat_capt.hand_marked import hidden_stops, lone_vowels
from praat_capt.hand_marked.by_ear import sounds_of, with_spelt_onset, with_vowels_joined
from praat_capt.hand_marked.hidden_stops import LIKELY, UNLIKELY
from praat_capt.hand_marked.makeup import Makeup
from praat_capt.intervals import Interval, containing, in_order, runs, touching
from praat_capt.languages import Language
from praat_capt.phones import parse
from praat_capt.recording import Recording
from praat_capt.textgrid import SpeakerTiers, Tier, transcribe
from praat_capt.textgrid.codes import (
    STOP_PARTS,
    Meaning,
    has_syllables,
    marks_of,
    meaning_of,
    meaning_of_tier,
)
from praat_capt.textgrid.roles import is_a_translation
from praat_capt.transcription import TOUCHING_S, Phone, PhoneKind, Transcription

Recogniser = Callable[[Recording], Transcription]

_LONGEST_VOT_S = 0.4
_LONGEST_CONSONANT_S = 0.35
_ALL_VOWEL = 0.85
_POINT_REACH_S = 0.06
_SHORTEST_PART_S = 0.05
_SHORTEST_RELEASE_S = 0.025

_CHECK_IT = "check it in the result's capt-aspiration tier, where a VOT can be added or removed"
_HOW = {
    "tokens": "each interval is one sound, measured if it is a vowel or a stop",
    "items": "each interval is an item, whose vowels and stops were found by ear",
    "points": "each point lies on a vowel or a stop, whose boundaries were found by ear",
    "vots": "each interval is a stop, and keeps its times where it spans the VOT",
}


@dataclass(frozen=True)
class HandMarks:
    transcription: Transcription
    problems: tuple[Problem, ...]
    on_stops: tuple[Problem, ...]
    """Where one may have been missed, or made up."""
    readings: tuple[str, ...]
    """How each tier was read."""


def read_marks(
    recording: Recording,
    speaker: SpeakerTiers,
    language: Language,
    known: Transcription | None,
    recognise: Recogniser,
) -> HandMarks:
    """`known` is what the speaker's tiers of phone symbols say, if there are any."""
    listener = _Listener(recording, language, recognise, _glosses(speaker.marked, language))
    words = speaker.text if speaker.words else ()
    base = known or transcribe((), words, language=language, other_speech=speaker.other_speech)
    phones, problems, on_stops, readings = list(base.phones), [], [], []
    for tier in speaker.marked:
        how, found = listener.read(tier)
        readings.append(f'"{tier.name}" has no phone symbols, so no targets: {_HOW[how]}')
        named = meaning_of_tier(tier)
        for mark, own in found:
            place = f'"{mark.label}" of tier "{tier.name}"'
            is_item, kinds = how == "items", {phone.kind for phone in own}
            if not own or (is_item and not named and "vowel" not in kinds):
                reason = f"no vowel{'' if own else ' or stop'} was heard in {place}"
                problems.append(Problem(mark.start, mark.end, reason))
            elif named != "vowel" and (doubt := listener.doubt_on_stops(mark, own, is_item)):
                on_stops.append(Problem(mark.start, mark.end, f"{place} {doubt}; {_CHECK_IT}"))
        new = _placed([phone for _, own in found for phone in own], base)
        phones = in_order([*phones, *(phone for phone in new if _is_new(phone, phones))])
    return HandMarks(
        replace(base, phones=tuple(phones)), tuple(problems), tuple(on_stops), tuple(readings)
    )


def _glosses(tiers: Sequence[Tier], language: Language) -> set[str]:
    """Labels that translate their items, and so do not spell them. A word or two cannot tell."""
    if language.in_arpabet:
        return set()
    english = (t for t in tiers if len({i.label for i in t.labelled}) > 2 and is_a_translation(t))
    return {mark.label for tier in english for mark in marks_of(tier)}


def _placed(phones: Sequence[Phone], base: Transcription) -> Iterator[Phone]:
    for phone, word in zip(phones, containing(base.words, phones), strict=True):
        yield replace(phone, word=word, overlap=bool(touching(base.other_speech, phone)))


def _is_new(phone: Phone, earlier: Sequence[Phone]) -> bool:
    """Two tiers may mark the same stop, one by its closure and one by its release."""
    near = (earlier[n] for n in touching(earlier, phone))
    return not any(other.kind == phone.kind and other.mostly_overlaps(phone) for other in near)


class _Listener:
    def __init__(
        self, recording: Recording, language: Language, recognise: Recogniser, glosses: set[str]
    ) -> None:
        self._glosses = glosses
        self._recording, self._language, self._recognise = recording, language, recognise

    def read(self, tier: Tier) -> tuple[str, list[tuple[Interval, list[Phone]]]]:
        """How the tier is read, and each mark's phones."""
        marks, named = marks_of(tier), meaning_of_tier(tier)
        if not any(mark.duration for mark in marks):
            found = [self._at_point(mark, meaning_of(mark.label) or named) for mark in marks]
            seen = [[], *found]
            pairs = zip(marks, found, seen, strict=False)
            return "points", [(m, own) for m, own, last in pairs if not _is_repeat(own, last)]
        heard = [Makeup.of(self._recording.frames, mark) for mark in marks]
        meanings = _meanings(marks, heard, named)
        tokens = list(map(self._is_token, marks, meanings, heard))
        if 2 * sum(tokens) <= len(tokens) or (has_syllables(tier) and not any(meanings)):
            return "items", [(mark, self._inside(mark, marks, named)) for mark in marks]
        of_vowels = 2 * sum(own.is_vowel for own in heard) > len(heard)
        parts = [
            self._inside(mark, marks, named)
            if own.is_item and not is_token
            else self._token(mark, meaning, own, of_vowels)
            for mark, meaning, own, is_token in zip(marks, meanings, heard, tokens, strict=True)
        ]
        parts = _with_neighbours(_with_stops_joined(parts, meanings), heard)
        how = "vots" if set(meanings) == {"vot"} else "tokens"
        kept = zip(marks, parts, meanings, strict=True)
        return how, [(m, own) for m, own, meaning in kept if own or meaning not in STOP_PARTS]

    def doubt_on_stops(self, mark: Interval, own: Sequence[Phone], is_item: bool) -> str:
        """Why a mark's stops may be other than those among its phones, if they may."""
        frames, found = self._recording.frames, sum(phone.kind == "stop" for phone in own)
        if not is_item:
            is_other = all(phone.kind not in ("vowel", "stop") for phone in own)
            may_be = is_other and hidden_stops.chance_of_stop(frames, mark) > UNLIKELY
            return "may be a stop, but was not heard as one" if may_be else ""
        spelt = self._spelt_stops(mark)
        if spelt is not None and found != spelt:
            return f"is spelt with {spelt} stop{'s' * (spelt != 1)}, but sounds like {found}"
        if spelt is None and not found:
            return "has no stop that could be heard"
        for span in hidden_stops.possible_stops(frames, mark, own):
            if spelt is None or (spelt and hidden_stops.chance_of_stop(frames, span) > LIKELY):
                return f"may have another stop at {span.middle:.2f} s"
        return ""

    def _is_token(self, mark: Interval, meaning: Meaning, heard: Makeup) -> bool:
        if meaning in STOP_PARTS:
            return mark.duration < _LONGEST_VOT_S and not heard.is_item
        if meaning:
            return bool(meaning_of(mark.label)) or not heard.is_item
        if not heard.has_vowel and not heard.is_vowel:
            return heard.duration < _LONGEST_CONSONANT_S
        may_hide_a_stop = hidden_stops.chance_of_stop(self._recording.frames, mark) > UNLIKELY
        if heard.is_vowel and heard.vowel > _ALL_VOWEL and not may_hide_a_stop:
            return True  # as a sustained one is, however long and alone
        enough = lone_vowels.POSSIBLE if heard.is_vowel else lone_vowels.LIKELY
        return lone_vowels.signs_of_vowel(self._recording, mark) > enough

    def _token(
        self, mark: Interval, meaning: Meaning, heard: Makeup, of_vowels: bool
    ) -> list[Phone]:
        kind = _kind(meaning, heard, of_vowels, self._is_stop(mark, heard))
        if kind == "other" and meaning != "consonant":
            return []
        if kind == "other" and self._language.in_arpabet:
            kind = "consonant"
        item = "" if meaning and meaning_of(mark.label) else mark.label
        phone = Phone(mark.start, mark.end, mark.label, kind=kind, item=item)
        if meaning != "vot":
            return [phone]
        phone = replace(phone, mark=Interval(mark.start, mark.end))
        if (symbol := parse(mark.label, "ipa")) and symbol.kind == "stop":
            target = symbol.target if self._language.in_arpabet else mark.label
            phone = replace(phone, target=target, item="")
        return [phone]

    def _spelt_stops(self, item: Interval) -> int | None:
        is_gloss = item.label in self._glosses
        return None if is_gloss else hidden_stops.spelt_stops(item.label, self._language)

    def _is_stop(self, mark: Interval, heard: Makeup) -> bool:
        is_heard = heard.stop > max(heard.fricative, heard.sonorant, 0.2)
        if self._language.in_arpabet:
            return is_heard
        chance = hidden_stops.chance_of_stop(self._recording.frames, mark)
        return heard.stop > 0.1 and chance > (UNLIKELY if is_heard else LIKELY)

    def _with_hidden_stops(self, sounds: list[Phone], item: Interval) -> list[Phone]:
        """Less evidence will do for one that the item is spelt with."""
        frames, spelt = self._recording.frames, self._spelt_stops(item)
        for span in hidden_stops.possible_stops(frames, item, sounds):
            is_owed = sum(sound.kind == "stop" for sound in sounds) < (spelt or 0)
            is_likely = hidden_stops.chance_of_stop(frames, span) > LIKELY
            if is_owed or (spelt is None and is_likely):
                sounds = hidden_stops.with_stop(sounds, span)
        return sounds

    def _inside(self, item: Interval, items: Sequence[Interval], named: Meaning) -> list[Phone]:
        """The other sounds stay, as the context of those that are wanted."""
        # People start a word at its burst or even its vowel, which leaves its stop outside.
        span = touching(self._sounds, item)
        near = self._sounds[span.start : span.stop]
        opens = near and near[0].before and near[0].start > item.start - _SHORTEST_PART_S
        if opens and not self._sounds[span.start - 1].before:
            near.insert(0, self._sounds[span.start - 1])
        if not self._language.in_arpabet and item.label not in self._glosses:
            near = with_spelt_onset(near, item.label)
        near, phones = self._with_hidden_stops(near, item), []
        for sound, owner in zip(near, containing(items, near), strict=True):
            is_its = not sound.before or item.start + _SHORTEST_RELEASE_S < sound.end < item.end
            is_onset = owner is None and sound.kind == "stop" and sound.end < item.end and is_its
            is_shared = sound.kind == "vowel" and sound.shared_s(item) > _SHORTEST_PART_S
            if is_onset or is_shared or (owner is not None and items[owner] is item):
                start = sound.start if is_onset else max(sound.start, item.start)
                sound = replace(sound, start=start, end=min(sound.end, item.end), item=item.label)
                if _is_meant(sound, named):
                    phones.append(replace(sound, label=item.label))
                else:
                    phones.append(replace(sound, kind="other"))
        return with_vowels_joined(phones) if any(phone.kind != "other" for phone in phones) else []

    def _at_point(self, point: Interval, meaning: Meaning) -> list[Phone]:
        reach = Interval(point.start - _POINT_REACH_S, point.start + _POINT_REACH_S)
        near = (self._syllabic[n] for n in touching(self._syllabic, reach))
        fitting = [sound for sound in near if _is_meant(sound, meaning)]
        if not fitting:
            return []
        sound = min(fitting, key=lambda s: max(s.start - point.start, point.start - s.end))
        item = "" if meaning_of(point.label) else point.label
        return [replace(sound, label=point.label, item=item)]

    @functools.cached_property
    def _sounds(self) -> list[Phone]:
        return sounds_of(self._recognise(self._recording), self._recording, self._language)

    @functools.cached_property
    def _syllabic(self) -> list[Phone]:
        return with_vowels_joined(self._sounds)


def _is_meant(sound: Phone, meaning: Meaning) -> bool:
    if not meaning:
        return sound.kind in ("vowel", "stop")
    return sound.kind == ("vowel" if meaning == "vowel" else "stop")


def _is_repeat(own: Sequence[Phone], last: Sequence[Phone]) -> bool:
    return bool(own and last) and own[0].start == last[0].start


def _meanings(marks: Sequence[Interval], heard: Sequence[Makeup], named: Meaning) -> list[Meaning]:
    """A label's own, or else its tier's. `v` can also stand for voiced, so the sound must agree."""
    meanings = [meaning_of(mark.label) for mark in marks]
    if 3 * sum(map(bool, meanings)) <= len(marks):  # then a letter is as the c of a, b, c
        meanings = [
            m if len(mark.label) > 2 else "" for m, mark in zip(meanings, marks, strict=True)
        ]
    meanings = [meaning or named for meaning in meanings]
    vowels = [own for meaning, own in zip(meanings, heard, strict=True) if meaning == "vowel"]
    is_of_stops = named in STOP_PARTS and not any(meaning_of(m.label) in STOP_PARTS for m in marks)
    if is_of_stops or sum(own.obstruent - own.vowel - own.sonorant for own in vowels) > 0:
        return [named if meaning == "vowel" else meaning for meaning in meanings]
    return meanings


def _kind(meaning: Meaning, heard: Makeup, of_vowels: bool, is_stop: bool) -> PhoneKind:
    if meaning == "vowel":
        return "vowel"
    if meaning and meaning != "consonant":
        return "stop"
    # Among vowels, one that is heard as a glide, a liquid or a nasal is a vowel still.
    is_likeliest = heard.vowel > max(heard.sonorant, heard.obstruent, 0.4) and heard.has_vowel
    if not meaning and (is_likeliest or heard.vowel + heard.sonorant * of_vowels > 0.5):
        return "vowel"
    return "stop" if is_stop else "other"


def _with_stops_joined(parts: list[list[Phone]], meanings: Sequence[Meaning]) -> list[list[Phone]]:
    """A closure, a burst and aspiration that touch are one stop, which the first of them holds."""
    joined, first = list(parts), 0
    for n in range(1, len(parts)):
        pair = [*joined[first][-1:], *parts[n]]
        is_next_stop = meanings[n] == "closure" and meanings[n - 1] != "closure"
        is_part = meanings[n] in STOP_PARTS and not is_next_stop
        are_stops = [phone.kind for phone in pair] == ["stop", "stop"]
        if is_part and are_stops and len(runs(pair, TOUCHING_S)) == 1:
            stop, rest = pair
            label, mark = f"{stop.label} {rest.label}", rest.mark or stop.mark
            joined[first], joined[n] = [replace(stop, end=rest.end, label=label, mark=mark)], []
        else:
            first = n
    return joined


def _with_neighbours(parts: list[list[Phone]], heard: Sequence[Makeup]) -> list[list[Phone]]:
    """Tokens that touch know each other by what is heard, as recognised phones do."""
    parts = list(parts)
    for a, b in itertools.pairwise(n for n, own in enumerate(parts) if len(own) == 1):
        (left,), (right,) = parts[a], parts[b]
        if right.start - left.end < TOUCHING_S:
            parts[a] = [replace(left, after=heard[b].likeliest)]
            parts[b] = [replace(right, before=heard[a].likeliest)]
    return parts
