"""The words of a recording that has no text, by faster-whisper: the `transcribe` extra."""

import functools
import importlib.util
import textwrap
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from praat_capt.errors import CaptError, UsageError, how_to_add
from praat_capt.inference.frames import CLASSES, STEP_S, Frames
from praat_capt.intervals import Interval
from praat_capt.recording import Recording
from praat_capt.transcripts.transcript import Cue, Transcript

_PIECE, _MARGIN, _FEWEST = 2000, 20, 12
"""In the encoder's rows. Whisper hears up to 30 s, but is apt to drop the end of that."""
_HESITANT = "Um, so, uh, well, I, I think so."
"""After a text in this style, it writes fillers and repetitions down too."""
_OTHER_CODES = {"eng": "en", "cmn": "zh", "nb": "no", "jv": "jw", "fil": "tl"}
_FILES = ["*.json", "model.bin", "model.safetensors", "model-*.safetensors", "vocabulary.*"]


def check(model: str, language: str) -> None:
    """Fetches the model if need be, so that a batch's workers find it."""
    if not importlib.util.find_spec("faster_whisper"):
        raise UsageError(
            "Whisper is not installed.",
            how_to_add("transcribe"),
            about="--transcribe",
        )
    if _code(language) not in _loaded(model).supported_languages:
        raise UsageError(
            f"{model} does not know the language {language}.",
            "Give a transcript, or another {--whisper-model}.",
        )


def transcribe(recording: Recording, model: str, language: str) -> Transcript:
    cues, code = [], _code(language)
    for piece in _pieces(recording.frames):
        # With no sampling, and no text carried over, it gives the same again and does not loop.
        segments, _ = _loaded(model).transcribe(
            recording.samples(piece.start, piece.end),
            code,
            temperature=0,
            condition_on_previous_text=False,
            initial_prompt=_HESITANT if code == "en" else None,
        )
        offset = piece.start - recording.start
        cues += [
            Cue(offset + part.start, offset + min(part.end, piece.duration), part.text)
            for part in segments
            if part.start < piece.duration
        ]
    transcript = Transcript.of(cues, is_rough=True)
    if not transcript.cues:
        raise CaptError(f"Whisper heard no words in {recording.name}. Check its sound and channel.")
    return replace(transcript, model=model)


def _pieces(frames: Frames) -> Iterator[Interval]:
    """The speech, cut at its clearest pauses. In silence Whisper makes words up.

    The encoder finds it, as faster-whisper's own detector passes over some quiet speakers.
    """
    silence = np.exp(frames.log_posteriors[:, CLASSES.index("SIL")].astype(np.float32))
    spoken = np.flatnonzero(silence < 0.5)
    while len(spoken):
        stop = spoken[0] + _PIECE
        if stop <= spoken[-1]:
            pauses = np.convolve(silence[stop - _PIECE // 2 : stop], np.ones(2 * _MARGIN), "same")
            stop -= int(pauses[::-1].argmax())
        own, spoken = np.split(spoken, [np.searchsorted(spoken, stop)])
        if len(own) >= _FEWEST:
            first, last = max(own[0] - _MARGIN, 0), min(own[-1] + _MARGIN, stop, len(silence))
            yield Interval(frames.start + int(first) * STEP_S, frames.start + int(last) * STEP_S)


def _code(language: str) -> str:
    code = language.lower().replace("_", "-").partition("-")[0]
    return _OTHER_CODES.get(code, code)


@functools.lru_cache(maxsize=1)
def _loaded(model: str) -> Any:
    from faster_whisper import WhisperModel

    try:
        folder = Path(model) if Path(model).is_dir() else _fetched(model)
        if not (folder / "tokenizer.json").is_file():  # or faster-whisper would fetch another's
            raise CaptError("it has no tokenizer.json")
        if not (folder / "model.bin").is_file():
            from praat_capt.transcripts.whisper_format import converted

            folder = converted(folder)
        return WhisperModel(str(folder), device="cpu", compute_type="int8", cpu_threads=1)
    except Exception as error:  # the hub's client, the files and CTranslate2 each have their own
        reason = textwrap.shorten(str(error), 120)
        raise UsageError(
            f"The Whisper model {model} cannot be loaded ({reason}).",
            "Check the connection, or give {--whisper-model} a folder or a name such as "
            "openai/whisper-small.",
        ) from None


def _fetched(name: str) -> Path:
    """The hub is asked only for what is not in its cache."""
    import huggingface_hub

    name = name if "/" in name else f"openai/whisper-{name}"
    config = huggingface_hub.try_to_load_from_cache(name, "tokenizer.json")
    if isinstance(config, str) and any(Path(config).parent.glob("model.*")):
        return Path(config).parent
    huggingface_hub.utils.disable_progress_bars()  # much output hangs Praat
    return Path(huggingface_hub.snapshot_download(name, allow_patterns=_FILES))
