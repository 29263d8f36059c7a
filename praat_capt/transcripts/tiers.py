"""Which of a transcript's tiers are speech, and laying its words out as a TextGrid's tiers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from praat_capt.intervals import Interval
from praat_capt.textgrid.roles import may_be_a_speaker, split_name
from praat_capt.transcripts.transcript import Cue, Transcript

_SPEECH = re.compile(
    r"(?<![a-z])(te?xt|tx|trs|orth\w*|transcri\w+|utt\w*|speech|sentences?)(?![a-z])", re.I
)
_NOT_SPEECH = re.compile(
    r"(?<![a-z])(ref|segnum|gls|ft\w?|nt|mb|ge|ps|pos|morph\w*|gest\w*|gaze|transl\w*)(?![a-z])",
    re.I,
)
"""The names that ELAN's users, Toolbox and FLEx give to what is no transcription."""
_HTK_UNIT_S = 1e-7


@dataclass(frozen=True)
class TranscriptTier:
    name: str
    participant: str
    intervals: Sequence[Interval]
    parent: str = ""
    """The tier at the top of those that it depends on."""


def of_speech(tiers: Sequence[TranscriptTier]) -> Transcript:
    """One tier for each speaker. The others translate it, gloss it or divide it."""
    filled = [tier for tier in tiers if any(item.label.strip() for item in tier.intervals)]
    speech = [tier for tier in filled if _may_be_speech(tier)]
    if any(_SPEECH.search(tier.name) and not _speaker(tier) for tier in speech):
        # Beside a tier that is just called "transcription", the others' names are no speakers'.
        speech = [tier for tier in speech if _SPEECH.search(tier.name) or tier.participant]
    chosen: dict[str, TranscriptTier] = {}
    for tier in sorted(speech or filled, key=lambda t: (not _SPEECH.search(t.name), t.parent > "")):
        chosen.setdefault(_speaker(tier), tier)
    cues = [
        Cue(item.start, item.end, item.label, speaker)
        for speaker, tier in chosen.items()
        for item in tier.intervals
    ]
    others = (tier.name for tier in filled if tier not in chosen.values() and not tier.parent)
    return replace(Transcript.of(cues), passed_over=tuple(others))


def _may_be_speech(tier: TranscriptTier) -> bool:
    names = f"{tier.name} {tier.participant}"
    return may_be_a_speaker(names) and not _NOT_SPEECH.search(tier.name)


def _speaker(tier: TranscriptTier) -> str:
    name = tier.parent or tier.name
    if tier.participant or "@" in name:
        return tier.participant or name.rpartition("@")[2]
    role = split_name(name)
    return role.speaker if role else "" if _SPEECH.fullmatch(name) else name


def by_speaker(
    transcript: Transcript, sound: Interval, sampling_rate: float
) -> dict[str, list[Interval]]:
    """On the sound's time axis, with no word lost where a speaker's cues overlap."""
    unit = _unit_s(transcript, sound.duration, sampling_rate)
    spans: dict[str, list[Interval]] = {}
    for cue in transcript.cues:
        start, end = sound.start + cue.start * unit, sound.start + cue.end * unit
        end = min(end, sound.end) if start < sound.end else min(end, start + 1)
        spans.setdefault(cue.speaker, []).append(Interval(start, end, cue.label))
    return {speaker: list(_apart(own, sound.end)) for speaker, own in spans.items()}


def _unit_s(transcript: Transcript, duration: float, sampling_rate: float) -> float:
    """Whole numbers may count seconds, milliseconds, samples or, in HTK's labels, 100 ns."""
    times = [time for cue in transcript.cues for time in (cue.start, cue.end)]
    if transcript.is_rough or any(time % 1 for time in times):
        return 1
    units = 1, 0.001, 1 / sampling_rate
    return next((unit for unit in units if max(times) * unit < 3 * duration + 10), _HTK_UNIT_S)


def _apart(spans: Sequence[Interval], last: float) -> Iterator[Interval]:
    """A label with no length, as at a point in Audacity, lasts until the next."""
    ends = [*(span.start for span in spans[1:]), last]
    held, *rest = (
        span if span.duration > 0 else replace(span, end=max(end, span.start))
        for span, end in zip(spans, ends, strict=True)
    )
    for span in rest:
        if span.middle <= held.end or held.duration <= 0:
            held = Interval(held.start, max(held.end, span.end), f"{held.label} {span.label}")
        else:
            yield held
            held = replace(span, start=max(span.start, held.end))
    yield held
