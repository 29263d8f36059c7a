"""What each tier holds and whose it is: by the user's choice, by its name, or by its labels."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from praat_capt.errors import CaptError
from praat_capt.files import composed
from praat_capt.intervals import Interval, containing
from praat_capt.phones import detect_phone_set, is_pause, parse
from praat_capt.phones.dictionary import look_up
from praat_capt.phones.ipa import letters_of
from praat_capt.phones.labels import is_speech, is_unaligned
from praat_capt.tasks.table import REFINED_TIER, TIERS
from praat_capt.textgrid.codes import has_sentences, marks_of
from praat_capt.textgrid.grid import Grid, Tier
from praat_capt.textgrid.label_map import map_key

Role = Literal["capt", "phones", "some phones", "words", "utterances", "other"]

_ROLE_NAMES: dict[Role, str] = {
    "capt": "|".join((*TIERS, REFINED_TIER)),
    "other": "kan(?:-ma[us])?|mas|phntokalign",
    "words": "ort(?:-ma[us])?|tokensalign|(?:pr)?words?|wrd|mots?|pala[bv]ras?|w[oö]rt(?:er)?",
    "phones": "phonalign|mau|phon(?:e|[eè]me|etic)?s?|phn|seg(?:ment)?s?|fonemas?|fonos?",
    "some phones": "vowels?|stops?|plosives?|consonants?",
    "utterances": "utt(?:erance)?s?|sentences?|phrases?|transcript(?:ion)?s?|text|trn|ortho\\w*",
}
_NOT_SPEAKERS = re.compile(
    r"(?<![a-z])(notes?|comments?|turns?|noises?|styles?|tasks?|topics?|emotions?|translations?|"
    r"gloss(es)?|tones?|breaks?|misc|errors?|speakers|conditions?|blocks?|sessions?|"
    r"syls?|syll\w*|vot|stress|accent|foot|feet)(?![a-z])",
    re.IGNORECASE,
)
_SEPARATOR = r"\s*[-–_:./@]\s*|\s+"
_SEVERAL_PHONES = re.compile(r"\w[\s.|-]+\w")
_LONGEST_USUAL_PHONE_S = 0.6
_SAMPLED_LABELS = 300
_COPY = 0.9


@dataclass(frozen=True)
class TierName:
    """A name such as `Ana - phones`, as the speaker and what stands either side of the role."""

    role: Role
    keyword: str = ""
    speaker: str = ""
    prefix: str = ""
    suffix: str = ""


Names = dict[int, TierName]
"""By the tier's index."""


def split_name(name: str, role_names: Mapping[Role, str] = _ROLE_NAMES) -> TierName | None:
    """None for a name that gives no role."""
    name = composed(name.strip())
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


def _is_filled(tier: Tier, role: Role) -> bool:
    """Whether a tier holds what its name promises. SPPAS's `Phones`, for one, holds phrases."""
    if role in ("words", "utterances"):
        return any(is_speech(item.label) for item in tier.intervals)
    labels = {item.label for item in tier.intervals}
    spoken = [label for label in labels if is_unaligned(label) or not is_pause(label)]
    joined = [label for label in spoken if _SEVERAL_PHONES.search(label.partition(" (")[0])]
    return 2 * len(joined) < len(spoken)


def _looks_like_phones(tier: Tier, label_map: Mapping[str, str]) -> bool:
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


def is_a_translation(tier: Tier) -> bool:
    return looks_like_english(tier, 0.9)  # CMUdict has most short words of other languages too


def looks_like_english(tier: Tier, share: float = 0.6) -> bool:
    texts = [item.label for item in tier.intervals if is_speech(item.label)][:_SAMPLED_LABELS]
    words = re.findall(r"\w[\w'’]*", " ".join(texts))[:_SAMPLED_LABELS]
    # CMUdict has the letters too, which on their own are codes.
    known = [word for word in words if look_up(word)]
    return len(known) > share * len(words) and any(len(word) > 1 for word in known)


def has_single_words(intervals: Sequence[Interval]) -> bool:
    return sum(len(item.label.split()) > 1 for item in intervals) <= len(intervals) / 4


def _is_one_phone(label: str, phone_set: str) -> bool:
    reading = parse(label, phone_set)
    letters = letters_of(reading.symbol) or "" if reading else ""
    return len(letters) == 1 or bool(reading and reading.english and not label.endswith("r"))


def tier_roles(
    grid: Grid, chosen: Names, label_map: Mapping[str, str], is_english: bool = True
) -> Names:
    names = _by_name(grid) | chosen
    names |= _by_labels(grid, names, label_map, is_english)
    return names | _namesakes(grid, names, chosen)


