"""The recordings, with as much measured as an experiment needs."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from praat_capt.batch.takes import Take as Input
from praat_capt.inference.catalogue import shipped_names
from praat_capt.research.experiments.design import LabelledVowel, Take
from praat_capt.settings import Settings
from praat_capt.tasks import proficiency, vowels
from praat_capt.tasks.proficiency import utterances


def plain(inputs: Sequence[Input]) -> list[Take]:
    return [
        Take(
            take.file,
            take.speaker,
            take.group or "",
            take.recording.released(),
            take.transcription,
            take.transcription.utterance_marks or utterances.cut(take.transcription),
        )
        for take in inputs
    ]


def total_score(takes: Sequence[Take]) -> float:
    """One English speaker's proficiency."""
    results = (
        proficiency.measure(t.recording.released(), t.transcription, Settings()) for t in takes
    )
    return proficiency.summarise(results).total or 0.0


def vowel_models(names: Sequence[str], settings: Settings) -> dict[str, Settings]:
    """The settings for each model, by its name: by default the shipped ones, `capt` first."""
    shipped = [settings.vowel_model, *(shipped_names("vowel") if settings.english else ())]
    models = {name: replace(settings, vowel_model=name) for name in names or shipped}
    for chosen in models.values():
        vowels.check(chosen)
    stems = [Path(name).stem for name in models]
    return (
        dict(zip(stems, models.values(), strict=True)) if len(set(stems)) == len(stems) else models
    )


def with_vowels(inputs: Sequence[Input], models: Mapping[str, Settings]) -> list[Take]:
    """One speaker's takes. The true vowel is the tier's label, or else the first model's answer."""
    measured: dict[str, list] = {name: [] for name in models}
    for take in inputs:
        # The models share this copy's pitch and frames, which then go out of memory.
        recording = take.recording if len(inputs) == 1 else take.recording.released()
        for name, settings in models.items():
            measurement = vowels.measure(recording, take.transcription, settings)
            measured[name].append((take.recording, measurement))
    results = {name: vowels.finish(measured[name], models[name], inputs[0].sex) for name in models}
    return [
        replace(take, vowels=_labelled({name: found[n].vowels for name, found in results.items()}))
        for n, take in enumerate(plain(inputs))
    ]


def _labelled(by_model: Mapping[str, Sequence[vowels.Vowel]]) -> list[LabelledVowel]:
    labelled = []
    for answers in zip(*by_model.values(), strict=True):
        first = answers[0]
        predictions = {
            name: answer.predicted
            for name, answer in zip(by_model, answers, strict=True)
            if answer.predicted
        }
        corrected = first.edited and first.heard != first.predicted
        target, true = first.target or "", first.heard or ""
        labelled.append(
            LabelledVowel(first.start, first.end, "", target, true, corrected, predictions)
        )
    return labelled
