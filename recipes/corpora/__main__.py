"""Prepare the public corpora for training: `python -m recipes.corpora --help`."""

from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import click

from recipes.corpora import layouts, sphinx
from recipes.corpora.manifest import CorpusRecording, write_manifest

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command()
@click.option("--librispeech", type=_FOLDER, multiple=True, help="A LibriSpeech subset.")
@click.option("--speechocean", type=_FOLDER, help="The speechocean762 folder.")
@click.option("--scores", type=Path, help="Its scores, if not in resource/scores.json.")
@click.option("--hillenbrand", type=_FOLDER, help="Hillenbrand's talkers and tokens.csv.")
@click.option("-o", "--output", type=Path, required=True, help="The prepared folder.")
def main(
    librispeech: tuple[Path, ...],
    speechocean: Path | None,
    scores: Path | None,
    hillenbrand: Path | None,
    output: Path,
) -> None:
    """Write a manifest per corpus, with speaker splits and machine-made phone boundaries."""
    if hillenbrand:
        write_manifest(layouts.hillenbrand(hillenbrand), output / "hillenbrand.jsonl")
    if speechocean:
        rated = layouts.speechocean(speechocean, scores or speechocean / "resource/scores.json")
        _align_and_write(list(rated), output / "speechocean762.jsonl")
    if librispeech:
        read = [item for folder in librispeech for item in layouts.librispeech(folder)]
        _align_and_write(read, output / "librispeech.jsonl")


def _align_and_write(recordings: list[CorpusRecording], path: Path) -> None:
    with ProcessPoolExecutor() as pool:
        aligned = list(pool.map(sphinx.with_boundaries, recordings, chunksize=20))
    write_manifest(aligned, path)
    click.echo(f"{path}: {sum(item.aligned for item in aligned)} of {len(aligned)} aligned")


if __name__ == "__main__":
    main()
