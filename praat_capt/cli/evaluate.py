"""`praat-capt evaluate`: models side by side, against labelled recordings."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from praat_capt.batch.finding import Inputs
from praat_capt.cli import studies
from praat_capt.cli.options import absolute, input_options, list_option
from praat_capt.errors import UsageError
from praat_capt.inference.catalogue import shipped_names
from praat_capt.inference.models import load_model
from praat_capt.pipeline import check
from praat_capt.research.evaluation import protocols, scores
from praat_capt.research.evaluation.labelling import (
    ModelNeeds,
    default_labels,
    in_terms_of_labels,
    phone_label,
    read_labelled,
)
from praat_capt.research.evaluation.measuring import has_levels
from praat_capt.research.evaluation.scores import Runs
from praat_capt.research.evaluation.tables import PLOT, StudyTable, replace_tables
from praat_capt.research.evaluation.tokens import Token
from praat_capt.settings import DEFAULT_MODEL, Settings
from praat_capt.tasks.table import ASPIRATION, TASKS, VOWEL

_TRAINING_ONLY = ("folds", "repeats", "grid_search", "epochs", "segment")

_Read = Callable[[Inputs, Sequence[ModelNeeds]], list[list[Token]]]


@click.command("evaluate")
@studies.task_argument
@input_options
@click.option(
    "--model",
    "models",
    multiple=True,
    metavar="NAME",
    help="A shipped model's name or an .onnx file; capt by default. Repeat it to compare several.",
)
@list_option("--vowels", metavar="IY,IH,...", help="Only these, and choose among them.")
@studies.label_options
@click.option(
    "--protocol",
    type=click.Choice(protocols.NAMES),
    help="Train each model afresh on some speakers, and test it on the others.",
)
@click.option("--folds", type=click.IntRange(2), help="For --protocol folds: 3 by default.")
@click.option("--repeats", type=click.IntRange(1), help="Train this often, with a new seed each.")
@click.option(
    "--test",
    type=click.Path(path_type=Path),
    multiple=True,
    callback=absolute,
    metavar="INPUT",
    help="Train each model afresh on all of INPUT..., and test it on this other corpus.",
)
@studies.training_options
@click.option(
    "--features", is_flag=True, help="Add ANOVA, Tukey's test and a plot of the features."
)
@studies.tables_option
@studies.naming_the_extra()
def command(task: str, inputs: Inputs, models: tuple[str, ...], **options: Any) -> None:
    """Score models against labelled recordings, as they are or trained afresh.

    Labels come from --label-tier or --labels, else from the capt- tiers, else from the phones.
    """
    _check(task, inputs, options)
    names = [part for m in models for part in ([m] if Path(m).exists() else m.split(","))]
    names = list(dict.fromkeys(names or [DEFAULT_MODEL]))
    labelling = studies.labelling_of(task, inputs.settings, options)
    settings = inputs.settings.with_options(vowels=options["vowels"])

    with studies.reporting_failures() as fail:

        def read(source: Inputs, needs: Sequence[ModelNeeds]) -> list[list[Token]]:
            found = read_labelled(source, needs, labelling, fail)
            for text in dict.fromkeys(f"{one.source}. {one.warning}" for one in found):
                click.echo(f"Labels: {text}".strip())
            return [_among(settings.vowels, labelled.tokens) for labelled in found]

        if options["protocol"] or options["test"]:
            runs_of = _retrained(task, names, inputs, read, options)
        else:
            found = read(inputs, [_need(task, name, settings) for name in names])
            runs_of = {n: [in_terms_of_labels(own)] for n, own in zip(names, found, strict=True)}
            if own_models := [name for name in names if name not in shipped_names(task)]:
                click.echo(f"If {own_models[0]} learnt from these speakers, it scores too high.")
        tables = _shown(runs_of, levels=has_levels(task))
        plot = None
        if options["features"]:
            tests, plot = _separation(task, inputs, scores.pooled(runs_of[names[0]]), read)
            tables += tests
        if options["output"]:
            with studies.output_folder(options["output"]) as folder:
                replace_tables(folder, "evaluate", [*tables, scores.predictions(runs_of)])
                if plot:
                    with folder.replacing(PLOT) as file:
                        file.write(plot)
            click.echo(f"\nWrote the tables to {options['output']}")


def _shown(runs_of: Mapping[str, Runs], levels: bool) -> list[StudyTable]:
    for name, runs in runs_of.items():
        tokens = [token for token in scores.pooled(runs) if not token.gives_total]
        if tokens and {t.label for t in tokens}.isdisjoint(t.predicted for t in tokens):
            click.echo(
                f"{name} gave none of your labels. It may know another set: see the confusions."
            )
    tables = [scores.summary(runs_of, levels), *scores.details(runs_of)]
    for table in tables:
        click.echo(f"\n{table.text()}")
    return tables


def _check(task: str, inputs: Inputs, options: Mapping[str, Any]) -> None:
    if options["protocol"] and options["test"]:
        raise UsageError("--protocol and --test both say what to test on. Use one of them.")
    for paths in itertools.product(inputs.paths, options["test"]):
        known, new = (path.resolve() for path in paths)
        if new.is_relative_to(known) or known.is_relative_to(new):
            raise UsageError(
                f"--test {new} shares recordings with {known}, which is trained on. "
                "Give separate folders, or use --protocol."
            )
    given = [name for name in _TRAINING_ONLY if options[name]]
    if given and not options["protocol"] and not options["test"]:
        raise UsageError(
            f"--{given[0].replace('_', '-')} is for training. Add --protocol or --test."
        )
    if options["folds"] and options["protocol"] != "folds":
        raise UsageError("--folds is for --protocol folds. Use that, or leave it out.")
    if options["vowels"] and task != VOWEL.name:
        raise UsageError(f"The {task} task has no vowels. Leave out --vowels.")


def _need(task: str, name: str, settings: Settings) -> ModelNeeds:
    settings = settings.with_options(only=task, **{TASKS[task].model_option: name})
    check(settings)
    card = load_model(task, name).card
    if not settings.language.has_model(task) and name in shipped_names(task):
        raise UsageError(
            f"The shipped {task} models know only English.",
            f"Under {{--language}} {settings.language.code}, "
            "give {your own --model}, or add {--protocol} to train one.",
        )
    levels_from = card.settings.get("levels_from", "rating")
    return ModelNeeds(
        settings, levels_from, len(card.labels), default_labels(task) >= {*card.labels}
    )


def _among(vowels: Sequence[str], tokens: list[Token]) -> list[Token]:
    labels = {token.label for token in tokens}
    wanted = {
        v if v in labels else phone_label(v, VOWEL.name, "arpabet", True) for v in vowels
    } or labels
    if not wanted & labels:
        raise UsageError(
            f"--vowels: no token has such a label. They have {','.join(sorted(labels))}."
        )
    return [token for token in tokens if token.label in wanted]


def _retrained(
    task: str, names: Sequence[str], inputs: Inputs, read: _Read, options: Mapping[str, Any]
) -> dict[str, Runs]:
    from praat_capt.research.training import fitting

    methods = [studies.method_of(task, name, options) for name in names]
    needs = [studies.need_of(method, inputs.settings) for method in methods]
    own = read(inputs, needs)
    for method, tokens in zip(methods, own, strict=True):
        fitting.check(method, tokens)
    other = options["test"] and read(replace(inputs, paths=options["test"], textgrids=None), needs)
    runs_of: dict[str, list[list[Token]]] = {name: [] for name in names}
    for n, (name, method) in enumerate(zip(names, methods, strict=True)):
        for seed in range(options["seed"], options["seed"] + (options["repeats"] or 1)):
            if other:
                splits: list[protocols.Split] = [(own[n], other[n])]
            else:
                splits = protocols.splits(options["protocol"], own[n], options["folds"] or 3, seed)
            runs_of[name] += fitting.tested(method, splits, seed)
    if not other:
        studies.note_unnamed_speakers(inputs)
    elif shared := {token.speaker for token in own[0]} & {token.speaker for token in other[0]}:
        click.echo(
            f"Warning: both corpora have a speaker {min(shared)}. If that is one person, these "
            "figures are too high."
        )
    return dict(runs_of)


def _separation(
    task: str, inputs: Inputs, tokens: list[Token], read: _Read
) -> tuple[list[StudyTable], bytes | None]:
    """The tests of each feature, and their plot."""
    from praat_capt.research.evaluation import separation

    if task == ASPIRATION.name:
        settings = inputs.settings.with_options(only=task, keep_features="time-domain")
        (tokens,) = read(inputs, [ModelNeeds(settings)])
    groups = separation.by_label(separation.observations(task, tokens))
    if not groups:
        click.echo("\nNo feature was measured twice under each of two labels, so none is compared.")
        return [], None
    anova, tukey = separation.anova(groups), separation.tukey(groups)
    alike = [row for row in tukey.rows if row[-1] == "no"]
    shown = replace(tukey, title=f"{tukey.title}: the {len(alike)} that are alike", rows=alike)
    click.echo(f"\n{anova.text()}\n\n{shown.text()}")
    return [anova, tukey], separation.plot(groups)
