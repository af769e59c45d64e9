"""Training in several processes, as `torchrun` starts them. A step averages some batches, which they share out.
Each batch is drawn by its own number, so the result does not depend on who draws it."""

import os
import random
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import TypeVar

import torch
from torch import Tensor, distributed

from acuedge.errors import InputError
from acuedge.files import write_whole

RANK, SIZE = int(os.environ.get("RANK", 0)), int(os.environ.get("WORLD_SIZE", 1))
DEVICE = (
    torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0))) if torch.cuda.is_available() else torch.device("cpu")
)
_PATIENCE = timedelta(hours=6)  # one machine may render or label for much longer than another
Shared = TypeVar("Shared")

batches = SIZE  # in a step
turn = 0  # the number of the batch that is being drawn


@contextmanager
def joined(accumulate: int | None) -> Iterator[None]:
    """`accumulate` is the batches in a step; by default one for each process."""
    global batches
    if (batches := accumulate or SIZE) % SIZE:
        raise InputError(f"expected --accumulate to be a multiple of the {SIZE} processes, got {accumulate}")
    if SIZE > 1:
        if DEVICE.type == "cuda":
            torch.cuda.set_device(DEVICE)
        distributed.init_process_group("nccl" if DEVICE.type == "cuda" else "gloo", timeout=_PATIENCE)
    try:
        yield
    finally:
        batches = SIZE
        if SIZE > 1:
            distributed.destroy_process_group()


def begin(number: int) -> None:
    """What is drawn next depends on this number alone."""
    global turn
    random.seed(turn := number)
    torch.manual_seed(number)


def from_first(value: Shared) -> Shared:
    """The first process's value."""
    box = [value]
    if SIZE > 1:
        distributed.broadcast_object_list(box)
    return box[0]


def has(path: Path) -> bool:
    """Whether the first process has this file. The others' copies follow it, so that all skip the same stages."""
    data = from_first(path.read_bytes() if path.exists() and not RANK else b"")
    if RANK:
        write_whole(path, data) if data else path.unlink(missing_ok=True)
    return bool(data)


@torch.no_grad()
def add_up(tensors: list[Tensor]) -> None:
    """Each becomes its sum over the processes."""
    if SIZE > 1 and tensors:
        distributed.all_reduce(flat := torch.cat([each.flatten() for each in tensors]))
        for tensor, part in zip(tensors, flat.split([each.numel() for each in tensors]), strict=True):
            tensor.copy_(part.view(tensor.shape))
