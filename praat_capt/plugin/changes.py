"""Changing a TextGrid object where it stands, so that its editor shows the change."""

from praat_capt.plugin.exchange import Reply
from praat_capt.textgrid import Grid, Tier


def change_grid(grid_id: int, old: Grid, new: Grid, reply: Reply) -> bool:
    """Whether it can be done: `new` has the same times and tiers, and perhaps more after them."""

    def frame(tier: Tier) -> object:
        return tier if tier.is_points else (tier.name, tier.start, tier.end)

    added = (old.new_tier(tier.name, ()) for tier in new.tiers[len(old.tiers) :])
    before = old.appended(*added).tiers
    if list(map(frame, before)) != list(map(frame, new.tiers)):
        return False
    reply.edit(grid_id)
    for index, (was, tier) in enumerate(zip(before, new.tiers, strict=True)):
        if index >= len(old.tiers):
            reply.step("new tier", tier.name)
        change_tier(index, was, tier, reply)
    return True


def change_tier(index: int, old: Tier, new: Tier, reply: Reply) -> None:
    if old == new:
        return
    were, are = ({item.start for item in tier.intervals[1:]} for tier in (old, new))
    reply.step("tier", index + 1)
    for step, times in (("join", were - are), ("cut", are - were)):
        for time in sorted(times):
            reply.step(step, repr(time))
    same = set(old.intervals)
    for number, item in enumerate(new.intervals, 1):
        if item not in same:
            reply.step("interval", number)
            reply.step("label", item.label)
