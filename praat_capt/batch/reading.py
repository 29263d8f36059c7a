"""From a recording's files to what the pipeline takes."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from praat_capt.batch.finding import Inputs, RecordingFiles, find, sharing_speakers
from praat_capt.corrections.baseline import Baseline
from praat_capt.errors import CaptError, UsageError
from praat_capt.pipeline import LabelledSound, Take
from praat_capt.pipeline.shared_files import shared_files
from praat_capt.pipeline.starting import says_anything
from praat_capt.pipeline.transcribing import transcribed
from praat_capt.recording import Recording
from praat_capt.settings import Settings
from praat_capt.textgrid import read_grid
from praat_capt.transcripts import read_transcript


def labelled_sound(files: RecordingFiles, settings: Settings) -> LabelledSound:
    if files.fault:
        raise CaptError(files.fault)
    recording = Recording.open(files.sound, device=settings.device)
    sound = LabelledSound(recording, read_grid(files.grid) if files.grid else None, files.speakers)
    if sound.grid is None:
        return with_transcript(sound, files, settings)
    if files.transcript and not says_anything(sound.grid, settings):
        return with_transcript(replace(sound, baseline=Baseline(gridless=True)), files, settings)
    return sound


def with_transcript(
    sound: LabelledSound, files: RecordingFiles, settings: Settings
) -> LabelledSound:
    if files.transcript is None or settings.text or settings.text_file:
        return sound
    return replace(sound, transcript=read_transcript(files.transcript))


def speaker_takes(inputs: Inputs, fail: Callable[[str], object]) -> Iterator[list[Take]]:
    """One speaker at a time, for commands that write no tiers. A bad recording goes to `fail`."""
    recordings, unreadable = find(inputs)
    shared_files(inputs.settings)
    for message in unreadable.values():
        fail(message)
    for group in sharing_speakers(recordings):
        by_speaker: dict[str, list[Take]] = {}
        for files in group:
            try:
                draft = transcribed(labelled_sound(files, inputs.settings), inputs.settings)
            except UsageError:
                raise
            except CaptError as error:
                fail(error.message)
                continue
            for take in draft.takes:
                kept = take.released() if len(group) > 1 else take
                by_speaker.setdefault(take.speaker.name, []).append(kept)
        yield from by_speaker.values()
