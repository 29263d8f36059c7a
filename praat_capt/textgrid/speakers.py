"""Finding a grid's speakers, and each one's phone, word, utterance and `capt-` tiers."""

import itertools
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from praat_capt.errors import CaptError
from praat_capt.intervals import Interval, in_order
from praat_capt.phones.labels import is_pause, is_speech, is_unaligned
from praat_capt.tasks.table import REFINED_TIER
from praat_capt.textgrid import codes, marking, roles
from praat_capt.textgrid.grid import Grid, Tier
from praat_capt.textgrid.roles import Names, chosen_tiers, listed, tier_roles

_SAME_SPEECH = 0.9
"""Two tiers that share this much of their time describe the same speech."""


@dataclass(frozen=True)
class SpeakerTiers:
    name: str = ""
    """The speaker's part of the tier names, or empty."""
    phones: Tier | None = None
    words: Tier | None = None
    utterances: Tier | None = None
    capt: Mapping[str, int] = field(default_factory=dict)
    """The index of each `capt-` tier that the speaker has already, such as `capt-vowel`."""
    other_speech: tuple[Interval, ...] = ()
    """When the grid's other speakers talk, whether or not they were chosen."""
    others_tiers: tuple[Tier, ...] = field(default=(), compare=False)
    """Those that hold their speech."""
    unused: tuple[str, ...] = ()
    """The names of other tiers that seem to hold the same speaker's phones."""
    joined: tuple[Tier, ...] = ()
    """Where `phones` is several tiers as one, such as `vowels` and `stops`: those."""
    marked: tuple[Tier, ...] = ()
    """Tiers that were taken for `phones`, until their labels and the sound showed otherwise."""
    is_last_resort: bool = False
    """Nothing says what `phones` marks, so a transcript would be of more use."""
    prefix: str = ""
    suffix: str = ""
    is_rough: bool = False
    """Its utterances are only stretches in which to look for their words."""

    def tier_name(self, base: str) -> str:
        """The name for a new tier, in the grid's own style if it has several speakers."""
        return self.prefix + base + self.suffix

    @property
    def tiers(self) -> tuple[Tier, ...]:
        """Those of the grid that hold the speaker's speech."""
        return (
            *self.joined,
            *self.marked,
            *filter(None, (self.phones, self.words, self.utterances)),
        )

    @property
    def text(self) -> tuple[Interval, ...]:
        """The words or utterances, to be aligned when there are no phones."""
        tier = self.words or self.utterances
        return tuple(item for item in tier.intervals if is_speech(item.label)) if tier else ()

    @property
    def speech(self) -> tuple[Interval, ...]:
        """When the speaker talks."""
        if self.words or not (self.phones or self.marked):
            return self.text
        phones = self.phones.intervals if self.phones else ()
        spoken = (item for item in phones if is_unaligned(item.label) or not is_pause(item.label))
        marks = [mark for tier in self.marked for mark in codes.marks_of(tier)]
        return tuple(in_order([*spoken, *marks]) if marks else spoken)


def find_speakers(
    grid: Grid,
    phone_tier: str | int | None = None,
    word_tier: str | int | None = None,
    label_map: Mapping[str, str] | None = None,
    hand_marked: bool = True,
    is_english: bool = True,
) -> list[SpeakerTiers]:
    """The speakers to measure, in the order of their tiers.

    `phone_tier` and `word_tier` are a tier's name, its number from 1, or the part of the name that
    several speakers' tiers share. `hand_marked` allows tiers whose labels are neither phones nor
    words.
    """
    chosen = chosen_tiers(grid, word_tier, "words", "{--word-tier}")
    chosen |= chosen_tiers(grid, phone_tier, "phones", "{--phone-tier}")
    names = tier_roles(grid, chosen, label_map or {}, is_english)
    speakers = _distinct(_paired(_grouped(grid, names, chosen)), [grid.tiers[n] for n in chosen])
    if not chosen:
        speakers = [speaker for speaker in speakers if not _has_codes_for_text(speaker)]
        speakers = _with_marks(speakers, grid, names) if hand_marked else speakers
    speakers = [_with_words(speaker, grid, names) for speaker in speakers]
    speakers = _with_capt_tiers(speakers, grid, names)
    if not speakers and any(map(codes.has_sentences, grid.tiers)):
        raise CaptError(
            f"{grid.name} has no phone tier, nor English words to align ({listed(grid)}).",
            "Give its language with {--language}, or a tier with {--phone-tier or --word-tier}.",
        )
    if not speakers:
        raise CaptError(
            f"{grid.name} has nothing to measure ({listed(grid)}).",
            "Label the sounds or words that you want in it, or use a transcript instead.",
        )
    wanted = [
        grid.tiers[n] for n, name in chosen.items() if name.role == "phones" or not phone_tier
    ]
    return [s for s in _in_company(speakers) if not wanted or _has_any(s, wanted)]


