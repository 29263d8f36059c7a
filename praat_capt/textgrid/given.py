"""What a speaker's phone and word tiers say, once they are known to be usable."""

from collections.abc import Iterator, Mapping, Sequence

from praat_capt.errors import CaptError, Message, Problem
from praat_capt.intervals import Interval, containing
from praat_capt.languages import ENGLISH, Language
from praat_capt.phones import is_pause
from praat_capt.phones.dictionary import Dictionary
from praat_capt.phones.ipa import may_hide_a_token
from praat_capt.phones.labels import is_unaligned
from praat_capt.textgrid.grid import Grid
from praat_capt.textgrid.label_map import map_key
from praat_capt.textgrid.roles import split_name
from praat_capt.textgrid.speakers import SpeakerTiers
from praat_capt.textgrid.transcribing import read_phones, transcribe
from praat_capt.transcription import Transcription


def given_transcription(
    grid: Grid,
    speaker: SpeakerTiers,
    *,
    language: Language = ENGLISH,
    label_map: Mapping[str, str] | None = None,
    dictionary: Dictionary | None = None,
) -> tuple[Transcription, list[Problem]]:
    """The transcription of a speaker who has a phone tier, and what of that tier is passed over."""
    assert speaker.phones
    label_map = label_map or {}
    place = f'{grid.name}: tier "{speaker.phones.name}"'
    phones = speaker.phones.labelled
    words = speaker.text if speaker.words else ()
    phone_set = phone_set_of(grid, phones, words, language, label_map)
    spoken, readings = read_phones(phones, phone_set, label_map)
    unaligned = [phone for phone in phones if is_unaligned(phone.label)]
    if unaligned and not spoken and all(map(is_pause, _speakers_labels(grid))):
        raise CaptError(
            f"{place} is a failed alignment: it has only {unaligned[0].label.strip()}. "
            "Align it again with a dictionary that has its words, or remove the tier."
        )
    unknown = [phone for phone, found in zip(spoken, readings, strict=True) if not found.symbol]
    if language.rules_out(readings, [word.label for word in words]):
        foreign = [
            phone for phone, found in zip(spoken, readings, strict=True) if not found.english
        ]
        raise CaptError(
            f"{place} does not look like English ({_examples(foreign or spoken)}).",
            "Give its language with {--language}, or map its labels to English with {--label-map}.",
        )
    transcription = transcribe(
        phones,
        words,
        phone_set=phone_set,
        language=language,
        other_speech=speaker.other_speech,
        dictionary=dictionary,
        label_map=label_map,
    )
    problems = _problems(speaker, unaligned, unknown) + _left_off(speaker, transcription)
    for phone, found in zip(transcription.phones, readings, strict=True):
        is_english = language.in_arpabet and found.english
        if phone.kind == "other" and not is_english and may_hide_a_token(found.symbol):
            cause = f'"{phone.label.strip()}" is neither a vowel nor an oral stop;'
            remedy = "to measure it as one, map it with {--label-map}"
            problems.append(Problem(phone.start, phone.end, Message(cause, remedy)))
    return transcription, problems


def phone_set_of(
    grid: Grid,
    phones: Sequence[Interval],
    words: Sequence[Interval],
    language: Language,
    label_map: Mapping[str, str],
) -> str:
    """The set of the tier's own labels or, if most of them are mapped, of the map's phones."""
    own = [phone for phone in phones if map_key(phone.label) not in label_map]
    if 2 * sum(not is_pause(phone.label) for phone in own) < len(phones) - len(own):
        return language.phone_set(label_map.values())
    doubtful = [phone for phone in own if is_pause(phone.label)]
    inside = zip(doubtful, containing(words, doubtful), strict=True)
    in_words = {phone.label.strip() for phone, word in inside if word is not None}
    return language.phone_set((phone.label for phone in own), in_words, _speakers_labels(grid))


def _speakers_labels(grid: Grid) -> Iterator[str]:
    """The labels of every phone tier that names its speaker."""
    for tier in grid.tiers:
        name = split_name(tier.name)
        if name and name.role == "phones" and name.speaker:
            yield from (item.label for item in tier.intervals)


def _problems(
    speaker: SpeakerTiers, unaligned: Sequence[Interval], unknown: Sequence[Interval]
) -> list[Problem]:
    remedy = "give its number with {--phone-tier}"
    problems = [
        Problem(None, None, Message(f'tier "{name}" was passed over;', remedy))
        for name in speaker.unused
    ]
    for phone in unaligned:
        reason = f"the aligner found no phones here ({phone.label.strip()})"
        problems.append(Problem(phone.start, phone.end, reason))
    for phone in unknown:
        reason = f'"{phone.label.strip()}" is not a known phone; map it with --label-map'
        problems.append(Problem(phone.start, phone.end, reason))
    return problems


def _left_off(speaker: SpeakerTiers, said: Transcription) -> list[Problem]:
    """Where a tier spells some words out whole, and has nothing for others."""
    assert speaker.phones
    missing = len(said.words) - len(set(containing(said.words, speaker.phones.labelled)) - {None})
    if not (speaker.words and missing and len(said.phones) > 2 * (len(said.words) - missing) > 0):
        return []
    cause = (
        f'{missing} of the {len(said.words)} words have no phones in tier "{speaker.phones.name}";'
    )
    remedy = "to find the sounds of all by ear, give the word tier with {--phone-tier}"
    return [Problem(None, None, Message(cause, remedy))]


def _examples(phones: Sequence[Interval]) -> str:
    labels = dict.fromkeys(" ".join(phone.label.split())[:20] for phone in phones)
    return " ".join(list(labels)[:8])
