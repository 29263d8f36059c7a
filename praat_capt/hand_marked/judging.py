"""Whether a speaker's tiers hold phones and words, by their labels and the sound together."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from praat_capt.errors import CaptError, Problem
from praat_capt.hand_marked import lone_vowels
from praat_capt.hand_marked.makeup import Makeup
from praat_capt.intervals import Interval, runs
from praat_capt.languages import Language
from praat_capt.matching.agreement import REACH, Expected, agreement
from praat_capt.phones import SONORANTS, Reading
from praat_capt.phones.ipa import is_one_sound, letters_of
from praat_capt.recording import Recording
from praat_capt.settings import Settings
from praat_capt.textgrid import Grid, SpeakerTiers, Tier
from praat_capt.textgrid.codes import STOP_PARTS, is_coded, meaning_of, meaning_of_tier
from praat_capt.textgrid.given import phone_set_of
from praat_capt.textgrid.label_map import map_key
from praat_capt.textgrid.marking import series
from praat_capt.textgrid.roles import has_single_words
from praat_capt.textgrid.speakers import as_marks, together
from praat_capt.textgrid.transcribing import read_phones
from praat_capt.transcription import TOUCHING_S

_SAMPLED = 100
_ALL_VOWEL = 0.75
_WIDEST_WINDOW_S = 0.4
_CONTRADICTED = 0.45
_SAID = 0.65
"""Words agree with their sound by 0.8 or more, and with other words by 0.6 or less."""
_CORNERS = ("IY", "IH"), ("AE", "AA", "AY", "AW"), ("UW", "OW", "AO", "OY")
_LONGEST_TOKEN_S = 0.6


def judged(
    speaker: SpeakerTiers,
    grid: Grid,
    recording: Recording,
    settings: Settings,
    label_map: Mapping[str, str],
) -> SpeakerTiers:
    """With the tiers that turn out to hold something else as `marked`."""
    language = settings.language
    if not speaker.phones:
        text = speaker.words or speaker.utterances
        if not text or speaker.is_rough:
            return speaker
        is_code = is_coded(text, False) and not _is_read_aloud(speaker.text, recording, language)
        if (
            is_code
            or _is_unsayable(speaker, settings)
            or _names_tokens(speaker, recording, settings)
        ):
            return judged(as_marks(speaker, [text]), grid, recording, settings, label_map)
        return speaker
    symbols: list[Tier] = []
    marked: list[Tier] = []
    words = speaker.text if speaker.words else ()
    for tier in speaker.joined or (speaker.phones,):
        phone_set = phone_set_of(grid, tier.labelled, words, language, label_map)
        spoken, readings = read_phones(tier.labelled, phone_set, label_map)
        is_mapped = 2 * sum(map_key(item.label) in label_map for item in spoken) > len(spoken)
        holds = is_mapped or _holds_symbols(tier, spoken, readings, bool(words), recording)
        (symbols if holds and tier.labelled and not tier.is_points else marked).append(tier)
    if any(tier in marked for tier in series(speaker.joined)):  # then an "e" among them is one too
        marked += series(speaker.joined)
        symbols, marked = ([t for t in speaker.joined if (t in marked) == m] for m in (False, True))
    if not marked:
        return speaker
    return replace(speaker, phones=together(symbols), joined=tuple(symbols), marked=tuple(marked))


def _holds_symbols(
    tier: Tier,
    spoken: Sequence[Interval],
    readings: Sequence[Reading],
    has_words: bool,
    recording: Recording,
) -> bool:
    if not spoken:  # a failed alignment, or else marks that look like pauses
        return not any(item.label.strip() in "*+" for item in tier.labelled)
    labels = [item.label.strip() for item in spoken]
    others = sum(
        label.isdecimal() or (len(label) > 1 and _is_no_symbol(label, reading))
        for label, reading in zip(labels, readings, strict=True)
    )
    unknown = sum(
        len(label) == 1 and not r.symbol for label, r in zip(labels, readings, strict=True)
    )
    is_whole = 2 * len(runs(spoken, TOUCHING_S)) <= len(spoken) and len(set(labels)) > 2
    if meaning_of_tier(tier) in STOP_PARTS or 2 * (others + unknown) > len(labels):
        return False
    parts = sum(meaning_of(label) in ("vot", "release") for label in labels)
    if 4 * parts >= len(labels) or _are_running_letters(labels):
        return False
    vees = [item for item in spoken if item.label.strip() in ("v", "V")]
    classes = sum(bool(meaning_of(label)) for label in labels)
    vowels = (label for label, r in zip(labels, readings, strict=True) if r.kind == "vowel")
    is_only_vowel = vees and all(map(meaning_of, vowels)) and (len(vees) > 2 or not has_words)
    if classes > 0.8 * len(labels) or is_only_vowel:  # C and V, unless they are heard as [v]
        return _most(heard.fricative > 0.5 for heard in _heard(vees, recording))
    if is_whole:
        return True
    heard = _heard(spoken, recording)
    wrong = sum(map(_contradicts, readings, heard))
    is_contradicted = wrong >= max(_CONTRADICTED * len(heard), min(len(heard), 2))
    return not is_contradicted and not _stands_for_any_vowel(readings, heard)


def _is_no_symbol(label: str, reading: Reading) -> bool:
    return bool(meaning_of(label)) or not (reading.english or is_one_sound(reading.symbol))


def _are_running_letters(labels: Sequence[str]) -> bool:
    return len(labels) > 2 and "abcdefghijklmnopqrstuvwxyz".startswith("".join(labels[:26]).lower())


def _contradicts(reading: Reading, heard: Makeup) -> bool:
    """As `x` or `t` on a vowel does, or `i` on a whole word. An accent or lenition does not."""
    if reading.kind == "vowel":
        return heard.is_item
    if reading.kind == "stop":  # its interval may be a wide window round the burst
        return heard.vowel > _ALL_VOWEL or (heard.is_item and heard.duration > _WIDEST_WINDOW_S)
    if reading.target in SONORANTS:
        return heard.is_item or heard.vowel > _ALL_VOWEL
    return heard.is_item or heard.is_vowel or (heard.vowel > 0.4 and heard.duration > 0.15)


def _stands_for_any_vowel(readings: Sequence[Reading], heard: Sequence[Makeup]) -> bool:
    """One letter on vowels of every quality. A learner's mistakes are more regular than that."""
    if len({letters_of(reading.symbol) for reading in readings}) > 1:
        return False
    counts = Counter(own.likeliest for own in heard if own.is_vowel)
    corners = sum(any(counts[vowel] for vowel in corner) for corner in _CORNERS)
    return corners == len(_CORNERS) and 3 * max(counts.values()) <= counts.total()


