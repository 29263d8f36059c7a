"""Scores and feedback against the experts': `python -m benchmarks.proficiency --help`."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import click
import numpy as np

import praat_capt
from benchmarks.corpus_runs import CONDITIONS, FOLDER, grid_of, report, sound_of
from praat_capt.acoustics import SAMPLING_RATE
from praat_capt.errors import CaptError
from praat_capt.inference.catalogue import model_path
from praat_capt.pipeline import SpeakerResult
from praat_capt.research.evaluation import metrics
from praat_capt.tasks.proficiency.records import UTTERANCE_SCORES
from recipes.corpora.layouts import paired
from recipes.corpora.manifest import CorpusRecording, read_manifest, samples_of

_MISPRONOUNCED_BELOW = 7
_NO_READING = frozenset({"069020059", "069020075", "014040090", "014040122", "014040148"})
"""Clicks alone, or a syllable or two. Chosen by their spectrograms, without their ratings."""


@dataclass(frozen=True)
class Run:
    """`result` is None where the recording failed."""

    item: CorpusRecording
    result: SpeakerResult | None

    def score(self, name: str) -> float:
        value = getattr(self.result.summary, name) if self.result else None
        return np.nan if value is None else value


def run(item: CorpusRecording, samples: np.ndarray, source: str = "text", **options: Any) -> Run:
    if source == "grid" and not item.aligned:
        return Run(item, None)
    grid = grid_of(item, len(samples) / SAMPLING_RATE) if source == "grid" else None
    text = item.text if source == "text" else None
    try:
        return Run(
            item, praat_capt.annotate(sound_of(samples), grid, text=text, **options).speakers[0]
        )
    except CaptError:
        return Run(item, None)


def _matched(wanted: Sequence[str], found: Sequence[str], records: Sequence[Any]) -> list[Any]:
    """The record for each wanted label. Another label in its place will do; no label will not."""
    places = dict(paired(wanted, found))
    return [records[places[n]] if n in places else None for n in range(len(wanted))]


def rated_words(runs: Sequence[Run]) -> Iterator[tuple[Run, Any, Any]]:
    for one in runs:
        found = one.result.words if one.result else ()
        texts = [word.text for word in one.item.words], [word.word.lower() for word in found]
        for word, record in zip(one.item.words, _matched(*texts, found), strict=True):
            yield one, word, record


def rated_phones(runs: Sequence[Run]) -> Iterator[tuple[Run, float, Any]]:
    """The aligner may choose another of a word's pronunciations than the one that was rated."""
    for one, word, record in rated_words(runs):
        said = record is not None and record.start is not None
        phones = one.result.phones if one.result and said else ()
        found = [p for p in phones if record.start <= (p.start + p.end) / 2 < record.end]
        targets = [p.rstrip("012") for p in word.phones], [p.label.rstrip("012") for p in found]
        for score, phone in zip(word.phone_scores, _matched(*targets, found), strict=True):
            yield one, score, phone


def correlation(rows: Sequence[tuple[Run, float, float | None]]) -> str:
    runs, truth, predicted = zip(*rows, strict=True)
    values = np.array(predicted, float)
    estimate = metrics.bootstrap(metrics.pearson, [one.item.speaker for one in runs], truth, values)
    return f"{estimate} ({len(rows)} rated, {np.isnan(values).sum()} skipped)"


def utterance_r(runs: Sequence[Run], name: str = "total") -> str:
    return correlation([(one, one.item.scores[name], one.score(name)) for one in runs])


def mean(runs: Sequence[Run], values: Sequence[float]) -> metrics.Estimate:
    return metrics.bootstrap(
        np.nanmean, [one.item.speaker for one in runs], np.array(values, float)
    )


def report_scores(rows: dict[str, str], start: str, runs: Sequence[Run]) -> None:
    phones = [(one, score, p and p.score) for one, score, p in rated_phones(runs)]
    words = [(one, word.scores["total"], r and r.score) for one, word, r in rated_words(runs)]
    report(rows, f"{start}: phone r", correlation(phones))
    report(rows, f"{start}: word total r", correlation(words))
    for name in UTTERANCE_SCORES:
        report(rows, f"{start}: utterance {name} r", utterance_r(runs, name))
    truth, totals = np.array([(one.item.scores["total"], one.score("total")) for one in runs]).T
    errors = np.abs(truth - np.nan_to_num(totals, nan=np.nanmean(totals)))
    constant = np.abs(truth - np.median(truth)).mean()
    report(
        rows, f"{start}: mean error of the total", f"{mean(runs, errors)} (constant {constant:.3f})"
    )


def report_readings(rows: dict[str, str], start: str, runs: Sequence[Run]) -> None:
    report_scores(rows, start, runs)
    read = [one for one in runs if one.item.name not in _NO_READING]
    report_scores(rows, f"{start}, readings only", read)


def report_feedback(rows: dict[str, str], runs: Sequence[Run]) -> None:
    words = [
        (one, word.scores["accuracy"] < _MISPRONOUNCED_BELOW, bool(record and record.flagged))
        for one, word, record in rated_words(runs)
    ]
    precision = mean(*zip(*((one, wrong) for one, wrong, flag in words if flag), strict=True))
    recall = mean(*zip(*((one, flag) for one, wrong, flag in words if wrong), strict=True))
    everything = np.mean([wrong for _, wrong, _ in words])
    report(rows, "Flagged words: precision", f"{precision} (flagging all {everything:.3f})")
    report(rows, "Flagged words: recall", recall)
    report_agreement(rows, "Learners", runs)
    vowels = [
        (one, score, vowel.heard != vowel.target)
        for one, score, phone in rated_phones(runs)
        if phone and one.result
        for vowel in one.result.vowels
        if vowel.start == phone.start
    ]
    low = mean(*zip(*((one, differs) for one, score, differs in vowels if score < 1), strict=True))
    top = mean(*zip(*((one, differs) for one, score, differs in vowels if score == 2), strict=True))
    report(rows, "Heard differs from target: vowels scored under 1", low)
    report(
        rows,
        "Heard differs from target: vowels scored 2",
        f"{top}, {low.value / top.value:.2f} times less",
    )


