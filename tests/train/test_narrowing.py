import torch

from acuedge.text.tokenizer import Tokenizer
from acuedge_train.fitting import DEVICE, Budget, seed
from acuedge_train.text import narrowing
from acuedge_train.text.batches import Tokens
from acuedge_train.text.model import Bert, TextModel, student_from
from acuedge_train.text.tagging import TaggedTokens


def test_what_is_of_no_use_goes_first_and_the_checkpoint_loads(monkeypatch):
    seed()
    monkeypatch.setattr(narrowing, "_PROBES", 1)
    about = {
        "vocabulary": ["[PAD]", "[UNK]", *"头痛咳嗽"],
        "labels": {"complaint": ["yes"]},
        "token_labels": {"tags": ["O", "S"]},
    }
    whole = TextModel(Bert(6, 6, 384), about["labels"], about["token_labels"]).to(DEVICE)
    with torch.no_grad():
        for layer in whole.encoder.layers:  # two thirds of the heads and of the units say nothing
            layer.merge.weight[:, 64:320] = layer.shrink.weight[:, 100:356] = 0
    marked = TaggedTokens(
        [[("头", "S", None), ("痛", "O", None)]], Tokenizer(about["vocabulary"]), about["token_labels"]
    )

    model, _ = narrowing.narrow(whole, [Tokens([[2, 3, 4], [5, 4]])], marked, 16, 0.0, Budget(7))

    loaded, ids = student_from(model.state_dict(), about), torch.tensor([[2, 5, 3]])
    assert narrowing.weights_in(loaded) <= narrowing.WEIGHTS < narrowing.weights_in(whole)
    assert torch.allclose(loaded.encoder(ids), whole.cpu().encoder(ids), atol=1e-4)
