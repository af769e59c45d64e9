"""The timer that goes through the points, one at a time."""

from dataclasses import dataclass

SECONDS = 60


@dataclass
class Pressing:
    points: list[str]
    index: int = 0
    left: float = SECONDS
    running: bool = False

    @property
    def finished(self) -> bool:
        return self.index >= len(self.points)

    def move(self, by: int) -> None:
        """The timer then waits, since the next point must first be found."""
        self.index, self.left, self.running = max(self.index + by, 0), SECONDS, False

    def tick(self, elapsed: float) -> bool:
        """Whether this point's time has just run out."""
        self.left -= elapsed * self.running
        if over := self.left <= 0:
            self.move(1)
        return over
