"""Errors named, and natives left alone: `python -m benchmarks.feedback --help`."""

import random
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from benchmarks.corpus_runs import FOLDER, report
from benchmarks.proficiency import Run, mean, rated_phones, report_feedback, run
from benchmarks.wrong_texts import MADE_UP, wrong_texts
from praat_capt.acoustics import SAMPLING_RATE
from praat_capt.inference.catalogue import model_path
from praat_capt.phones import CONSONANTS, VOWELS
from praat_capt.phones.english import table
from recipes.corpora.manifest import CorpusRecording, CorpusWord, read_manifest, samples_of

_GROUPS = {
    "american": "North Americans",
    "other-native": "natives of other accents",
    "south-asian": "South Asians",
    "foreign": "non-natives",
}
_MOST_OF_A_KIND = 60
_PASSAGE = 7
# A sound of another language, and the English one that a learner would use it for.
_ATTEMPTS = table("DX=R X=HH S=TH B=V")

_Outcomes = Iterable[tuple[Run, bool]]


def share(outcomes: _Outcomes) -> str:
    runs, values = zip(*outcomes, strict=True)
    return f"{mean(runs, values):.1%} of {len(values)}"


def _flags(runs: Sequence[Run]) -> list[tuple[Run, bool]]:
    words = ((one, word) for one in runs if one.result for word in one.result.words)
    return [(one, w.flagged) for one, w in words if w.start is not None and w.word != MADE_UP]


def report_flagged(rows: dict[str, str], name: str, runs: Sequence[Run]) -> None:
    results = [one.result for one in runs if one.result]
    named = Counter(
        f"{e.target}>{e.heard}" if e.target != e.heard else e.kind
        for result in results
        for e in result.errors
    )
    commonest = ", ".join(f"{error} {count}" for error, count in named.most_common(6))
    refused = len(runs) - len(results)
    report(rows, f"Words flagged: {name}", f"{share(_flags(runs))}; {refused} refused; {commonest}")


def _as_passages(items: Sequence[CorpusRecording], **options: str) -> list[Run]:
    """A speaker's sentences are joined, so that their habits count."""
    speakers = defaultdict(list)
    for item in items:
        speakers[item.speaker].append(item)
    passages = [
        own[n : n + _PASSAGE] for own in speakers.values() for n in range(0, len(own), _PASSAGE)
    ]
    return [
        run(
            replace(passage[0], words=[word for item in passage for word in item.words]),
            np.concatenate([x / np.abs(x).max() for x in map(samples_of, passage)]),
            **options,
        )
        for passage in passages
    ]


def report_consonants(rows: dict[str, str], runs: Sequence[Run]) -> None:
    tokens = [(one, c) for one in runs if one.result for c in one.result.consonants]
    agreed = share(
        (one, bool(c.evidence and c.heard in c.evidence.norm.right)) for one, c in tokens
    )
    report(rows, "LibriSpeech: consonants heard as a native may say them", agreed)


