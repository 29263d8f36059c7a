"""Pairing the objects that Praat sent, and running the pipeline on them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from praat_capt import pipeline
from praat_capt.corrections.edits import capt_tiers
from praat_capt.corrections.verdicts import stored_options
from praat_capt.errors import CaptError, Problem
from praat_capt.phones import detect_phone_set
from praat_capt.pipeline import LabelledSound, Result
from praat_capt.plugin import descriptions, state
from praat_capt.plugin.ahead import encoding_ahead
from praat_capt.plugin.exchange import PraatObject, Reply, Request
from praat_capt.recording import Recording
from praat_capt.settings import Settings
from praat_capt.speakers import Speaker, SpeakerMap
from praat_capt.tasks.table import FEEDBACK_TIER, PROFICIENCY
from praat_capt.textgrid import Grid, find_speakers, read_grid
from praat_capt.transcripts import Transcript

SUFFIX = "_capt"
"""Ends the name of an annotated TextGrid."""

_NO_LANGUAGE = Problem(
    None,
    None,
    "this result has no English tiers and no record of its language, so its labels are taken as "
    "they are; to name the language, use CAPT annotate",
)


def lone_sounds(objects: Sequence[PraatObject]) -> Sequence[PraatObject]:
    if not objects or not all(item.is_sound for item in objects):
        raise CaptError("Select one or more Sounds or LongSounds, and no TextGrid.")
    return objects


def pairs(objects: Sequence[PraatObject]) -> list[tuple[PraatObject, PraatObject]]:
    """One sound goes with one TextGrid, whatever they are called. Several go by their names."""
    sounds = [item for item in objects if item.is_sound]
    grids = [item for item in objects if item.kind == "TextGrid"]
    if not sounds or not grids:
        raise CaptError("Select a Sound or LongSound together with its TextGrid.")
    if len(sounds) == len(grids) == 1:
        return [(sounds[0], grids[0])]
    named_sounds, named_grids = _by_name(sounds), _by_name(grids)
    if left := [sound for name, sound in named_sounds.items() if name not in named_grids]:
        raise _unpaired(f"{left[0]} has no TextGrid of that name")
    if left := [grid for name, grid in named_grids.items() if name not in named_sounds]:
        raise _unpaired(f"{left[0]} has no sound of that name")
    return [(sound, named_grids[name]) for name, sound in named_sounds.items()]


def _by_name(items: Sequence[PraatObject]) -> dict[str, PraatObject]:
    named: dict[str, PraatObject] = {}
    for item in items:
        if named.setdefault(item.name.casefold().removesuffix(SUFFIX), item) != item:
            raise _unpaired(f"more than one sound or TextGrid is called {item.name}")
    return named


def _unpaired(cause: str) -> CaptError:
    return CaptError(
        f"Sounds and TextGrids are paired by name, but {cause}. "
        "Rename them, or select one pair at a time."
    )


@dataclass(frozen=True)
class Pair:
    """A sound, its TextGrid if it has one, and what they hold."""

    sound: PraatObject
    grid: PraatObject | None
    labelled: LabelledSound
    options: dict[str, Any] = field(default_factory=dict)
    """As for `Settings.of`."""
    speaker: str = ""
    """Shared by the recordings that are one speaker's. Empty: this one is its own."""

    @property
    def name(self) -> str:
        return (self.grid or self.sound).name.removesuffix(SUFFIX)

    @property
    def settings(self) -> Settings:
        return Settings.of(**self.options)


def opened(sound: PraatObject) -> Pair:
    recording = Recording.open(sound.path)
    recording.name = recording.audio.name = str(sound)  # messages name objects, and not their files
    return Pair(sound, None, LabelledSound(recording))


def selected(request: Request) -> list[Pair]:
    """An earlier result comes with the options, text and baseline that it was made with."""
    found = []
    for sound, textgrid in pairs(request.objects):
        grid = replace(read_grid(textgrid.path), name=str(textgrid))
        stored = state.of(sound, textgrid, grid, request)
        pair = opened(sound)
        said = Transcript(stored.text) if stored.text else None
        labelled = replace(pair.labelled, grid=grid, transcript=said, baseline=stored.baseline)
        options = stored.options or stored_options(grid)
        if not options and not stored.baseline.histories and _is_foreign_result(grid):
            options, labelled = {"language": "und"}, replace(labelled, problems=(_NO_LANGUAGE,))
        found.append(Pair(sound, textgrid, labelled, options, stored.speaker))
    return found


def _is_foreign_result(grid: Grid) -> bool:
    """Only English gets scores and feedback, and what is recognised is spelled in ARPAbet."""
    tiers = {name.lower(): grid.tiers[n] for name, n in capt_tiers(grid).items()}
    if any(FEEDBACK_TIER in name or PROFICIENCY.tier in name for name in tiers):
        return False
    try:
        phones = (speaker.phones for speaker in find_speakers(grid) if speaker.phones)
        labels = [item.label for tier in phones for item in tier.labelled]
    except CaptError:
        return False
    return bool(tiers and labels) and detect_phone_set(labels) != "arpabet"


def run(todo: Sequence[Pair], reply: Reply) -> list[tuple[Pair, Result]]:
    """One speaker's failure is reported in the reply, and the other speakers are still done."""
    speakers: dict[object, list[Pair]] = {}
    for place, pair in enumerate(todo):
        pipeline.check(pair.settings)
        speakers.setdefault((pair.speaker or place, str(pair.options)), []).append(pair)
    done: list[tuple[Pair, Result]] = []
    for own in speakers.values():
        first, *rest = map(_with_speaker, own)
        first = replace(first, recording=encoding_ahead(first.recording))
        try:
            results = pipeline.annotate([first, *rest], own[0].settings)
        except CaptError as error:
            reply.fail(error.message)
        else:
            done += zip(own, results, strict=True)
    for pair, result in done:
        reply.inform(descriptions.notes(pair.sound.name, result))
    return done


def _with_speaker(pair: Pair) -> LabelledSound:
    speaker = Speaker(pair.speaker) if pair.speaker else None
    return replace(pair.labelled, speakers=SpeakerMap(pair.sound.name, speaker))
