"""Find, load and run ONNX models. Each is loaded once per process."""

import ctypes
import functools
import sys
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnxruntime
from onnxruntime.capi.onnxruntime_pybind11_state import InvalidArgument

from praat_capt.errors import UsageError
from praat_capt.inference import cuda
from praat_capt.inference.card import METADATA_KEY, Card
from praat_capt.inference.catalogue import model_path

_BATCH = 256
_SLOWER_FUSIONS = ["SkipLayerNormFusion"]

onnxruntime.disable_telemetry_events()


@dataclass(frozen=True)
class Model:
    card: Card
    session: onnxruntime.InferenceSession

    def run(self, **inputs: np.ndarray) -> list[np.ndarray]:
        try:
            return self.session.run(None, inputs)
        except (ValueError, InvalidArgument):
            raise self._misfit() from None

    def _misfit(self) -> UsageError:
        return UsageError(
            f"The {self.card.task} model '{self.card.name}' does not fit its own card, so it is "
            "damaged. Copy or train it again."
        )

    def probabilities(self, examples: Sequence[np.ndarray]) -> np.ndarray:
        """A classifier's (examples, labels) probabilities.

        Its input `features` takes the examples stacked. Where they are sequences, they are padded
        with zeros and it also has the input `lengths`. Its first output is the probabilities.
        """
        wanted = {item.name for item in self.session.get_inputs()}
        result = np.empty((len(examples), len(self.card.labels)), np.float32)
        by_length = np.argsort([len(example) for example in examples], kind="stable")
        for first in range(0, len(examples), _BATCH):
            rows = by_length[first : first + _BATCH]
            inputs = padded([examples[row] for row in rows])
            found = self.run(**{name: inputs[name] for name in wanted & inputs.keys()})[0]
            if np.shape(found) != (len(rows), len(self.card.labels)):
                raise self._misfit()
            result[rows] = found
        return result


def padded(examples: Sequence[np.ndarray]) -> dict[str, np.ndarray]:
    """A classifier's inputs for one batch."""
    lengths = np.array([len(example) for example in examples], np.int64)
    features = np.zeros((len(examples), lengths.max(), *examples[0].shape[1:]), np.float32)
    for row, example in zip(features, examples, strict=True):
        row[: len(example)] = example
    return {"features": features, "lengths": lengths}


def load_model(
    task: str, name: str, device: str = "cpu", feature_sets: Collection[str] | None = None
) -> Model:
    """A model that can be given what it was trained on: one of `feature_sets`, and its encoder."""
    model = _current(model_path(task, name), device)
    if model.card.task != task:
        raise UsageError(
            f"{name}: this model is for the {model.card.task} task. Give one for the {task} task."
        )
    if feature_sets is not None and model.card.features not in feature_sets:
        raise UsageError(
            f"{name}: it reads the unknown features '{model.card.features}'. "
            "Upgrade praat-capt, or train the model again."
        )
    if model.card.reads_encoder and model.card.encoder != encoder_name():
        raise UsageError(
            f"{name}: it was trained on the encoder {model.card.encoder}, and this praat-capt has "
            f"{encoder_name()}. Train it again, or use the praat-capt that trained it."
        )
    return model


def unload() -> None:
    """Give back the models' weights and work space, until they are next needed."""
    _load.cache_clear()
    # glibc keeps what is freed, and Python takes the room for its objects from elsewhere.
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


@functools.cache
def encoder_name() -> str:
    return load_model("encoder", "capt").card.encoder


def card_of(path: Path) -> Card:
    return _current(path, "cpu").card


def _current(path: Path, device: str) -> Model:
    status = path.stat()
    return _load(path.absolute(), device, (status.st_mtime_ns, status.st_size))


@functools.lru_cache(maxsize=16)
def _load(path: Path, device: str, _version: tuple[int, int]) -> Model:
    if device == "cuda" and cuda.PROVIDER not in onnxruntime.get_available_providers():
        raise UsageError(
            "--device cuda: this onnxruntime has no CUDA. Run `pip uninstall onnxruntime`, "
            'then `pip install "onnxruntime-gpu[cuda,cudnn]>=1.21" onnx`, or use --device cpu.'
        )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # recordings are shared among processes instead
    options.log_severity_level = 4
    # From bytes, so that a model cannot name other files to read as its weights.
    graph, provider, choices = path.read_bytes(), "CPUExecutionProvider", {}
    if device == "cuda":
        onnxruntime.preload_dlls()  # CUDA and cuDNN, where pip put them
        graph, provider, choices = cuda.in_floating_point(graph), cuda.PROVIDER, cuda.OPTIONS
    try:
        session = onnxruntime.InferenceSession(
            graph, options, [provider], [choices], disabled_optimizers=_SLOWER_FUSIONS
        )
    except Exception:  # onnxruntime's errors share no base class
        raise UsageError(
            f"{path}: it is damaged, or is not an ONNX model. Copy or train it again."
        ) from None
    if provider not in session.get_providers():
        raise UsageError(
            "--device cuda: CUDA did not start. Check the NVIDIA driver, CUDA and cuDNN, "
            "or use --device cpu."
        )
    session.disable_fallback()
    metadata = session.get_modelmeta().custom_metadata_map
    return Model(Card.from_json(metadata.get(METADATA_KEY, ""), str(path)), session)
