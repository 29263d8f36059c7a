"""What a tier holds and whose it is, judged by its name and its labels."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from praat_capt.intervals import Interval
from praat_capt.phones import detect_phone_set, is_pause, parse
from praat_capt.phones.dictionary import look_up
from praat_capt.phones.ipa import letters_of
from praat_capt.phones.labels import is_speech, is_unaligned
from praat_capt.tasks.table import TIERS
from praat_capt.textgrid.grid import Tier
from praat_capt.textgrid.transcribing import map_key

Role = Literal["capt", "phones", "some phones", "words", "utterances", "other"]

_ROLE_NAMES: dict[Role, str] = {
    "capt": "|".join(TIERS),
    "other": "kan(?:-ma[us])?|mas|phntokalign",
    "words": "ort(?:-ma[us])?|tokensalign|(?:pr)?words?|wrd|mots?|pala[bv]ras?|w[oö]rt(?:er)?",
    "phones": "phonalign|mau|phon(?:e|[eè]me|etic)?s?|phn|seg(?:ment)?s?|fonemas?|fonos?",
    "some phones": "vowels?|stops?|plosives?|consonants?",
    "utterances": "utt(?:erance)?s?|sentences?|phrases?|transcript(?:ion)?s?|text|trn|ortho\\w*",
}
_NOT_SPEAKERS = re.compile(
    r"(?<![a-z])(notes?|comments?|turns?|noises?|styles?|tasks?|topics?|emotions?|translations?|"
    r"gloss(es)?|tones?|breaks?|misc|errors?|speakers|syls?|syll\w*|vot|stress|accent|foot|feet)(?![a-z])",
    re.IGNORECASE,
)
_SEPARATOR = r"\s*[-–_:./@]\s*|\s+"
_SEVERAL_PHONES = re.compile(r"\w[\s.|-]+\w")
_LONGEST_USUAL_PHONE_S = 0.6
_SAMPLED_LABELS = 300


@dataclass(frozen=True)
class TierName:
    """A name such as `Ana - phones`, as the speaker and what stands either side of the role."""

    role: Role
    keyword: str = ""
    speaker: str = ""
    prefix: str = ""
    suffix: str = ""


def split_name(name: str, role_names: Mapping[Role, str] = _ROLE_NAMES) -> TierName | None:
    """None for a name that gives no role."""
    name = unicodedata.normalize("NFC", name.strip())
    for form in (
        "(?P<role>{role})",
        "(?P<who>.+?)(?:{separator})(?P<role>{role})",
        r"(?P<role>{role})(?:{separator}|(?=\d))\(?(?P<who>.+?)\)?",
    ):
        for role, keywords in role_names.items():
            pattern = form.format(role=keywords, separator=_SEPARATOR)
            if found := re.fullmatch(pattern, name, re.IGNORECASE):
                prefix, suffix = name[: found.start("role")], name[found.end("role") :]
                speaker = found.groupdict().get("who", "")
                return TierName(role, found["role"].lower(), speaker, prefix, suffix)
    return None


def may_be_a_speaker(name: str) -> bool:
    return not _NOT_SPEAKERS.search(name)


def is_filled(tier: Tier, role: Role) -> bool:
    """Whether a tier holds what its name promises. SPPAS's `Phones`, for one, holds phrases."""
    if role in ("words", "utterances"):
        return any(is_speech(item.label) for item in tier.intervals)
    labels = {item.label for item in tier.intervals}
    spoken = [label for label in labels if is_unaligned(label) or not is_pause(label)]
    joined = [label for label in spoken if _SEVERAL_PHONES.search(label.partition(" (")[0])]
    return 2 * len(joined) < len(spoken)


def looks_like_phones(tier: Tier, label_map: Mapping[str, str]) -> bool:
    import statistics

    spoken = [item for item in tier.intervals if not is_pause(item.label)][:_SAMPLED_LABELS]
    if not spoken or statistics.median(item.duration for item in spoken) > _LONGEST_USUAL_PHONE_S:
        return False
    if 2 * sum(bool(label_map.get(map_key(item.label))) for item in spoken) >= len(spoken):
        return True  # the labels that the map lacks are then reported
    labels = [label_map.get(map_key(item.label)) or item.label for item in spoken]
    phone_set = detect_phone_set(labels)
    single = sum(_is_one_phone(label, phone_set) for label in labels)
    numbers = sum(label.strip().isdigit() for label in labels)
    return single >= 0.8 * len(labels) and numbers < len(labels) / 2


def looks_like_english(tier: Tier) -> bool:
    texts = [item.label for item in tier.intervals if is_speech(item.label)][:_SAMPLED_LABELS]
    words = re.findall(r"\w[\w'’]*", " ".join(texts))[:_SAMPLED_LABELS]
    # CMUdict has the letters too, which on their own are codes.
    known = [word for word in words if look_up(word)]
    return len(known) > 0.6 * len(words) and any(len(word) > 1 for word in known)


def has_single_words(intervals: Sequence[Interval]) -> bool:
    return sum(len(item.label.split()) > 1 for item in intervals) <= len(intervals) / 4


def _is_one_phone(label: str, phone_set: str) -> bool:
    reading = parse(label, phone_set)
    letters = letters_of(reading.symbol) or "" if reading else ""
    return len(letters) == 1 or bool(reading and reading.english and not label.endswith("r"))
