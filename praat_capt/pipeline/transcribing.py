"""Find who says what in a recording, aligning or recognising it where the grid does not say."""

import functools
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from praat_capt import hand_marked, matching
from praat_capt.audio import speaker_channels
from praat_capt.corrections.baseline import AddedTiers, Baseline, TierHistory, digest, text_digest
from praat_capt.corrections.edits import compared, is_capt
from praat_capt.corrections.verdicts import with_verdicts
from praat_capt.errors import CaptError, Message, Problem
from praat_capt.inference.models import load_model
from praat_capt.intervals import Interval, in_order, touching
from praat_capt.pipeline import refining, text_tiers
from praat_capt.pipeline.drafts import Draft, LabelledSound, Take
from praat_capt.pipeline.shared_files import shared_files
from praat_capt.pipeline.starting import to_start_from
from praat_capt.recording import Recording
from praat_capt.settings import DEFAULT_MODEL, Settings
from praat_capt.tasks.table import ASPIRATION, TIERS
from praat_capt.textgrid import (
    Grid,
    SpeakerTiers,
    given_transcription,
)
from praat_capt.textgrid.others import how_read, other_tiers
from praat_capt.transcription import Transcription

_OTHERS = "\0"
_CLEAR_TOTAL = 7.0
"""With no text, few of the readings that experts rate 4 or less get this total."""
_UNCLEAR = (
    "the speech is too unclear to tell whether it is this text, and was scored as if it were; "
    "check that the transcript is the right one"
)
_NOT_SAID = "If the labels are glosses or codes, give their tier with {--phone-tier}."
_NEW_TRANSCRIPT = Message(
    "the transcript has changed, but your edited word and phone tiers were kept;",
    "remove them from the result, or use {--overwrite}, to align again",
)


def transcribed(sound: LabelledSound, settings: Settings) -> Draft:
    """Each speaker's take, with nothing measured yet."""
    recording, (passage, _, _) = sound.recording, shared_files(settings)
    transcript = passage or sound.transcript
    text = transcript.text if transcript else None
    grid, baseline, speakers = to_start_from(sound, settings, text)
    if not any(speaker.phones or speaker.text for speaker in speakers):
        transcript = transcript or text_tiers.recognised(sound, settings)
        if transcript and transcript.cues:
            grid, baseline = text_tiers.added(transcript, recording, grid, baseline)
            speakers = text_tiers.speakers(grid, baseline.text, recording)
    is_guess = bool(baseline.text and baseline.text.model)
    label_map = shared_files(settings)[1] or {}
    speakers = [hand_marked.judged(s, grid, recording, settings, label_map) for s in speakers]
    people = sound.speakers.of([speaker.name for speaker in speakers])
    given = [_given(grid, s, settings, baseline, text) if s.phones else None for s in speakers]

    @functools.cache
    def marks(number: int, channel: Recording) -> hand_marked.HandMarks:
        known = own[0] if (own := given[number]) else None
        by_ear = functools.partial(_recognised, settings=settings)
        return hand_marked.read_marks(channel, speakers[number], settings.language, known, by_ear)

    def transcribe(number: int, channel: Recording) -> Transcription:
        speaker, own = speakers[number], given[number]
        if speaker.marked:
            return marks(number, channel).transcription
        origin = grid.name if speaker.text else transcript.name if transcript else ""
        said = own[0] if own else _aligned(channel, speaker, settings, text, origin, is_guess)
        # A word of Whisper's that is not in the sound is no fault of the speaker's.
        return replace(said, has_recognised_words=True, unread=()) if is_guess else said

    channels, is_english = [who.channel for who in people], settings.language.in_arpabet
    matched = _matched(recording, grid, speakers, channels, transcribe, is_english)
    others = [other_tiers(grid, speaker) for speaker in speakers]
    takes, alignments = [], list(baseline.alignments)
    for number, (own, problems) in enumerate(matched):
        speaker, who, its_tier = speakers[number], people[number], given[number]
        if its_tier and settings.refine and refining.is_wanted(speaker, its_tier[0]):
            tier, made = refining.refined_tier(own, grid, speaker, its_tier[0], settings)
            grid, alignments = grid.appended(tier), [*alignments, made]
            given[number] = _given(grid, refining.on_tier(speaker, tier), settings, baseline, text)
            marks.cache_clear()
        transcription = transcribe(number, own)
        problems += text_tiers.notes(grid, speaker, baseline.text, transcript)
        problems += its_tier[1] if its_tier else ()
        of_marks = marks(number, own).readings if speaker.marked else ()
        if speaker.marked:
            problems += [*_notes(f"tier {how}" for how in of_marks), *marks(number, own).problems]
        elif not its_tier:
            problems += hand_marked.doubts(speaker, own, settings.language)
            transcription = refining.refined(own, transcription, speaker.text, settings)
            grid, made = _with_tiers(grid, speaker, transcription, recording)
            alignments.append(replace(made, text=text_digest(text or "")))
        is_refined = given[number] is not its_tier or refining.has_refined_tier(speaker)
        transcription = refining.for_the_encoder(own, transcription, is_refined, settings)
        problems += _notes(matching.flaws(own, matching.expected_phones(transcription)))
        names, histories = _capt_tiers(grid, speaker, baseline)
        on_stops = marks(number, own).on_stops if speaker.marked else ()
        problems += _unanswered(on_stops, histories, settings)
        take = Take(own, transcription, who, sound.speakers.file, speaker.name, names, histories)
        problems = [*sound.problems, *problems, *_not_measured(transcription)]
        problems += grid.dropped if number == 0 else ()
        line = how_read(speaker, transcription.phone_set, of_marks, others[number])
        take = replace(take, other_tiers=others[number], tiers_read=line)
        takes.append(replace(take, problems=tuple(problems)))
    return Draft(
        tuple(replace(take, grid=grid) for take in takes),
        replace(baseline, alignments=tuple(alignments)),
        tuple(tier.name for tier in sound.grid.tiers) if sound.grid else (),
    )


