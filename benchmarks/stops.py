"""VOT, prevoicing and aspiration on held-out speakers: `python -m benchmarks.stops --help`."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import click
import numpy as np
import parselmouth

from benchmarks.calibration import by_confidence
from benchmarks.corpus_runs import FOLDER
from praat_capt.acoustics import SAMPLING_RATE
from praat_capt.inference.catalogue import model_path
from praat_capt.intervals import Interval
from praat_capt.phones import ASPIRATED, PREVOICED
from praat_capt.recording import Recording
from praat_capt.research.evaluation.metrics import accuracy, best_constant, bootstrap, macro_recall
from praat_capt.settings import Settings
from praat_capt.tasks import aspiration
from praat_capt.tasks.aspiration.records import Stop
from praat_capt.transcription import Phone, Transcription
from recipes.corpora.manifest import CorpusRecording, read_manifest
from recipes.corpora.speech import transcription
from recipes.stops.marked import MarkedStop, read_marked

Row = tuple[str, str, str]
"""The model's task, the test and its result."""
Measured = list[tuple[MarkedStop, Stop | None]]

_JITTER_S = 0.03
_KEPT_S = 0.015
_CLEAR_S = 0.003
_SETS = {
    "Parrish, English": lambda stop: stop.source == "parrish_l3" and stop.language == "en",
    "Parrish, Spanish": lambda stop: stop.language == "es",
    "Parrish, French": lambda stop: stop.language == "fr",
    "AutoVOT tutorial": lambda stop: stop.source == "autovot_tutorial",
    "Knowles": lambda stop: stop.source == "knowles",
}


def measure_one(
    recording: Recording, where: Interval, label: str, settings: Settings
) -> Stop | None:
    """As from a grid in which only this stop is marked."""
    phone = Phone(where.start, where.end, label, label.upper(), "stop")
    return next(iter(aspiration.measure(recording, Transcription((phone,)), settings).stops), None)


def measure_marked(stops: Sequence[MarkedStop], settings: Settings) -> Measured:
    """From the aligner's interval, or else the true one with each edge moved by up to 30 ms."""
    measured = []
    moves = np.random.default_rng(0).uniform(-_JITTER_S, _JITTER_S, (len(stops), 2))
    for stop, move in zip(stops, moves, strict=True):
        start, end = sorted(np.sort([stop.burst, stop.voicing]) + move)
        where = stop.aligned or Interval(start, max(end, start + 0.005))
        spoken = settings.with_options(language=stop.language)
        measured.append((stop, measure_one(Recording.open(stop.audio), where, stop.phone, spoken)))
    return measured


def vot_rows(measured: Measured) -> Iterator[Row]:
    for name, belongs in _SETS.items():
        if chosen := [pair for pair in measured if belongs(pair[0])]:
            yield from accuracy_rows(name, chosen)


def accuracy_rows(name: str, measured: Measured) -> Iterator[Row]:
    speakers, errors = np.array([true.speaker for true, _ in measured]), _errors_ms(measured)
    truth, timed = np.array([true.vot_ms for true, _ in measured]), np.isfinite(errors)
    for limit in (5, 10):
        constant = max(np.mean(np.abs(truth - guess) <= limit) for guess in range(-200, 200))
        share = bootstrap(np.mean, speakers, np.abs(errors) <= limit)
        counts = f"{len(measured)} stops, {np.sum(~timed)} with no VOT"
        yield (
            "vot",
            f"VOT within {limit} ms: {name}",
            f"{share:.1%} ({counts}; constant {constant:.1%})",
        )
    median = bootstrap(np.median, speakers[timed], errors[timed])
    yield "vot", f"VOT's median error in ms: {name}", f"{median:+.1f}"


def _errors_ms(measured: Measured) -> np.ndarray:
    return np.array(
        [m.vot_ms - t.vot_ms if m and m.vot_ms is not None else np.inf for t, m in measured]
    )


def confidence_rows(name: str, measured: Measured) -> Iterator[Row]:
    stated = np.array([m and m.vot_confidence for _, m in measured], float)
    speakers = np.array([true.speaker for true, _ in measured])
    for between, result in by_confidence(speakers, stated, abs(_errors_ms(measured)) <= 10):
        yield "", f"Within 10 ms at a vot_confidence of {between}: {name}", result


def prevoicing_rows(measured: Measured) -> Iterator[Row]:
    deepvot = [pair for pair in measured if "deepvot" in pair[0].source]
    for name, chosen in (("DeepVOT", deepvot), ("all marked stops", measured)):
        cases = [(t.speaker, t.vot_ms < 0, m and m.heard == PREVOICED) for t, m in chosen]
        if any(truth for _, truth, _ in cases):
            yield "vot", f"Prevoiced or not: {name}", _scored(accuracy, cases)
            yield "vot", f"Prevoiced or not, balanced: {name}", _scored(macro_recall, cases)


def learner_rows(measured: Measured) -> Iterator[Row]:
    cases = [
        (true.speaker, true.vot_ms >= 45, stop and stop.heard == ASPIRATED)
        for true, stop in measured
        if _SETS["Parrish, English"](true) and not 25 < true.vot_ms < 45
    ]
    yield "aspiration", "Aspirated or not, balanced: Parrish, English", _scored(macro_recall, cases)


