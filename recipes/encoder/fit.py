"""Fine-tune a Whisper encoder with its heads, on labels alone or after a teacher too."""

import math
import os
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from recipes.encoder.batches import Batch
from recipes.encoder.clips import Clip
from recipes.encoder.conditions import Conditions
from recipes.encoder.listener import Listener, teacher_loss
from recipes.encoder.sampling import Steps
from recipes.encoder.validation import validate, validation_sets

_CHECK_EVERY = 250
_SAVE_EVERY_S = 120


@dataclass(frozen=True)
class Recipe:
    steps: int
    rate: float
    """The learning rate of the weights that have been trained before."""
    head_rate: float = 1e-3
    seconds: float = 400
    """The sound in one step."""
    scored: bool = False
    """Learn the scores too. There are so few that this is kept for a short last stage."""
    taught: bool = False
    frozen: int = 0
    """How many of the lowest layers stay as they are."""
    seed: int = 0


def fit(
    recipe: Recipe,
    clips: Sequence[Clip],
    listener: Listener,
    teacher: Listener | None,
    checkpoint: Path,
    device: str = "cpu",
    log: Callable[[str], None] = print,
) -> Listener:
    """Train, or go on from the checkpoint where there is one."""
    torch.manual_seed(recipe.seed)
    torch.backends.cudnn.allow_tf32 = False  # too coarse for the quiet parts of a spectrum
    listener.to(device)
    encoder = listener.encoder
    frozen = [encoder.stem, *encoder.layers[: recipe.frozen]] if recipe.frozen else []
    for part in frozen:
        part.requires_grad_(False)
    smoothing = get_ema_multi_avg_fn(1 - min(1, 12 / recipe.steps))
    average = AveragedModel(listener, multi_avg_fn=smoothing)
    optimiser = _optimiser(listener, recipe)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda n: _pace(n / recipe.steps))
    state = {"listener": listener, "average": average, "optimiser": optimiser, "schedule": schedule}
    if checkpoint.exists():
        for name, saved in torch.load(checkpoint, device).items():
            state[name].load_state_dict(saved)  # type: ignore[attr-defined]
    training = [clip for clip in clips if clip.split == "train"]
    steps = Steps(training, recipe.seconds, recipe.scored, recipe.seed)
    conditions = Conditions(torch.from_numpy(steps.noises).to(device))
    sets = validation_sets([clip for clip in clips if clip.split == "validation"])
    loader = torch.utils.data.DataLoader(
        steps,
        batch_size=None,
        sampler=range(schedule.last_epoch, recipe.steps),
        num_workers=min(8, (os.cpu_count() or 1) // 2) if device == "cuda" else 0,
        pin_memory=device == "cuda",
    )
    started = saved_at = time.monotonic()
    for batches in loader:
        listener.train()
        for part in frozen:
            part.eval()
        for kind, batch in batches.items():
            moved = {name: value.to(device, non_blocking=True) for name, value in batch.items()}
            _loss(listener, teacher, conditions, moved, kind).backward()
        torch.nn.utils.clip_grad_norm_(listener.parameters(), 2.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        average.update_parameters(listener)
        done = schedule.last_epoch
        if done == recipe.steps or (done % _CHECK_EVERY == 0 and device == "cuda"):
            figures = validate(average.module, sets, conditions)  # type: ignore[arg-type]
            log(f"step {done}, {time.monotonic() - started:.0f} s: {figures}")
        if done == recipe.steps or time.monotonic() - saved_at > _SAVE_EVERY_S:
            partial = checkpoint.with_suffix(".partial")
            torch.save({name: item.state_dict() for name, item in state.items()}, partial)  # type: ignore[attr-defined]
            partial.replace(checkpoint)
            saved_at = time.monotonic()
    listener.load_state_dict(average.module.state_dict())
    return listener.eval()


def _loss(
    listener: Listener,
    teacher: Listener | None,
    conditions: Conditions,
    batch: Batch,
    kind: str,
) -> Tensor:
    clean, recorded = conditions.varied(batch)
    scored = kind == "sentences"
    with torch.autocast(clean.device.type, torch.bfloat16):
        heard = listener(recorded, batch, scored)
        loss = listener.label_loss(heard, batch)
        if teacher is not None:
            with torch.no_grad():
                taught = teacher(clean, batch, scored)
            loss = loss + teacher_loss(heard, taught, listener.to_teacher(heard.frames.top), batch)
    return loss * {"crops": 1.0, "words": 0.4, "sentences": 0.5}[kind]


def _optimiser(listener: Listener, recipe: Recipe) -> torch.optim.Optimizer:
    trained = ("encoder.", "vowel_head.") if recipe.scored else ("encoder.stem.", "encoder.layers.")
    old: list[Tensor] = []
    new: list[Tensor] = []
    for name, item in listener.named_parameters():
        (old if name.startswith(trained) and ".to_scores." not in name else new).append(item)
    groups = [{"params": old, "lr": recipe.rate}, {"params": new, "lr": recipe.head_rate}]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.05, fused=True)


def _pace(progress: float) -> float:
    return min((progress + 0.001) / 0.06, 0.02 + 0.49 * (1 + math.cos(math.pi * progress)))
