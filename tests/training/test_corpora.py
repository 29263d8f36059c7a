import json

import pytest

from recipes.corpora import layouts
from recipes.corpora.manifest import read_manifest, write_manifest


@pytest.mark.parametrize(
    ("word", "written", "meant"),
    [
        ("love", "L AH0 V", "L AH1 V"),
        ("not", "N AH0 T", "N AA1 T"),
        ("the", "DH AH0", "DH AH0"),
        ("again", "AH0 G EH0 N", "AH0 G EH1 N"),
        ("her", "HH AH0", "HH AH0"),
        ("xqzzy", "Z IY0", "Z IY0"),
    ],
)
def test_speechocean_takes_its_stress_from_the_dictionary(word, written, meant):
    assert layouts.restressed(word, written.split()) == meant.split()


def test_librispeech_keeps_its_test_speakers_apart(tmp_path):
    for speaker in ("84", "174", "19"):
        (tmp_path / f"{speaker}-1.trans.txt").write_text(f"{speaker}-1-0 GO ON\n")
        (tmp_path / f"{speaker}-1-0.flac").touch()
    write_manifest(layouts.librispeech(tmp_path), tmp_path / "librispeech.jsonl")
    splits = {item.speaker: item.split for item in read_manifest(tmp_path, "librispeech")}
    assert splits == {"84": "test", "174": "validation", "19": "train"}


def test_speechocean_is_read_from_its_published_scores(tmp_path):
    scores = dict.fromkeys(("total", "accuracy", "fluency", "completeness", "prosodic"), 8)
    word = {"text": "WE", "phones": "W IY0", "phones-accuracy": [2, 1.6], "stress": 10, **scores}
    rated = {part: {**scores, "words": [word]} for part in ("train", "test")}
    (tmp_path / "scores.json").write_text(json.dumps(rated))
    for part in rated:
        (tmp_path / part).mkdir()
        rows = {
            "wav.scp": f"{part} a.WAV",
            "utt2spk": f"{part} 1",
            "spk2age": "1 9",
            "spk2gender": "1 f",
        }
        for name, row in rows.items():
            (tmp_path / part / name).write_text(row)
    train, test = layouts.speechocean(tmp_path, tmp_path / "scores.json")
    assert (train.split, test.split, train.scores["prosody"]) == ("train", "test", 8)
    assert (train.words[0].phones, train.words[0].phone_scores) == (["W", "IY1"], [2, 1.6])
