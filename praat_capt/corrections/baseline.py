"""What was last written into a grid, and by whom. Whatever differs from it is the user's edit."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from praat_capt.files import hash_of, hash_of_pieces
from praat_capt.intervals import Interval
from praat_capt.sharing import portions
from praat_capt.textgrid import Tier
from praat_capt.transcription import Source, UnreadWord, Verdict

_PORTION = 500


@dataclass(frozen=True, slots=True)
class TierEntry(Interval):
    """An interval of a `capt-` tier."""

    anchor: float = 0.0
    """A time within its phone. A VOT may lie outside the stop that an aligner found."""
    edited: bool = False
    verdict: Verdict | None = None
    """It is read from the grid each time, and not stored with the baseline."""


@dataclass(frozen=True)
class TierHistory:
    """One `capt-` tier."""

    entries: tuple[TierEntry, ...] = ()
    deleted: tuple[TierEntry, ...] = ()
    kept: bool = False
    """The tier came with the input, so all of it is the user's, and nothing is added to it."""

    @property
    def marks(self) -> tuple[TierEntry, ...]:
        """The intervals that no prediction may replace."""
        return tuple(entry for entry in self.entries if self.kept or entry.edited or entry.verdict)

    @property
    def is_users(self) -> bool:
        return bool(self.kept or self.deleted or self.marks)


@dataclass(frozen=True)
class AddedTiers:
    """The word and phone tiers that were added for one speaker. Given phones were refined."""

    source: Source
    tiers: Mapping[str, str]
    """Each one's name and digest, as it was made. The phone tier is the last."""
    text: str = ""
    """The digest of the transcript, or of the tier that was refined."""
    unread: tuple[UnreadWord, ...] = ()
    added: tuple[Interval, ...] = ()

    @property
    def phone_tier(self) -> str:
        return list(self.tiers)[-1]


@dataclass(frozen=True)
class TextTiers:
    """The tiers that were added from a timed transcript, or from Whisper."""

    tiers: Mapping[str, str]
    """Each one's name and digest, as it was made."""
    source: str
    """The digest of the transcript, or of the sound that Whisper heard."""
    is_rough: bool
    model: str
    """Whisper's, if the words were recognised."""


@dataclass(frozen=True)
class Baseline:
    histories: Mapping[str, TierHistory] = field(default_factory=dict)
    """By the tier's name."""
    alignments: tuple[AddedTiers, ...] = ()
    gridless: bool = False
    """The recording came without a grid."""
    tier_names: tuple[str, ...] = ()
    """Of all the grid's tiers, to tell a renamed one from one that was always there."""
    text: TextTiers | None = None

    def to_json(self) -> dict[str, Any]:
        histories = {
            name: {"entries": _rows(old.entries), "deleted": _rows(old.deleted), "kept": old.kept}
            for name, old in self.histories.items()
        }
        alignments = [
            {
                "source": made.source,
                "tiers": list(made.tiers.items()),
                "text": made.text,
                "unread": [[word.label, word.position] for word in made.unread],
                "added": [[span.start, span.end, span.label] for span in made.added],
            }
            for made in self.alignments
        ]
        return {
            "histories": histories,
            "alignments": alignments,
            "gridless": self.gridless,
            "tier_names": list(self.tier_names),
        } | ({"text": asdict(self.text)} if self.text else {})

    @classmethod
    def from_json(cls, value: Mapping[str, Any]) -> "Baseline":
        histories = {
            name: TierHistory(_entries(old["entries"]), _entries(old["deleted"]), old["kept"])
            for name, old in value["histories"].items()
        }
        alignments = tuple(
            AddedTiers(
                made["source"],
                dict(made["tiers"]),
                made["text"],
                tuple(UnreadWord(*word) for word in made["unread"]),
                tuple(Interval(*span) for span in made["added"]),
            )
            for made in value["alignments"]
        )
        names, text = tuple(value.get("tier_names", ())), value.get("text")
        return cls(histories, alignments, value["gridless"], names, text and TextTiers(**text))


def identity(interval: Interval) -> tuple[float, float, str]:
    """What an edit changes. Saving a grid with fewer digits is none."""
    return round(interval.start, 6) + 0.0, round(interval.end, 6) + 0.0, interval.label


def digest(tiers: Iterable[Tier]) -> str:
    """The same for the same names, times and labels, however the file was saved."""
    return hash_of_pieces(map(str.encode, _spelt(tiers)))


def _spelt(tiers: Iterable[Tier]) -> Iterator[str]:
    """In pieces, `ascii` of a list of (name, is_points, identities), which stored digests hash."""
    yield "["
    for n, tier in enumerate(tiers):
        yield f"{', ' if n else ''}({tier.name!a}, {tier.is_points}, ["
        for k, part in enumerate(portions(map(identity, tier.intervals), _PORTION)):
            yield (", " if k else "") + ascii(part)[1:-1]
        yield "])"
    yield "]"


def text_digest(text: str) -> str:
    return hash_of(text.encode(errors="backslashreplace"))


def _rows(entries: Iterable[TierEntry]) -> list[list[Any]]:
    return [[e.start, e.end, e.label, round(e.anchor, 4), e.edited] for e in entries]


def _entries(rows: Iterable[list[Any]]) -> tuple[TierEntry, ...]:
    return tuple(TierEntry(*row) for row in rows)
