"""The ranking settings, with their limits."""

from dataclasses import dataclass
from enum import StrEnum

from workspace.errors import Refusal


class Formula(StrEnum):
    TUNED = "tuned"
    PAPER = "paper"


LIMITS = {
    "damping": (0.0, 0.95),
    "likes_base": (2, 1000),
    "alpha": (0.0, 10.0),
    "topics": (1, 32),
    "min_length": (1, 100),
    "max_length": (1, 100),
    "top": (1, 1000),
    "floor": (0.0, 0.99),
    "ready_floor": (0.0, 0.99),
}


@dataclass(frozen=True)
class Settings:
    formula: Formula = Formula.TUNED
    damping: float = 0.85  # d in Eq. 2
    likes_base: int = 10  # m: a sentence counts once more for each power of m in its likes
    alpha: float = 0.8  # the weight of style in Eq. 6
    topics: int = 8
    min_length: int = 5
    max_length: int = 20
    top: int = 10
    floor: float = 0.92  # the style probability below which a sentence cut from a review is filler
    ready_floor: float = 0.05  # the same for ready sentences, which someone has already cut and chosen
    thorough: bool = False  # give every review to the large models, not only the promising ones

    def __post_init__(self) -> None:
        for name, (low, high) in LIMITS.items():
            if not low <= getattr(self, name) <= high:
                raise Refusal("%(name)s must be between %(low)s and %(high)s.", name=name, low=low, high=high)
        if self.min_length > self.max_length:
            raise Refusal("The shortest tip cannot be longer than the longest.")

    def fits(self, text: str) -> bool:
        return self.min_length <= len(text) <= self.max_length
