"""Stress, melody, and whether scores mean their names: `python -m benchmarks.prosody --help`."""

import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import click
import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.corpus_runs import CONDITIONS, FOLDER, report, sound_of
from benchmarks.proficiency import Run, correlation, mean, rated_words, run
from praat_capt.acoustics.pitch import CEILING_HZ, FLOOR_HZ
from praat_capt.errors import NOT_ENGLISH
from praat_capt.inference.catalogue import model_path
from praat_capt.intervals import Interval
from praat_capt.research.evaluation import metrics
from praat_capt.tasks.proficiency import melody
from recipes.corpora.manifest import CorpusRecording, CorpusWord, read_manifest, samples_of
from recipes.prosody import misstressing, resynthesis
from recipes.prosody.corpora import (
    LEARNED_ACCENTS,
    NATIVE_ACCENTS,
    UNSEEN_LANGUAGES,
    mixed,
    other_languages,
)

_POOR_TOTAL, _HIGH_TOTAL = 5, 8.0
_ENDINGS_ST = {melody.FALL: -5, melody.LEVEL: 0, melody.RISE: 5}
_ENDING_S = 0.4

Rows = dict[str, str]


def scored(item: CorpusRecording, samples: np.ndarray, source: str = "text") -> Run:
    return run(item, samples, source, only="proficiency")


def share(cases: Iterable[tuple[Run, bool]]) -> str:
    found = list(cases)
    return f"{mean(*zip(*found, strict=True)):.1%} of {len(found)}" if found else "none"


def _stress_cases(
    said: Run, heard: Run, truth: misstressing.Stresses
) -> Iterator[tuple[Run, bool]]:
    """A word with no answer counts as wrong."""
    words = heard.result.words if heard.result else ()
    same_words = bool(said.result) and len(words) == len(said.result.words)
    for number, (stressed, _) in truth.items():
        yield said, same_words and words[number].stress_heard == stressed + 1


def _with_wrong_dictionary(one: Run, rng: np.random.Generator) -> Run:
    text, dictionary = misstressing.wrong_dictionary(one.result.transcription, rng)
    item = replace(one.item, words=[CorpusWord(word) for word in text.split()])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "wrong.dict"
        lines = (f"{word} {' '.join(ways[0])}\n" for word, ways in dictionary.items())
        path.write_text("".join(lines), "utf-8")
        return run(item, samples_of(item), only="proficiency", dictionary=path)


def report_stress(rows: Rows, name: str, runs: Sequence[Run], most_changed: int) -> None:
    rng, cases, drops = np.random.default_rng(0), defaultdict(list), []
    for number, one in enumerate(runs):
        if not one.result or one.result.transcription.unread:
            continue
        truth = misstressing.sure_stresses(one.result.transcription)
        cases["stress heard"] += _stress_cases(one, one, truth)
        cases["  always the first syllable"] += [(one, place == 0) for place, _ in truth.values()]
        cases["words called misstressed"] += [(one, word.misstressed) for word in one.result.words]
        if number >= most_changed:
            continue
        wrong = _with_wrong_dictionary(one, rng)
        cases["stress heard, wrong dictionary"] += _stress_cases(one, wrong, truth)
        samples, truth = misstressing.moved(samples_of(one.item), one.result.transcription, rng)
        moved = scored(one.item, samples)
        cases["stress heard, moved by resynthesis"] += _stress_cases(one, moved, truth)
        if truth and moved.result:
            cases["  and called misstressed"] += [
                (one, moved.result.words[n].misstressed) for n in truth
            ]
            drops.append((one, moved))
    for label, found in cases.items():
        report(rows, f"{name}: {label}", share(found))
    report(rows, f"{name}: stress moved, change in prosody", _change(drops, "prosody"))


def report_learners_stress(rows: Rows, runs: Sequence[Run]) -> None:
    words = [(one, word.scores["stress"] < 10, found) for one, word, found in rated_words(runs)]
    for label, rejected in (("rejected", True), ("accepted", False)):
        called = (
            (one, found.misstressed)
            for one, wrong, found in words
            if wrong == rejected and found and found.stress_heard
        )
        report(
            rows, f"Learners: called misstressed, of long words that experts {label}", share(called)
        )


