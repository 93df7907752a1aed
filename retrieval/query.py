"""What a person is looking for, and among which sentences."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from django.db import models
from django.utils.translation import gettext_lazy as _

from corpus.files.cells import storable
from corpus.models import Sentence
from retrieval.models import Impression, Method
from workspace.errors import Refusal

LONGEST_QUERY = 200
MOST_RESULTS = 10_000


class TipStatus(models.TextChoices):
    APPROVED = "approved", _("Approved tips")
    PROPOSED = "proposed", _("Proposed tips")
    REJECTED = "rejected", _("Rejected tips")
    NONE = "none", _("Not yet on a desk")


@dataclass(frozen=True)
class Query:
    """It starts from a saved impression, or else from a sentence to find more like, or else from words."""

    words: str = ""
    method: str = Method.MEANING
    like: Sentence | None = None
    impression: Impression | None = None
    marks: Mapping[int, bool] = field(default_factory=dict)  # whether each sentence fits, by its id
    song: int | None = None
    title: str = ""
    singer: str = ""
    genre: str = ""
    likes: int = 0
    tip: str = ""
    exclude_literal: bool = False
    exclude_marked: bool = False
    fold_near_copies: bool = True  # sentences with the very same wording are always folded

    def __post_init__(self) -> None:
        if len(self.words) > LONGEST_QUERY:
            raise Refusal("A search is at most %(longest)s characters long.", longest=LONGEST_QUERY)

    @cached_property
    def text(self) -> str:
        return (
            self.impression.words if self.impression else self.like.text if self.like else storable(self.words).strip()
        )

    @cached_property
    def all_marks(self) -> dict[int, bool]:
        saved = self.impression.marks.order_by("at").values_list("sentence_id", "fits") if self.impression else ()
        return {**dict(saved), **self.marks}
