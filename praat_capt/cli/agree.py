"""`praat-capt agree`: agreement between tiers, label sets or listeners."""

from dataclasses import replace
from pathlib import Path

import click

from praat_capt.cli import studies
from praat_capt.research.agreement.comparison import compare
from praat_capt.research.agreement.labellers import read_groups, read_labellers
from praat_capt.research.evaluation.tables import StudyTable, replace_tables

_MOST_ROWS_SHOWN = 45


@click.command("agree")
@click.argument(
    "paths", metavar="A [B]...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
@click.option(
    "--tier",
    "tiers",
    multiple=True,
    metavar="NAME",
    help="A tier or a table's column: once for all inputs, or once for each labeller.",
)
@click.option(
    "--speakers",
    type=click.Path(path_type=Path),
    metavar="FILE.csv",
    help="file,speaker,group: test whether agreement differs between the groups.",
)
@studies.tables_option
@studies.naming_the_extra()
def command(
    paths: tuple[Path, ...], tiers: tuple[str, ...], speakers: Path | None, output: Path | None
) -> None:
    """Measure agreement between TextGrids, folders of them, tables or listeners' results.

    \b
    praat-capt agree ana/ ben/
    praat-capt agree checked/ --tier capt-vowel --tier mine
    praat-capt agree listening/results/
    """
    comparisons, saved = read_labellers(paths, tiers), []
    for place, (tier, labellers) in enumerate(comparisons.items(), 1):
        tables, notes = compare(labellers, read_groups(labellers, speakers))
        heading = [f"== Tier {tier} =="] if tier else []
        shown = [_shown(table) for table in tables if table.name != "items"]
        click.echo("\n\n".join([*heading, *shown, *notes]) + "\n")
        safe = "".join(sign if sign.isalnum() else "-" for sign in tier)
        subfolder = f"{place}-{safe}/" if len(comparisons) > 1 else ""
        saved += [replace(table, name=subfolder + table.name) for table in tables]
    if output:
        with studies.output_folder(output) as folder:
            replace_tables(folder, "agree", saved)


def _shown(table: StudyTable) -> str:
    is_long = len(table.rows) > _MOST_ROWS_SHOWN
    return f"{table.title}: {len(table.rows)} rows, see -o" if is_long else table.text()
