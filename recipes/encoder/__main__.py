"""Rebuild the encoder and the vowel head: `python -m recipes.encoder --help`."""

from dataclasses import replace
from pathlib import Path

import click
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file

from praat_capt.inference.catalogue import SHIPPED
from recipes.encoder.fit import Recipe, fit
from recipes.encoder.listener import Listener
from recipes.encoder.loading import load_clips
from recipes.encoder.network import STUDENT, TEACHER, Shape
from recipes.encoder.shipping import ship_encoder

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)

# Each stage goes on from the one before it with the same shape.
_STAGES = {
    "teacher-phones": (TEACHER, Recipe(1000, 2e-4, seconds=600)),
    "teacher-scores": (TEACHER, Recipe(500, 6e-5, scored=True)),
    "student-phones": (STUDENT, Recipe(5500, 8e-4, seconds=1000, taught=True)),
    "student-scores": (STUDENT, Recipe(750, 1.5e-4, scored=True, taught=True)),
    "student-top": (STUDENT, Recipe(600, 1e-4, 2e-4, seconds=100, scored=True, frozen=2, seed=2)),
}


@click.command()
@click.argument("prepared", type=_FOLDER)
@click.option("--untranscribed", type=_FOLDER, help="More speakers' .flac files, for the teacher.")
@click.option("--work", type=Path, required=True, help="Checkpoints. A stopped run goes on here.")
@click.option("--scale", default=1.0, help="Multiplies every stage's steps.")
@click.option("--device", type=click.Choice(["cpu", "cuda"]), default="cpu")
def main(prepared: Path, untranscribed: Path | None, work: Path, scale: float, device: str) -> None:
    """Fine-tune a teacher, then the encoder, and replace the shipped files.

    PREPARED holds the corpus manifests.
    """
    clips = list(load_clips(prepared, untranscribed))
    work.mkdir(parents=True, exist_ok=True)
    listeners: dict[Shape, Listener] = {}
    for name, (shape, recipe) in _STAGES.items():
        listener = listeners[shape] = listeners.get(shape) or _pretrained(shape)
        finished = work / f"{name}.pt"
        if finished.exists():
            listener.load_state_dict(torch.load(finished, "cpu"))
            continue
        click.echo(name)
        teacher = listeners[TEACHER].to(device).eval() if recipe.taught else None
        scaled = replace(recipe, steps=max(1, round(scale * recipe.steps)))
        fit(scaled, clips, listener, teacher, work / f"{name}.checkpoint", device, click.echo)
        torch.save(listener.state_dict(), finished)
    ship_encoder(listeners[STUDENT].cpu().eval(), SHIPPED)


def _pretrained(shape: Shape) -> Listener:
    torch.manual_seed(0)
    listener = Listener(shape)
    listener.encoder.start_from(load_file(hf_hub_download(shape.whisper, "model.safetensors")))
    return listener


if __name__ == "__main__":
    main()