def _grouped(grid: Grid, names: Names, chosen: Names) -> list[SpeakerTiers]:
    groups: dict[str, list[int]] = {}
    for n, name in sorted(names.items()):
        if name.role not in ("capt", "other"):
            groups.setdefault(name.speaker.casefold(), []).append(n)
    speakers = []
    for indices in groups.values():
        ranked = sorted(
            indices, key=lambda n: (n not in chosen, not names[n].keyword.endswith("align"))
        )
        phones, some, words, utterances = (
            [grid.tiers[n] for n in ranked if names[n].role == role]
            for role in ("phones", "some phones", "words", "utterances")
        )
        name = names[ranked[0]]
        speakers.append(
            SpeakerTiers(
                name.speaker,
                phones[0] if phones else together(some),
                next(iter(words), None),
                next(iter(utterances), None),
                unused=tuple(tier.name for tier in phones[1:]),
                joined=() if phones else tuple(some),
                prefix=name.prefix,
                suffix=name.suffix,
            )
        )
    return speakers


def together(tiers: Sequence[Tier]) -> Tier | None:
    """Tiers such as `vowels` and `stops`, as one."""
    if not tiers:
        return None
    marked = {item for tier in tiers for item in tier.labelled}
    intervals = tuple(sorted(marked, key=lambda item: (item.start, item.end, item.label)))
    return replace(tiers[0], intervals=intervals)


def as_marks(speaker: SpeakerTiers, tiers: Sequence[Tier]) -> SpeakerTiers:
    """With these tiers among those that say where the speaker's tokens are."""
    joined = (*(speaker.joined or filter(None, [speaker.phones])), *tiers)
    words, utterances = (None if t in tiers else t for t in (speaker.words, speaker.utterances))
    phones = together(joined)
    return replace(speaker, phones=phones, joined=joined, words=words, utterances=utterances)


def _has_codes_for_text(speaker: SpeakerTiers) -> bool:
    text = speaker.words or speaker.utterances
    if not text or speaker.phones:
        return False
    return codes.is_coded(text, roles.split_name(text.name) is not None)


def _with_marks(speakers: list[SpeakerTiers], grid: Grid, names: Names) -> list[SpeakerTiers]:
    """With the tiers that mark tokens which no phone tier has. Failing all, any tier will do."""
    used = [tier for speaker in speakers for tier in speaker.tiers]
    free = [
        tier
        for n, tier in enumerate(grid.tiers)
        if not any(tier is other for other in used) and "capt-" not in tier.name.lower()
    ]
    tiers = marking.of_tokens(free)
    if not speakers:
        nobody = SpeakerTiers(is_last_resort=not tiers)
        return [
            as_marks(replace(nobody, name=who, prefix=who and f"{who} - "), own)
            for who, own in marking.by_speaker(tiers or marking.last_resort(free)).items()
        ]
    found = []
    for speaker in speakers:
        words = speaker.text if speaker.words and not speaker.phones else ()
        is_guessed = (
            speaker.phones and not speaker.text and not roles.split_name(speaker.phones.name)
        )
        beside = marking.series(free) if is_guessed else []
        for tier in tiers or beside or [t for t in free if words and marking.lies_within(t, words)]:
            is_theirs = len(speakers) == 1 or marking.names_speaker(tier, speaker.name)
            phones = SpeakerTiers(phones=speaker.phones).speech
            if is_theirs and (
                tier in beside or roles.share_within(codes.marks_of(tier), phones) < 0.5
            ):
                speaker = as_marks(speaker, [tier])
        found.append(speaker)
    return found


def _paired(speakers: list[SpeakerTiers]) -> list[SpeakerTiers]:
    """Give phones the words that span them, where the tiers' names do not agree."""
    spare = [s for s in speakers if s.words and not s.phones]
    for n, speaker in enumerate(speakers):
        if speaker.phones and not speaker.words:
            spanning = (other for other in spare if _share(speaker, other) > _SAME_SPEECH)
            if partner := next(spanning, None):
                speakers[n] = replace(speaker, words=partner.words)
    taken = [s.words for s in speakers if s.phones]
    return [s for s in speakers if s.phones or not any(s.words is tier for tier in taken if tier)]


