"""The Python entry point."""

import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import parselmouth

from praat_capt import pipeline
from praat_capt.corrections.archive import remembered
from praat_capt.corrections.baseline import Baseline
from praat_capt.corrections.edits import capt_tiers
from praat_capt.corrections.verdicts import stored_options
from praat_capt.errors import NOTHING_MEASURED
from praat_capt.files import file_hash
from praat_capt.pipeline import LabelledSound, Result
from praat_capt.recording import Recording
from praat_capt.settings import Settings
from praat_capt.speakers import Speaker, SpeakerMap
from praat_capt.textgrid import read_grid


def annotate(
    sound: str | Path | parselmouth.Sound,
    textgrid: Any = None,
    *,
    channel: int | None = None,
    overwrite: bool = False,
    **options: Any,
) -> Result:
    """Annotate one recording. Nothing is written, and no argument is changed.

    `textgrid` is a path, a `parselmouth.TextGrid` or a `tgt.TextGrid`. With neither it nor a text,
    phones are recognised from the sound. The keywords are the options of `praat-capt annotate`:
    `text`, `text_file` (a transcript of any format), `transcribe`, `whisper_model`,
    `dictionary`, `phone_tier`, `word_tier`, `label_map`, `language`, `refine`, `only`,
    `vowels`, `vowel_model` and the other tasks' models, `ceiling`, `tracks`, `pause` and `device`.
    A reviewed TextGrid brings its own language and tiers. Bad input raises `CaptError`.
    """
    grid = None if textgrid is None else read_grid(textgrid)
    settings = Settings.of(**(stored_options(grid) if grid else {}) | options)
    pipeline.check(settings)
    recording = Recording.open(sound, channel, settings.device)
    name = Path(recording.name).stem
    labelled = LabelledSound(recording, grid, SpeakerMap(name, Speaker(name, channel=channel)))
    if (
        isinstance(sound, str | Path)
        and isinstance(textgrid, str | Path)
        and grid
        and capt_tiers(grid)
    ):
        stored = remembered(Path(textgrid), str(file_hash(Path(sound))))
        labelled = replace(labelled, earlier=tuple(map(Baseline.from_json, stored)))
    labelled = labelled.without_capt_tiers() if overwrite else labelled
    (result,) = pipeline.annotate([labelled], settings)
    for problem in result.problems:
        if problem.reason.endswith(NOTHING_MEASURED):
            warnings.warn(f"{recording.name}: {problem.reason}.", stacklevel=2)
    return result
