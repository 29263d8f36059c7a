"""Read each public corpus from its published layout, and split it by speaker."""

import csv
import difflib
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from praat_capt.phones.dictionary import in_cmudict
from recipes.corpora.manifest import CorpusRecording, CorpusWord

LIBRISPEECH_TEST = {"84", "251", "1462", "2086", "3081", "3752", "6313", "8297"}
LIBRISPEECH_VALIDATION = {"174", "1993", "5338", "6241"}


def librispeech(folder: Path) -> Iterator[CorpusRecording]:
    """Every utterance under a folder of LibriSpeech subsets."""
    for transcripts in sorted(folder.rglob("*.trans.txt")):
        for line in transcripts.read_text("utf-8").splitlines():
            name, *words = line.lower().split()
            speaker = name.split("-")[0]
            audio = transcripts.with_name(f"{name}.flac").resolve()
            split = _split(speaker in LIBRISPEECH_TEST, speaker in LIBRISPEECH_VALIDATION)
            if audio.exists():
                text = [CorpusWord(word) for word in words]
                yield CorpusRecording(name, "librispeech", speaker, split, str(audio), text)


def speechocean(folder: Path, scores: Path) -> Iterator[CorpusRecording]:
    """speechocean762. `scores` is its scores.json, or the same records as JSON lines."""
    text = scores.read_text("utf-8")
    if scores.suffix == ".jsonl":
        rated = {row["id"]: row for row in map(json.loads, text.splitlines())}
    else:
        rated = json.loads(text)
    for part in ("train", "test"):
        audio, speakers, ages, sexes = (
            dict(line.split() for line in (folder / part / name).read_text("utf-8").splitlines())
            for name in ("wav.scp", "utt2spk", "spk2age", "spk2gender")
        )
        validation = sorted(set(speakers.values()))[3::6]
        for name, speaker in speakers.items():
            row = rated[name]
            yield CorpusRecording(
                name,
                "speechocean762",
                speaker,
                _split(part == "test", speaker in validation),
                str((folder / audio[name]).resolve()),
                [_rated_word(word) for word in row["words"]],
                sexes[speaker],
                int(ages[speaker]),
                {key: row[key] for key in ("total", "accuracy", "fluency", "completeness")}
                | {"prosody": row["prosodic"]},
            )


def hillenbrand(folder: Path) -> Iterator[CorpusRecording]:
    """Hillenbrand's /hVd/ words, from a folder per talker and tokens.csv."""
    import parselmouth
    from parselmouth.praat import call

    with (folder / "tokens.csv").open(encoding="utf-8", newline="") as table:
        rows = list(csv.DictReader(table))
    talkers = sorted({row["speaker"] for row in rows})
    for row in rows:
        speaker = row["speaker"]
        audio = (folder / speaker / f"{row['file']}.flac").resolve()
        grid = parselmouth.read(str(audio.with_suffix(".TextGrid")))
        edges = [0.0, *(call(grid, "Get end time of interval", 2, n) for n in (1, 2, 3))]
        text = call(grid, "Get label of interval", 1, 1)
        yield CorpusRecording(
            row["file"],
            "hillenbrand",
            speaker,
            _split(speaker in talkers[1::4], speaker in talkers[3::8]),
            str(audio),
            [CorpusWord(text, ["HH", row["vowel"] + "1", "D"], edges)],
            "m" if row["group"] in ("man", "boy") else "f",
            listener_votes={k[6:]: int(n) for k, n in row.items() if k.startswith("heard_")},
        )


def restressed(word: str, phones: list[str]) -> list[str]:
    """With CMUdict's stress. speechocean762 writes AH0 even for the vowels of "love" and "not"."""
    bare = [phone.rstrip("012") for phone in phones]

    def likeness(known: Sequence[str]) -> tuple[int, int]:
        return len(set(bare) & {x.rstrip("012") for x in known}), len(set(phones) & set(known))

    known = max(in_cmudict(word), key=likeness, default=())
    result = list(phones)
    for ours, theirs in paired(bare, [phone.rstrip("012") for phone in known]):
        vowel, stress = known[theirs][:-1], known[theirs][-1]
        british_schwa = (bare[ours], vowel) == ("AH", "ER")
        if phones[ours][-1].isdigit() and stress.isdigit() and not british_schwa:
            result[ours] = (vowel if bare[ours] == "AH" else bare[ours]) + stress
    return result


def paired(first: Sequence[str], second: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The positions of labels that are the same, or that stand in each other's place."""
    for _, a, b, c, d in difflib.SequenceMatcher(None, first, second, False).get_opcodes():
        yield from zip(range(a, b), range(c, d), strict=False)


def _split(test: bool, validation: bool) -> str:
    return "test" if test else "validation" if validation else "train"


def _rated_word(word: dict[str, Any]) -> CorpusWord:
    text, phones = word["text"].lower(), word["phones"]
    return CorpusWord(
        text,
        restressed(text, phones.split() if isinstance(phones, str) else phones),
        scores={key: word[key] for key in ("total", "accuracy", "stress")},
        phone_scores=word.get("phones-accuracy") or word["phones_accuracy"],
    )
