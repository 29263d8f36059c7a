"""What a review asks about one token. Each answer is rows for the queue."""

from collections.abc import Callable
from dataclasses import replace

from praat_capt.acoustics.formants import BurgSetting
from praat_capt.corrections.edits import tiers_named
from praat_capt.corrections.verdicts import verdict_of
from praat_capt.errors import CaptError
from praat_capt.intervals import Interval
from praat_capt.phones import ASPIRATED, PREVOICED, UNASPIRATED, UNRELEASED
from praat_capt.plugin import queued
from praat_capt.plugin.changes import change_tier
from praat_capt.plugin.exchange import Reply, Request
from praat_capt.plugin.queued import QueuedToken
from praat_capt.recording import Recording
from praat_capt.tasks.table import ASPIRATION
from praat_capt.tasks.vowels.formant_choice import USUAL_FORMANTS, alternatives
from praat_capt.textgrid import read_grid

_PANELS = 6
_SHORTEST_S = 0.001
_LONG_LAG_S = 0.035
_TYPED = ("ceiling", "formants", "F1", "F2", "F3")


def candidates(request: Request, reply: Reply) -> None:
    """The analysis as it stands, and then the best others. The sound is a clip."""
    token, recording = QueuedToken.from_cells(request.fields), request.objects[0].path
    own = BurgSetting(token.ceiling, token.formants) if token.ceiling else None
    fresh = replace(token, is_fix=1, state="fixed", f1=0, f2=0, f3=0)
    others = [
        replace(fresh, ceiling=setting.ceiling_hz, formants=setting.n_formants)
        for setting in alternatives(Recording.open(recording), token.interval, own)
    ]
    kept = replace(token, state="fixed" if token.state == "fixed" else "kept")
    queued.send(([kept] * bool(own) + others)[:_PANELS], reply)


def typed(request: Request, reply: Reply) -> None:
    _fix(_as_typed, request, reply)


def clicked(request: Request, reply: Reply) -> None:
    _fix(_as_clicked, request, reply)


def _fix(
    how: Callable[[QueuedToken, Request], QueuedToken], request: Request, reply: Reply
) -> None:
    """A slip of the user's is shown beside the token, and does not end the review."""
    token, textgrid = QueuedToken.from_cells(request.fields), request.objects[0]
    grid = read_grid(textgrid.path)
    try:
        fixed = how(token, request)
        if not (found := tiers_named(grid, token.tier)):
            raise CaptError(f"The tier {token.tier} is gone.")
        old = grid.tiers[found[0]]
        others = [item for item in old.labelled if not item.mostly_overlaps(token.interval)]
        if any(item.shared_s(fixed.interval) for item in others):
            raise CaptError("That runs into the next token. Move that one first, in the editor.")
        if not old.start <= fixed.start < fixed.end - _SHORTEST_S < old.end - _SHORTEST_S:
            raise CaptError("Click at two different times, inside the sound.")
    except CaptError as error:
        queued.send([replace(token, reason=f"Not changed. {error}", state="")], reply)
        return
    reply.edit(textgrid.id)
    change_tier(found[0], old, grid.new_tier(old.name, [*others, fixed.interval]), reply)
    queued.send([replace(fixed, reason="", state="fixed")], reply)


def _as_typed(token: QueuedToken, request: Request) -> QueuedToken:
    if not (label := request.text("typed_label")):
        raise CaptError("The label is empty. To leave the token out, drop it.")
    if token.task == ASPIRATION.name:
        return _relabelled(token, label)
    values = ((name, request.text(f"typed_{name}")) for name in _TYPED)
    said = verdict_of(", ".join(f"{name} {text}" for name, text in values if text))
    f1, f2, f3 = (hz or 0 for hz in said.typed_hz)
    fixed = replace(token, f1=f1, f2=f2, f3=f3)
    if said.ceiling_hz:
        fixed = replace(fixed, ceiling=said.ceiling_hz, formants=said.n_formants or USUAL_FORMANTS)
    return replace(fixed, label=label, is_fix=int(token.is_fix or fixed != token))


def _relabelled(token: QueuedToken, label: str) -> QueuedToken:
    """A label that says where the voicing is must agree with the VOT that is shown."""
    kind, has_vot = label.lower(), token.burst and token.voicing
    if kind == UNRELEASED:
        return replace(token, label=label).timed(None, None)
    leads = bool(has_vot and token.voicing < token.burst)
    if kind in (PREVOICED, ASPIRATED, UNASPIRATED) and (
        not token.burst or leads != (kind == PREVOICED)
    ):
        raise CaptError("Press F, and click on the burst and on the start of voicing.")
    return replace(token, label=label)


def _as_clicked(token: QueuedToken, request: Request) -> QueuedToken:
    """A stop's burst and then its voicing, or the two ends of any other token."""
    first, second = (round(float(request.text(name)), 4) for name in ("first", "second"))
    span = Interval(min(first, second), max(first, second))
    moved = replace(token, start=span.start, end=span.end)
    if token.task != ASPIRATION.name:
        return moved
    label = token.label
    if second < first:
        label = PREVOICED
    elif label.lower() in (PREVOICED, UNRELEASED):
        label = ASPIRATED if span.duration >= _LONG_LAG_S else UNASPIRATED
    return replace(moved, label=label).timed(first, second)