def report_wrong_texts(rows: dict[str, str], name: str, items: Sequence[CorpusRecording]) -> None:
    draw = random.Random(0)
    cases = [(item, case) for item in items for case in wrong_texts(item, draw)]
    draw.shuffle(cases)
    kinds: dict[str, list[tuple[Run, bool]]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        for number, (item, case) in enumerate(cases):
            if len(kinds[case.kind]) == _MOST_OF_A_KIND:
                continue
            dictionary = Path(folder) / f"{number}.txt"
            dictionary.write_text(f"{MADE_UP} {' '.join(case.phones)}\n", "utf-8")
            words = [*item.words[: case.word], CorpusWord(MADE_UP), *item.words[case.word + 1 :]]
            one = run(replace(item, words=words), samples_of(item), dictionary=dictionary)
            said = [case.said] if case.target else VOWELS
            errors = one.result.errors if one.result else ()
            named = (
                e.word == MADE_UP and e.target == case.target and e.heard in said for e in errors
            )
            kinds[case.kind].append((one, any(named)))
    every = [outcome for own in kinds.values() for outcome in own]
    report(rows, f"{name}, a wrong text: the target and the sound said are named", share(every))
    for kind, own in sorted(kinds.items()):
        report({}, f"  {kind}", share(own))
    report({}, "  other words flagged", share(_flags([one for one, _ in every])))


def report_rated(rows: dict[str, str], runs: Sequence[Run]) -> None:
    """speechocean762 does not say what was said instead, so any error on the phone counts."""
    kinds: dict[str, list[tuple[Run, bool]]] = defaultdict(list)
    for one, score, phone in rated_phones(runs):
        errors = one.result.errors if one.result and phone else ()
        named = any(error.start == phone.start and error.target for error in errors)
        if score == 2:
            kinds["rated 2"].append((one, named))
        elif score < 1:
            kinds["rated under 1"].append((one, named))
            if phone:
                kind = "r and l" if phone.target in ("R", "L") else "other consonants"
                kinds[f"  {'vowels' if phone.target in VOWELS else kind}"].append((one, named))
    for kind, own in sorted(kinds.items(), reverse=True):
        report(rows if kind[0] != " " else {}, f"speechocean762: phones named, {kind}", share(own))


def report_attempts(items: Sequence[CorpusRecording]) -> None:
    """Words of other languages, cut out and given as attempts at an English word."""
    kinds: dict[str, list[tuple[Run, bool]]] = defaultdict(list)
    for item in items:
        samples = samples_of(item)
        for word in item.words:
            said = [label.partition("|")[0] for label in word.phones]
            is_plain = len(said) > 3 and word.phones[0] == said[0] and said[1] in VOWELS
            if not is_plain or said[0] not in _ATTEMPTS or len(kinds[said[0]]) == _MOST_OF_A_KIND:
                continue
            english = [x if x in (*VOWELS, *CONSONANTS) else _ATTEMPTS[x] for x in said[1:]]
            first, stop = (round(word.edges[n] * SAMPLING_RATE) for n in (0, -1))
            edges = [edge - word.edges[0] + 0.25 for edge in word.edges]
            attempt = CorpusWord("word", [_ATTEMPTS[said[0]], *english], edges)
            sound = np.pad(samples[first:stop], SAMPLING_RATE // 4)
            one = run(replace(item, words=[attempt]), sound, "grid", only="consonant")
            heard = one.result.consonants[0].heard if one.result else None
            kinds[said[0]].append((one, heard == said[0]))
    for sound, own in sorted(kinds.items()):
        report({}, f"Other languages' {sound} for {_ATTEMPTS[sound]}: heard as said", share(own))


@click.command()
@click.argument("prepared", type=FOLDER)
@click.option("--development", is_flag=True, help="Use the speakers that settings are chosen on.")
@click.option("--quick", is_flag=True, help="Take every third recording of speechocean762.")
@click.option("--write-cards", is_flag=True, help="Put the figures in the consonant model's card.")
def main(prepared: Path, development: bool, quick: bool, write_cards: bool) -> None:
    """PREPARED holds the manifests of recipes.corpora and recipes.sounds.prepare."""
    split, rows = "validation" if development else "test", dict[str, str]()
    natives, voices, learners, others = (
        read_manifest(prepared, name, split)
        for name in ("natives", "common-voice", "speechocean762", "other-languages")
    )
    runs = [run(item, samples_of(item)) for item in natives[::2]]
    report_flagged(rows, "LibriSpeech", runs)
    report_consonants(rows, runs)
    for accent, name in _GROUPS.items():
        if own := [item for item in voices if item.accent == accent]:
            report_flagged({}, f"{name}, by sentence", [run(x, samples_of(x)) for x in own])
            report_flagged(rows, f"{name}, by passage", _as_passages(own))
            for code in ("en-US", "en-GB") if accent in ("american", "other-native") else ():
                report_flagged({}, f"{name}, by passage, {code}", _as_passages(own, language=code))
    report_wrong_texts(rows, "LibriSpeech", [item for item in natives if len(item.words) <= 20])
    report_wrong_texts(rows, "Common Voice", [item for item in voices if item.accent == "american"])
    report_attempts(others)
    runs = [run(item, samples_of(item)) for item in learners[:: 3 if quick else 1]]
    report_flagged(rows, "speechocean762", runs)
    report_rated(rows, runs)
    report_feedback({}, runs)
    if write_cards:
        from recipes.figures import add_figures

        add_figures(model_path("consonant", "capt"), rows)


if __name__ == "__main__":
    main()