def _distinct(speakers: list[SpeakerTiers], chosen: Sequence[Tier]) -> list[SpeakerTiers]:
    """Leave out other versions of the same speech, such as `phones_auto` beside `phones`."""
    kept: dict[int, SpeakerTiers] = {}
    order = sorted(enumerate(speakers), key=lambda pair: _preference(pair[1], chosen))
    for n, speaker in order:
        same = next((k for k, other in kept.items() if _is_version_of(speaker, other)), None)
        if same is None:
            kept[n] = speaker
        elif speaker.phones:
            unused = (*kept[same].unused, speaker.phones.name)
            kept[same] = replace(kept[same], words=kept[same].words or speaker.words, unused=unused)
    return [kept[n] for n in sorted(kept)]


def _preference(speaker: SpeakerTiers, chosen: Sequence[Tier]) -> tuple[bool, ...]:
    return not _has_any(speaker, chosen), not speaker.phones, not speaker.words, bool(speaker.name)


def _is_version_of(speaker: SpeakerTiers, other: SpeakerTiers) -> bool:
    if not speaker.name and not speaker.phones:
        return True  # a tier of everybody's words
    own = [tier for tier in (speaker.phones, speaker.words, speaker.utterances) if tier]
    has_own_pair = (
        speaker.phones and speaker.words and other.words and speaker.words is not other.words
    )
    if has_own_pair or (other.name and any(" - " in tier.name for tier in own)):
        return False
    shares = _share(speaker, other), _share(other, speaker)
    # Phones may be marked only in part, whereas a listener's "yeah" falls within the other's turn.
    return (max(shares) if other.phones else min(shares)) > _SAME_SPEECH


def _share(speaker: SpeakerTiers, other: SpeakerTiers) -> float:
    """How much of one's speech lies within the other's."""
    return roles.share_within(speaker.speech, other.speech)


def _with_words(speaker: SpeakerTiers, grid: Grid, names: Names) -> SpeakerTiers:
    """Take a tier of any name for the words if it has English words round the phones."""
    # EMU's `Word` tier holds one-letter word classes, and its `Text` tier the words.
    if not speaker.phones or (speaker.words and not _are_codes(speaker.text)):
        return speaker
    unnamed = (t for n, t in enumerate(grid.tiers) if n not in names and t not in speaker.joined)
    free = (tier for tier in unnamed if roles.may_be_a_speaker(tier.name))
    for tier in itertools.chain(filter(None, [speaker.utterances]), free):
        candidate = SpeakerTiers(words=tier)
        spans = _share(speaker, candidate) > _SAME_SPEECH and roles.has_single_words(candidate.text)
        if spans and tier.name.strip() != speaker.name and roles.looks_like_english(tier):
            return replace(speaker, words=tier)
    return speaker


def _are_codes(words: Sequence[Interval]) -> bool:
    return len(words) > 2 and all(re.fullmatch("[A-Z]", word.label.strip()) for word in words)


def _with_capt_tiers(speakers: list[SpeakerTiers], grid: Grid, names: Names) -> list[SpeakerTiers]:
    capt = {n: name for n, name in names.items() if name.role == "capt"}
    if not speakers:  # labels on their own, for a recording whose phones are recognised
        styles = {name.speaker: name for name in capt.values()}.values()
        speakers = [SpeakerTiers(n.speaker, prefix=n.prefix, suffix=n.suffix) for n in styles]
    found = []
    for speaker in speakers:
        owners = {speaker.name.casefold(), ""} if len(speakers) == 1 else {speaker.name.casefold()}
        own = {
            name.keyword: n
            for n, name in reversed(capt.items())
            if name.speaker.casefold() in owners
        }
        refined = grid.tiers[own[REFINED_TIER]] if REFINED_TIER in own else None
        found.append(replace(speaker, capt=own, phones=speaker.phones or refined))
    return found


def _in_company(speakers: list[SpeakerTiers]) -> list[SpeakerTiers]:
    if len(speakers) == 1:
        return [replace(speakers[0], prefix="", suffix="")]
    speech = [speaker.speech for speaker in speakers]
    return [
        replace(
            speaker,
            other_speech=tuple(itertools.chain(*speech[:n], *speech[n + 1 :])),
            others_tiers=tuple(
                t for other in speakers if other is not speaker for t in other.tiers
            ),
        )
        for n, speaker in enumerate(speakers)
    ]


def _has_any(speaker: SpeakerTiers, tiers: Sequence[Tier]) -> bool:
    return any(tier is speaker.phones or tier is speaker.words for tier in tiers)
