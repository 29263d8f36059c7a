"""Errors named, and natives left alone: `python -m benchmarks.feedback --help`."""

import random
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from benchmarks.corpus_runs import FOLDER, report
from benchmarks.hand_marks import read_voxangeles
from benchmarks.proficiency import Run, mean, rated_phones, report_feedback, run
from benchmarks.wrong_texts import MADE_UP, wrong_texts
from praat_capt.acoustics import SAMPLING_RATE
from praat_capt.inference.catalogue import model_path
from praat_capt.phones import CONSONANTS, VOWELS
from praat_capt.phones.english import table
from recipes.corpora.manifest import CorpusRecording, CorpusWord, read_manifest, samples_of
from recipes.prosody.corpora import NATIVE_ACCENTS
from recipes.sounds.common_voice import SOUNDS

_GROUPS = {
    "american": "North Americans",
    "other-native": "natives of other accents",
    "south-asian": "South Asians",
    "foreign": "non-natives",
}
_MOST_OF_A_KIND = 60
_PASSAGE = 7
_FEWEST_WORDS = 50
# A sound of another language, and the English one that a learner would use it for.
_ATTEMPTS = table("DX=R X=HH S=TH B=V IY=IH UW=UH")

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
    speakers = defaultdict(list)
    for one, flagged in _flags(runs):
        speakers[one.item.speaker].append(flagged)
    if rates := [np.mean(own) for own in speakers.values() if len(own) >= _FEWEST_WORDS]:
        report({}, f"  the median of {len(rates)} speakers", f"{np.median(rates):.1%}")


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


def report_attempts(name: str, items: Sequence[CorpusRecording]) -> None:
    """Words of other languages, cut out and given as attempts at an English word."""
    kinds: dict[str, list[tuple[Run, bool, bool]]] = defaultdict(list)
    for item, word in ((x, word) for x in items for word in x.words):
        said = [label.partition("|")[0] for label in word.phones]
        places = (
            n
            for n, label in enumerate(word.phones)
            if label in _ATTEMPTS and len(kinds[label]) < _MOST_OF_A_KIND and _is_plain(said, n)
        )
        if (place := next(places, None)) is None:
            continue
        english = [x if x in (*VOWELS, *CONSONANTS) else _ATTEMPTS[x] for x in said]
        english[place] = _ATTEMPTS[said[place]]
        edges = [edge - word.edges[0] + 0.25 for edge in word.edges]
        first, stop = (round(word.edges[n] * SAMPLING_RATE) for n in (0, -1))
        sound = np.pad(samples_of(item)[first:stop], SAMPLING_RATE // 4)
        attempt = replace(item, words=[CorpusWord("word", english, edges)])
        one = run(attempt, sound, "grid")
        heard, errors = (
            any(abs(x.start - edges[place]) < 0.001 and x.heard == said[place] for x in records)
            for records in (
                (*one.result.vowels, *one.result.consonants) if one.result else (),
                one.result.errors if one.result else (),
            )
        )
        kinds[said[place]].append((one, heard, errors))
    for sound, own in sorted(kinds.items()):
        if own:
            heard, named = (share((x[0], x[n]) for x in own) for n in (1, 2))
            report({}, f"{name}: {sound} for {_ATTEMPTS[sound]}, heard; named", f"{heard}; {named}")


def _is_plain(said: Sequence[str], n: int) -> bool:
    """A consonant that starts its word, or the first vowel between two consonants."""
    vowels = [k for k, phone in enumerate(said) if phone in VOWELS]
    if said[n] in VOWELS:
        return n == vowels[0] and 0 < n < len(said) - 1 and n + 1 not in vowels
    return n == 0 and vowels[:1] == [1] and len(said) > 2


def _voxangeles(folder: Path) -> Iterator[CorpusRecording]:
    """The words whose phones all have English neighbours."""
    for marked in read_voxangeles(folder):
        phones = marked.truth.phones
        labels = [SOUNDS.get(phone.label.replace("ː", ""), "") for phone in phones]
        if phones and all(labels):
            words = [CorpusWord("", labels, [*(x.start for x in phones), phones[-1].end])]
            audio = str(marked.sound)
            yield CorpusRecording(marked.sound.stem, "", marked.speaker, "test", audio, words)


@click.command()
@click.argument("prepared", type=FOLDER)
@click.option("--voxangeles", type=FOLDER, help="Its audited words, a folder for each language.")
@click.option("--development", is_flag=True, help="Use the speakers that settings are chosen on.")
@click.option("--quick", is_flag=True, help="Take every third recording of speechocean762.")
@click.option("--write-cards", is_flag=True, help="Put the figures in the consonant model's card.")
def main(
    prepared: Path, voxangeles: Path | None, development: bool, quick: bool, write_cards: bool
) -> None:
    """PREPARED holds the manifests of recipes.corpora and recipes.sounds.prepare."""
    split, rows = "validation" if development else "test", dict[str, str]()
    natives, common_voice, voxforge, learners, others = (
        read_manifest(prepared, name, split)
        for name in ("natives", "common-voice", "voxforge", "speechocean762", "other-languages")
    )
    voices = [*common_voice, *voxforge]
    runs = [run(item, samples_of(item)) for item in natives[::2]]
    report_flagged(rows, "LibriSpeech", runs)
    report_consonants(rows, runs)
    for accent, name in _GROUPS.items():
        if own := [item for item in voices if item.accent == accent]:
            report_flagged({}, f"{name}, by sentence", [run(x, samples_of(x)) for x in own])
            report_flagged(rows, f"{name}, by passage", _as_passages(own))
            for code in ("en-US", "en-GB") if accent in NATIVE_ACCENTS else ():
                report_flagged({}, f"{name}, by passage, {code}", _as_passages(own, language=code))
    report_wrong_texts(rows, "LibriSpeech", [item for item in natives if len(item.words) <= 20])
    report_wrong_texts(rows, "Volunteers", [item for item in voices if item.accent == "american"])
    report_attempts("Common Voice", others)
    if voxangeles:
        report_attempts("VoxAngeles", list(_voxangeles(voxangeles)))
    runs = [run(item, samples_of(item)) for item in learners[:: 3 if quick else 1]]
    report_flagged(rows, "speechocean762", runs)
    report_rated(rows, runs)
    report_feedback({}, runs)
    if write_cards:
        from recipes.figures import add_figures

        add_figures(model_path("consonant", "capt"), rows)


if __name__ == "__main__":
    main()
