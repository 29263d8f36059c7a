"""A user's recordings as labelled tokens, wherever the labels are kept."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from tqdm import tqdm

from praat_capt import phones
from praat_capt.batch.inputs import Inputs
from praat_capt.batch.takes import Take, speaker_takes
from praat_capt.errors import CaptError, UsageError
from praat_capt.phones.labels import parse_strictly
from praat_capt.research.evaluation import edits
from praat_capt.research.evaluation.label_tiers import labelled_intervals, with_labels
from praat_capt.research.evaluation.level_sources import in_levels, weights_of
from praat_capt.research.evaluation.levels import FLUENCY
from praat_capt.research.evaluation.measuring import tokens_of
from praat_capt.research.evaluation.ratings import Ratings
from praat_capt.research.evaluation.tokens import Token
from praat_capt.settings import Settings
from praat_capt.tasks.aspiration.records import ASPIRATED, PREVOICED, UNASPIRATED, UNRELEASED

_MEANT = {"vowel": "the phone tier", "aspiration": "the phone tier's position and stress"}
_STOP_KINDS = (ASPIRATED, UNASPIRATED, PREVOICED, UNRELEASED)


@dataclass(frozen=True)
class Labelling:
    """Where the labels are. With no tier or table: the `capt-` tiers, or else the phone tier."""

    tier: str | None = None
    ratings: Ratings | None = None
    levels_from: str | None = None
    levels: int | None = None


@dataclass(frozen=True)
class Need:
    """What one model needs of the recordings."""

    settings: Settings
    levels_from: str = "rating"
    levels: int = 4
    english_vowels: bool = False
    """It answers in ARPAbet, so vowel labels are to be read as English in any phone set."""


@dataclass(frozen=True)
class Labelled:
    tokens: list[Token]
    source: str
    """Where the labels came from, in words."""
    warning: str = ""
    """To be shown beside any figure."""


def read_labelled(
    inputs: Inputs, needs: Sequence[Need], labelling: Labelling, fail: Callable[[str], object]
) -> list[Labelled]:
    """The tokens for each need. A bad recording goes to `fail`, and the rest are read."""
    found: list[list[Token]] = [[] for _ in needs]
    wanted = labelling.tier or f"capt-{needs[0].settings.only[0]}"
    edited: list[edits.Edits] = []
    speakers = speaker_takes(inputs, lambda _, message: fail(message))
    for takes in tqdm(speakers, "Measuring", unit=" speakers", leave=False, disable=None):
        takes = [take for take in takes if _has_tier(take, labelling.tier, fail)]
        try:
            measured = [_measured(takes, need, labelling.tier) for need in needs]
        except UsageError:
            raise
        except CaptError as error:  # a sound may prove damaged only when it is read
            fail(str(error))
            continue
        for tokens, own in zip(found, measured, strict=True):
            tokens += own
        if not labelling.ratings:
            edited += filter(None, (edits.edits_of(t, wanted, inputs.textgrids) for t in takes))
    warning = edits.warning(edited)
    return [
        replace(_with_omissions(_chosen(tokens, need, labelling), tokens), warning=warning)
        for need, tokens in zip(needs, found, strict=True)
    ]


def _with_omissions(chosen: Labelled, measured: Sequence[Token]) -> Labelled:
    """A mistyped name in a table, or a missing tier, should not pass unnoticed."""
    files = {token.file for token in measured}
    if left_out := files - {token.file for token in chosen.tokens}:
        note = f" ({len(left_out)} of {len(files)} recordings have no labelled token)"
        return replace(chosen, source=chosen.source + note)
    return chosen


def _has_tier(take: Take, tier: str | None, fail: Callable[[str], object]) -> bool:
    try:
        return tier is None or labelled_intervals(take, tier) is not None
    except CaptError as error:
        fail(str(error))
        return False


def _measured(takes: Sequence[Take], need: Need, tier: str | None) -> list[Token]:
    pairs = zip(takes, tokens_of(takes, need.settings), strict=True) if takes else ()
    return [token for take, own in pairs for token in _from_tier(own, take, need, tier)]


def _from_tier(tokens: list[Token], take: Take, need: Need, tier: str | None) -> list[Token]:
    if tier is None:
        marks = take.transcription.utterance_marks
        is_rated = marks and need.settings.only == ("proficiency",)
        return list(with_labels(tokens, marks or ())) if is_rated else tokens
    labelled = with_labels(tokens, labelled_intervals(take, tier))
    return [_named(token, token.label, need, take.transcription.phone_set) for token in labelled]


def vowel_label(label: str, phone_set: str, any_set: bool) -> str:
    """ARPAbet for an English vowel as the grid spells them. Any other label is the user's own."""
    reading = parse_strictly(label, phone_set) or parse_strictly(label, "arpabet")
    reading = phones.parse(label, phone_set) if any_set else reading
    return reading.target if reading and reading.target in phones.VOWELS else label


def _chosen(tokens: list[Token], need: Need, labelling: Labelling) -> Labelled:
    (task,) = need.settings.only
    ratings, source = labelling.ratings, labelling.tier and f'the tier "{labelling.tier}"'
    if not tokens:
        raise UsageError(f"No recording has anything to measure for the {task} task. Check INPUT.")
    if task == "proficiency":
        source = ratings.path.name if ratings else source or "the capt-proficiency tiers"
        return _in_levels(tokens, need, labelling, source)
    if ratings:
        source, cells = ratings.path.name, ratings.cells(tokens, "rating")
        tokens = [_named(t, cell[1], need) for t, cell in zip(tokens, cells, strict=True) if cell]
    elif any(token.corrected for token in tokens):
        source, tokens = f"the capt-{task} tiers", [token for token in tokens if token.corrected]
        tokens = [_named(token, token.label, need) for token in tokens]
    source = source or (_MEANT[task] if need.settings.english else _MEANT["vowel"])
    if not (tokens := [token for token in tokens if token.label]):
        raise UsageError(f"No {task} token has a label from {source}. Check --label-tier.")
    return Labelled(tokens, source)


def _in_levels(tokens: list[Token], need: Need, labelling: Labelling, rated_in: str) -> Labelled:
    is_rated = bool(labelling.ratings) or any(token.label for token in tokens)
    weights = weights_of(labelling.levels_from or need.levels_from, is_rated)
    sources = (f"the speakers' {name}" if name in FLUENCY else rated_in for name in weights)
    found = in_levels(tokens, weights, labelling.levels or need.levels, labelling.ratings)
    return Labelled(found, ", ".join(dict.fromkeys(sources)))


def _named(token: Token, value: float | str, need: Need, phone_set: str = "arpabet") -> Token:
    """With a typed label, spelled as the shipped models would if it is one of theirs."""
    label = value if isinstance(value, str) else f"{value:g}"
    if need.settings.only == ("vowel",) and need.settings.english:
        label = vowel_label(label, phone_set, need.english_vowels)
    return replace(token, label=label.lower() if label.lower() in _STOP_KINDS else label)


def in_terms_of_labels(tokens: Sequence[Token]) -> list[Token]:
    """An answer is not wrong for a distinction that the labeller never makes."""
    labels = {token.label for token in tokens}
    two_way = labels <= {ASPIRATED, UNASPIRATED}
    stressless = "AH" in labels and "AX" not in labels  # such ARPAbet writes a schwa as AH

    def answer(token: Token) -> str | None:
        if token.predicted in (PREVOICED, UNRELEASED) and two_way and not token.corrected:
            return UNASPIRATED
        return "AH" if stressless and token.predicted == token.phone == "AX" else token.predicted

    return [replace(token, predicted=answer(token)) for token in tokens]
