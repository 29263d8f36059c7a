"""`praat-capt train`: a model from labelled recordings."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from praat_capt.batch.inputs import Inputs
from praat_capt.cli import study_options
from praat_capt.cli.options import input_options
from praat_capt.errors import UsageError
from praat_capt.research.evaluation import scores
from praat_capt.research.evaluation.labelling import Labelled, read_labelled
from praat_capt.research.evaluation.levels import FLUENCY

if TYPE_CHECKING:
    from praat_capt.research.training.study import Method


@click.command("train")
@study_options.task_argument
@input_options
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    required=True,
    metavar="MODEL.onnx",
    help="The model to write.",
)
@click.option(
    "--model",
    default="capt",
    metavar="NAME",
    help="capt, the default, adapts the default model. A paper's model is trained afresh.",
)
@study_options.label_options
@study_options.training_options
def command(task: str, inputs: Inputs, output: Path, model: str, **options: Any) -> None:
    """Train or adapt a model on labelled recordings, and test it on held-out speakers.

    Labels come from --label-tier or --labels, else from the capt- tiers, else from the phones.
    """
    if output.suffix.lower() != ".onnx":
        raise UsageError(f"{output}: a model's name ends in .onnx. Change -o.")
    if task == "proficiency" and model.removeprefix("lstm-") in FLUENCY:
        # Labels that the user gives are never passed over for the measure in the model's name.
        is_rated = options["labels"] or options["label_tier"]
        options["levels_from"] = options["levels_from"] or ("rating" if is_rated else None)
    labelling = study_options.labelling_of(task, inputs.language, options)
    method = study_options.method_of(task, model, options)
    with study_options.reporting_failures() as fail:
        need = study_options.need_of(method, inputs.language)
        (found,) = read_labelled(inputs, [need], labelling, fail)
        _train(method, found, options["seed"], output)
        study_options.note_unnamed_speakers(inputs)


def _train(method: "Method", found: Labelled, seed: int, output: Path) -> None:
    from praat_capt.research.training import fitting, study
    from praat_capt.research.training.export import save_model

    tokens, task = found.tokens, method.recipe.task
    study.check(method.recipe, tokens)
    data = f"{fitting.described(tokens)}, labelled from {found.source}"
    counts = sorted(Counter(token.label for token in tokens).items())
    click.echo(f"{data}: {', '.join(f'{label} ({count})' for label, count in counts)}.")

    tested = method.held_out(tokens, seed)
    figures = scores.described(tested, levels=task == "proficiency")
    figures = {f"Held-out {name}": text for name, text in figures.items()}
    trained = method.train(tokens, seed)
    data = " ".join(filter(None, (f"{data}.", found.warning, trained.card.training_data)))
    save_model(trained.graph, replace(trained.card, training_data=data, figures=figures), output)

    settings = ", ".join(f"{name} {value}" for name, value in trained.card.settings.items())
    click.echo(f"Wrote {output}, trained on every speaker ({settings}).")
    click.echo(f"On {len(tested)} tokens, each answered by a model trained without its speaker:")
    for name, text in figures.items():
        click.echo(f"  {name}: {text}")
    if found.warning:
        click.echo(found.warning)
