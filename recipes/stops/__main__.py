"""Rebuild vot-capt and aspiration-capt: `python -m recipes.stops --help`."""

from pathlib import Path

import click
import numpy as np
import torch
from threadpoolctl import threadpool_limits

from praat_capt.inference.catalogue import SHIPPED
from praat_capt.inference.models import load_model
from recipes.corpora.manifest import CorpusRecording, read_manifest
from recipes.stops import classifier, corpus, examples, vot
from recipes.stops.marked import read_marked
from recipes.stops.network import VotNetwork
from recipes.stops.synthesis import synthesise

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_SYNTHESISED = 6000


@click.command()
@click.argument("prepared", type=_FOLDER)
@click.argument("marked", type=_FOLDER)
@click.option("-o", "--output", type=Path, default=SHIPPED, help="The folder for the two models.")
@click.option("--epochs", type=click.IntRange(4), default=80, show_default=True)
@click.option("--seed", type=int, default=0, show_default=True)
@click.option("--keep-vot", is_flag=True, help="Use the vot-capt that is in the output folder.")
def main(
    prepared: Path, marked: Path, output: Path, epochs: int, seed: int, keep_vot: bool
) -> None:
    """PREPARED holds the corpus manifests, and MARKED a tokens.csv of stops marked by people."""
    threadpool_limits(1)
    torch.set_num_threads(1)
    natives = read_manifest(prepared, "librispeech", "train")
    learners = read_manifest(prepared, "speechocean762", "train")
    path = output / "vot-capt.onnx"
    if not keep_vot:
        _train_vot(natives[::2] + learners, marked, path, epochs, seed)
    stops, _ = corpus.collect(item for item in natives + learners if item.aligned)
    labelled = list(examples.labelled(stops, load_model("vot", str(path)), seed))
    classifier.train(labelled, output / "aspiration-capt.onnx", seed)


def _train_vot(
    recordings: list[CorpusRecording], marked: Path, path: Path, epochs: int, seed: int
) -> None:
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    stops, voices = corpus.collect(item for item in recordings if item.aligned)
    by_people = [stop.token() for stop in read_marked(marked) if stop.for_training]
    synthetic = [synthesise(rng) for _ in range(_SYNTHESISED)]

    network = VotNetwork()
    real = list(corpus.detector_labelled(stops))
    vot.train(network, vot.Material(by_people, synthetic, real, voices), epochs // 4, rng)
    vot.save(network, path)
    real = list(corpus.network_labelled(stops, load_model("vot", str(path))))
    vot.train(network, vot.Material(by_people, synthetic, real, voices), epochs - epochs // 4, rng)
    vot.save(network, path)


if __name__ == "__main__":
    main()
