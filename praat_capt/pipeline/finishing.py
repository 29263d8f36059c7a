"""The last step: a recording's records and tiers, once its speakers' vowels are pooled."""

from dataclasses import fields, replace
from typing import Any

from praat_capt.corrections import tiers
from praat_capt.corrections.baseline import TierEntry
from praat_capt.errors import NOTHING_MEASURED, Problem
from praat_capt.pipeline.drafts import Draft, Take
from praat_capt.pipeline.result import Records, Result, SpeakerResult
from praat_capt.settings import Settings
from praat_capt.tasks import feedback, proficiency
from praat_capt.tasks.table import FEEDBACK_TIER, PROFICIENCY, TASKS, TIERS, VOWEL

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
    if settings.only and not any(_has_measured(speaker, settings) for speaker in speakers):
        speakers[0] = _noting_nothing(speakers[0], settings)
    records: dict[str, Any] = {
        table.name: [record for speaker in speakers for record in getattr(speaker, table.name)]
        for table in fields(Records)
    }
    ours = [take.tier_names[tier] for take in draft.takes for tier in TIERS]
    grid = tiers.as_in_one_run(tiers.ordered(grid, draft.tier_order), draft.tier_order, ours)
    names = tuple(tier.name for tier in grid.tiers)
    baseline = replace(draft.baseline, histories=histories, tier_names=names)
    return Result(grid, tuple(speakers), baseline, **records)


def _has_measured(speaker: SpeakerResult, settings: Settings) -> bool:
    """A score alone is no result where tokens were asked for too."""
    if tables := [TASKS[name].table for name in settings.only if TASKS[name].phone_kind]:
        return any(getattr(speaker, table) for table in tables)
    summary = speaker.summary
    return bool(speaker.utterances or (summary and summary.timing.pauses is not None))


def _noting_nothing(speaker: SpeakerResult, settings: Settings) -> SpeakerResult:
    kinds = [kind for name in settings.only if (kind := TASKS[name].phone_kind)]
    reason = f"no {' or '.join(kinds) or 'utterance'} was found, so {NOTHING_MEASURED}"
    return replace(speaker, problems=(Problem(None, None, reason), *speaker.problems))


def _speaker_result(take: Take, settings: Settings) -> tuple[SpeakerResult, _Predictions]:
    # Without proficiency the words have no scores, but they may still have feedback.
    words = (proficiency.WordScore(w.label, w.start, w.end, None) for w in take.transcription.words)
    records: dict[str, Any] = {"words": tuple(words)}
    predictions: _Predictions = {}
    for name, result in take.results.items():
        task = TASKS[name]
        records |= {table: getattr(result, table) for table in task.records}
        if task is VOWEL or settings.language.has_model(name):
            settled = tiers.settled(records[task.table], task, take.history(task.tier))
            records[task.table], predictions[task.tier] = settled
    scores = take.results.get(PROFICIENCY.name)
    scores = scores and replace(scores, utterances=records["utterances"])
    if predictions and settings.language.has_native_norms and take.transcription.has_text:
        judged, predictions[FEEDBACK_TIER] = _feedback(take, Records(**records))
        records |= judged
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
        tiers_read=take.tiers_read,
    )
    return result, predictions


def _feedback(take: Take, found: Records) -> tuple[dict[str, Any], list[TierEntry]]:
    """The errors that the user has left to stand, the scores in step with them, and their tier."""
    said, history = take.transcription, take.history(FEEDBACK_TIER)
    sounds = found.vowels, found.consonants, found.stops
    errors, advice = feedback.advise(said, take.habits, *sounds, found.words, found.phones)
    words, standing, tier = tiers.reviewed(found.words, advice, history)
    if history.is_users:
        errors = feedback.as_reviewed(errors, tier, said.words)
    words, phones = feedback.with_scores_in_step(errors, words, found.phones)
    return {"errors": tuple(errors), "words": words, "phones": phones}, standing