def report_melody(rows: Rows, runs: Sequence[Run]) -> None:
    ranges, endings = [], defaultdict(list)
    for one in runs:
        if not one.result or not one.result.utterances:
            continue
        samples, last = samples_of(one.item), one.result.utterances[-1]
        pitch = sound_of(samples).extract_part(last.start, last.end, preserve_times=True)
        low, high = np.percentile(_voiced(pitch, FLOOR_HZ, CEILING_HZ)[1], (25, 75))
        # Hirst's (2011) second pass, which keeps most octave errors out.
        times, hz = _voiced(pitch, 0.75 * low, 2 * high)
        range_st = np.ptp(12 * np.log2(np.percentile(hz, (5, 95))))
        ranges.append((one, abs(range_st - (last.pitch_range_st or 0)) <= 2))
        tail = Interval(times[-1] - _ENDING_S, times[-1])
        for ending, st in _ENDINGS_ST.items():
            changed = scored(one.item, resynthesis.with_ending(samples, tail, st)).result
            found = changed.utterances[-1].ending if changed and changed.utterances else None
            endings[ending].append((one, found == ending))
    report(rows, "Pitch range: within two semitones of Praat's in two passes", share(ranges))
    for ending, cases in endings.items():
        report(rows, f"Endings resynthesised as a {ending}: found", share(cases))


def _voiced(sound, floor: float, ceiling: float) -> tuple[np.ndarray, np.ndarray]:
    pitch = sound.to_pitch_ac(pitch_floor=floor, pitch_ceiling=ceiling)
    hz = pitch.selected_array["frequency"]
    return pitch.xs()[hz > 0], hz[hz > 0]


def _change(pairs: Sequence[tuple[Run, Run]], score: str) -> str:
    changes = [after.score(score) - before.score(score) for before, after in pairs]
    return f"{mean([before for before, _ in pairs], changes):.2f}" if pairs else "none"


def report_pace(rows: Rows, name: str, runs: Sequence[Run]) -> None:
    paced = [
        tuple(scored(one.item, resynthesis.at_pace(samples_of(one.item), x)) for x in (0.75, 1.25))
        for one in runs
    ]
    for score in ("accuracy", "nativeness", "fluency"):
        report(rows, f"{name}, from 0.75 to 1.25 times the pace: {score}", _change(paced, score))


def report_conditions(rows: Rows, runs: Sequence[Run]) -> None:
    rng = np.random.default_rng(0)
    for name, condition in CONDITIONS.items():
        pairs = [(one, scored(one.item, condition(samples_of(one.item), rng))) for one in runs]
        report(rows, f"Natives, {name}: nativeness", _change(pairs, "nativeness"))


def report_monotone(rows: Rows, runs: Sequence[Run]) -> None:
    flat = [
        (one, scored(one.item, resynthesis.with_range(samples_of(one.item), 0))) for one in runs
    ]
    for score in ("prosody", "accuracy"):
        report(rows, f"Natives made monotone: {score}", _change(flat, score))


def _is_refused(one: Run) -> bool:
    problems = one.result.problems if one.result else ()
    return np.isnan(one.score("total")) and any(x.reason == NOT_ENGLISH for x in problems)


def report_foreign(rows: Rows, name: str, items: Sequence[CorpusRecording]) -> None:
    runs = [scored(item, samples_of(item), "sound") for item in items]
    report(rows, f"{name}, no text: not English", share((x, _is_refused(x)) for x in runs))
    high = ((x, x.score("total") >= _HIGH_TOTAL) for x in runs)
    report(rows, f"{name}, no text: a total of {_HIGH_TOTAL:g} or more", share(high))


