"""A user's recordings as labelled tokens, wherever the labels are kept."""

import functools
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tqdm import tqdm

from praat_capt import phones
from praat_capt.batch.finding import Inputs
from praat_capt.batch.folder import ResultsFolder
from praat_capt.batch.reading import speaker_takes
from praat_capt.corrections.baseline import Baseline
from praat_capt.corrections.edits import compared, is_capt
from praat_capt.errors import CaptError, Message, UsageError
from praat_capt.files import key_of
from praat_capt.inference.models import load_model
from praat_capt.phones import ASPIRATED, PREVOICED, UNASPIRATED, UNRELEASED
from praat_capt.phones.labels import parse_strictly
from praat_capt.pipeline import Take
from praat_capt.research.evaluation.levels import FLUENCY, in_levels, parse_weights
from praat_capt.research.evaluation.measuring import has_levels, tokens_of
from praat_capt.research.evaluation.ratings import Ratings
from praat_capt.research.evaluation.tokens import Token, with_labels
from praat_capt.settings import DEFAULT_MODEL, Settings
from praat_capt.tasks.table import ASPIRATION, TASKS
from praat_capt.textgrid import Tier

_STOP_KINDS = (ASPIRATED, UNASPIRATED, PREVOICED, UNRELEASED)

_Edits = tuple[int, int | None]
"""A `capt-` tier's intervals, and how many are edits. Only its results folder knows that."""


@dataclass(frozen=True)
class LabelOptions:
    """Where the labels are. With no tier or table: the `capt-` tiers, or else the phone tier."""

    tier: str | None = None
    ratings: Ratings | None = None
    levels_from: str | None = None
    levels: int | None = None
    checked: bool = False
    """Only the tokens that a review has been through count."""


@dataclass(frozen=True)
class ModelNeeds:
    """What one model needs of the recordings."""

    settings: Settings
    levels_from: str = "rating"
    levels: int = 4
    english_phones: bool = False
    """It answers in ARPAbet, so labels are to be read as English in any phone set."""
    boundaries: bool = False
    """It can learn from the times of stops that have no label."""

    @property
    def task(self) -> str:
        return self.settings.only[0]

    def named(self, token: Token, value: float | str, phone_set: str = "arpabet") -> Token:
        """With a typed label, spelled as the shipped models would if it is one of theirs."""
        label = value if isinstance(value, str) else f"{value:g}"
        if self.settings.language.in_arpabet and not has_levels(self.task):
            label = phone_label(label, self.task, phone_set, self.english_phones)
        return replace(token, label=label.lower() if label.lower() in _STOP_KINDS else label)


@dataclass(frozen=True)
class LabelledTokens:
    tokens: list[Token]
    source: str
    """Where the labels came from, in words."""
    warning: str = ""
    """To be shown beside any figure."""
    timed: Sequence[Token] = ()
    """The stops whose VOT the user marked, labelled or not."""


def read_labelled(
    inputs: Inputs,
    needs: Sequence[ModelNeeds],
    labelling: LabelOptions,
    fail: Callable[[str], object],
) -> list[LabelledTokens]:
    """The tokens for each need. A bad recording goes to `fail`, and the rest are read."""
    found: list[list[Token]] = [[] for _ in needs]
    wanted = labelling.tier or TASKS[needs[0].task].tier
    edited: list[_Edits] = []
    speakers = speaker_takes(inputs, fail)
    for takes in tqdm(speakers, "Measuring", unit=" speakers", leave=False, disable=None):
        takes = [take for take in takes if _has_tier(take, labelling.tier, fail)]
        try:
            measured = [list(_measured(takes, need, labelling)) for need in needs]
        except UsageError:
            raise
        except CaptError as error:  # a sound may prove damaged only when it is read
            fail(error.message)
            continue
        for tokens, own in zip(found, measured, strict=True):
            tokens += own
        if not labelling.ratings and not labelling.checked:
            edited += filter(None, (_edits_of(t, wanted, inputs.textgrids) for t in takes))
    warning = _warning(edited)
    return [
        replace(_with_omissions(_chosen(tokens, need, labelling), tokens), warning=warning)
        for need, tokens in zip(needs, found, strict=True)
    ]


def _with_omissions(chosen: LabelledTokens, measured: Sequence[Token]) -> LabelledTokens:
    """A mistyped name in a table, or a missing tier, should not pass unnoticed."""
    files = {token.file for token in measured}
    if left_out := files - {token.file for token in (*chosen.tokens, *chosen.timed)}:
        note = f" ({len(left_out)} of {len(files)} recordings have no labelled token)"
        return replace(chosen, source=chosen.source + note)
    return chosen


def _has_tier(take: Take, tier: str | None, fail: Callable[[str], object]) -> bool:
    if tier is None or _find_tier(take, tier):
        return True
    names = ", ".join(repr(own.name) for own in take.grid.tiers[:8]) or "none"
    cause = f'{take.file} has no tier "{tier}" (its tiers: {names}).'
    fail(Message(cause, "Correct {--label-tier}, or leave the recording out."))
    return False