def _is_read_aloud(text: Sequence[Interval], recording: Recording, language: Language) -> bool:
    """Whether numbers or keywords on a word tier are the words that are heard."""
    if not language.in_arpabet:
        return False
    expected = []
    for item in text[:_SAMPLED]:
        words = language.spelt_out(item.label.strip())
        phones = (p.rstrip("012") for word in words for way in language.look_up(word) for p in way)
        expected.append(Expected(item.start, item.end, item.label, tuple(phones), True))
    return bool(agreement(recording.frames, expected)[:, REACH].mean() > _SAID)


def _is_unsayable(speaker: SpeakerTiers, settings: Settings) -> bool:
    """Words that nothing can pronounce are better taken for items than refused or misread."""
    if settings.dictionary or settings.word_tier or not has_single_words(speaker.text):
        return False
    words = speaker.text[:_SAMPLED]
    return _most(not settings.language.can_pronounce(word.label.strip()) for word in words)


def _names_tokens(speaker: SpeakerTiers, recording: Recording, settings: Settings) -> bool:
    """Whether words stand on just their vowel or stop, so that they cannot be aligned there."""
    if not _may_be_tokens(speaker.text):
        return False
    enough = lone_vowels.CERTAIN if settings.word_tier else lone_vowels.LIKELY
    on_stops = _most(heard.is_obstruent for heard in _heard(speaker.text, recording))
    return on_stops or _signs_of_vowels(speaker.text, recording, settings.language) > enough


def doubts(speaker: SpeakerTiers, recording: Recording, language: Language) -> list[Problem]:
    """On a tier that is about to be aligned."""
    tier = speaker.words or speaker.utterances
    if not tier or speaker.is_rough or not _may_be_tokens(speaker.text):
        return []
    if _signs_of_vowels(speaker.text, recording, language) < lone_vowels.POSSIBLE:
        return []
    reason = (
        f'each interval of tier "{tier.name}" was aligned as a whole word, but may be only its '
        'vowel; if so, name the tier "vowels"'
    )
    return [Problem(None, None, reason)]


def _may_be_tokens(text: Sequence[Interval]) -> bool:
    is_sparse = 2 * len(runs(text, TOUCHING_S)) > len(text)
    is_short = _most(item.duration < _LONGEST_TOKEN_S for item in text)
    return is_sparse and is_short and _most(len(item.label.split()) <= 2 for item in text)


def _signs_of_vowels(text: Sequence[Interval], recording: Recording, language: Language) -> float:
    """Their mean, without the words that are nothing but a vowel."""
    words = [word for word in text[:_SAMPLED] if not _is_one_phone(word.label, language)]
    return sum(lone_vowels.signs_of_vowel(recording, word) for word in words) / (len(words) or 1)


def _is_one_phone(word: str, language: Language) -> bool:
    try:
        return sum(len(token.phones) for token in language.tokenise(word)) == 1
    except CaptError:  # only the user's dictionary has it
        return False


def _heard(spans: Sequence[Interval], recording: Recording) -> list[Makeup]:
    return [Makeup.of(recording.frames, span) for span in spans[:_SAMPLED]]


def _most(votes: Iterable[bool]) -> bool:
    return sum(1 if vote else -1 for vote in votes) > 0
