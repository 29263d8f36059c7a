"""The words of a recording that has no text, by faster-whisper: the `transcribe` extra."""

import functools
import importlib.util
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from praat_capt.errors import CaptError, UsageError
from praat_capt.intervals import Interval
from praat_capt.transcripts.transcript import Cue, Transcript

_PIECE_S = 600
"""Heard at a time, so that memory does not grow with the recording."""
_OTHER_CODES = {"eng": "en", "cmn": "zh", "nb": "no", "jv": "jw", "fil": "tl"}
_FILES = ["*.json", "model.bin", "model.safetensors", "model-*.safetensors", "vocabulary.*"]


def check(model: str, language: str) -> None:
    """Fetches the model if need be, so that a batch's workers find it."""
    if not importlib.util.find_spec("faster_whisper"):
        raise UsageError(
            'Whisper is not installed. Run: pip install "praat-capt[transcribe]"',
            about="--transcribe",
        )
    if _code(language) not in _loaded(model).supported_languages:
        raise UsageError(
            f"{model} does not know the language {language}.",
            "Give a transcript, or another {--whisper-model}.",
        )


def transcribe(
    samples: Callable[[float, float], np.ndarray], whole: Interval, model: str, language: str
) -> Transcript | None:
    """`samples` gives a stretch at 16 kHz. None where no words are heard."""
    cues: list[Cue] = []
    start = whole.start
    while start < whole.end:
        end = min(start + _PIECE_S, whole.end)
        # With no sampling, and no text carried over, it gives the same again and does not loop.
        segments, _ = _loaded(model).transcribe(
            samples(start, end),
            _code(language),
            temperature=0,
            condition_on_previous_text=False,
            vad_filter=True,
        )
        offset = start - whole.start
        heard = [Cue(s.start + offset, s.end + offset, s.text) for s in segments]
        heard = [cue for cue in heard if cue.start < end - whole.start]
        if end < whole.end and heard and heard[-1].start > offset + _PIECE_S / 2:
            end = whole.start + heard.pop().start  # it may have been cut short
        cues, start = cues + heard, end
    transcript = Transcript.of((c for c in cues if any(map(str.isalnum, c.label))), is_rough=True)
    return replace(transcript, model=model) if transcript.cues else None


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
        reason = str(error).strip().partition("\n")[0][:120]
        raise UsageError(
            f"The Whisper model {model} cannot be loaded ({reason}).",
            "Check the connection, or give {--whisper-model} a folder or a name such as "
            "openai/whisper-small.",
        ) from None


def _fetched(name: str) -> Path:
    """The hub is asked only for what is not in its cache."""
    import huggingface_hub

    config = huggingface_hub.try_to_load_from_cache(name, "tokenizer.json")
    if isinstance(config, str) and any(Path(config).parent.glob("model.*")):
        return Path(config).parent
    huggingface_hub.utils.disable_progress_bars()  # much output hangs Praat
    return Path(huggingface_hub.snapshot_download(name, allow_patterns=_FILES))
