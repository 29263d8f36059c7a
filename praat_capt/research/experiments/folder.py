"""An experiment's folder: the sounds, each listener's order, the script, and the key."""

import io
import json
import shutil
import wave
from collections.abc import Sequence
from pathlib import Path

import jinja2
import numpy as np
import parselmouth
import soxr

from praat_capt.errors import UsageError
from praat_capt.files import write_atomically
from praat_capt.languages import English, Language
from praat_capt.ownership import OutputFolder
from praat_capt.research.evaluation.tables import Cell, StudyTable
from praat_capt.research.experiments.design import Design, Stimulus

MANIFEST, KEY, RESULTS, SCRIPT = "experiment.json", "stimuli.csv", "results", "run.praat"
_UNFINISHED = ".unfinished"

# Kobayashi and Wilson's cleaning. An ExperimentMFC needs one rate for all its sounds, too.
_SAMPLING_RATE = 24_000
_LEVEL_DB = 70
_HIGHEST_PEAK = 0.99
_FADE_S = 0.01
"""Added to each side and faded, so that a cut neither clicks nor clips a burst."""
_BETWEEN_PARTS_S = 0.5


def check_is_free(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or {*folder.iterdir()} - {folder / _UNFINISHED}):
        raise UsageError(
            f"{folder} is not empty, and it may hold listeners' answers.",
            "Choose a new folder with {-o}.",
        )


def write(design: Design, seed: int, language: Language, folder: Path) -> list[Stimulus]:
    """Write all that the listeners need, or else nothing. Return the different stimuli."""
    stimuli = list({item.name: item for order in design.orders for item in order}.values())
    stimuli.sort(key=lambda item: (item.take.file, item.take.speaker.name, item.parts[0][1].start))
    manifest = {"kind": design.kind, "seed": seed, "english": isinstance(language, English)}
    unfinished = folder / _UNFINISHED
    shutil.rmtree(unfinished, ignore_errors=True)  # what a killed run left
    try:
        _key(stimuli).save(OutputFolder(unfinished))
        for stimulus in stimuli:
            write_atomically(unfinished / "stimuli" / f"{stimulus.name}.wav", _wav(stimulus))
        _write_session(design, unfinished)
        write_atomically(unfinished / MANIFEST, json.dumps(manifest).encode())
        check_is_free(folder)  # again, as measuring may have taken long
        for name in ("stimuli", "orders", KEY, SCRIPT, MANIFEST):
            (unfinished / name).rename(folder / name)
    finally:
        shutil.rmtree(unfinished, ignore_errors=True)
    return stimuli


def _write_session(design: Design, folder: Path) -> None:
    # Nothing that a user typed reaches a script, and the words on buttons are letters only.
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    template = templates.get_template("buttons.ExperimentMFC" if design.screen else "dictation.csv")
    for number, order in enumerate(design.orders, 1):
        path = folder / "orders" / f"order-{number}{Path(str(template.name)).suffix}"
        write_atomically(path, template.render(screen=design.screen, trials=order).encode())
    script = templates.get_template("buttons.praat" if design.screen else "dictation.praat")
    write_atomically(folder / SCRIPT, script.render(orders=len(design.orders)).encode())


def _key(stimuli: Sequence[Stimulus]) -> StudyTable:
    rows: list[dict[str, Cell]] = [
        {
            "stimulus": item.name,
            "role": item.role,
            "file": item.take.file,
            "speaker": item.take.speaker.name,
            "group": item.take.speaker.group,
            "start": round(item.parts[0][1].start, 6),
            "end": round(item.parts[0][1].end, 6),
            "text": item.text,
            **{f"button_{button}": word for button, word in enumerate(item.choices, 1)},
            **item.details,
        }
        for item in stimuli
    ]
    columns = list(dict.fromkeys(name for row in rows for name in row))
    return StudyTable(Path(KEY).stem, "", columns, [list(map(row.get, columns)) for row in rows])


def _wav(stimulus: Stimulus) -> bytes:
    fade = np.sin(np.linspace(0, np.pi / 2, round(_FADE_S * _SAMPLING_RATE))) ** 2
    pieces = []
    for take, span in stimulus.parts:
        # A released copy, or every recording's sound would stay in memory.
        excerpt = take.recording.released().excerpt(span.start - _FADE_S, span.end + _FADE_S)
        samples = soxr.resample(excerpt.values[0], excerpt.sampling_frequency, _SAMPLING_RATE)
        samples[: len(fade)] *= fade
        samples[-len(fade) :] *= fade[::-1]
        pieces += [np.zeros(round(_BETWEEN_PARTS_S * _SAMPLING_RATE)), _levelled(samples)]
    with wave.open(data := io.BytesIO(), "wb") as file:
        file.setparams((1, 2, _SAMPLING_RATE, 0, "NONE", ""))
        file.writeframes(np.round(np.concatenate(pieces[1:]) * 2**15).astype(np.int16).tobytes())
    return data.getvalue()


def _levelled(samples: np.ndarray) -> np.ndarray:
    sound = parselmouth.Sound(samples, _SAMPLING_RATE)
    sound.scale_intensity(_LEVEL_DB)
    return sound.values[0] / max(np.abs(sound.values).max() / _HIGHEST_PEAK, 1)
