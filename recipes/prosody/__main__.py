"""Rebuild the stress, likeness and scales models: `python -m recipes.prosody --help`."""

import pickle
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

import click

from praat_capt.inference.catalogue import SHIPPED
from praat_capt.research.training.export import save_model
from recipes.prosody import likeness, scales, stress
from recipes.prosody.corpora import Corpora

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_MODELS = ("likeness", "scales", "stress")
"""In the order in which they are made: the second reads the first."""
_Example = TypeVar("_Example")


@click.command()
@click.argument("prepared", type=_FOLDER)
@click.option("--common-voice", type=_FOLDER, required=True, help="Common Voice English.")
@click.option("--languages", type=_FOLDER, required=True, help="Its folders of other languages.")
@click.option("--work", type=Path, required=True, help="Features. A stopped run goes on here.")
@click.option("--only", type=click.Choice(_MODELS), multiple=True, default=_MODELS)
def main(
    prepared: Path, common_voice: Path, languages: Path, work: Path, only: tuple[str, ...]
) -> None:
    """Replace the shipped files. PREPARED holds the corpus manifests."""
    corpora = Corpora(prepared, common_voice, languages)
    work.mkdir(parents=True, exist_ok=True)
    if "likeness" in only:
        speech = _kept(work / "likeness.pickle", likeness.speech(corpora))
        speech += _kept(work / "synthetic.pickle", likeness.synthetic_speech(corpora))
        model = likeness.likeness_model(speech, corpora.sentences())
        save_model(*model, SHIPPED / "likeness-capt.onnx")
    if "scales" in only:
        opinions = _kept(work / "scales.pickle", scales.opinions(corpora))
        # They are few, and so count several times.
        opinions += 3 * _kept(work / "misreadings.pickle", scales.misreadings(corpora))
        save_model(*scales.scales_model(opinions), SHIPPED / "scales-capt.onnx")
    if "stress" in only:
        words = _kept(work / "stress.pickle", stress.stressed_words(corpora))
        save_model(*stress.stress_model(words), SHIPPED / "stress-capt.onnx")


def _kept(path: Path, examples: Iterator[_Example]) -> list[_Example]:
    if not path.exists():
        path.write_bytes(pickle.dumps(list(examples)))
    found: list[_Example] = pickle.loads(path.read_bytes())
    return found


if __name__ == "__main__":
    main()