def report_agreement(rows: dict[str, str], name: str, runs: Sequence[Run]) -> None:
    words = [(x, w) for x in runs if x.result for w in x.result.words if w.score is not None]
    for flagged, label in ((True, "flagged, yet 9 or more"), (False, "not flagged, yet under 6")):
        odd = [
            (x, w.score >= 9 if flagged else w.score < 6) for x, w in words if w.flagged == flagged
        ]
        if odd:
            report(rows, f"{name}: words {label}", f"{mean(*zip(*odd, strict=True)):.1%}")


def report_natives(rows: dict[str, str], name: str, runs: Sequence[Run]) -> None:
    report(rows, f"{name}: mean total", mean(runs, [one.score("total") for one in runs]))
    flags = [(one, word.flagged) for one in runs if one.result for word in one.result.words]
    report(rows, f"{name}: words flagged", f"{mean(*zip(*flags, strict=True)):.1%}")


def report_wrong_vowels(rows: dict[str, str], words: Sequence[CorpusRecording]) -> None:
    """Each /hVd/ word, as an attempt at the vowel that listeners most often confuse it with."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for item in words:
        votes[item.words[0].phones[1][:-1]].update(item.listener_votes)
    runs = []
    for item in words:
        said = item.words[0].phones[1][:-1]
        others = (
            v for v, _ in votes[said].most_common() if v != said and {v, said} != {"AA", "AO"}
        )
        word = replace(item.words[0], text="word", phones=["HH", f"{next(others)}1", "D"])
        runs.append(run(replace(item, words=[word]), samples_of(item), "grid"))
    told = [bool(one.result and "sounded like" in one.result.words[0].feedback) for one in runs]
    report(rows, "Single words with a neighbouring vowel: told so", f"{mean(runs, told):.1%}")


def report_misreadings(rows: dict[str, str], natives: Sequence[CorpusRecording]) -> None:
    """The text has words that were not said, or the sound stops early."""
    rng, supply = np.random.default_rng(0), [word for item in natives for word in item.words]
    items = [item for item in natives if len(item.words) >= 10][::4]
    wrong, early, read = [], [], []
    for item in items:
        words = [
            supply[rng.integers(len(supply))] if rng.random() < 0.25 else w for w in item.words
        ]
        wrong.append(run(replace(item, words=words), samples_of(item), only="proficiency"))
        count = round(0.6 * len(item.words))
        cut = samples_of(item)[: round(item.words[count].edges[0] * SAMPLING_RATE)]
        early.append(run(item, cut, only="proficiency"))
        read.append(10 * count / len(item.words))
    accuracy = mean(wrong, [one.score("accuracy") for one in wrong])
    report(rows, "Natives, a quarter of the text's words changed: accuracy", accuracy)
    errors = np.abs(np.nan_to_num([one.score("completeness") for one in early]) - read)
    report(rows, "Natives who stop at 60%: mean error of completeness", mean(early, errors))


@click.command()
@click.argument("prepared", type=FOLDER)
@click.option("--development", is_flag=True, help="Use the speakers that settings are chosen on.")
@click.option("--quick", is_flag=True, help="Leave out the noise, the codec and the room.")
@click.option("--every", default=1, help="After the first rows, take only every nth recording.")
@click.option("--write-cards", is_flag=True, help="Put the figures in the model's card.")
def main(prepared: Path, development: bool, quick: bool, every: int, write_cards: bool) -> None:
    """PREPARED holds the corpus manifests."""
    rng, split = np.random.default_rng(0), "validation" if development else "test"
    learners = read_manifest(prepared, "speechocean762", split)
    rows: dict[str, str] = {}
    runs = [run(item, samples_of(item), only="proficiency") for item in learners]
    report_readings(rows, "speechocean762", runs)
    headline = dict(rows)
    runs = [run(item, samples_of(item)) for item in learners]
    report_readings(rows, "With all the feedback", runs)
    report_feedback(rows, runs)
    learners = learners[::every]
    report(rows, "Those of the rows below: utterance total r", utterance_r(runs[::every]))
    runs = [run(item, samples_of(item), "grid", only="proficiency") for item in learners]
    report_scores(rows, "From pocketsphinx's grids", runs)
    runs = [run(item, samples_of(item), "sound", only="proficiency") for item in learners]
    report(rows, "No transcript: utterance total r", utterance_r(runs))
    natives, words = (
        read_manifest(prepared, name, split)[::every] for name in ("librispeech", "hillenbrand")
    )
    report_natives(rows, "Natives' sentences", [run(item, samples_of(item)) for item in natives])
    report_natives(rows, "Natives' single words", [run(x, samples_of(x), "grid") for x in words])
    report_wrong_vowels(rows, words)
    report_misreadings(rows, natives)
    for name, condition in ({} if quick else CONDITIONS).items():
        runs = [run(x, condition(samples_of(x), rng), only="proficiency") for x in learners]
        report(rows, f"Utterance total r, {name}", utterance_r(runs))
    if write_cards:
        from recipes.figures import add_figures

        add_figures(model_path("proficiency", "capt"), headline)


if __name__ == "__main__":
    main()
