from typing import Any

from django.dispatch import receiver
from django.utils.translation import gettext_noop

from corpus.models import Review
from corpus.signals import songs_changed
from workspace.attempts import Attempt
from workspace.jobs import enqueue, job
from workspace.models import Lane

# A job this short lets the others in its lane, such as indexing what it has cut, take their turn.
REVIEWS_A_JOB = 10_000


@job("corpus.import", gettext_noop("Importing reviews"), Lane.PROMPT)
def import_reviews(attempt: Attempt, pk: int) -> None:
    from corpus.importing.storing import store_import

    store_import(attempt, pk)


@job("corpus.tidy", gettext_noop("Removing an undone import"), Lane.PROMPT)
def tidy(attempt: Attempt) -> None:
    from corpus.importing.turns import take_turn
    from corpus.importing.undoing import remove_strays

    take_turn(attempt)
    remove_strays(attempt)


@receiver(songs_changed)
def cut_later(**_: Any) -> None:
    enqueue("corpus.cut", key="corpus")


@job("corpus.cut", gettext_noop("Cutting reviews into sentences"), Lane.BACKGROUND)
def cut_remaining(attempt: Attempt) -> None:
    """Ranking cuts only the promising reviews. This cuts the rest, newest first, for campaigns and search."""
    from corpus.cutting import REVIEWS_A_TRANSACTION, cut_reviews

    uncut = Review.objects.filter(is_cut=False)
    ids = list(uncut.order_by("-pk").values_list("pk", flat=True)[:REVIEWS_A_JOB])
    for first in range(0, len(ids), REVIEWS_A_TRANSACTION):
        attempt.progress(first / len(ids))
        cut_reviews(attempt, ids[first : first + REVIEWS_A_TRANSACTION])
    with attempt.writing():
        if uncut.exists():
            cut_later()
        attempt.finish({"reviews": len(ids)})
