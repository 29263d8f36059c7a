"""Records in words, for Praat's Info window."""

import textwrap
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from praat_capt.errors import parts_of
from praat_capt.languages import Language
from praat_capt.phones import CONSONANTS, VOWELS, to_ipa
from praat_capt.pipeline import Result, SpeakerResult
from praat_capt.plugin.wording import in_praat_terms
from praat_capt.tasks.aspiration import Stop
from praat_capt.tasks.proficiency import Summary, Utterance
from praat_capt.tasks.table import TASKS
from praat_capt.tasks.vowels import Vowel

_MOST_LISTED = 12
_GOOD_SCORE = 8


@dataclass(frozen=True)
class ReviewToken:
    """A row of the review Table. A word has no tier."""

    tier: str = ""
    start: float = 0
    end: float = 0
    label: str = ""
    details: str = ""
    confidence: float | None = None
    """Only of a prediction that nobody has corrected."""
    shown: str = ""
    """Whether the editor has been there, for those that have a confidence."""


def tokens(result: Result, language: Language) -> Iterator[ReviewToken]:
    for speaker in result.speakers:
        who = f"{speaker.prefix}: " if speaker.prefix else ""
        for word in speaker.words:
            if word.start is not None and word.end is not None:
                score = _facts(("Score {:.1f} of 10", word.score))
                details = paragraph(f"{who}Word “{word.word}”", score, word.feedback)
                yield ReviewToken("", word.start, word.end, "", details)
        for task in TASKS.values():
            tier = speaker.tier_names.get(task.tier, "")
            for token in getattr(speaker, task.table) if tier else ():
                span, details = token.interval, who + _details(token, language)
                doubt = None if token.edited else getattr(token, "confidence", None)
                shown = "" if doubt is None else "no"
                yield ReviewToken(tier, span.start, span.end, span.label, details, doubt, shown)


def scores(result: Result, plugin: Path) -> str:
    """For a learner: how it went, and what to work on, by any tips in the plugin's folder."""
    return "\n\n".join(_speaker_scores(speaker, plugin) for speaker in result.speakers)


def notes(name: str, result: Result) -> str:
    """What the tiers cannot show, such as words that were not read."""
    reasons = [in_praat_terms(parts_of(p.reason)) for p in result.problems if p.start is None]
    return paragraph(f"Note on {name}", *_few(reasons)) if reasons else ""


def skipped(problems: Iterable[Mapping[str, str]]) -> str:
    """The rows of the problems' table that are about one token."""
    lines = [
        f"{p['file']}, {float(p['start']):.2f} s: {p['reason']}" for p in problems if p["start"]
    ]
    return paragraph("Not measured", *_few(lines)) if lines else ""


def _details(token: Any, language: Language) -> str:
    """A token of any task. The measurements are those of the kinds known here."""
    if isinstance(token, Utterance):
        text = textwrap.shorten(token.text, 60, placeholder="…")
        melody = _facts(
            ("Pitch range {:.1f} st", token.pitch_range_st), ("ending: {}", token.ending)
        )
        return paragraph(f"Utterance “{text}”" if text else "Utterance", _scores(token), melody)
    if not hasattr(token, "heard"):
        return f"{type(token).__name__} {token.interval.label}"
    target, heard, predicted = (
        _phone(label, language)
        for label in (token.target or token.label, token.heard, token.predicted)
    )
    heading = type(token).__name__, target, token.word and f"in “{token.word}”"
    verdict = _verdict(heard, predicted, token.confidence, token.edited)
    return paragraph(" ".join(filter(None, heading)), verdict, *_measurements(token))


def _measurements(token: object) -> Iterator[str]:
    if isinstance(token, Vowel):
        duration_ms = 1000 * token.interval.duration
        yield _facts(("Duration {:.0f} ms", duration_ms), ("f0 {:.0f} Hz", token.f0))
        yield from (_formants(token, percent) for percent in (20, 50, 80))
        yield _facts(("Formant ceiling {:.0f} Hz", token.ceiling_hz))
    elif isinstance(token, Stop):
        yield _facts(("English expects: {}", token.expected))
        yield _facts(("VOT {:.0f} ms", token.vot_ms), ("closure {:.0f} ms", token.closure_ms))
        yield _facts(("f0 after it {:.0f} Hz", token.f0), ("H1−H2 {:.1f} dB", token.h1_h2))


def _speaker_scores(speaker: SpeakerResult, plugin: Path) -> str:
    summary = speaker.summary
    lines = ["No scores: Proficiency was not ticked."]
    if summary:
        lines = [
            _scores(summary) or "No scores: they need English speech.",
            _facts(
                ("{:.0f} words a minute", summary.timing.wpm),
                ("{:.1f} syllables a second", summary.timing.syllables_per_s),
                ("pauses: {}", summary.timing.pauses),
            ),
        ]
    return "\n\n".join([paragraph(speaker.speaker.name, *lines), *_advice(speaker, plugin)])


def _advice(speaker: SpeakerResult, plugin: Path) -> Iterator[str]:
    from praat_capt.plugin.advice import work_on
    from praat_capt.report.practice import said_words
    from praat_capt.tasks.feedback.tips import Tips

    words = speaker.words
    if not speaker.transcription.has_text:
        yield "For advice, CAPT needs to know what was said: type it in the form."
    elif advice := work_on(said_words(speaker), Tips.of(plugin)):
        yield paragraph("Work on", *advice)
    elif any(word.score is not None for word in words):
        yield "No word needs work."
    weak = sorted((w.score, w.word) for w in words if w.score is not None and w.score < _GOOD_SCORE)
    if weak:
        yield paragraph("Lowest scores", ", ".join(f"{word} {n:.1f}" for n, word in weak[:5]))


def _formants(token: Vowel, percent: int) -> str:
    found = _facts(*((f"F{n} {{:.0f}}", getattr(token, f"f{n}_{percent}")) for n in (1, 2, 3)))
    return found and f"At {percent}%: {found} Hz"


def _scores(rated: Utterance | Summary) -> str:
    return _facts(
        ("Total {:.1f} of 10", rated.total),
        ("accuracy {:.1f}", rated.accuracy),
        ("fluency {:.1f}", rated.fluency),
        ("prosody {:.1f}", rated.prosody),
        ("nativeness {:.1f}", rated.nativeness),
        ("level {}", rated.level),
    )


def _verdict(heard: str, predicted: str | None, confidence: float | None, edited: bool) -> str:
    sure = "" if confidence is None else f" ({confidence:.0%} sure)"
    if edited or heard != predicted:
        return f"Your label: {heard}" + (
            f". The model hears {predicted}{sure}" if predicted else ""
        )
    return f"Heard: {heard}{sure}" if heard else ""


def _phone(label: str | None, language: Language) -> str:
    if language.in_arpabet and label in (*VOWELS, *CONSONANTS):
        return f"/{to_ipa(label)}/ {label}"
    return label or ""


def _facts(*facts: tuple[str, object]) -> str:
    """A value that was not measured is left out."""
    return ", ".join(pattern.format(value) for pattern, value in facts if value is not None)


def _few(items: Iterable[str]) -> list[str]:
    listed = list(items)
    more = len(listed) - _MOST_LISTED
    return [*listed[:_MOST_LISTED], f"and {more} more"] if more > 1 else listed


def paragraph(heading: str, *lines: str) -> str:
    return "\n    ".join([heading, *filter(None, lines)])
