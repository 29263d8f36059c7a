"""Who speaks in a recording."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from praat_capt.errors import CaptError
from praat_capt.files import key_of


@dataclass(frozen=True)
class Speaker:
    name: str = ""
    sex: str | None = None
    """f or m. Anything else is left to be estimated from the voice."""
    group: str | None = None
    channel: int | None = None
    session: str | None = None
    """Of this recording, such as `pre` or `post`."""
    session_number: int | None = None
    """Its place among the speaker's sessions, from 1, in the order of the speakers table."""


@dataclass(frozen=True)
class SpeakerMap:
    """The speakers that the options give one recording."""

    file: str = ""
    speaker: Speaker | None = None
    by_prefix: Mapping[str, Speaker] = field(default_factory=dict)
    """By the key of their tiers' prefix."""

    @property
    def names(self) -> list[str]:
        """Recordings can have a speaker in common only if they share one of these."""
        whole = self.speaker.name if self.speaker else self.file
        return [whole, *(speaker.name for speaker in self.by_prefix.values())]

    def channel(self, prefix: str) -> int | None:
        speaker = self.by_prefix.get(key_of(prefix), self.speaker)
        return speaker.channel if speaker else None

    def of(self, prefixes: Sequence[str]) -> list[Speaker]:
        """The speaker of each of the recording's tier prefixes."""
        if unknown := sorted(self.by_prefix.keys() - set(map(key_of, prefixes))):
            raise CaptError(
                f'{self.file}: --speakers names the tier "{unknown[0]}", but the prefixes in its '
                f"TextGrid are: {', '.join(filter(None, prefixes)) or 'none'}. Correct the table."
            )
        unlisted = [prefix for prefix in prefixes if key_of(prefix) not in self.by_prefix]
        whole = self.speaker or Speaker(self.file)

        def speaker_of(prefix: str) -> Speaker:
            if key_of(prefix) in self.by_prefix:
                return self.by_prefix[key_of(prefix)]
            if not prefix or (self.speaker and len(unlisted) == 1):
                return whole
            return replace(whole, name=f"{whole.name}:{prefix}")

        return [speaker_of(prefix) for prefix in prefixes]
