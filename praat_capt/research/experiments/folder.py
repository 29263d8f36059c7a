"""An experiment's folder: the sounds, each listener's order, the script, and the key."""

import json
from collections.abc import Sequence
from pathlib import Path

import jinja2
import numpy as np
import parselmouth
import soxr

from praat_capt.errors import UsageError
from praat_capt.files import write_atomically
from praat_capt.research.evaluation.saving import save_tables
from praat_capt.research.evaluation.tables import Table
from praat_capt.research.experiments.design import Design, Stimulus

MANIFEST, KEY, RESULTS = "experiment.json", "stimuli.csv", "results"

# Kobayashi and Wilson's cleaning. An ExperimentMFC needs one rate for all its sounds, too.
_SAMPLING_RATE = 24_000
_LEVEL_DB = 70
_HIGHEST_PEAK = 0.99
_FADE_S = 0.01
"""Added to each side and faded, so that a cut neither clicks nor clips a burst."""
_BETWEEN_PARTS_S = 0.5


def check_is_free(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UsageError(
            f"{folder} is not empty, and it may hold listeners' answers. "
            "Choose a new folder with -o."
        )


def write(design: Design, seed: int, english: bool, folder: Path) -> list[Stimulus]:
    """Write everything that the listeners need, and return the different stimuli."""
    stimuli = list({item.name: item for order in design.orders for item in order}.values())
    stimuli.sort(key=lambda item: (item.take.file, item.take.speaker, item.parts[0][1].start))
    _write_key(stimuli, folder / KEY)
    (folder / "stimuli").mkdir()
    for stimulus in stimuli:
        _sound(stimulus).save(str(folder / "stimuli" / f"{stimulus.name}.wav"), "WAV")
    # Nothing that a user typed reaches a script, and the words on buttons are letters only.
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("praat_capt.research.experiments"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    for number, order in enumerate(design.orders, 1):
        path = folder / "orders" / f"order-{number}"
        if design.screen:
            text = templates.get_template("buttons.ExperimentMFC").render(
                screen=design.screen, trials=[(item.name, item.choices) for item in order]
            )
            write_atomically(path.with_suffix(".ExperimentMFC"), text.encode())
        else:
            names = [[item.name] for item in order]
            save_tables([Table(path.name, "", ["stimulus"], names)], path.parent)
    script = templates.get_template("buttons.praat" if design.screen else "dictation.praat")
    write_atomically(folder / "run.praat", script.render(orders=len(design.orders)).encode())
    manifest = {"kind": design.kind, "seed": seed, "english": english}
    write_atomically(folder / MANIFEST, json.dumps(manifest).encode())
    return stimuli


def _write_key(stimuli: Sequence[Stimulus], path: Path) -> None:
    rows: list[dict[str, str | float]] = [
        {
            "stimulus": item.name,
            "role": item.role,
            "file": item.take.file,
            "speaker": item.take.speaker,
            "group": item.take.group,
            "start": round(item.parts[0][1].start, 6),
            "end": round(item.parts[0][1].end, 6),
            "text": item.text,
            **{f"button_{button}": word for button, word in enumerate(item.choices, 1)},
            **item.details,
        }
        for item in stimuli
    ]
    columns = list(dict.fromkeys(name for row in rows for name in row))
    cells = [[row.get(name) for name in columns] for row in rows]
    save_tables([Table(path.stem, "", columns, cells)], path.parent)


def _sound(stimulus: Stimulus) -> parselmouth.Sound:
    fade = np.sin(np.linspace(0, np.pi / 2, round(_FADE_S * _SAMPLING_RATE))) ** 2
    pieces = []
    for take, span in stimulus.parts:
        # A released copy, or every recording's sound would stay in memory.
        excerpt = take.recording.released().excerpt(span.start - _FADE_S, span.end + _FADE_S)
        samples = soxr.resample(excerpt.values[0], excerpt.sampling_frequency, _SAMPLING_RATE)
        samples[: len(fade)] *= fade
        samples[-len(fade) :] *= fade[::-1]
        pieces += [np.zeros(round(_BETWEEN_PARTS_S * _SAMPLING_RATE)), _levelled(samples)]
    return parselmouth.Sound(np.concatenate(pieces[1:]), _SAMPLING_RATE)


def _levelled(samples: np.ndarray) -> np.ndarray:
    sound = parselmouth.Sound(samples, _SAMPLING_RATE)
    sound.scale_intensity(_LEVEL_DB)
    return sound.values[0] / max(np.abs(sound.values).max() / _HIGHEST_PEAK, 1)
