"""A patient's complaint, and what follows from it. Nothing here is stored or logged."""

from dataclasses import dataclass

from acuedge.text.advisor import Advisor
from acuedge.text.results import Advice
from acuedge_app.state.live import Sight

_FEW = 3  # points on the body, and as many on the ear


@dataclass
class SelfCare:
    advisor: Advisor
    text: str = ""
    advice: Advice | None = None
    photo: Sight | None = None

    def describe(self) -> None:
        """An emergency is told at once. Any other advice waits for the answer on pregnancy."""
        self.advice = self.photo = None
        advice = self.advisor.ask(self.text)
        self.advice = advice if advice.red_flags else None

    def answer(self, pregnant: bool) -> None:
        self.advice = self.advisor.ask(self.text, pregnant=pregnant)

    @property
    def body_points(self) -> list[str]:
        return [point.id for point in self.advice.points[:_FEW]] if self.advice else []

    @property
    def ear_points(self) -> list[str]:
        return [point.id for point in self.advice.ear_points[:_FEW]] if self.advice else []
