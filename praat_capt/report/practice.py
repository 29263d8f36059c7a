"""The things most worth practising: the feedback tier's own points, counted by sound."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

_MEASUREMENT = re.compile(r"\s*\([^()]*\)$")
_SOUND = re.compile(r"/[^/]+/")
_MOST_POINTS = 2


@dataclass(frozen=True)
class Advice:
    sound: str
    """As `/i/`. Empty for a point that names none."""
    text: str
    words: tuple[int, ...]
    """The places of the words that it was given for."""


def most_worth_practising(feedback: Iterable[str], count: int = 3) -> list[Advice]:
    """From each word's feedback, the sounds that went wrong in most words; then other points."""
    points: dict[str, Counter[str]] = defaultdict(Counter)
    places: dict[str, dict[int, None]] = defaultdict(dict)
    for place, label in enumerate(feedback):
        for part in label.split(";"):
            if point := _MEASUREMENT.sub("", part.strip()):
                topic = sound[0] if (sound := _SOUND.match(point)) else point
                points[topic][point] += 1
                places[topic][place] = None
    advice = [
        Advice(topic if _SOUND.match(topic) else "", _text(points[topic]), tuple(places[topic]))
        for topic in points
    ]
    return sorted(advice, key=lambda item: (not item.sound, -len(item.words)))[:count]


def _text(points: Counter[str]) -> str:
    return "; ".join(point for point, _ in points.most_common(_MOST_POINTS))
