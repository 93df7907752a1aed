"""What the team's work teaches the style model."""

from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Q, QuerySet

from annotation.criteria import numbers_in
from annotation.models import Item
from annotation.verdicts import training_verdicts
from ranking.models import Tip

# "Too similar" is about the other tips and "another reason" could be anything, so neither says a word on style.
TELLING_REASONS = [Tip.Reason.NOT_A_TIP, Tip.Reason.NEEDS_CONTEXT, Tip.Reason.BADLY_CUT, Tip.Reason.UNSUITABLE]


class Label(NamedTuple):
    song_id: int
    text: str
    likes: int
    is_tip: bool
    criteria: list[int]
    borderline: bool  # picked because a model was unsure of it, and so unfair to compare models on


def team_labels() -> list[Label]:
    """One label for each wording of each song, the sample left out. A verdict outweighs a curator's decision."""
    return list(dict([*_decisions(), *_verdicts()]).values())


def label_counts() -> tuple[int, int]:
    """How many verdicts and how many curators' decisions there are to learn from."""
    return training_verdicts().count(), _telling_tips().count()


def _decisions() -> Iterator[tuple[tuple[int, int], Label]]:
    columns = ["song", "fingerprint", "text", "sentence__review__likes", "state"]
    for song, wording, text, likes, state in _telling_tips().order_by("pk").values_list(*columns):
        yield (song, wording), Label(song, text, likes or 0, state == Tip.State.APPROVED, [], False)


def _verdicts() -> Iterator[tuple[tuple[int, int], Label]]:
    verdicts = training_verdicts().order_by("source", "pk")
    sentence = [f"sentence__{name}" for name in ("song", "fingerprint", "text", "review__likes")]
    for song, wording, text, likes, is_tip, criteria, drawn in verdicts.values_list(
        *sentence, "is_tip", "criteria", "item__drawn"
    ):
        yield (
            (song, wording),
            Label(song, text, likes or 0, is_tip, numbers_in(criteria), drawn == Item.Drawn.LEAST_SURE),
        )


def _telling_tips() -> QuerySet[Tip]:
    return Tip.objects.filter(Q(state=Tip.State.APPROVED) | Q(reason__in=TELLING_REASONS), song__is_sample=False)
