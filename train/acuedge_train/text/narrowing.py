"""Making the student faster: its least useful attention heads and feed-forward units go, and the rest learn to give
the states and answers of the whole."""

import copy
import math
from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from acuedge.text.tokenizer import PAD
from acuedge_train import team
from acuedge_train.fitting import DEVICE, Budget, fit, reduced_precision
from acuedge_train.text.batches import Tokens, label_losses
from acuedge_train.text.distillation import rein_in
from acuedge_train.text.model import WIDTH, Layer, TextModel, probabilities, summarise
from acuedge_train.text.tagging import TaggedTokens, tag_loss

WEIGHTS = 2_900_000  # in the layers' matrices, of 5.3 million
_ROUNDS, _EARLY = 6, 0.04  # of cutting, and the share of the budget that follows each but the last
_POLISH = 0.45  # of the budget
_GROUP = 32  # columns that go at once: one head, or this many units
_PROBES = 30  # batches that judge the columns
Losses = Callable[[], dict[str, Tensor]]


def narrow(
    whole: TextModel, texts: Sequence[Tokens], marked: TaggedTokens, size: int, rate: float, budget: Budget
) -> tuple[TextModel, int]:
    """The narrow model and its steps. Each step takes `size` tokens, in equal shares from `texts`, and a few
    more from `marked`, whose own tags it learns."""
    model, full = copy.deepcopy(whole), weights_in(whole)
    model.requires_grad_(False).encoder.layers.requires_grad_(True)

    def share(part: float) -> Budget:
        return Budget(math.ceil(budget.steps * part), budget.seconds * part)

    steps, losses = 0, _imitation(whole, model, texts, marked, size, states=10)
    for done in range(1, _ROUNDS + 1):
        _cut(model, _usefulness(model, losses), WEIGHTS + (full - WEIGHTS) * (1 - done / _ROUNDS) ** 1.5)
        part = _EARLY if done < _ROUNDS else 1 - _EARLY * (_ROUNDS - 1) - _POLISH
        steps += fit(f"narrowing {done}", {model.encoder.layers: rate}, losses, share(part))
    return model, steps + polish(whole, model, texts, marked, size, rate, share(_POLISH))


def polish(
    whole: TextModel,
    model: TextModel,
    texts: Sequence[Tokens],
    marked: TaggedTokens,
    size: int,
    rate: float,
    budget: Budget,
) -> int:
    """The narrow model cannot hold the states too, so at the end the answers count most, and its heads learn."""
    losses = _imitation(whole, model.requires_grad_(True), texts, marked, size, states=1)
    return fit("polishing", {model.encoder: rate, model.heads: rate / 2, model.token_heads: rate / 2}, losses, budget)


def _imitation(
    whole: TextModel, model: TextModel, texts: Sequence[Tokens], marked: TaggedTokens, size: int, states: float
) -> Losses:
    def losses() -> dict[str, Tensor]:
        rein_in(model)
        parts = [_differences(whole, model, each.draw(size // len(texts))[1]) for each in texts]
        ids, labels = marked.labelled(size // 8)
        with reduced_precision():
            own = tag_loss(model.token_heads["tags"](model.encoder(ids)), labels["tags"])
        means = {name: torch.stack([part[name] for part in parts]).mean() for name in parts[0]}
        return means | {"states": states * means["states"], "marked": own}

    return losses


def weights_in(model: TextModel) -> int:
    return sum(each.numel() for each in model.encoder.layers.parameters() if each.ndim == 2)


def _differences(whole: TextModel, model: TextModel, ids: Tensor) -> dict[str, Tensor]:
    real = ids != PAD
    with reduced_precision():
        with torch.no_grad():
            wanted = whole.encoder(ids)
            answers = probabilities(whole.logits(summarise(wanted, ids)))
            tokens = {name: head(wanted)[real].float().softmax(dim=1) for name, head in whole.token_heads.items()}
        states = model.encoder(ids)
        heads = label_losses(model.logits(summarise(states, ids)), answers)
        tags = {name: F.cross_entropy(model.token_heads[name](states)[real].float(), tokens[name]) for name in tokens}
    return {
        "states": F.mse_loss(states[real].float(), wanted[real].float()) / wanted[real].float().var(),
        "heads": torch.stack(list(heads.values())).sum(),
        **{name: (8 if name == "tags" else 0.3) * loss for name, loss in tags.items()},
    }


def _usefulness(model: TextModel, losses: Losses) -> dict[nn.Module, Tensor]:
    """For each input of a layer's two last products: how far the loss would move without it, to the first order."""
    products = [each for layer in _layers(model) for each in (layer.merge, layer.shrink)]
    sums: dict[nn.Module, Tensor] = {each: torch.zeros(each.in_features, device=DEVICE) for each in products}

    def watch(module: nn.Module, inputs: tuple[Tensor]) -> None:
        def add(gradient: Tensor) -> None:
            sums[module] += (inputs[0].detach() * gradient).float().square().sum(dim=(0, 1))

        inputs[0].register_hook(add)

    hooks = [each.register_forward_pre_hook(watch) for each in products]
    for probe in range(team.turn + team.RANK, team.turn + _PROBES, team.SIZE):
        team.begin(probe)
        torch.stack(list(losses().values())).sum().backward()
    for hook in hooks:
        hook.remove()
    team.add_up(list(sums.values()))  # so that every process cuts the same columns
    return sums


@torch.no_grad()
def _cut(model: TextModel, usefulness: dict[nn.Module, Tensor], most: float) -> None:
    """Groups go in the order of their usefulness for each weight that they cost. Every product keeps its best two."""
    groups, kept = [], {}
    for layer in _layers(model):
        for product, cost in ((layer.merge, 4), (layer.shrink, 2)):
            useful = usefulness[product]
            order = useful.argsort() if product is layer.shrink else torch.arange(len(useful), device=DEVICE)
            ranked = sorted(order.split(_GROUP), key=lambda columns: useful[columns].sum().item())
            groups += [(useful[each].sum().item() / cost, cost, product, each) for each in ranked[:-2]]
            kept[product] = torch.ones(len(useful), dtype=torch.bool, device=DEVICE)
    left = weights_in(model)
    for _, cost, product, columns in sorted(groups, key=lambda group: group[0]):
        if left > most:
            kept[product][columns], left = False, left - cost * _GROUP * WIDTH
    for layer in _layers(model):
        for first, last, copies in ((layer.qkv, layer.merge, 3), (layer.expand, layer.shrink, 1)):
            rows = kept[last].repeat(copies)
            first.weight, first.bias = nn.Parameter(first.weight[rows]), nn.Parameter(first.bias[rows])
            last.weight = nn.Parameter(last.weight[:, kept[last]])
            first.out_features, last.in_features = len(first.weight), last.weight.shape[1]


def _layers(model: TextModel) -> list[Layer]:
    return [layer for layer in model.encoder.layers if isinstance(layer, Layer)]
