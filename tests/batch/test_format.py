"""Format 1 of `.capt`, written out. Every later release must pass this test as it stands."""

import gzip
import hashlib
import json

from praat_capt.batch.folder import ResultsFolder
from praat_capt.corrections.baseline import Baseline, TierEntry, digest, identity, text_digest
from praat_capt.intervals import Interval
from praat_capt.output.records import pooled_cells
from praat_capt.textgrid import Grid, Tier

HEADER = {
    "format": 1,
    "file": "Old",
    "sound": "../archive/Old.wav",
    "sound_hash": "0" * 32,
    "sound_stamp": [44, 0, 0],
    "source_hash": None,
    "source_digest": None,
    "companions": {"../archive/Old.lab": "0" * 32},
    "textgrid": "Old.TextGrid",
    "textgrid_hash": "0" * 32,
    "textgrid_digest": "0" * 32,
    "decoded": None,
    "edited": True,
    "recipe": "",
    "key": "",
    "company": "",
    "columns": {"vowels": ["file", "speaker", "retired"], "speakers": ["speaker", "total"]},
}
SUMMARY = {
    **{"total": 7.0, "accuracy": 6.0, "fluency": 5.0, "prosody": 4.0, "completeness": 8.0},
    "level": "4",
    "timing": {
        "sums": {
            **{"turn_s": 10.0, "pauses": 2, "pause_s": 1.5, "words": 20, "word_turn_s": 8.0},
            **{"syllables": 30, "syllable_turn_s": 12.0, "run_s": 7.5, "runs": 3},
            **{"phone_s": 8.0, "vowel_s": 2.0, "vowel_pairs": 4, "vowel_contrast": 2.0},
        }
    },
    "weights": {"total": 9.0, "accuracy": 9.0, "fluency": 9.0, "prosody": 9.0, "completeness": 25},
    "level_s": {"4": 9.0},
    "band": True,
}
BODY = {
    "baseline": {
        "histories": {
            "capt-vowel": {"entries": [[0.1, 0.2, "IY1", 0.15, True]], "deleted": [], "kept": False}
        },
        "alignments": [
            {
                "source": "aligned",
                "tiers": [["words", "0" * 32], ["phones", "0" * 32]],
                "text": "0" * 32,
                "unread": [["now", 1]],
                "added": [[0.3, 0.4, ""]],
            }
        ],
        "gridless": True,
    },
    "rows": {"vowels": [["Old", "ana", "x"]]},
    "speakers": [
        {"speaker": "ana", "sex": "f", "group": None, "cells": {"total": "7.0"}, "summary": SUMMARY}
    ],
}


def test_a_format_1_folder_keeps_its_rows_and_its_edits(study):
    (study.out / ".capt").mkdir(parents=True)
    name = hashlib.sha256(b"'old'").hexdigest()[:32]
    packed = gzip.compress(f"{json.dumps(HEADER)}\n{json.dumps(BODY)}".encode())
    (study.out / f".capt/{name}.jsonl.gz").write_bytes(packed)
    study.result("Old").touch()
    study.add()
    study.run()
    assert study.column("vowels", "retired")[:2] == ["x", ""]
    assert [row["total"] for row in study.rows("speakers") if row["speaker"] == "ana"] == ["7.0"]
    baseline = Baseline.from_json(ResultsFolder(study.out).body("Old").baseline)
    assert baseline.histories["capt-vowel"].marks == (TierEntry(0.1, 0.2, "IY1", 0.15, True),)


def test_format_1_summaries_are_pooled():
    cells = pooled_cells([SUMMARY, SUMMARY | {"total": 8.0}])
    expected = {
        **{"total": 7.5, "accuracy": 6, "fluency": 5, "prosody": 4, "completeness": 8, "level": 4},
        **{"pauses": 4, "pause_s": 3, "mean_pause_s": 0.75, "wpm": 150, "syllables_per_s": 2.5},
        **{"articulation_rate": 4, "mean_run_syllables": 10, "percent_v": 25, "npvi": 50},
    }
    assert {column: float(cells[column]) for column in expected} == expected


def test_a_new_folder_has_the_keys_of_format_1(study):
    """A key that either release cannot do without needs a new format, and a migration."""
    study.add(companion=".lab")
    study.run()
    (path,) = ResultsFolder(study.out).state_files()
    header, body = map(json.loads, gzip.decompress(path.read_bytes()).splitlines())
    baseline, summary = body["baseline"], body["speakers"][0]["summary"]
    for new, old in [
        (header, HEADER),
        (body, BODY),
        (baseline, BODY["baseline"] | {"tier_names": []}),
        (baseline["histories"]["capt-vowel"], BODY["baseline"]["histories"]["capt-vowel"]),
        (baseline["alignments"][0], BODY["baseline"]["alignments"][0]),
        (body["speakers"][0], BODY["speakers"][0] | {"session": "", "session_number": 1}),
        (summary, SUMMARY | {"nativeness": 0}),
        (summary["weights"], SUMMARY["weights"] | {"nativeness": 0}),
        (summary["timing"]["sums"], SUMMARY["timing"]["sums"]),
    ]:
        assert new.keys() == old.keys()
    ledger = json.loads((study.out / ".capt/tables.json").read_bytes())
    assert ledger.keys() == {"format", "failures", "tables"}


def test_the_digest_of_tiers_stays_as_it_was():
    """Or every earlier result would seem edited, and its input changed."""
    tier = Grid(0, 1).new_tier("ə", [TierEntry(0.25, 1, "a")])
    content = rb"[('\u0259', False, [(0.0, 0.25, ''), (0.25, 1.0, 'a')])]"
    assert digest([tier]) == hashlib.sha256(content).hexdigest()[:32]


def test_a_digest_is_the_one_that_earlier_releases_stored():
    grid = Grid(0, 2000)
    many = grid.new_tier("é", (Interval(n, n + 0.5, "ɑ'") for n in range(700)))
    for tiers in [], [many, Tier("none", 0, 1, (), is_points=True)]:
        whole = [(tier.name, tier.is_points, list(map(identity, tier.intervals))) for tier in tiers]
        assert digest(tiers) == text_digest(ascii(whole))
