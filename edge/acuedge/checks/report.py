"""What a check finds."""

from dataclasses import dataclass
from typing import Any, TypeAlias

from acuedge.errors import BundleError

Answers: TypeAlias = dict[str, list[Any]]  # plain JSON; each list has one item a case


@dataclass(frozen=True, slots=True)
class Change:
    """How far a file is from the float model."""

    measure: str
    value: float
    most: float  # that passes

    @property
    def passes(self) -> bool:
        return self.value <= self.most  # false for NaN

    def __str__(self) -> str:
        return f"{self.measure} {self.value:.2%}" + f", where at most {self.most:.2%} passes" * (not self.passes)


@dataclass(frozen=True, slots=True)
class Report:
    accuracy: dict[str, float]  # against the cases' labels
    changes: tuple[Change, ...]  # the main one first

    @property
    def values(self) -> dict[str, float]:
        return {change.measure: round(change.value, 5) for change in self.changes}

    @property
    def passes(self) -> bool:
        return all(change.passes for change in self.changes)

    def require(self, subject: object) -> None:
        if faults := [str(change) for change in self.changes if not change.passes]:
            raise BundleError(f"{subject}: {'; '.join(faults)}")

    def __str__(self) -> str:
        return "; ".join(map(str, self.changes[:2]))