def _namesakes(grid: Grid, names: Names, chosen: Names) -> Names:
    """A repeated name is a further speaker's, unless the tier is a copy of the same speech."""
    voices: dict[tuple[Role, str], list[list[Interval]]] = {}
    numbers = {}
    for n, name in sorted(names.items()):
        if name.role not in ("capt", "other"):
            own = [item for item in grid.tiers[n].labelled if not is_pause(item.label)]
            earlier = voices.setdefault((name.role, grid.tiers[n].name), [])
            copied = (k for k, other in enumerate(earlier) if _is_same_speech(own, other))
            numbers[n] = next(copied, len(earlier)) + 1
            earlier += [own] * (numbers[n] > len(earlier))
    if sorted(name.role for name in chosen.values()) == ["phones", "words"]:  # the user's own pair
        numbers |= dict.fromkeys(chosen, max(numbers[n] for n in chosen))
    speakers = {n: numbered(names[n].speaker, k) for n, k in numbers.items() if k > 1}
    return {
        n: replace(names[n], speaker=who, prefix=f"{who} - ", suffix="")
        for n, who in speakers.items()
    }


def numbered(speaker: str, number: int) -> str:
    return f"{speaker.strip()} {number}".strip()


def _is_same_speech(one: Sequence[Interval], other: Sequence[Interval]) -> bool:
    return min(share_within(one, other), share_within(other, one)) > _COPY


def share_within(intervals: Sequence[Interval], spans: Sequence[Interval]) -> float:
    """How many of the intervals have their middle in a span, from 0 to 1."""
    found = containing(spans, intervals)
    return sum(n is not None for n in found) / max(len(found), 1)


def chosen_tiers(grid: Grid, wanted: str | int | None, role: Role, option: str) -> Names:
    """The tiers that an option names."""
    if wanted is None or not (text := map_key(str(wanted))):
        return {}
    names = [map_key(tier.name) for tier in grid.tiers]
    exact = [n for n, name in enumerate(names) if name == text and not isinstance(wanted, int)]
    if not exact and text.isdecimal():
        exact = [n for n in range(len(names)) if n + 1 == int(text)]
    exact = exact or [n for n, name in enumerate(names) if name.lower() == text.lower()]
    found = {n: replace(_any_name(names[n]), role=role) for n in exact}
    if not found and not text.isdecimal():
        parts = (split_name(name, {role: re.escape(text)}) for name in names)
        found = {n: name for n, name in enumerate(parts) if name}
    if not found:
        raise CaptError(f'{grid.name} has no tier "{text}" ({listed(grid)}).', f"Correct {option}.")
    usable = (n for n in found if role == "phones" or not grid.tiers[n].is_points)
    filled = {
        n: found[n]
        for n in usable
        if grid.tiers[n].labelled or (role == "phones" and marks_of(grid.tiers[n]))
    }
    if not filled:
        raise CaptError(
            f'{grid.name}: tier "{text}" has no labelled intervals.', f"Correct {option}."
        )
    return filled


def lasting_name(grid: Grid, wanted: str | int | None) -> str | int | None:
    """The name for a tier's number, unless that would not say which tier is meant."""
    names = [tier.name for tier in grid.tiers]
    if wanted in names or not str(wanted).isdecimal():
        return wanted
    name = dict(enumerate(names, 1)).get(int(str(wanted)), "")
    return name if name.strip() and names.count(name) == 1 else wanted


def _any_name(name: str) -> TierName:
    speaker, dash, _ = name.rpartition(" - ")
    return split_name(name) or TierName("other", speaker=speaker, prefix=speaker + dash)


def _by_name(grid: Grid) -> Names:
    names = {}
    for n, tier in enumerate(grid.tiers):
        if tier.is_points:
            names[n] = TierName("other")
        elif name := split_name(tier.name):
            usable = name.role == "capt" or _is_filled(tier, name.role)
            names[n] = name if usable else replace(name, role="other")
    return names


def _by_labels(grid: Grid, names: Names, label_map: Mapping[str, str], is_english: bool) -> Names:
    """The roles of tiers whose names give none. As in aligners' input, a name is a speaker's."""
    known = {name.role for name in names.values()}
    if known & {"phones", "some phones"}:
        return {}
    free = {
        n: tier
        for n, tier in enumerate(grid.tiers)
        if (n not in names or names[n].role == "utterances") and may_be_a_speaker(tier.name)
    }
    role: Role = "phones"
    found = [n for n, tier in free.items() if _looks_like_phones(tier, label_map)]
    if not found and not known & {"words", "utterances"}:
        english = [n for n, tier in free.items() if looks_like_english(tier)]
        sentences = [n for n, tier in free.items() if has_sentences(tier)]
        others = [n for n in sentences if not is_a_translation(free[n])] or sentences
        role, found = "utterances", english if is_english else others
    if len(found) == 1:
        return {found[0]: replace(_any_name(free[found[0]].name), role=role)}
    speakers = {n: free[n].name.strip() for n in found}
    return {
        n: TierName(role, speaker=who, prefix=who and f"{who} - ") for n, who in speakers.items()
    }


def listed(grid: Grid) -> str:
    """The tiers, for a message."""
    names = [f"{n} {tier.name[:30]!r}" for n, tier in enumerate(grid.tiers[:8], 1)]
    return "its tiers: " + (", ".join(names) or "none") + (", ..." if len(grid.tiers) > 8 else "")
