"""The papers' baseline classifiers. Each tries a few settings, and keeps the one that does best on the dev split."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product

import torch
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from torch import Tensor, nn
from torch.nn import functional as F

from acuedge.text.tokenizer import PAD, SPECIAL, WORDS, Tokenizer
from acuedge_train.fitting import DEVICE, Budget, fit
from acuedge_train.text.batches import Tokens
from acuedge_train.text.scores.differentiation import macro_f1

Classifier = Callable[[list[str]], list[str]]
_WIDTH, _PAIRS, _TOKENS = 128, 30_011, 512


@dataclass(frozen=True)
class Split:
    texts: list[str]  # normalised
    labels: list[str]


def tuned(name: str, train: Split, dev: Split) -> Classifier:
    return max(_CANDIDATES[name](train), key=lambda classify: macro_f1(dev.labels, classify(dev.texts)))


def _counting(model: Callable[..., object], setting: str, values: list[object], train: Split) -> Iterator[Classifier]:
    for longest, value in product((1, 2, 3), values):
        words = TfidfVectorizer(token_pattern=WORDS.pattern, ngram_range=(1, longest), min_df=min(longest, 2))
        yield make_pipeline(words, model(**{setting: value})).fit(train.texts, train.labels).predict


class _FastText(nn.Module):
    """The mean of the embeddings of each token and of each pair, which is hashed."""

    def __init__(self, vocabulary: int) -> None:
        super().__init__()
        self.tokens, self.pairs = nn.Embedding(vocabulary, _WIDTH, PAD), nn.Embedding(_PAIRS, _WIDTH, PAD)
        nn.init.zeros_(self.pairs.weight)
        nn.init.zeros_(self.tokens.weight)

    def forward(self, ids: Tensor) -> Tensor:
        pairs = (ids[:, :-1].long() * 7_919 + ids[:, 1:]) % _PAIRS * (ids[:, 1:] != PAD)
        total = self.tokens(ids).sum(dim=1) + self.pairs(pairs).sum(dim=1)
        return total / (ids != PAD).sum(dim=1, keepdim=True).clamp_min(1)


class _TextCnn(nn.Module):
    def __init__(self, vocabulary: int) -> None:
        super().__init__()
        self.tokens = nn.Sequential(nn.Embedding(vocabulary, _WIDTH, PAD), nn.Dropout(0.3))
        self.filters = nn.ModuleList(nn.Conv1d(_WIDTH, _WIDTH, size, padding=size - 1) for size in (1, 2, 3))

    def forward(self, ids: Tensor) -> Tensor:
        return torch.cat([each(self.tokens(ids).mT).relu().amax(dim=2) for each in self.filters], dim=1)


class _Lstm(nn.Module):
    def __init__(self, vocabulary: int, attention: bool) -> None:
        """With attention it reads both ways; without, it reads forwards and gives its last state."""
        super().__init__()
        self.tokens = nn.Sequential(nn.Embedding(vocabulary, _WIDTH, PAD), nn.Dropout(0.3))
        self.lstm = nn.LSTM(_WIDTH, _WIDTH, batch_first=True, bidirectional=attention)
        self.attention = nn.Linear(2 * _WIDTH, 1) if attention else None

    def forward(self, ids: Tensor) -> Tensor:
        states = self.lstm(self.tokens(ids))[0]
        if not self.attention:
            return states[torch.arange(len(ids)), (ids != PAD).sum(dim=1) - 1]
        return (self.attention(states.tanh()).masked_fill(ids[..., None] == PAD, -1e4).softmax(dim=1) * states).sum(1)


def _networks(encoder: Callable[[int], nn.Module], train: Split) -> Iterator[Classifier]:
    return (_network(encoder, train, rate, passes) for rate, passes in product((4e-3, 1.5e-2), (5, 15)))


def _network(encoder: Callable[[int], nn.Module], train: Split, rate: float, passes: int) -> Classifier:
    vocabulary = [*SPECIAL, *sorted({word for text in train.texts for word in WORDS.findall(text)})]
    encode, names = Tokenizer(vocabulary).encode, sorted(set(train.labels))
    encoded = list(map(encode, train.texts))
    tokens, labels = Tokens(encoded), torch.tensor(list(map(names.index, train.labels)), device=DEVICE)
    body = encoder(len(vocabulary))
    width = body(torch.ones(1, 2, dtype=torch.int32)).shape[1]
    model = nn.Sequential(body, nn.Dropout(0.3), nn.Linear(width, len(names))).to(DEVICE)

    def losses() -> dict[str, Tensor]:
        rows, ids = tokens.draw(_TOKENS)
        return {"labels": F.cross_entropy(model(ids), labels[rows], label_smoothing=0.05)}

    fit(type(body).__name__[1:], {model: rate}, losses, Budget(passes * sum(map(len, encoded)) // _TOKENS + 10))

    def classify(texts: list[str]) -> list[str]:
        return [names[best] for best in Tokens(list(map(encode, texts))).through(model).argmax(dim=1).tolist()]

    return classify


_CANDIDATES: dict[str, Callable[[Split], Iterator[Classifier]]] = {
    "logistic regression": partial(_counting, partial(LogisticRegression, max_iter=300), "C", [3, 10, 30]),
    "naive Bayes": partial(_counting, MultinomialNB, "alpha", [0.01, 0.03, 0.1, 0.3]),
    "SVM": partial(_counting, partial(LinearSVC, random_state=0), "C", [0.1, 0.3, 1, 3]),
    "random forest": partial(
        _counting, partial(RandomForestClassifier, 100, random_state=0), "max_features", ["sqrt", "log2"]
    ),
    "fastText-style": partial(_networks, _FastText),
    "TextCNN": partial(_networks, _TextCnn),
    "BiLSTM with attention": partial(_networks, partial(_Lstm, attention=True)),
    "LSTM": partial(_networks, partial(_Lstm, attention=False)),
}
