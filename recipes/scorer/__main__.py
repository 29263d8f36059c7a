"""Rebuild the scorer: `python -m recipes.scorer --help`."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import click
import torch
from torch import Tensor, nn

from praat_capt.inference.card import Card
from praat_capt.inference.catalogue import SHIPPED
from praat_capt.inference.frames import CLASSES
from praat_capt.inference.models import encoder_name
from praat_capt.inference.segments import POINTS, TIMING_WIDTH
from praat_capt.research.training.export import from_torch, save_model
from praat_capt.tasks.proficiency.records import UTTERANCE_SCORES
from praat_capt.tasks.proficiency.scoring import FEATURES
from recipes.encoder.network import VOWEL_WIDTH
from recipes.fusing import fused
from recipes.prosody.fitting import CORPORA, LICENCE
from recipes.scorer import fit, readings
from recipes.scorer.network import PhoneReader, phone_rows
from recipes.scorer.second_opinion import SecondOpinion, calibration, second_opinion

_MEMBERS = 2
_TRAINING_DATA = (
    f"{CORPORA}, and Hillenbrand, Getty, Clark and Wheeler's words (1995, MIT). The scores are "
    "speechocean762's experts'. Natives count as perfect, but for words of a text made wrong."
)


@click.command()
@click.argument("prepared", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--steps", default=1200, show_default=True)
def main(prepared: Path, steps: int) -> None:
    """Replace the shipped file. PREPARED holds the corpus manifests."""
    found = chain(readings.learners(prepared), readings.natives(prepared))
    examples = list(map(fit.rated_phones, found))
    ship(*trained(examples, steps), SHIPPED / "proficiency-capt.onnx")


def trained(
    examples: Sequence[fit.RatedPhones], steps: int
) -> tuple[list[PhoneReader], SecondOpinion]:
    """Rated speakers are so few that those who set the calibration are then learned from too."""
    torch.manual_seed(0)
    taught = [x for x in examples if not x.is_held_out]
    trial = fit.fitted(PhoneReader(), taught, steps)
    second = second_opinion(examples)
    held_out = [x for x in examples if x.is_held_out]
    second.stretch = calibration([trial], second_opinion(taught), held_out)
    return [fit.fitted(PhoneReader(), examples, steps) for _ in range(_MEMBERS)], second


class _OneUtterance(nn.Module):
    def __init__(self, members: Sequence[PhoneReader], second: SecondOpinion) -> None:
        super().__init__()
        self.members, self.second = nn.ModuleList(members), second

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        embeddings, posteriors, targets, timing, words, measures = inputs
        rows = phone_rows(embeddings, posteriors, targets, timing)
        opinions = (member(rows[None], targets[None], words[None]) for member in self.members)
        phones, totals, errors, overall = (
            torch.cat(x).mean(0) for x in zip(*opinions, strict=True)
        )
        overall = self.second(measures, overall)
        return phones.clamp(0, 2), totals.clamp(0, 10), errors.sigmoid(), overall.clamp(0, 10)


def ship(members: Sequence[PhoneReader], second: SecondOpinion, path: Path) -> None:
    example = {
        "embeddings": torch.zeros(3, POINTS, VOWEL_WIDTH),
        "log_posteriors": torch.zeros(3, POINTS, len(CLASSES)),
        "targets": torch.ones(3, dtype=torch.int64),
        "timing": torch.zeros(3, TIMING_WIDTH),
        "words": torch.arange(3),
    }
    outputs = ("phone_scores", "word_scores", "word_error_probabilities", "utterance_scores")
    free_axes = dict.fromkeys(example, (0,))
    example["measures"] = torch.zeros(len(second.scale))
    graph = from_torch(_OneUtterance(members, second), example, outputs, free_axes)
    card = Card("proficiency", "capt", FEATURES, UTTERANCE_SCORES, {}, _TRAINING_DATA, LICENCE)
    save_model(fused(graph), replace(card, encoder=encoder_name()), path)


if __name__ == "__main__":
    main()
