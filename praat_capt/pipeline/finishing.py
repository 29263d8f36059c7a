"""The last step: a recording's records and tiers, once its speakers' vowels are pooled."""

from dataclasses import fields, replace
from typing import Any

from praat_capt.corrections import tiers
from praat_capt.corrections.baseline import TierEntry
from praat_capt.pipeline.drafts import Draft, Take
from praat_capt.pipeline.result import Records, Result, SpeakerResult
from praat_capt.settings import Settings
from praat_capt.tasks import feedback, proficiency
from praat_capt.tasks.table import FEEDBACK_TIER, PROFICIENCY, TASKS, TIERS

_Predictions = dict[str, list[TierEntry]]
"""By a tier's plain name."""


def finish(draft: Draft, settings: Settings) -> Result:
    grid, histories, speakers = draft.takes[0].grid, dict(draft.baseline.histories), []
    for take in draft.takes:
        speaker, predictions = _speaker_result(take, settings)
        speakers.append(speaker)
        for tier in sorted(predictions, key=TIERS.index):
            name, old = take.tier_names[tier], take.histories.get(tier)
            grid, histories[name] = tiers.with_tier(grid, name, predictions[tier], old)
    records: dict[str, Any] = {
        table.name: [record for speaker in speakers for record in getattr(speaker, table.name)]
        for table in fields(Records)
    }
    grid = tiers.ordered(grid, draft.tier_order)
    names = tuple(tier.name for tier in grid.tiers)
    baseline = replace(draft.baseline, histories=histories, tier_names=names)
    return Result(grid, tuple(speakers), baseline, **records)


def _speaker_result(take: Take, settings: Settings) -> tuple[SpeakerResult, _Predictions]:
    records: dict[str, Any] = {}
    predictions: _Predictions = {}
    for name, result in take.results.items():
        task = TASKS[name]
        records |= {table: getattr(result, table) for table in task.records}
        if task is not PROFICIENCY or settings.language.has_model(name):
            settled = tiers.settled(records[task.table], task, take.history(task.tier))
            records[task.table], predictions[task.tier] = settled
    scores = take.results.get(PROFICIENCY.name)
    scores = scores and replace(scores, utterances=records["utterances"])
    if (
        predictions
        and settings.language.has_native_norms
        and take.transcription.source != "recognised"
    ):
        vowels, stops = records.get("vowels", ()), records.get("stops", ())
        advice, words = feedback.advise(take.transcription, vowels, stops, scores)
        reviewed = tiers.reviewed(words, advice, take.history(FEEDBACK_TIER))
        records["words"], predictions[FEEDBACK_TIER] = reviewed
    named = {*predictions, *take.histories}
    result = SpeakerResult(
        **records,
        problems=tuple(sorted(take.problems, key=lambda p: (p.start is not None, p.start or 0))),
        summary=scores and proficiency.summarise([scores]),
        file=take.file,
        speaker=take.speaker,
        prefix=take.prefix,
        channel=take.recording.channel,
        lag_s=round(take.recording.lag, 6),
        transcription=take.transcription,
        tier_names={plain: name for plain, name in take.tier_names.items() if plain in named},
        other_tiers=take.other_tiers,
    )
    return result, predictions