def _matched(
    recording: Recording,
    grid: Grid,
    speakers: Sequence[SpeakerTiers],
    channels: Sequence[int | None],
    transcribe: Callable[[int, Recording], Transcription],
    is_english: bool,
) -> list[tuple[Recording, list[Problem]]]:
    """Each speaker's channel, on the grid's time axis, and the notes on both."""
    speech = {speaker.name: speaker.speech for speaker in speakers}
    if len(speakers) == 1 and speakers[0].other_speech:
        speech[_OTHERS] = speakers[0].other_speech
    heard = speaker_channels(recording.audio, speech)
    labelled, notes = [], []
    for number, speaker in enumerate(speakers):
        said, note = functools.partial(transcribe, number), list[str]()
        if channel := channels[number] or recording.channel or heard.get(speaker.name):
            own = recording.on_channel(channel)
        else:
            own, note = matching.on_best_channel(recording, said)
        phones = matching.expected_phones(said(own)) if speaker.phones else None
        words = speaker.text if is_english and not speaker.is_rough else ()
        labelled.append((own, matching.expected_words(words) if phones is None else phones))
        notes.append(_notes(note))
    lag, on_lag = matching.find_lag(grid, labelled)
    sounds = [own.lagging(lag) for own, _ in labelled]
    matching.check_extent(grid, [span for s in speakers for span in s.speech], sounds[0])
    return [(own, note + on_lag) for own, note in zip(sounds, notes, strict=True)]


def _notes(reasons: Iterable[str]) -> list[Problem]:
    return [Problem(None, None, reason) for reason in reasons]


def _unanswered(
    doubts: Sequence[Problem], histories: Mapping[str, TierHistory], settings: Settings
) -> list[Problem]:
    """Doubts on stops, but not where the user has made a correction."""
    if ASPIRATION.name not in settings.only:
        return []
    history = histories.get(ASPIRATION.tier, TierHistory())
    edits = in_order([*history.marks, *history.deleted])
    return [one for one in doubts if not touching(edits, Interval(one.start or 0, one.end or 0))]


def _given(
    grid: Grid, speaker: SpeakerTiers, settings: Settings, baseline: Baseline, text: str | None
) -> tuple[Transcription, list[Problem]]:
    """A phone tier that was added and then edited is still an alignment, or a recognition."""
    _, label_map, dictionary = shared_files(settings)
    standing = refining.standing_tier(grid, speaker)
    transcription, problems = given_transcription(
        grid,
        refining.on_tier(speaker, standing) if standing else speaker,
        language=settings.language,
        label_map=label_map,
        dictionary=dictionary,
    )
    if standing:
        return transcription, problems + refining.outdated(standing, speaker, baseline)
    for made in baseline.alignments:
        if speaker.phones and made.phone_tier == speaker.phones.name:
            transcription = replace(
                transcription, source=made.source, unread=made.unread, added=made.added
            )
            if text is not None and made.text != text_digest(text):
                problems.append(Problem(None, None, _NEW_TRANSCRIPT))
    return transcription, problems