def report_backwards(rows: Rows, items: Sequence[CorpusRecording]) -> None:
    for source, label in (("sound", "no text"), ("text", "with the text")):
        runs = [scored(item, samples_of(item)[::-1], source) for item in items]
        low = ((one, not one.score("total") >= 3) for one in runs)
        report(rows, f"Played backwards, {label}: no score, or under 3", share(low))


def report_nativeness(rows: Rows, groups: dict[str, list[Run]]) -> None:
    for name, runs in groups.items():
        values = [one.score("nativeness") for one in runs]
        report(rows, f"{name}: nativeness", f"{mean(runs, values):.1f}")
    runs = [*groups["Common Voice natives"], *groups["Common Voice non-natives"]]
    is_native = [one.item.accent in NATIVE_ACCENTS for one in runs]
    for score in ("nativeness", "total"):
        values = np.nan_to_num([one.score(score) for one in runs])
        found = metrics.bootstrap(_auc, [one.item.speaker for one in runs], is_native, values)
        report(rows, f"Common Voice natives against non-natives: AUC of {score}", found)
    rated = [(x, x.item.scores["accuracy"], x.score("nativeness")) for x in groups["Learners"]]
    report(rows, "Learners: nativeness against experts' accuracy, r", correlation(rated))


def _auc(is_native: np.ndarray, values: np.ndarray) -> float:
    return roc_auc_score(is_native, values) if len(set(is_native)) == 2 else np.nan


@click.command()
@click.argument("prepared", type=FOLDER)
@click.option("--languages", type=FOLDER, help="A Common Voice folder for each language.")
@click.option("--development", is_flag=True, help="Use the speakers that settings are chosen on.")
@click.option("--changed", default=100, help="How many recordings of a group are resynthesised.")
@click.option("--write-cards", is_flag=True, help="Put the figures in the models' cards.")
def main(
    prepared: Path, languages: Path | None, development: bool, changed: int, write_cards: bool
) -> None:
    """PREPARED holds the corpus manifests."""
    split = "validation" if development else "test"
    voices = mixed(read_manifest(prepared, "common-voice", split), 20)
    items = {
        "LibriSpeech": mixed(read_manifest(prepared, "natives", split), 25),
        "Common Voice natives": [item for item in voices if item.accent in NATIVE_ACCENTS],
        "Common Voice non-natives": [item for item in voices if item.accent in LEARNED_ACCENTS],
        "Learners": mixed(read_manifest(prepared, "speechocean762", split), 8),
    }
    groups = {name: [scored(x, samples_of(x)) for x in own] for name, own in items.items()}
    natives = [one for name in list(groups)[:2] for one in groups[name][: changed // 2]]
    cards: dict[str, Rows] = {"stress": {}, "scales": {}, "likeness": {}}
    for name in list(groups)[:2]:
        report_stress(cards["stress"], name, groups[name], changed)
    report_learners_stress(cards["stress"], groups["Learners"])
    report_melody({}, natives)
    report_monotone({}, natives)
    report_conditions(cards["scales"], natives)
    for name in list(groups)[2:]:
        report_pace(cards["scales"], name, groups[name][:changed])
    by_accent = {
        f"  {accent}": [x for x in groups["Common Voice natives"] if x.item.accent == accent]
        for accent in NATIVE_ACCENTS
    }
    report_nativeness(cards["scales"], groups | by_accent)
    report_backwards(cards["likeness"], [x for own in items.values() for x in own[: changed // 2]])
    items["Poor readers"] = [x for x in items["Learners"] if x.scores["total"] <= _POOR_TOTAL]
    if languages:
        others = other_languages(languages, split)
        items["Other languages"] = [x for x in others if x.accent not in UNSEEN_LANGUAGES]
        items["Unseen languages"] = [x for x in others if x.accent in UNSEEN_LANGUAGES]
    for name, own in items.items():
        report_foreign(cards["likeness"], name, own[: 4 * changed])
    if write_cards:
        from recipes.figures import add_figures

        for task, rows in cards.items():
            add_figures(model_path(task, "capt"), rows)


if __name__ == "__main__":
    main()
