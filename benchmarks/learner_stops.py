"""The aspiration models on learners: `python -m benchmarks.learner_stops --help`."""

from pathlib import Path

import click

from praat_capt import alignment
from praat_capt.errors import CaptError
from praat_capt.files import Row, read_table
from praat_capt.inference.catalogue import shipped_names
from praat_capt.intervals import Interval
from praat_capt.phones import ASPIRATED, UNASPIRATED
from praat_capt.recording import Recording
from praat_capt.research.evaluation import scores
from praat_capt.research.evaluation.tokens import Token
from praat_capt.settings import Settings
from praat_capt.tasks import aspiration


def first_stop(recording: Recording, word: str, models: list[str]) -> dict[str, str | None]:
    """Each model's answer. The word is aligned, as the marked times would give the VOT away."""
    try:
        said = alignment.align(recording, word)
    except CaptError:
        return {}
    return {
        model: ASPIRATED if stop.heard == ASPIRATED else UNASPIRATED
        for model in models
        for stop in aspiration.measure(recording, said, Settings.of(aspiration_model=model)).stops
        if stop.start == said.phones[0].start
    }


def is_reported(row: Row) -> bool:
    return row["lang"] == "en" and int(row["speaker"]) % 2 and not 25 < float(row["vot_ms"]) < 45


@click.command()
@click.argument("parrish", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(parrish: Path) -> None:
    """PARRISH holds a tokens.csv. A marked VOT from 45 ms is aspirated, and up to 25 ms is not."""
    models = list(shipped_names("aspiration"))
    tokens: dict[str, list[Token]] = {model: [] for model in models}
    for row in filter(is_reported, read_table(parrish / "tokens.csv", ["wav"])):
        answers = first_stop(Recording.open(parrish / row["wav"]), row["word"], models)
        label = ASPIRATED if float(row["vot_ms"]) >= 45 else UNASPIRATED
        token = Token(row["wav"], row["speaker"], Interval(0, 0), row["phone"], label)
        for model in models:
            tokens[model].append(token.answered(answers.get(model)))
    runs = {model: [own] for model, own in tokens.items()}
    for table in (scores.summary(runs, levels=False), next(scores.details(runs))):
        click.echo(f"{table.text()}\n")


if __name__ == "__main__":
    main()
