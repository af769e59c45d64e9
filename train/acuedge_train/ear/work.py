"""What a training run keeps on disk, so that it can go on after an interruption."""

import hashlib
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from torch import nn

from acuedge_train import team
from acuedge_train.checkpoint import load_checkpoint, save_checkpoint
from acuedge_train.ear.layout import TEMPLATE
from acuedge_train.ear.photos import Photo
from acuedge_train.ear.renders import SAMPLES, make_renders
from acuedge_train.ear.stages import EarRecipe

Network = TypeVar("Network", bound=nn.Module)


class Work:
    def __init__(self, out: Path, recipe: EarRecipe, inputs: object) -> None:
        """Work is reused only by a run with the same template, sizes and `inputs`."""
        self.recipe, self.renders = recipe, out / f"renders-{_digest(TEMPLATE)}"
        self.folder = out / f"unfinished-{_digest(TEMPLATE, recipe.renders, recipe.batch, team.batches, inputs)}"

    def render(self, head: Path) -> list[Photo]:
        make_renders(self.renders, head, SAMPLES)
        return make_renders(self.renders, head, self.recipe.renders)

    def stage(self, name: str, model: Network, fit: Callable[..., object], photos: list[Photo]) -> Network:
        done = self.folder / f"{name}.safetensors"
        if team.has(done):
            print(f"{name}: already done", file=sys.stderr)
        else:
            fit(model, photos, self.recipe, state := self.folder / f"{name}.state")
            save_checkpoint(done, model.state_dict(), {})
            state.unlink(missing_ok=True)
        model.load_state_dict(load_checkpoint(done)[0])
        return model.eval()

    def clear(self) -> None:
        """The renders stay, for the next run."""
        shutil.rmtree(self.folder, ignore_errors=True)


def _digest(*inputs: object) -> str:
    return hashlib.sha256(repr(inputs).encode()).hexdigest()[:8]
