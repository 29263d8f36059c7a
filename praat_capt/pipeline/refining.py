"""Put boundaries on acoustic landmarks: those of our own alignments, and of a user's phone tier."""

from collections.abc import Sequence
from dataclasses import replace

from praat_capt import boundaries
from praat_capt.corrections.baseline import AddedTiers, Baseline, digest
from praat_capt.errors import Message, Problem
from praat_capt.intervals import Interval, paired, touching
from praat_capt.recording import Recording
from praat_capt.settings import Settings
from praat_capt.tasks import aspiration
from praat_capt.tasks.table import REFINED_TIER
from praat_capt.textgrid import Grid, SpeakerTiers, Tier
from praat_capt.transcription import Transcription

_FURTHEST_MOVE_S = 0.25
_SAME_S = 0.0015
_NEW_PHONES = Message(
    f"the phone tier has changed, but your edited {REFINED_TIER} tier was kept and measured;",
    "remove it from the result, or use {--overwrite}, to refine again",
)


def refined(
    recording: Recording, said: Transcription, within: Sequence[Interval], settings: Settings
) -> Transcription:
    """A vowel after a stop starts at the voicing onset that the aspiration task will show."""
    moved = boundaries.on_landmarks(recording, said, within)
    onsets = {
        index: onset
        for index, timing in aspiration.timings(recording, moved, settings)
        if not isinstance(timing, Problem) and (onset := timing.seconds(timing.landmarks.vowel))
    }
    return boundaries.with_vowels_from(moved, onsets, within)


def is_wanted(speaker: SpeakerTiers, said: Transcription) -> bool:
    """Not for a tier of ours, where what is off its landmark is the user's correction."""
    return said.source == "given" and not has_refined_tier(speaker)


def has_refined_tier(speaker: SpeakerTiers) -> bool:
    is_chosen = speaker.phones is not None and REFINED_TIER in speaker.phones.name.lower()
    return is_chosen or REFINED_TIER in speaker.capt


def refined_tier(
    recording: Recording, grid: Grid, speaker: SpeakerTiers, said: Transcription, settings: Settings
) -> tuple[Tier, AddedTiers]:
    """The speaker's phone tier with all its labels, pauses too, and the baseline's record of it."""
    assert speaker.phones
    moved = refined(recording, said, [Interval(grid.start, grid.end)], settings)
    moves = boundaries.moves_between(zip(said.phones, moved.phones, strict=True))
    tier = grid.new_tier(
        speaker.tier_name(REFINED_TIER), boundaries.retimed(speaker.phones.labelled, moves)
    )
    return tier, AddedTiers("given", {tier.name: digest([tier])}, digest([speaker.phones]))


def for_the_encoder(
    recording: Recording, said: Transcription, is_refined: bool, settings: Settings
) -> Transcription:
    """Phones that we placed, with the way back to where the encoder's models expect them."""
    if not settings.language.in_arpabet or not any(phone.target for phone in said.phones):
        return said
    if not (is_refined or said.source != "given" or _was_aligned_here(recording, said)):
        return said
    from praat_capt.alignment.encoder_edges import with_encoder_edges  # as the aligner is

    return replace(said, phones=tuple(with_encoder_edges(recording.frames, said.phones)))


def _was_aligned_here(recording: Recording, said: Transcription) -> bool:
    """A result that comes back as input is in whole milliseconds, and would be placed so again."""
    lengths = [round(phone.duration * 1000, 4) for phone in said.phones]
    if 2 * sum(ms % 1 == 0 and ms % 10 != 0 for ms in lengths) <= len(lengths):
        return False
    again = boundaries.on_landmarks(recording, replace(said, source="aligned"))
    pairs = zip(said.phones, again.phones, strict=True)
    return 2 * sum(abs(old.end - new.end) < _SAME_S for old, new in pairs) > len(lengths)


def standing_tier(grid: Grid, speaker: SpeakerTiers) -> Tier | None:
    """A refined tier that is in the grid is the user's: they edited it, or gave it as input."""
    return grid.tiers[speaker.capt[REFINED_TIER]] if REFINED_TIER in speaker.capt else None


def on_tier(speaker: SpeakerTiers, tier: Tier) -> SpeakerTiers:
    """The speaker with other phones. Words follow theirs, so that no phone changes its word."""
    if not speaker.phones or not speaker.words:
        return replace(speaker, phones=tier)
    old, new = speaker.phones.labelled, tier.labelled
    partners = paired(
        (-abs(phone.middle - new[k].middle), n, k)
        for n, phone in enumerate(old)
        for k in touching(
            new, Interval(phone.start - _FURTHEST_MOVE_S, phone.end + _FURTHEST_MOVE_S)
        )
        if new[k].label == phone.label
    )
    moves = boundaries.moves_between((old[n], new[k]) for n, k in partners.items())
    words = replace(speaker.words, intervals=boundaries.retimed(speaker.words.intervals, moves))
    return replace(speaker, phones=tier, words=words)


def outdated(tier: Tier, speaker: SpeakerTiers, baseline: Baseline) -> list[Problem]:
    source = digest([speaker.phones or tier])
    made = (item for item in baseline.alignments if item.phone_tier == tier.name)
    return [Problem(None, None, _NEW_PHONES) for item in made if item.text != source]
