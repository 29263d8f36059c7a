from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("torch")

import torch

from praat_capt import alignment
from praat_capt.inference.models import load_model
from praat_capt.recording import Recording
from praat_capt.tasks.proficiency import measures, scoring
from recipes.corpora.manifest import CorpusRecording
from recipes.scorer import fit
from recipes.scorer.__main__ import ship
from recipes.scorer.network import PhoneReader
from recipes.scorer.readings import Reading
from recipes.scorer.second_opinion import SecondOpinion

EXAMPLE = Path(__file__).parents[2] / "examples" / "day-out.flac"


def test_the_shipped_scorer_gives_what_it_was_taught(tmp_path):
    recording = Recording.open(EXAMPLE)
    phones = alignment.align(recording, EXAMPLE.with_suffix(".txt").read_text("utf-8")).phones[:7]
    item = CorpusRecording("a", "speechocean762", "a", "train", "", [])
    ratings = np.array([(0.2, 3, 3) if phone.word == 0 else (2, 10, 10) for phone in phones])
    reading = Reading(item, "learners", recording, phones, np.full(4, 6.0), ratings)
    examples = [fit.rated_phones(x) for x in (reading, replace(reading, ratings=None))]
    values, scores = (
        torch.stack([getattr(x, n) for x in examples]) for n in ("measures", "utterance")
    )
    second = SecondOpinion(values + torch.randn_like(values), scores)
    torch.manual_seed(0)
    ship(
        [fit.fitted(PhoneReader(), examples, 50) for _ in range(2)],
        second,
        tmp_path / "scorer.onnx",
    )
    model = load_model("proficiency", str(tmp_path / "scorer.onnx"))
    found = scoring.score(model, recording.frames, phones, has_targets=True)
    assert found.phones == pytest.approx(ratings[:, 0], abs=0.3)
    assert ((found.word_errors > 0.5) == (ratings[:, 2] < 7)).all()
    assert found.utterance == pytest.approx([6] * 4, abs=0.5)


def test_the_second_opinion_corrects_the_first_only_where_it_has_examples():
    rng = np.random.default_rng(0)
    values = torch.tensor(np.c_[np.ones(200), rng.normal(size=(200, measures.COUNT + 4))]).float()
    second, first = SecondOpinion(values, torch.full((200, 4), 9.0)), torch.full((4,), 5.0)
    assert second(values[0], first).tolist() == pytest.approx([7] * 4, abs=0.1)
    assert second(values[0] + 30 * (torch.arange(values.shape[1]) > 0), first).tolist() == [5] * 4
