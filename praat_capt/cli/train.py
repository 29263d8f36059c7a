"""`praat-capt train`: a model from labelled recordings."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from praat_capt.batch.finding import Inputs
from praat_capt.cli import studies
from praat_capt.cli.options import input_options
from praat_capt.errors import UsageError
from praat_capt.research.evaluation import scores
from praat_capt.research.evaluation.labelling import LabelledTokens, read_labelled
from praat_capt.research.evaluation.levels import FLUENCY
from praat_capt.research.evaluation.measuring import has_levels
from praat_capt.research.evaluation.tokens import Token
from praat_capt.settings import DEFAULT_MODEL
from praat_capt.tasks.table import ASPIRATION

if TYPE_CHECKING:
    from praat_capt.research.training.methods import Method

_ONE_SPEAKER = (
    "All the tokens are one speaker's, so these figures hold for more of that speaker's stops, "
    "recorded alike. Expect less on other speakers."
)


@click.command("train")
@studies.task_argument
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
    default=DEFAULT_MODEL,
    metavar="NAME",
    help="capt, the default, adapts the default model. A paper's model is trained afresh.",
)
@studies.label_options
@studies.training_options
@studies.naming_the_extra()
def command(task: str, inputs: Inputs, output: Path, model: str, **options: Any) -> None:
    """Train or adapt a model on labelled recordings, and test it on held-out speakers.

    Labels come from --label-tier or --labels, else from the capt- tiers, else from the phones.
    An aspiration model also learns where you put the boundaries of the VOT.
    """
    if output.suffix.lower() != ".onnx":
        raise UsageError(f"{output}: a model's name ends in .onnx. Change -o.")
    if has_levels(task) and model.removeprefix("lstm-") in FLUENCY:
        # Labels that the user gives are never passed over for the measure in the model's name.
        is_rated = options["labels"] or options["label_tier"]
        options["levels_from"] = options["levels_from"] or ("rating" if is_rated else None)
    labelling = studies.labelling_of(task, inputs.settings, options)
    method = studies.method_of(task, model, options)
    with studies.reporting_failures() as fail:
        need = studies.need_of(method, inputs.settings)
        need = replace(need, boundaries=task == ASPIRATION.name)
        (found,) = read_labelled(inputs, [need], labelling, fail)
        _train(method, found, options["seed"], output)
        studies.note_unnamed_speakers(inputs)


def _train(method: "Method", found: LabelledTokens, seed: int, output: Path) -> None:
    from praat_capt.research.training import fitting
    from praat_capt.research.training.export import model_bytes

    tokens, task = found.tokens, method.task
    own_settings, figures = _boundaries(found.timed, seed)
    try:
        fitting.check(method, tokens, one_speaker=task == ASPIRATION.name)
    except UsageError as error:
        if not own_settings or method.name != DEFAULT_MODEL:
            raise
        click.echo(f"The labels stay the default model's. {error if tokens else ''}".strip())
        tokens, tested = list(found.timed), found.timed
        data = f"The boundaries of {fitting.described(tokens)}"
        trained = fitting.unchanged(task)
    else:
        data = f"{fitting.described(tokens)}, labelled from {found.source}"
        counts = sorted(Counter(token.label for token in tokens).items())
        click.echo(f"{data}: {', '.join(f'{label} ({count})' for label, count in counts)}.")
        tested = fitting.held_out(method, tokens, seed)
        figures = scores.described(tested, levels=has_levels(task)) | figures
        trained = fitting.train(method, tokens, seed)

    is_alone = len({token.speaker for token in tokens}) == 1
    warnings = [text for text in (found.warning, _ONE_SPEAKER * is_alone) if text]
    card = replace(
        trained.card,
        settings=trained.card.settings | own_settings,
        training_data=" ".join([f"{data}.", *warnings, trained.card.training_data]).strip(),
        figures={f"Held-out {name}": text for name, text in figures.items()},
    )
    with studies.output_folder(output.parent) as folder, folder.replacing(output.name) as file:
        file.write(model_bytes(trained.graph, card))

    settings = ", ".join(f"{name} {value}" for name, value in trained.card.settings.items())
    click.echo(f"Wrote {output}, trained on every speaker{settings and f' ({settings})'}.")
    unseen = "it" if is_alone else "its speaker"
    click.echo(f"On {len(tested)} tokens, each answered by a model trained without {unseen}:")
    for name, text in card.figures.items():
        click.echo(f"  {name}: {text}")
    for warning in warnings:
        click.echo(warning)


def _boundaries(timed: Sequence[Token], seed: int) -> tuple[dict[str, Any], dict[str, str]]:
    """A card's settings and figures for the stops whose VOT the user marked."""
    from praat_capt.research.training import boundaries

    if len(timed) < boundaries.FEWEST_STOPS:
        if timed:
            click.echo(
                f"VOT boundaries stay the default ones: {len(timed)} stops are marked, "
                f"and it takes {boundaries.FEWEST_STOPS}."
            )
        return {}, {}
    learnt = boundaries.learn(timed, seed)
    if learnt.settings:
        click.echo(f"Learnt your VOT boundaries from {len(timed):,} stops.")
    else:
        click.echo("VOT boundaries stay the default ones, which are as near yours as learnt ones.")
    return learnt.settings, learnt.figures
