"""The one training loop."""

import io
import math
import random
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn
from tqdm import tqdm

from acuedge.files import write_whole
from acuedge_train import team
from acuedge_train.team import DEVICE

_WARM_UP = 0.05
_SAVE_EVERY = 30  # seconds
_BAR = "{l_bar}{bar}| {elapsed}, {remaining} to go"


@dataclass(frozen=True)
class Budget:
    """A stage ends at whichever limit comes first, and its learning rate decays to fit."""

    steps: int
    seconds: float = math.inf


def seed() -> None:
    """Make what follows repeatable."""
    random.seed(0)
    torch.manual_seed(0)


def scaled_rate(peak: float, batch: int, full_batch: int) -> float:
    """A learning rate chosen for `full_batch`, lowered for a smaller batch."""
    return float(peak * (batch / full_batch) ** 0.25)


def reduced_precision() -> torch.autocast:
    """bf16, on hardware that has it."""
    if DEVICE.type == "cuda":
        faster = torch.cuda.get_device_capability() >= (8, 0)
    else:
        faster = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.autocast(DEVICE.type, torch.bfloat16, enabled=faster)


def fit(
    name: str,
    rates: dict[nn.Module, float],
    losses: Callable[[], dict[str, Tensor]],
    budget: Budget,
    state: Path | None = None,
) -> int:
    """Minimise the sum of `losses()`, each module at its own peak learning rate. Returns the steps taken.

    The fit is saved to `state` as it goes, and goes on from there if it was interrupted.
    """
    torch.backends.cudnn.benchmark = True
    groups = [
        {
            "params": [p for p in module.parameters() if (p.ndim > 1) == decays],
            "peak": rate,
            "weight_decay": decays / 50,
        }
        for module, rate in rates.items()
        for decays in (True, False)
    ]
    model, optimiser = nn.ModuleList(rates).train(), torch.optim.AdamW(groups, fused=True)
    step, progress, first = _begun(name, state, model, optimiser)
    saved, ticked = time.monotonic(), math.inf  # the first step also picks kernels, so its time does not count
    hidden = True if team.RANK else None
    with tqdm(desc=name, total=1, initial=progress, bar_format=_BAR, mininterval=1, disable=hidden) as bar:
        while progress < 1:
            for group in optimiser.param_groups:
                group["lr"] = group["peak"] * min(progress / _WARM_UP, (1 + math.cos(math.pi * progress)) / 2)
            optimiser.zero_grad()
            for batch in range(team.RANK, team.batches, team.SIZE):
                team.begin(first + step * team.batches + batch)
                parts = losses()
                (torch.stack(list(parts.values())).sum() / team.batches).backward()
            team.add_up([each.grad for each in model.parameters() if each.grad is not None])
            nn.utils.clip_grad_norm_(model.parameters(), 2.0)
            optimiser.step()
            step, before, now = step + 1, progress, team.from_first(time.monotonic())
            progress = min(progress + max(1 / budget.steps + 1e-12, max(now - ticked, 0) / budget.seconds), 1)
            ticked = now
            bar.update(progress - before)
            if int(progress * 10) > int(before * 10) and not team.RANK:
                told = ", ".join(f"{key} {value.item():.4f}" for key, value in parts.items())
                bar.write(f"{name}: {progress:.0%}, step {step}: {told}", sys.stderr)
            if state and now - saved >= _SAVE_EVERY and not team.RANK:
                torch.save([step, progress, first, model.state_dict(), optimiser.state_dict()], data := io.BytesIO())
                write_whole(state, data.getvalue())
                saved = now
    team.add_up([each.div_(team.SIZE) for each in model.buffers() if each.is_floating_point()])  # batch statistics
    team.begin(first - 1)
    model.eval()
    return step


def _begun(name: str, state: Path | None, model: nn.Module, optimiser: torch.optim.Optimizer) -> tuple[int, float, int]:
    """The step, the progress and the number of the fit's first batch. Every process starts as the first does."""
    step, progress, first = 0, 0.0, team.from_first(random.getrandbits(30) + 1)
    if data := team.from_first(state.read_bytes() if state and state.exists() else b""):
        step, progress, first, weights, moments = torch.load(io.BytesIO(data), DEVICE, weights_only=True)
        model.load_state_dict(weights)
        optimiser.load_state_dict(moments)
        print(f"{name}: resuming at {progress:.0%}, step {step}", file=sys.stderr)
    elif team.SIZE > 1:
        model.load_state_dict(team.from_first({key: value.cpu() for key, value in model.state_dict().items()}))
    return step, progress, first
