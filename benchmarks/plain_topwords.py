"""TopWORDS in plain Python, as the peer of `acuedge archive words`: the same model, thresholds and steps."""

import math
import re
from collections import Counter, defaultdict

Theta = dict[str, float]
LONGEST, LEAST = 8, 3


def plain_words(texts: list[str]) -> list[str]:
    segments = Counter(segment for text in texts for segment in re.findall(r"[^\W_]+", text))
    counts = Counter[str]()
    for segment, times in segments.items():
        for start in range(len(segment)):
            for end in range(start + 1, min(start + LONGEST, len(segment)) + 1):
                counts[segment[start:end]] += times
    kept = {word: count for word, count in counts.items() if count >= LEAST or len(word) == 1}
    total = sum(kept.values())
    theta = _fitted(segments, {word: count / total for word, count in kept.items()})
    scores, price = _scores(segments, theta), math.log(segments.total()) / 2
    theta = _fitted(segments, {word: each for word, each in theta.items() if len(word) == 1 or scores[word] >= price})
    scores = _scores(segments, theta)
    return sorted(scores, key=lambda word: -scores[word])


def _edges(segment: str, theta: Theta) -> list[tuple[int, int, str]]:
    return [
        (start, end, word)
        for start in range(len(segment))
        for end in range(start + 1, min(start + LONGEST, len(segment)) + 1)
        if (word := segment[start:end]) in theta
    ]


def _forward(edges: list[tuple[int, int, str]], size: int, theta: Theta, without: str = "") -> list[float]:
    forward = [1.0] + [0.0] * size
    for start, end, word in edges:
        if word != without:
            forward[end] += forward[start] * theta[word]
    return forward


def _fitted(segments: Counter[str], theta: Theta) -> Theta:
    before = -math.inf
    while True:
        counts, likelihood = dict.fromkeys(theta, 0.0), 0.0
        for segment, times in segments.items():
            edges = _edges(segment, theta)
            forward, backward = _forward(edges, len(segment), theta), [0.0] * len(segment) + [1.0]
            whole = forward[-1] or 1e-300
            for start, end, word in reversed(edges):
                backward[start] += theta[word] * backward[end]
                counts[word] += times * forward[start] * theta[word] * backward[end] / whole
            likelihood += times * math.log(whole)
        if abs(likelihood - before) <= 1e-6 * abs(likelihood):
            return theta
        total, before = sum(counts.values()), likelihood
        theta = {word: max(n / total, 1e-12) for word, n in counts.items() if len(word) == 1 or n / total >= 1e-8}


def _scores(segments: Counter[str], theta: Theta) -> Theta:
    scores: Theta = defaultdict(float)
    for segment, times in segments.items():
        edges = _edges(segment, theta)
        whole = _forward(edges, len(segment), theta)[-1] or 1e-300
        for word in {word for _, _, word in edges if len(word) > 1}:
            scores[word] += times * math.log(whole / (_forward(edges, len(segment), theta, word)[-1] or 1e-300))
    return scores
