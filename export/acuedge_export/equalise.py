"""Evening out a MobileNet's channels before they share one int8 scale. The float model's outputs do not change.

A few channels of the pretrained network are twenty times as large as the rest, and would leave those a handful of
levels. So each channel is divided by a factor where it is made, and multiplied by it where it is read.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import torch
from torch import Tensor, nn

_STRENGTH = 0.45  # at 1 the activations are even, but the weights that read them are not


@torch.no_grad()
def equalise(encoder: Any, images: Tensor) -> None:
    peaks: dict[nn.Module, Tensor] = {}
    hooks = [
        module.register_forward_hook(lambda module, _, output: peaks.update({module: output.abs().amax(dim=(0, 2, 3))}))
        for module in encoder.blocks.modules()
    ]
    encoder(images)
    for hook in hooks:
        hook.remove()
    for watched, makers, readers in _links(encoder):
        peak = peaks[watched]
        factor = (peak / peak.max()).clamp_min(0.03) ** _STRENGTH
        for maker in makers:
            maker.bn.weight /= factor
            maker.bn.bias /= factor
        for reader in readers:
            reader.conv.weight *= factor.view(-1, 1, 1, 1) if reader.conv.groups > 1 else factor.view(1, -1, 1, 1)


def _links(encoder: Any) -> Iterator[tuple[nn.Module, list[Any], list[Any]]]:
    """Each set of channels: the module whose output shows their size, the layers that make them and their readers."""

    def layers(block: nn.Module) -> list[nn.Module]:
        return [layer for layer in block.children() if not isinstance(layer, nn.Identity)]

    first, second, third, fourth = encoder.blocks
    yield from ((maker, [maker], [reader]) for maker, reader in pairwise([*first, *second]))
    for lateral in encoder.lateral[1:]:
        yield second, [second[-1]], [layers(third[0])[0], lateral]
    for block in (*third, *fourth):
        yield from ((maker, [maker], [reader]) for maker, reader in pairwise(layers(block)))
    for stage, later in ((third, [layers(fourth[0])[0], encoder.lateral[0]]), (fourth, [encoder.top])):
        yield stage, [block.pw_proj for block in stage], [layers(block)[0] for block in stage[1:]] + later
