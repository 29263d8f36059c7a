"""What the page says about the speakers together. Models are no part of the class."""

import statistics
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from praat_capt.report import estimates
from praat_capt.report.estimates import IntervalEstimate
from praat_capt.report.results import SpeakerRow, SpeakerRows
from praat_capt.report.sections import Section
from praat_capt.tasks.feedback.tips import Fault
from praat_capt.tasks.proficiency.records import UTTERANCE_SCORES

_MEASURES = (*UTTERANCE_SCORES, "completeness", "wpm", "syllables_per_s", "pauses", "pause_s")


@dataclass(frozen=True)
class GroupLine:
    """A group's means in one session, or their change from the first session to the last."""

    session: str
    speakers: int
    scores: dict[str, IntervalEstimate | None]
    is_change: bool = False


@dataclass(frozen=True)
class Overview:
    sections: Sequence[Section]

    @cached_property
    def learners(self) -> Sequence[Section]:
        return [section for section in self.sections if not section.is_model] or self.sections

    @cached_property
    def medians(self) -> dict[str, float]:
        """The middle learner's value of each measure that anyone has."""
        summaries = [section.latest.summary for section in self.learners]
        known = {name: _known(summaries, name) for name in _MEASURES}
        return {name: statistics.median(values) for name, values in known.items() if values}

    @cached_property
    def common_advice(self) -> list[tuple[Fault, int]]:
        counts = Counter(item.fault for section in self.learners for item in section.advice)
        return [
            (fault, n) for fault, n in counts.most_common() if n > 1 and fault.kind != "unclear"
        ][:3]

    @cached_property
    def groups(self) -> dict[str, list[GroupLine]]:
        """Empty unless there are groups or sessions to compare."""
        members: dict[str, list[SpeakerRows]] = {}
        for speaker in (section.speaker for section in self.sections):
            if speaker.summary.total is not None:
                members.setdefault(speaker.summary.group, []).append(speaker)
        lines = {name: list(_lines(own)) for name, own in members.items()}
        return lines if sum(map(len, lines.values())) > 1 else {}


def _lines(speakers: Sequence[SpeakerRows]) -> Iterator[GroupLine]:
    sessions: dict[str, dict[str, SpeakerRow]] = {}
    # Those with most sessions come first, as they show the whole order.
    for speaker in sorted(speakers, key=lambda speaker: -len(speaker.sessions)):
        for part in speaker.sessions or [speaker]:
            sessions.setdefault(part.summary.session, {})[speaker.name] = part.summary
    for session, own in sessions.items():
        means = {name: estimates.mean(_known(own.values(), name)) for name in UTTERANCE_SCORES}
        yield GroupLine(session, len(own), means)
    if len(named := list(filter(None, sessions))) > 1:
        first, last = sessions[named[0]], sessions[named[-1]]
        if pairs := [(first[speaker], last[speaker]) for speaker in first if speaker in last]:
            gains = {name: estimates.mean(_gains(pairs, name)) for name in UTTERANCE_SCORES}
            yield GroupLine(f"{named[0]} → {named[-1]}", len(pairs), gains, is_change=True)


def _known(summaries: Iterable[SpeakerRow], name: str) -> list[float]:
    return [value for summary in summaries if (value := getattr(summary, name)) is not None]


def _gains(pairs: Iterable[Sequence[SpeakerRow]], name: str) -> list[float]:
    return [both[1] - both[0] for pair in pairs if len(both := _known(pair, name)) == 2]
