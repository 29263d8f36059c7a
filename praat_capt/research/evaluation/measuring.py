"""Each task's records as tokens, measured and predicted by the code that annotates.

A task that names phones, as the vowels' does, needs nothing here. Its records have `target`,
`heard`, `predicted` and `features`, and `train` adapts its default model.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from praat_capt.corrections.marks import marked
from praat_capt.intervals import Interval
from praat_capt.pipeline import Take, measure_takes
from praat_capt.research.evaluation.tokens import Token, with_labels
from praat_capt.settings import Settings
from praat_capt.tasks.proficiency import Utterance, fluency
from praat_capt.tasks.table import ASPIRATION, PROFICIENCY, TASKS, VOWEL, Task

VOICELESS = ("P", "T", "K")

_PLOTTED = {VOWEL.name: ("f1_f0_bark", "f2_f1_bark", "f3_f2_bark", "f4_f2_bark", "f4_f3_bark")}


def has_levels(task: str) -> bool:
    """Whether it rates stretches of speech, where the others label phones."""
    return TASKS[task].phone_kind is None


def tokens_of(takes: Sequence[Take], settings: Settings) -> list[list[Token]]:
    """Each of one speaker's takes' tokens, for the one task of `settings.only`.

    A token is labelled by its `capt-` interval, or else with what the speaker meant.
    """
    task = TASKS[settings.only[0]]
    if task is PROFICIENCY:
        return _utterances(takes, settings)
    measured = measure_takes(takes, settings)
    return [list(_stops(t, settings) if task is ASPIRATION else _phones(t, task)) for t in measured]


def _phones(take: Take, task: Task) -> Iterator[Token]:
    for record in getattr(take.results[task.name], task.table):
        yield Token(
            take.file,
            take.speaker.name,
            Interval(record.start, record.end),
            record.target or "",
            (record.heard if record.edited else record.target) or "",
            examples=() if record.features is None else (record.features,),
            measures={name: getattr(record, name) for name in _PLOTTED.get(task.name, ())},
            predicted=record.predicted,
            corrected=record.edited,
        )


def _stops(take: Take, settings: Settings) -> Iterator[Token]:
    """A stop that could not be measured is a token too, so that it counts as wrong."""
    said, _ = marked(take.transcription, ASPIRATION, take.history(ASPIRATION.tier))
    measured = {(stop.start, stop.end): stop for stop in take.results[ASPIRATION.name].stops}
    for n, phone in enumerate(said.phones):
        if phone.kind != ASPIRATION.phone_kind:
            continue
        label = phone.target
        if settings.language.has_native_norms:
            is_certain = phone.target in VOICELESS and said.has_text
            label = (is_certain and settings.language.expected_of_stop(said, n)) or ""
        label = phone.mark.label.strip() if phone.mark else label
        span, corrected = Interval(phone.start, phone.end), phone.mark is not None
        token = Token(take.file, take.speaker.name, span, phone.target, label, corrected=corrected)
        if stop := measured.get((phone.start, phone.end)):
            token = replace(
                token,
                span=Interval(phone.start, max(phone.end, stop.interval.end)),
                examples=() if stop.features is None else (stop.features,),
                measures={"vot_ms": stop.vot_ms},
                predicted=stop.predicted,
                landmarks=stop.marked_landmarks,
            )
        yield token


def _utterances(takes: Sequence[Take], settings: Settings) -> list[list[Token]]:
    # Without the marks, which would take the place of the model's answers.
    unmarked = measure_takes([replace(take, histories={}) for take in takes], settings)
    results = [take.results[PROFICIENCY.name] for take in unmarked]
    timing = fluency.pool(result.timing for result in results)
    words = timing.sums.words
    # Per word, since speakers who read different texts cannot be ranked by their totals.
    measures = {
        "pauses": timing.sums.pauses / words if words else None,
        "pause-length": timing.sums.pause_s / words if words else None,
        "wpm": timing.wpm,
    }
    return [
        with_labels(
            [replace(_utterance(take, item), measures=measures) for item in result.utterances],
            take.history(PROFICIENCY.tier).marks,
        )
        for take, result in zip(takes, results, strict=True)
    ]


def _utterance(take: Take, utterance: Utterance) -> Token:
    token = Token(take.file, take.speaker.name, Interval(utterance.start, utterance.end))
    if utterance.features is not None:
        return replace(token, examples=tuple(utterance.features))
    if utterance.band:
        return replace(token, predicted=utterance.level, score=utterance.total, gives_total=True)
    return token.answered(utterance.level)
