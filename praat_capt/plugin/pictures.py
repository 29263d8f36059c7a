"""The commands that draw in Praat's Picture window."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass, fields

from praat_capt.errors import CaptError
from praat_capt.pipeline import SpeakerResult
from praat_capt.plugin.charts import vot_shapes, vowel_shapes
from praat_capt.plugin.exchange import Reply, Request
from praat_capt.plugin.reviewing import measured
from praat_capt.plugin.shapes import Shape, writing
from praat_capt.report.reference import Reference, shipped_reference

_MOST_NAMED = 3


@dataclass(frozen=True)
class _Subject:
    title: str
    speakers: list[SpeakerResult]
    natives: Reference | None


def draw_vowels(request: Request, reply: Reply) -> None:
    subject = _subject(request, reply)
    vowels = [vowel for speaker in subject.speakers for vowel in speaker.vowels]
    _send(subject.title, vowel_shapes(vowels, subject.natives), reply)


def draw_vot(request: Request, reply: Reply) -> None:
    subject = _subject(request, reply)
    stops = [stop for speaker in subject.speakers for stop in speaker.stops]
    _send(subject.title, vot_shapes(stops, subject.natives), reply)


def _subject(request: Request, reply: Reply) -> _Subject:
    results = measured(request, reply)
    if reply.errors:
        raise CaptError(reply.errors[0])
    everyone = [(own.speaker.name, own) for done in results for own in done.result.speakers]
    wanted = request.text("speaker").casefold()
    chosen = [
        (name, own)
        for name, own in everyone
        if not wanted or wanted in (name.casefold(), own.prefix.casefold())
    ]
    if not chosen:
        known = ", ".join(dict.fromkeys(own.prefix or name for name, own in everyone))
        raise CaptError(f"There is no speaker “{request.text('speaker')}”. Choose among: {known}.")
    names = list(dict.fromkeys(name for name, _ in chosen))
    english = all(done.job.choices.settings.english for done in results)
    return _Subject(
        ", ".join(names) if len(names) <= _MOST_NAMED else f"{len(names)} speakers",
        [own for _, own in chosen],
        shipped_reference() if english else None,
    )


def _send(title: str, shapes: Iterable[Shape], reply: Reply) -> None:
    rows = [astuple(shape) for shape in (*shapes, writing("title", title))]
    reply.add_table("shapes", [column.name for column in fields(Shape)], rows)
