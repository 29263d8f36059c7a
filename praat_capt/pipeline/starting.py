"""What a run starts from: the user's part of a grid, and its speakers."""

from dataclasses import replace

from praat_capt.corrections.baseline import Baseline
from praat_capt.corrections.edits import capt_tiers, users_part
from praat_capt.corrections.verdicts import stored_options
from praat_capt.errors import CaptError
from praat_capt.languages import language_of
from praat_capt.pipeline import text_tiers
from praat_capt.pipeline.drafts import LabelledSound
from praat_capt.pipeline.shared_files import shared_files
from praat_capt.settings import Settings
from praat_capt.tasks.table import TIERS
from praat_capt.textgrid import (
    Grid,
    SpeakerTiers,
    find_speakers,
)
from praat_capt.textgrid.roles import lasting_name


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


def to_start_from(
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
