"""Find who says what in a recording, aligning or recognising it where the grid does not say."""

import functools
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from praat_capt import hand_marked, matching
from praat_capt.audio import speaker_channels
from praat_capt.corrections.baseline import AddedTiers, Baseline, TierHistory, digest, text_digest
from praat_capt.corrections.edits import capt_tiers, compared, is_capt, users_part
from praat_capt.corrections.verdicts import stored_options, with_verdicts
from praat_capt.errors import CaptError, Message, Problem, UsageError
from praat_capt.files import stamp
from praat_capt.inference.models import load_model
from praat_capt.intervals import Interval
from praat_capt.languages import language_of
from praat_capt.phones.dictionary import Dictionary
from praat_capt.pipeline import refining, text_tiers
from praat_capt.pipeline.drafts import Draft, LabelledSound, Take
from praat_capt.recording import Recording
from praat_capt.settings import DEFAULT_MODEL, Settings
from praat_capt.tasks.table import TIERS
from praat_capt.textgrid import (
    Grid,
    SpeakerTiers,
    find_speakers,
    given_transcription,
    read_label_map,
)
from praat_capt.textgrid.others import how_read, other_tiers
from praat_capt.textgrid.roles import lasting_name
from praat_capt.transcription import Transcription
from praat_capt.transcripts import Transcript, read_transcript

_OTHERS = "\0"
_CLEAR_TOTAL = 7.0
"""With no text, few of the readings that experts rate 4 or less get this total."""
_UNCLEAR = (
    "the speech is too unclear to tell whether it is this text, and was scored as if it were; "
    "check that the transcript is the right one"
)
_NEW_TRANSCRIPT = Message(
    "the transcript has changed, but your edited word and phone tiers were kept;",
    "remove them from the result, or use {--overwrite}, to align again",
)


def transcribed(sound: LabelledSound, settings: Settings) -> Draft:
    """Each speaker's take, with nothing measured yet."""
    recording, (passage, _, _) = sound.recording, shared_files(settings)
    transcript = passage or sound.transcript
    text = transcript.text if transcript else None
    grid, baseline, speakers = _to_start_from(sound, settings, text)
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
            transcription = refining.refined(own, transcription, speaker.text, settings)
            grid, made = _with_tiers(grid, speaker, transcription, recording)
            alignments.append(replace(made, text=text_digest(text or "")))
        is_refined = given[number] is not its_tier or refining.has_refined_tier(speaker)
        transcription = refining.for_the_encoder(own, transcription, is_refined, settings)
        problems += _notes(matching.flaws(own, matching.expected_phones(transcription)))
        names, histories = _capt_tiers(grid, speaker, baseline)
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


def shared_files(
    settings: Settings,
) -> tuple[Transcript | None, Mapping[str, str] | None, Dictionary | None]:
    """The passage, the label map and the dictionary. A bad one makes the whole call wrong."""

    def read(reader: Callable[..., Any], path: Path | None, *how: bool) -> Any:
        return path and _read_once(reader, path, path.exists() and tuple(stamp(path)), *how)

    try:
        return (
            Transcript(settings.text) if settings.text else read(_read_passage, settings.text_file),
            read(read_label_map, settings.label_map),
            read(_read_dictionary, settings.dictionary, settings.language.in_arpabet),
        )
    except CaptError as error:
        raise UsageError(error.message) from None


@functools.lru_cache(maxsize=3)
def _read_once(reader: Callable[..., Any], path: Path, _version: object, *how: bool) -> Any:
    return reader(path, *how)


def _read_passage(path: Path) -> Transcript:
    if transcript := read_transcript(path):
        return transcript
    raise CaptError(f"{path} is no transcript that Whisper wrote. Save the words as plain text.")


def _read_dictionary(path: Path, in_arpabet: bool) -> Dictionary:
    from praat_capt.languages.user_dictionary import read_dictionary

    return read_dictionary(path, in_arpabet)