def _measured(takes: Sequence[Take], need: ModelNeeds, labelling: LabelOptions) -> Iterator[Token]:
    for take, tokens in zip(takes, tokens_of(takes, need.settings), strict=True):
        if labelling.checked:
            marks = take.history(TASKS[need.task].tier).marks
            seen = with_labels(tokens, [m if m.verdict else replace(m, label="") for m in marks])
            tokens = [token for token, own in zip(tokens, seen, strict=True) if own.label]
        if labelling.tier and (found := _find_tier(take, labelling.tier)):
            phone_set = take.transcription.phone_set
            tokens = [
                need.named(t, t.label, phone_set) for t in with_labels(tokens, found.labelled)
            ]
        yield from tokens


def phone_label(label: str, task: str, phone_set: str, any_set: bool) -> str:
    """ARPAbet for a phone of the task's, as the grid spells them. Any other is the user's own."""
    reading = parse_strictly(label, phone_set) or parse_strictly(label, "arpabet")
    reading = phones.parse(label, phone_set) if any_set else reading
    return reading.target if reading and reading.target in default_labels(task) else label


@functools.cache
def default_labels(task: str) -> frozenset[str]:
    return frozenset(load_model(task, DEFAULT_MODEL).card.labels)


def _chosen(tokens: list[Token], need: ModelNeeds, labelling: LabelOptions) -> LabelledTokens:
    task, tiers = need.task, f"the {TASKS[need.task].tier} tiers"
    ratings, source = labelling.ratings, labelling.tier and f'the tier "{labelling.tier}"'
    if not tokens and labelling.checked:
        raise UsageError(
            f"No {task} token is checked.",
            "Use CAPT review in Praat first, and name its results with {--textgrids}.",
        )
    if not tokens:
        raise UsageError(f"No recording has anything to measure for the {task} task. Check INPUT.")
    if has_levels(task):
        source = ratings.path.name if ratings else source or tiers
        return _in_levels(tokens, need, labelling, source)
    timed = [t for t in tokens if need.boundaries and t.corrected and t.measures.get("vot_ms")]
    if ratings:
        source, cells = ratings.path.name, ratings.cells(tokens, "rating")
        tokens = [need.named(t, cell[1]) for t, cell in zip(tokens, cells, strict=True) if cell]
    elif any(token.corrected for token in tokens):
        source, tokens = tiers, [token for token in tokens if token.corrected]
        tokens = [need.named(token, token.label) for token in tokens]
    by_rule = task == ASPIRATION.name and need.settings.language.has_native_norms
    source = source or ("the phone tier's position and stress" if by_rule else "the phone tier")
    if not (tokens := [token for token in tokens if token.label]) and not timed:
        raise UsageError(f"No {task} token has a label from {source}.", "Check {--label-tier}.")
    return LabelledTokens(tokens, source, timed=timed)


def _in_levels(
    tokens: list[Token], need: ModelNeeds, labelling: LabelOptions, rated_in: str
) -> LabelledTokens:
    is_rated = bool(labelling.ratings) or any(token.label for token in tokens)
    weights = parse_weights(labelling.levels_from or need.levels_from, is_rated)
    sources = (f"the speakers' {name}" if name in FLUENCY else rated_in for name in weights)
    found = in_levels(tokens, weights, labelling.levels or need.levels, labelling.ratings)
    return LabelledTokens(found, ", ".join(dict.fromkeys(sources)))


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


def _find_tier(take: Take, wanted: str) -> Tier | None:
    """The tier with this name or number. The speaker's own, as `Ana - NAME`, comes first."""
    tiers = take.grid.tiers
    who, what = (re.escape(key_of(name.strip())) for name in (take.prefix, wanted))
    for pattern in (rf"{who}[\W_]+{what}|{what}[\W_]+{who}\)?", what):
        for tier in tiers:
            if re.fullmatch(pattern, key_of(tier.name.strip())):
                return tier
    return tiers[int(wanted) - 1] if wanted.isdecimal() and 0 < int(wanted) <= len(tiers) else None


def _edits_of(take: Take, wanted: str, results: Path | None) -> _Edits | None:
    """None unless the wanted tier is a `capt-` tier."""
    tier = _find_tier(take, wanted)
    if tier is None or not is_capt(tier):
        return None
    body = results and ResultsFolder(results).body(take.file)
    written = body and Baseline.from_json(body.baseline).histories.get(tier.name)
    if not written or written.kept:
        return len(tier.labelled), None
    return len(tier.labelled), len(compared(tier, written).marks)


def _warning(tiers: Sequence[_Edits]) -> str:
    if not (intervals := sum(count for count, _ in tiers)):
        return ""
    known = [edited for _, edited in tiers if edited is not None]
    if len(known) < len(tiers):
        return (
            "Warning: capt- intervals that nobody edited are a model's own predictions. Unless "
            "every one was checked, these figures are too high."
        )
    if sum(known) == intervals:
        return ""
    return (
        f"Warning: {sum(known):,} of the {intervals:,} capt- intervals were edited. The rest are a "
        "model's own predictions, so unless every one was checked, these figures are too high."
    )