def _aligned(
    recording: Recording,
    speaker: SpeakerTiers,
    settings: Settings,
    text: str | None,
    origin: str,
    is_guess: bool,
) -> Transcription:
    from praat_capt import alignment  # a grid with phones starts sooner without it

    said = speaker.text or text
    if said is None and not settings.language.in_arpabet:
        raise CaptError(
            f"{recording.name} has no text, and only English phones are recognised without one.",
            "Put a transcript beside it, or use {--transcribe}.",
        )
    if said is None:
        return alignment.recognise(recording)
    if is_guess and speaker.is_rough and settings.language.in_arpabet:
        said = text_tiers.with_fillers(speaker.text)
    _, _, dictionary = shared_files(settings)

    def is_excused(sound: Recording) -> bool:
        return is_guess or (settings.language.in_arpabet and is_unclear(sound))

    try:
        return alignment.align(
            recording,
            said,
            dictionary,
            speaker.other_speech,
            is_excused,
            settings.language,
            speaker.is_rough,
        )
    except CaptError as error:
        files = f"{recording.name} with {origin}" if origin else recording.name
        who = f" ({speaker.name})" if speaker.name else ""
        message = Message(error.message, _NOT_SAID if speaker.words and not is_guess else "")
        raise type(error)(f"{files}{who}:", message) from None


def _recognised(recording: Recording, settings: Settings) -> Transcription:
    from praat_capt import alignment

    return refining.refined(recording, alignment.recognise(recording), (), settings)


def is_unclear(recording: Recording) -> bool:
    """Whether the speech is too poor to tell by it that a transcript is the wrong one."""
    from praat_capt import alignment
    from praat_capt.tasks.proficiency import scoring

    phones, scorer = alignment.recognise(recording).phones, load_model("proficiency", DEFAULT_MODEL)
    scores = scoring.score(scorer, recording.frames, phones, has_targets=False) if phones else None
    return scores is not None and scores.utterance[0] < _CLEAR_TOTAL


def _with_tiers(
    grid: Grid, speaker: SpeakerTiers, transcription: Transcription, recording: Recording
) -> tuple[Grid, AddedTiers]:
    if not speaker.text:
        grid = grid.covering(recording.start, recording.end)
    words = grid.new_tier(speaker.tier_name("words"), transcription.words)
    tiers = [grid.new_tier(speaker.tier_name("phones"), transcription.phones)]
    has_it = speaker.words and speaker.words.name == words.name
    if transcription.words and not (has_it and len(speaker.text) == len(transcription.words)):
        tiers.insert(0, words)
    contents = {tier.name: digest([tier]) for tier in tiers}
    made = AddedTiers(transcription.source, contents, "", transcription.unread, transcription.added)
    return grid.appended(*tiers), made


def _capt_tiers(
    grid: Grid, speaker: SpeakerTiers, baseline: Baseline
) -> tuple[dict[str, str], dict[str, TierHistory]]:
    present = {name: grid.tiers[n] for name, n in speaker.capt.items() if is_capt(grid.tiers[n])}
    names = {name: speaker.tier_name(name) for name in TIERS}
    names |= {name: tier.name for name, tier in present.items()}
    return names, {
        name: baseline.histories.get(tier.name)
        or with_verdicts(compared(tier, TierHistory(kept=True)), grid, tier.name)
        for name, tier in present.items()
    }


def _not_measured(transcription: Transcription) -> list[Problem]:
    def problem(span: Interval) -> Problem:
        return Problem(span.start, span.end, "speech that is not in the transcript was passed over")

    unread = [f"the word '{word.label}' was not read" for word in transcription.unread]
    nothing = [] if transcription.phones else ["no speech was found"]
    unclear = [_UNCLEAR] if transcription.is_doubtful else []
    pronounced = {phone.word for phone in transcription.phones}
    unknown = [
        Problem(
            word.start, word.end, f"'{word.label}' has no pronunciation; add it to --dictionary"
        )
        for n, word in enumerate(transcription.words)
        if transcription.source == "aligned" and n not in pronounced
    ]
    return (
        _notes(unclear + unread + nothing)
        + unknown
        + [problem(span) for span in transcription.added]
    )
