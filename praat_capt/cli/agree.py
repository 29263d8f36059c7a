"""`praat-capt agree`: agreement between tiers, label sets or listeners."""

from pathlib import Path

import click

from praat_capt.cli.extras import train_extra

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
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Also write the tables here, as CSV.",
)
def command(
    paths: tuple[Path, ...], tiers: tuple[str, ...], speakers: Path | None, output: Path | None
) -> None:
    """Measure agreement between TextGrids, folders of them, tables or listeners' results.

    \b
    praat-capt agree ana/ ben/
    praat-capt agree checked/ --tier capt-vowel --tier mine
    praat-capt agree listening/results/
    """
    with train_extra():
        from praat_capt.research.evaluation.agreement_sources import read_groups, read_labellers
        from praat_capt.research.evaluation.agreement_tables import compare
        from praat_capt.research.evaluation.saving import save_tables

    comparisons = read_labellers(paths, tiers)
    for place, (tier, labellers) in enumerate(comparisons.items(), 1):
        tables, notes = compare(labellers, read_groups(labellers, speakers))
        if tier:
            click.echo(f"== Tier {tier} ==\n")
        for table in tables:
            if table.name != "items":
                is_long = len(table.rows) > _MOST_ROWS_SHOWN
                click.echo(
                    f"{table.title}: {len(table.rows)} rows, see -o" if is_long else table.text()
                )
                click.echo()
        for note in notes:
            click.echo(f"{note}\n")
        if output:
            safe = "".join(sign if sign.isalnum() else "-" for sign in tier)
            save_tables(tables, output / f"{place}-{safe}" if len(comparisons) > 1 else output)