def native_rows(recordings: Sequence[CorpusRecording], settings: Settings) -> Iterator[Row]:
    """/p t k/ where English leaves no choice, rule-labelled by position and stress."""
    cases, stated, seconds, count = [], [], 0.0, 0
    voiced, cut, moved, clusters = [], [], [], {}
    for item in recordings:
        recording, said = Recording.open(item.audio), transcription(item)
        recording.samples(recording.start, recording.end)  # decoding is not the stops' cost
        began = time.process_time()
        result = aspiration.measure(recording, said, settings)
        seconds, count = seconds + time.process_time() - began, count + len(result.stops)
        cases += [(item.speaker, True, None)] * len(result.problems)
        for stop in result.stops:
            if stop.expected and stop.target in ("P", "T", "K"):
                cases.append((item.speaker, stop.expected == ASPIRATED, stop.heard == ASPIRATED))
                stated.append(stop.confidence)
                if stop.expected != ASPIRATED and stop.burst:
                    clusters[item.speaker] = recording, stop
            elif stop.expected:
                voiced.append((item.speaker, stop.heard != ASPIRATED))
            if stop.expected == ASPIRATED and (stop.vot_ms or 0) >= 45:
                heard = _without_aspiration(recording, stop, settings)
                cut.append((item.speaker, heard is not None and heard.heard == "unaspirated"))
                if item.speaker in clusters:
                    heard = _after_s(recording, stop, *clusters[item.speaker], settings)
                    moved.append((item.speaker, heard is not None and heard.heard == ASPIRATED))
    yield "aspiration", "Aspirated or not, balanced: LibriSpeech", _scored(macro_recall, cases)
    right = np.mean([truth == heard for _, truth, heard in cases])
    yield "", "The same, plain accuracy", f"{right:.1%} (mean confidence {np.mean(stated):.1%})"
    for test, trials in (
        ("Aspiration cut out, heard as unaspirated", cut),
        ("Moved to after /s/, still heard as aspirated", moved),
        ("Native /b d g/, not heard as aspirated", voiced),
    ):
        share = bootstrap(np.mean, *zip(*trials, strict=True))
        yield "aspiration", test, f"{share:.1%} ({len(trials)} stops)"
    yield "", "CPU time a stop", f"{seconds / count * 1000:.2f} ms ({count} stops)"


def _without_aspiration(recording: Recording, stop: Stop, settings: Settings) -> Stop | None:
    """Join the first 15 ms of the release to the vowel."""
    origin, joint = stop.start - 0.3, stop.burst + _KEPT_S
    parts = recording.samples(origin, joint), recording.samples(stop.voicing, stop.voicing + 0.3)
    sound = parselmouth.Sound(np.concatenate(parts), SAMPLING_RATE, origin)
    where = Interval(min(stop.start, stop.burst), joint)
    return measure_one(Recording.open(sound), where, stop.label, settings)


def _after_s(
    recording: Recording, stop: Stop, other: Recording, cluster: Stop, settings: Settings
) -> Stop | None:
    """Join the /s/ and closure of one of the speaker's clusters to this stop's release."""
    joint, release = cluster.burst - _CLEAR_S, stop.burst - _CLEAR_S
    parts = other.samples(joint - 0.4, joint), recording.samples(release, release + 0.4)
    sound = parselmouth.Sound(np.concatenate(parts), SAMPLING_RATE, joint - 0.4)
    where = Interval(min(cluster.start, joint), cluster.burst + stop.vot_ms / 1000)
    return measure_one(Recording.open(sound), where, stop.label, settings)


def _scored(metric: Callable[..., float], cases: Sequence[tuple[str, bool, bool | None]]) -> str:
    speakers, truth, heard = zip(*cases, strict=True)
    counts = f"{len(cases)} stops, {sum(truth)} of them so, {heard.count(None)} skipped"
    constant = best_constant(metric, truth)[1]
    return f"{bootstrap(metric, speakers, truth, heard):.1%} ({counts}; constant {constant:.1%})"


def print_rows(rows: Iterable[Row]) -> None:
    for _, test, result in rows:
        click.echo(f"{test:<56}{result}")


@click.command()
@click.argument("prepared", type=FOLDER)
@click.argument("marked", type=FOLDER, nargs=-1, required=True)
@click.option("--aspiration-model", default="capt", help="A shipped model's name, or a path.")
@click.option("--development", is_flag=True, help="Use the speakers that settings are chosen on.")
@click.option("--write-cards", is_flag=True, help="Put the figures in the two models' cards.")
def main(
    prepared: Path,
    marked: tuple[Path, ...],
    aspiration_model: str,
    development: bool,
    write_cards: bool,
) -> None:
    """PREPARED holds the corpus manifests, and each MARKED folder a tokens.csv."""
    settings = Settings.of(aspiration_model=aspiration_model)
    stops = [stop for folder in marked for stop in read_marked(folder) if not stop.for_training]
    studied = [s for s in stops if s.source == "parrish_l3" and int(s.speaker) % 2 == 0]
    chosen = studied if development else [stop for stop in stops if stop not in studied]
    measured = measure_marked(chosen, settings)
    natives = read_manifest(prepared, "librispeech", "validation" if development else "test")
    rows = [
        *vot_rows(measured),
        *confidence_rows("Parrish", [pair for pair in measured if pair[0].source == "parrish_l3"]),
        *prevoicing_rows(measured),
        *learner_rows(measured),
        *native_rows([item for item in natives if item.aligned], settings),
    ]
    print_rows(rows)
    if write_cards:
        from recipes.figures import add_figures

        for task, name in (("vot", "capt"), ("aspiration", aspiration_model)):
            add_figures(model_path(task, name), {test: r for t, test, r in rows if t == task})


if __name__ == "__main__":
    main()
