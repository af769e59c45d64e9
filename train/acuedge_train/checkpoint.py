"""A checkpoint is a safetensors file of fp16 weights, with a JSON description in its header."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save
from torch import Tensor

from acuedge.errors import BundleError
from acuedge.files import write_whole


def save_checkpoint(path: Path, state: Mapping[str, Tensor], about: dict[str, Any]) -> None:
    weights = {k: (v.half() if v.is_floating_point() else v).cpu().contiguous() for k, v in state.items()}
    write_whole(path, save(weights, {"about": json.dumps(about, ensure_ascii=False)}))


def load_checkpoint(path: Path) -> tuple[dict[str, Tensor], dict[str, Any]]:
    try:
        with safe_open(path, "pt") as file:
            return load_file(path), json.loads(file.metadata()["about"])
    except (OSError, SafetensorError, KeyError, TypeError, ValueError) as error:
        raise BundleError(f"{path}: not a readable acuedge checkpoint ({error})") from None
