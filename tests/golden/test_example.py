"""The default models' answers on the bundled example, held to those in `answers/`.

They are what the models said, and not what is true. After a change that is meant to move them,
run `python tests/golden/test_example.py`, and read the difference before committing it.
"""

import csv
import functools
from pathlib import Path

import numpy as np
import parselmouth
import pytest

import praat_capt

SOUND = Path(__file__).parents[2] / "examples" / "day-out.flac"
ANSWERS = Path(__file__).with_name("answers")
OTHER_VOWELS = {"Pete": "Pat", "cups": "keeps", "cake": "cook", "town": "teen", "dog": "dig"}
# Both last about as long as the pause that ends an utterance, so they are made clearly longer.
SENTENCE_PAUSES_S = (4.5, 8.4)
HESITATIONS_S = (1.15, 2.8, 5.52, 7.52, 9.68)

# The 8-bit models round differently on each kind of CPU, which tips a close call now and then.
# So a column has a tolerance (None: exactly equal), and a share of its rows that must be within it.
COLUMNS = {
    "vowels": {
        "start": (0.011, 0.9),
        "end": (0.011, 0.9),
        "target": (None, 0.9),
        "heard": (None, 0.85),
        "confidence": (0.1, 0.8),
        "f0": (3, 0.9),
        "f1_20": (15, 0.8),
        "f1_50": (15, 0.85),
        "f2_50": (30, 0.85),
        "f2_80": (30, 0.8),
        "f3_50": (50, 0.85),
        "f1_lobanov": (0.1, 0.85),
        "formant_confidence": (0.01, 0.8),
    },
    "stops": {
        "start": (0.011, 0.9),
        "expected": (None, 0.9),
        "heard": (None, 0.9),
        "confidence": (0.05, 0.8),
        "burst": (0.002, 0.9),
        "vot_ms": (2, 0.9),
    },
    "consonants": {"start": (0.011, 0.9), "heard": (None, 0.9), "confidence": (0.1, 0.8)},
    "phones": {"start": (0.011, 0.9), "score": (0.1, 0.9)},
    "words": {
        "start": (0.011, 0.9),
        "score": (0.4, 0.9),
        "flagged": (None, 0.94),
        "stress_heard": (None, 1),
    },
    "utterances": {
        "start": (0.011, 1),
        **dict.fromkeys(("total", "accuracy", "fluency", "prosody", "nativeness"), (0.25, 1)),
        "pitch_range_st": (0.5, 0.6),
        "ending": (None, 0.6),
    },
}
READINGS = {
    "as-written": tuple(COLUMNS),
    "faltering": ("phones", "words", "utterances"),
    "no-text": ("vowels", "utterances"),
}


@functools.cache
def annotated(reading):
    text = SOUND.with_suffix(".txt").read_text("utf-8")
    pauses = SENTENCE_PAUSES_S
    # The example's scores are all near the top, where a damaged scorer could hide.
    if reading == "faltering":
        pauses = sorted(pauses + HESITATIONS_S)
        for said, written in OTHER_VOWELS.items():
            text = text.replace(said, written)
    sound = parselmouth.Sound(str(SOUND))
    rate = round(sound.sampling_frequency)
    pause = np.random.default_rng(0).normal(0, 1e-3, rate * 7 // 10)
    first, *rest = np.split(sound.values[0], [round(time * rate) for time in pauses])
    samples = np.concatenate([first, *(np.r_[pause, part] for part in rest)])
    return praat_capt.annotate(
        parselmouth.Sound(samples, rate), text=None if reading == "no-text" else text
    )


def cell(value):
    return "" if value is None else str(round(value, 3) if isinstance(value, float) else value)


def rows_of(reading, table):
    columns = ("word", *COLUMNS[table])[table == "utterances" :]
    records = getattr(annotated(reading), table)
    return [{name: cell(getattr(record, name)) for name in columns} for record in records]


def agrees(known, found, tolerance):
    if tolerance is None or not known or not found:
        return known == found
    return abs(float(known) - float(found)) <= tolerance


@pytest.mark.parametrize(
    ("reading", "table"), [(name, table) for name, tables in READINGS.items() for table in tables]
)
def test_the_default_models_give_their_known_answers(reading, table):
    with (ANSWERS / f"{reading}-{table}.csv").open(encoding="utf-8", newline="") as file:
        known = list(csv.DictReader(file))
    found = rows_of(reading, table)
    assert len(found) == pytest.approx(len(known), rel=0.06)
    starts = np.array([float(row["start"]) for row in found])
    pairs = [(row, found[np.abs(starts - float(row["start"])).argmin()]) for row in known]
    moved = {}
    for name, (tolerance, share) in COLUMNS[table].items():
        misses = [
            f"{old.get('word', '')} at {old['start']} s: {old[name]} -> {new[name]}"
            for old, new in pairs
            if not agrees(old[name], new[name], tolerance)
        ]
        if len(misses) > (1 - share) * len(pairs):
            moved[name] = misses
    assert not moved


def test_the_answers_are_those_of_a_clear_native_reading():
    """What holds of any good model, so that bad answers cannot be written down as known."""
    result, faltering = annotated("as-written"), annotated("faltering")
    assert sum(vowel.heard == vowel.target for vowel in result.vowels) >= 29
    vowels = {vowel.word: vowel for vowel in result.vowels}
    assert vowels["Pete"].f1_50 < 400 < 800 < vowels["packed"].f1_50
    assert vowels["pool"].f2_50 < 1100 < 2600 < vowels["keep"].f2_50
    stops = [stop for stop in result.stops if stop.expected]
    assert len(stops) >= 18
    for stop in stops:
        assert stop.heard == stop.expected
        assert (stop.vot_ms > 45) == (stop.expected == "aspirated")
    assert not any(word.flagged for word in result.words)
    assert (
        len({word.word for word in faltering.words if word.flagged} & {*OTHER_VOWELS.values()}) > 2
    )
    assert result.speakers[0].summary.total > max(9, faltering.speakers[0].summary.total + 0.5)


if __name__ == "__main__":
    for reading, tables in READINGS.items():
        for table in tables:
            rows = rows_of(reading, table)
            with (ANSWERS / f"{reading}-{table}.csv").open("w", encoding="utf-8") as file:
                writer = csv.DictWriter(file, rows[0], lineterminator="\n")
                writer.writeheader()
                writer.writerows(rows)