def naming_tiers(settings: Settings, grid: Grid | None) -> Settings:
    """With tier numbers as this grid's names, which still hold when tiers come and go."""
    if grid is None:
        return settings
    phones, words = (lasting_name(grid, tier) for tier in (settings.phone_tier, settings.word_tier))
    return replace(settings, phone_tier=phones, word_tier=words)


def says_anything(grid: Grid, settings: Settings) -> bool:
    """Whether a grid has phones or words, or the options say that it has."""
    try:
        speakers = _speakers(grid, settings, None, False)
        return any(speaker.tiers and not speaker.is_last_resort for speaker in speakers)
    except CaptError:
        return bool(settings.phone_tier or settings.word_tier)


def _to_start_from(
    sound: LabelledSound, settings: Settings, text: str | None
) -> tuple[Grid, Baseline, list[SpeakerTiers]]:
    """The user's work and its speakers. Alignments that nobody touched are left to be redone."""
    if sound.grid is None:
        grid = Grid(sound.recording.start, sound.recording.end)
        return grid, Baseline(gridless=True), [SpeakerTiers()]
    _check_language(sound.grid, settings)
    settings, made = naming_tiers(settings, sound.grid), sound.baseline.alignments
    if sound.baseline.gridless:  # then the tier options may be meant for other recordings
        ours = {*sound.baseline.histories, *(name for item in made for name in item.tiers)}
        own = {tier.name for tier in sound.grid.tiers} - ours
        phones, words = (n if n in own else None for n in (settings.phone_tier, settings.word_tier))
        settings = replace(settings, phone_tier=phones, word_tier=words)
    grid, baseline = users_part(sound.grid, sound.baseline)
    speakers = text_tiers.speakers(grid, baseline.text, sound.recording)
    speakers = speakers or _speakers(grid, settings, text, baseline.gridless)
    left_out = sum(item.source != "given" and item not in baseline.alignments for item in made)
    is_remade = sound.baseline.text is not None  # its speakers come from the text tiers alone
    if left_out and not is_remade and left_out != sum(not speaker.phones for speaker in speakers):
        # Without them, a tier that the user has added would pass for the phones or for a speaker.
        refinements = tuple(item for item in made if item.source == "given")
        grid, baseline = users_part(sound.grid, replace(sound.baseline, alignments=refinements))
        names = {tier.name for tier in grid.tiers}
        baseline = replace(baseline, alignments=tuple(a for a in made if a.phone_tier in names))
        speakers = _speakers(grid, settings, text, baseline.gridless)
    return grid, baseline, speakers


def _check_language(grid: Grid, settings: Settings) -> None:
    """Another language's labels, read as English, would lose their contrasts in silence."""
    code = stored_options(grid).get("language")
    if code and settings.language.in_arpabet and not language_of(code).in_arpabet:
        raise CaptError(
            f'{grid.name} was reviewed in the language "{code}", and not in English.',
            "Give that code with {--language}.",
        )


def _speakers(
    grid: Grid, settings: Settings, text: str | None, gridless: bool
) -> list[SpeakerTiers]:
    capt = capt_tiers(grid)
    anybody = [SpeakerTiers(capt={name: capt[name] for name in TIERS if name in capt})]
    if not grid.tiers:
        return anybody
    _, label_map, _ = shared_files(settings)
    try:
        has_marks = text is None and not gridless
        found = find_speakers(
            grid,
            settings.phone_tier,
            settings.word_tier,
            label_map,
            has_marks,
            settings.language.in_arpabet,
        )
    except CaptError:
        is_chosen = settings.phone_tier or settings.word_tier
        if gridless or ((text is not None or settings.transcribe) and not is_chosen):
            return anybody
        raise
    if settings.transcribe and found[0].is_last_resort:
        return anybody
    if settings.word_tier or any(speaker.phones for speaker in found):
        return found
    if gridless:  # the word tier that was added, if it was edited and its phones were removed
        return [s for s in found if s.words and s.words.name == "words"] or anybody
    return anybody if text is not None and len(found) == 1 else found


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
        raise type(error)(f"{files}{who}:", error.message) from None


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
