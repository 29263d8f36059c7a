"""Figures on the validation speakers, to choose settings by. Reported ones come from benchmarks."""

from collections.abc import Sequence

import numpy as np
import torch

from praat_capt.phones import HILLENBRAND_VOWELS, THESIS_VOWELS, VOWELS
from recipes.encoder import edits
from recipes.encoder.batches import Batch, Example, collate
from recipes.encoder.clips import Clip
from recipes.encoder.conditions import Conditions
from recipes.encoder.listener import Listener

_COLUMNS = ("phone", "score", "word_total", "word_start", "swapped")


def validation_sets(clips: Sequence[Clip]) -> dict[str, list[Batch]]:
    rng = np.random.default_rng(0)
    bank = edits.VowelBank(clips)
    native = [edits.cut(clip, 0, 10) for clip in clips if clip.corpus == "librispeech"]
    learners = [clip for clip in clips if clip.corpus == "speechocean762"]
    sets = {
        "native": native,
        "swapped": [bank.swap(clip, 0.3, rng, same=0) for clip in native],
        "words": [clip for clip in clips if clip.corpus == "hillenbrand"],
        "learners": learners,
        "no text": learners,
    }
    return {name: _batches(chosen, name != "no text") for name, chosen in sets.items()}


def validate(
    listener: Listener, sets: dict[str, list[Batch]], conditions: Conditions
) -> dict[str, float]:
    found = {name: _listen(listener, batches, conditions) for name, batches in sets.items()}
    native, swapped, learners = found["native"], found["swapped"], found["learners"]
    recalls = _recalls(native, THESIS_VOWELS)
    vowels = learners["phone"] <= len(VOWELS)
    differs = learners["logits"].argmax(1) + 1 != learners["phone"]
    words = learners["word_start"]
    figures = {
        "frames": native["frames"].mean(),
        "learners' frames": learners["frames"].mean(),
        "vowels": recalls.mean(),
        "worst vowel": recalls.min(),
        "swapped": _recalls(swapped, THESIS_VOWELS, swapped["swapped"]).mean(),
        "isolated": _recalls(found["words"], HILLENBRAND_VOWELS).mean(),
        "differs if wrong": differs[vowels & (learners["score"] < 1)].mean(),
        "differs if right": differs[vowels & (learners["score"] == 2)].mean(),
        "phone r": _r(learners["phones"], learners["score"]),
        "word r": _r(learners["words"][words], learners["word_total"][words]),
        "total r": _r(learners["utterances"][:, 0], learners["scores"][:, 0]),
        "fluency r": _r(learners["utterances"][:, 2], learners["scores"][:, 2]),
        "no text r": _r(found["no text"]["utterances"][:, 0], learners["scores"][:, 0]),
        "native total": native["utterances"][:, 0].mean(),
    }
    return {name: round(float(value), 3) for name, value in figures.items()}


def _batches(clips: Sequence[Clip], has_text: bool) -> list[Batch]:
    ordered = sorted(clips, key=lambda clip: len(clip.samples))
    examples = [Example(edits.padded(clip, 0.2, 0), 1, has_text, has_text) for clip in ordered]
    return [collate(examples[n : n + 40]) for n in range(0, len(examples), 40)]


@torch.no_grad()
def _listen(listener: Listener, batches: list[Batch], conditions: Conditions) -> dict:
    parts = []
    for stored in batches:
        batch = {name: value.to(conditions.noises.device) for name, value in stored.items()}
        heard = listener.eval()(conditions.plain(batch), batch, scored=True)
        spoken = batch["word"] >= 0
        right = heard.frames.log_posteriors.argmax(-1) == batch["row_phones"]
        parts.append(
            {name: batch[name][spoken] for name in _COLUMNS}
            | {
                "logits": heard.vowel_logits[spoken],
                "phones": heard.scores.phones[spoken],
                "words": heard.scores.words[spoken],
                "utterances": heard.scores.utterances,
                "scores": batch["scores"],
                "frames": right[batch["row_phones"] > 0],
            }
        )
    return {name: torch.cat([part[name] for part in parts]).cpu().numpy() for name in parts[0]}


def _recalls(found: dict, vowels: Sequence[str], where: np.ndarray | bool = True) -> np.ndarray:
    among = [VOWELS.index(vowel) for vowel in vowels]
    chosen = np.array(among)[found["logits"][:, among].argmax(1)]
    return np.array([(chosen == n)[(found["phone"] == n + 1) & where].mean() for n in among])


def _r(first: np.ndarray, second: np.ndarray) -> float:
    return np.corrcoef(first, second)[0, 1]
