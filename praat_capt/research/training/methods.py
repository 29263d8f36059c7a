"""Every model that can be trained: its features, method and settings, and a grid to search."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from torch import nn

from praat_capt.errors import UsageError
from praat_capt.inference.models import load_model
from praat_capt.research.evaluation.measuring import has_levels
from praat_capt.research.training.adaptation import fit_correction
from praat_capt.research.training.classifiers import KernelBayes, NearestNeighbours, fit_svm
from praat_capt.research.training.networks import fit_blstm, fit_cnn, fit_lstm
from praat_capt.settings import DEFAULT_MODEL
from praat_capt.tasks.proficiency.paper_features import feature_set
from praat_capt.tasks.proficiency.scoring import UTTERANCE_FEATURES


@dataclass(frozen=True)
class Method:
    task: str
    name: str
    features: str
    fit: Callable[..., nn.Module]
    """Takes a TrainingSet and the settings."""
    settings: Mapping[str, Any]
    grid: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    levels_from: str = "rating"
    levels: int = 4
    grid_search: bool = False
    class_weights: bool = True
    """Make every label count alike, however few its tokens."""

    def with_settings(self, **changes: Any) -> "Method":
        return replace(self, settings={**self.settings, **changes})

    def with_segments(self, seconds: float | None) -> "Method":
        """Only the proficiency paper's models hear segments."""
        if seconds and self.features == _SEGMENTS:
            return replace(self, features=feature_set(seconds))
        return self


_SVM = fit_svm, {"c": 1000, "gamma_scale": 1}, {"c": (1, 10, 100, 1000), "gamma_scale": (0.3, 1)}
_BLSTM = (
    fit_blstm,
    {"layers": 3, "units": 93, "dropout": 0.1, "noise": 0.5, "rate": 0.001, "epochs": 30},
    {"layers": (1, 3), "units": (30, 93), "rate": (0.001, 0.0003)},
)
_BANDWIDTHS = {"bandwidth": (0.05, 0.1, 0.2, 0.4)}
_CNN = fit_cnn, {"rate": 0.001, "epochs": 20}, {"rate": (0.001, 0.0001)}
_RATES = {"rate": (0.01, 0.1)}
_TRIAL_2 = fit_lstm, {"units": 100, "rate": 0.01, "batch": 25, "l2": 1e-5, "epochs": 30}, _RATES
_TRIAL_3 = fit_lstm, {"units": 100, "rate": 0.1, "batch": 64, "l2": 1e-4, "epochs": 30}, _RATES
_SEGMENTS = feature_set(0.1)
_CORRECTION = fit_correction, {"penalty": 0.01}, {"penalty": (0.001, 0.01, 0.1, 1)}

PAPERS = (
    Method("vowel", "svm-phono", "phono", *_SVM),
    Method("vowel", "svm-mfcc", "mfcc-means", *_SVM),
    Method("vowel", "blstm-mfcc", "mfcc-frames", *_BLSTM),
    Method("vowel", "lstm-phono", "phono-tracks", *_BLSTM),
    Method(
        "aspiration", "naive-bayes", "time-domain", KernelBayes, {"bandwidth": 0.2}, _BANDWIDTHS
    ),
    Method("aspiration", "knn", "time-domain", NearestNeighbours, {"k": 15}, {"k": (1, 5, 15, 45)}),
    Method("aspiration", "cnn", "spectrograms", *_CNN),
    Method("proficiency", "lstm-nativeness", _SEGMENTS, *_TRIAL_2, "nativeness", 5),
    *(
        Method("proficiency", f"lstm-{measure}", _SEGMENTS, *_TRIAL_3, measure)
        for measure in ("pauses", "pause-length", "wpm", "intelligibility", "combined")
    ),
)


def find_method(task: str, name: str) -> Method:
    if name == DEFAULT_MODEL:
        # The default proficiency model gives scores, so levels are fitted on what it reads.
        features = UTTERANCE_FEATURES if has_levels(task) else load_model(task, name).card.features
        return Method(task, name, features, *_CORRECTION)
    methods = {method.name: method for method in PAPERS if method.task == task}
    if name not in methods:
        raise UsageError(
            f"--model {name}: there is no such {task} model to train. "
            f"Choose among {', '.join([DEFAULT_MODEL, *methods])}."
        )
    return methods[name]
