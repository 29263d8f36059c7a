"""Whatever a user does to a result, the next pass keeps it and the records agree with it."""

import json
import random
from dataclasses import replace

import pytest

from praat_capt.corrections.baseline import Baseline
from praat_capt.intervals import Interval
from praat_capt.pipeline import LabelledSound
from praat_capt.pipeline.steps import annotate
from praat_capt.settings import Settings
from praat_capt.textgrid import read_grid

LABELS = {
    "phones": ["IY1", "T", "S", "AA1", "K"],
    "capt-vowel": ["OY1", "?", "my own"],
    "capt-aspiration": ["aspirated", "prevoiced", "unreleased", "flap"],
    "capt-proficiency": ["3", "7,5", "B2"],
    "capt-feedback": ["listen again"],
    "capt-consonant": ["TH", "∅", "my own"],
}


def edited(tier, dice):
    """Relabel, clear, split or drag one interval, as Praat's editor allows."""
    items = list(tier.intervals)
    n = dice.randrange(len(items))
    item, label = items[n], dice.choice([*LABELS[tier.name], ""])
    cut = item.start + item.duration * dice.uniform(0.1, 0.9)
    action = dice.choice(["label", "split", "drag"] if n else ["label", "split"])
    if action == "label":
        items[n] = replace(item, label=label)
    elif action == "split":
        items[n : n + 1] = [replace(item, end=cut), Interval(cut, item.end, label)]
    else:
        items[n - 1 : n + 1] = [replace(items[n - 1], end=cut), replace(item, start=cut)]
    return replace(tier, intervals=tuple(items))


def spans(intervals):
    return [(pytest.approx(item.start), pytest.approx(item.end), item.label) for item in intervals]


@pytest.mark.parametrize("seed", range(20))
def test_edits_are_kept_and_records_agree_with_tiers(speech, seed):
    dice, recording = random.Random(seed), speech.recording

    def again(grid, baseline):
        stored = Baseline.from_json(json.loads(json.dumps(baseline.to_json())))
        return annotate([LabelledSound(recording, grid, baseline=stored)], Settings())[0]

    result = again(read_grid(speech.textgrid), Baseline())
    for _ in range(2):
        grid = result.grid
        for _ in range(15):
            n = dice.randrange(1, len(grid.tiers))
            grid = grid.replaced(n, edited(grid.tiers[n], dice))
        before, result = result, again(grid, result.baseline)
        for old, users, new in zip(before.grid.tiers, grid.tiers, result.grid.tiers, strict=True):
            assert set(users.labelled) - set(old.labelled) <= set(new.labelled), new.name
        records = result.vowels, result.stops, result.utterances, result.consonants
        tiers = [tier for tier in result.grid.tiers[2:] if tier.name != "capt-feedback"]
        for tier, tokens in zip(tiers, records, strict=True):
            shown = [(item.start, item.end, item.label) for item in tier.labelled]
            assert shown == spans(token.interval for token in tokens), tier.name
    assert again(result.grid, result.baseline).grid == result.grid
