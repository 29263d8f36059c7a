"""A timed transcript, or Whisper's, as tiers of the result: a user may correct the words there."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from praat_capt.corrections.baseline import Baseline, TextTiers, digest, text_digest
from praat_capt.errors import Problem
from praat_capt.files import hash_of
from praat_capt.intervals import Interval, runs, touching
from praat_capt.pipeline.drafts import LabelledSound
from praat_capt.recording import Recording
from praat_capt.settings import Settings
from praat_capt.textgrid import Grid, SpeakerTiers, find_speakers
from praat_capt.textgrid.roles import split_name
from praat_capt.transcripts import Cue, Transcript

_TIER = "transcript"
_BREAK = re.compile(r"^|(?<=[,.?!]) ", re.MULTILINE)
_SLACK_S = 1.0
"""How far a word may lie outside its rough cue."""


def recognised(sound: LabelledSound, settings: Settings) -> Transcript | None:
    """Whisper's words, which an earlier result may hold already."""
    recording, made = sound.recording, sound.baseline.text
    is_same = made and made.model and made.source == _fingerprint(recording)
    if made and is_same and (not settings.transcribe or made.model == settings.whisper_model):
        for tier in sound.grid.tiers if sound.grid else ():
            if tier.name in made.tiers:
                start = recording.start
                cues = (Cue(i.start - start, i.end - start, i.label) for i in tier.labelled)
                return replace(Transcript.of(cues, is_rough=True), model=made.model)
    if not settings.transcribe:
        return None
    from praat_capt.transcripts import whisper

    own = recording.on_channel(sound.speakers.of([""])[0].channel or recording.channel)
    return whisper.transcribe(own, settings.whisper_model, settings.language.code)


def _fingerprint(recording: Recording) -> str:
    opening = recording.audio.read(0, min(recording.audio.length, 1_000_000))
    return hash_of(opening.tobytes() + str(recording.audio.length).encode())


def added(
    transcript: Transcript, recording: Recording, grid: Grid, baseline: Baseline
) -> tuple[Grid, Baseline]:
    from praat_capt.transcripts.tiers import by_speaker

    whole = Interval(recording.start, recording.end)
    spoken = by_speaker(transcript, whole, recording.sampling_rate)
    grid = grid.covering(whole.start, max(whole.end, *(own[-1].end for own in spoken.values())))
    tiers = [
        grid.new_tier(f"{who or 'unnamed'} - {_TIER}" if who or len(spoken) > 1 else _TIER, own)
        for who, own in spoken.items()
    ]
    made = TextTiers(
        {tier.name: digest([tier]) for tier in tiers},
        _fingerprint(recording) if transcript.model else text_digest(transcript.text),
        transcript.is_rough,
        transcript.model,
    )
    named = replace(grid, name=transcript.name or "Whisper's text")
    return named.appended(*tiers), replace(baseline, text=made)


def speakers(grid: Grid, made: TextTiers | None, whole: Recording) -> list[SpeakerTiers]:
    """Those of the text tiers, if there are any. No other tier of the user's may pass for one."""
    if not made:
        return []
    roles = ((tier, split_name(tier.name)) for tier in grid.tiers)
    tiers = tuple(
        tier
        if tier.name in made.tiers or (name and name.role in ("capt", "words", "phones"))
        else replace(tier, name="", intervals=(), is_points=True)
        for tier, name in roles
    )
    found = find_speakers(replace(grid, tiers=tiers))
    for n, speaker in enumerate(found):
        if made.is_rough and speaker.utterances and not speaker.words:
            spans = tuple(_loosened(speaker.text, runs(speaker.other_speech, 0.001), whole))
            found[n] = replace(
                speaker, utterances=replace(speaker.utterances, intervals=spans), is_rough=True
            )
    return found


def _loosened(
    cues: Sequence[Interval], others: Sequence[Interval], whole: Recording
) -> Iterator[Interval]:
    """With slack on each side, but not into another's turn. Cues that then meet are joined."""
    turns: list[list[Interval]] = []
    for cue in cues:
        before = touching(others, Interval(cue.start - _SLACK_S, cue.start))
        after = touching(others, Interval(cue.end, cue.end + _SLACK_S))
        start = max([cue.start - _SLACK_S, whole.start, *(others[n].end for n in before)])
        end = min([cue.end + _SLACK_S, whole.end, *(others[n].start for n in after)])
        wide = Interval(min(start, cue.start), max(end, cue.end), cue.label)
        if not turns or wide.start > turns[-1][-1].end:
            turns.append([])
        turns[-1].append(wide)
    for turn in turns:
        yield Interval(turn[0].start, turn[-1].end, "\n".join(cue.label for cue in turn))


def with_fillers(cues: Sequence[Interval]) -> tuple[Interval, ...]:
    """Whisper leaves some out, so one may be said wherever it makes a break. For English."""
    return tuple(replace(cue, label=_BREAK.sub(" (uh) (um) ", cue.label)) for cue in cues)


def notes(
    grid: Grid, speaker: SpeakerTiers, made: TextTiers | None, transcript: Transcript | None
) -> list[Problem]:
    if not made or not speaker.utterances:
        return []
    name, reasons = speaker.utterances.name, []
    if made.model:
        reasons.append(
            f"the words were recognised by {made.model}, and taken for one speaker's; "
            f'correct them in the tier "{name}" and run again'
        )
    is_edited = any(digest([t]) != made.tiers.get(name) for t in grid.tiers if t.name == name)
    if is_edited and (later := speaker.phones or speaker.words) and later.name != name:
        reasons.append(
            f'the tier "{later.name}" was edited too, and is used in place of "{name}"; '
            "to align again, remove the word and phone tiers"
        )
    if transcript and not transcript.model and text_digest(transcript.text) != made.source:
        reasons.append(f'the transcript has changed, but the tier "{name}" was kept for your edits')
    for other in transcript.passed_over if transcript else ():
        reasons.append(f'the transcript\'s tier "{other}" was not taken for speech')
    return [Problem(None, None, reason) for reason in reasons]
