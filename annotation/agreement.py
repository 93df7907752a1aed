"""A campaign's agreement, over its independent answers to items that the viewer can no longer answer."""

import math
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Aggregate, F, Max, QuerySet, TextField

from annotation.blindness import open_to
from annotation.gold import gold_scores
from annotation.models import Answer, Campaign, EarlierAnswer, Guidelines, Item
from annotation.stats.kappa import Kappa
from annotation.stats.ratings import YES, Ratings
from annotation.stats.summary import Summary, kappa_json, summarise
from corpus.models import Song, genre_label
from workspace.models import Person

MOST_PERIODS = 16
SMALLEST_PERIOD = 20
# Room for a person's id and an answer's code in one 64-bit number, beside the item's id.
_PEOPLE, _CODES = 2**20, 2 * YES


class Period(NamedTuple):
    """A run of items, in the order of their last answers. `edition` is set if new guidelines came just before it."""

    kappa: Kappa
    ended_at: datetime | None
    edition: Guidelines | None


class Habits(NamedTuple):
    pace: float | None
    gold_right: int
    gold_answers: int


@dataclass(frozen=True)
class Agreement:
    """`hidden` counts items left out because the viewer has yet to answer them. `habits` is by annotator's number."""

    summary: Summary
    random_only: bool
    hidden: int
    genres: list[tuple[str, Kappa]]
    periods: list[Period]
    editions: list[Guidelines]
    habits: list[Habits]

    @property
    def edited_since(self) -> bool:
        """Whether the guidelines have changed since the last period."""
        return bool(self.editions) and all(period.edition != self.editions[-1] for period in self.periods)

    def as_json(self) -> dict[str, Any]:
        figures = self.summary.as_json()
        for row, annotator in zip(figures["annotators"], self.summary.annotators, strict=True):
            row |= self.habits[annotator.number]._asdict()
        return figures | {
            "random_only": self.random_only,
            "hidden": self.hidden,
            "genres": [{"genre": genre} | kappa_json(kappa) for genre, kappa in self.genres],
            "periods": [
                {"ended_at": period.ended_at, "new_guidelines": bool(period.edition)} | kappa_json(period.kappa)
                for period in self.periods
            ],
        }


def agreement_of(campaign: Campaign, viewer: Person, *, all_items: bool = False) -> Agreement:
    """Every figure. Unless `all_items`, those drawn for being borderline are left out, since they pull kappa down."""
    random_only = campaign.is_least_sure and not all_items
    items = campaign.items.exclude(drawn=Item.Drawn.LEAST_SURE) if random_only else campaign.items.all()
    item_ids, sentences, songs = _columns(items, F("pk"), F("sentence"), F("song"))
    order = item_ids.argsort()
    item_ids, sentences, songs = item_ids[order], sentences[order], songs[order]
    (secret,) = _columns(open_to(viewer), F("sentence"))

    independent = campaign.answers.filter(standing=Answer.Standing.COUNTED, blind_code__isnull=False)
    answer_ids, packed = _columns(independent, F("pk"), (F("item") * _PEOPLE + F("person")) * _CODES + F("blind_code"))
    rest, code = np.divmod(packed, _CODES)
    answered_ids, person_ids = np.divmod(rest, _PEOPLE)
    in_scope = np.isin(answered_ids, item_ids)
    item = np.searchsorted(item_ids, answered_ids[in_scope])
    shown = ~np.isin(sentences, secret)[item]
    kept = np.flatnonzero(in_scope)[shown]

    seats = list(campaign.seats.select_related("person").order_by("person_id"))
    annotator = np.searchsorted([seat.person_id for seat in seats], person_ids[kept])
    ratings = Ratings(item[shown], annotator, code[kept], len(item_ids), len(seats))
    gold = gold_scores(campaign, viewer)
    editions = list(campaign.editions.order_by("pk"))
    return Agreement(
        summary=summarise(ratings, [seat.person.username for seat in seats]),
        random_only=random_only,
        hidden=len(np.unique(item[~shown])),
        genres=_by_genre(ratings, songs),
        periods=_periods(ratings, answer_ids[kept], editions),
        editions=editions,
        habits=[Habits(seat.pace, *gold.get(seat.person_id, (0, 0))) for seat in seats],
    )


def answers_stamp() -> str:
    """Changes whenever anyone answers, revises or undoes, and costs nothing to read."""
    return "-".join(str(model.objects.aggregate(last=Max("pk"))["last"]) for model in (Answer, EarlierAnswer))


class _Joined(Aggregate):
    """A column of whole numbers as one string. Fetching 800,000 rows one by one takes several times as long."""

    function = "GROUP_CONCAT"
    output_field = TextField()

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        return self.as_sql(compiler, connection, template="STRING_AGG((%(expressions)s)::text, ',')")


def _columns(rows: QuerySet[Any], *columns: Any) -> list[np.ndarray]:
    joined = rows.aggregate(**{f"column{at}": _Joined(column) for at, column in enumerate(columns)})
    return [np.fromstring(text or "", np.int64, sep=",") for text in joined.values()]


def _by_genre(ratings: Ratings, songs: np.ndarray) -> list[tuple[str, Kappa]]:
    song_ids, song = np.unique(songs, return_inverse=True)
    known = dict(Song.objects.exclude(genre="").values_list("pk", "genre"))
    genres, genre = np.unique([known.get(pk, "") for pk in song_ids.tolist()], return_inverse=True)
    kappas = [(genre_label(str(name)), ratings.kappa(genre[song] == at)) for at, name in enumerate(genres)]
    return sorted(((name, kappa) for name, kappa in kappas if kappa.items), key=lambda row: -row[1].items)


def _periods(ratings: Ratings, answer_ids: np.ndarray, editions: list[Guidelines]) -> list[Period]:
    """Runs of about equal size, so that each point is about as precise, and none that spans a change of guidelines."""
    last_answer = np.zeros(ratings.items, np.int64)
    np.maximum.at(last_answer, ratings.item, answer_ids)
    rated = np.flatnonzero(ratings.answers >= 2)
    rated = rated[last_answer[rated].argsort()]
    size = max(SMALLEST_PERIOD, math.ceil(len(rated) / MOST_PERIODS))
    cuts = np.searchsorted(last_answer[rated], [edition.last_answer_id for edition in editions], side="right")
    runs = [
        (run, edition if at == 0 else None)
        for era, edition in zip(np.split(rated, cuts), [None, *editions], strict=True)
        if len(era)
        for at, run in enumerate(np.array_split(era, max(len(era) // size, 1)))
    ]
    ends = [int(last_answer[run[-1]]) for run, _ in runs]
    times = dict(Answer.objects.filter(pk__in=ends).values_list("pk", "created_at"))
    return [Period(ratings.kappa(run), times.get(end), edition) for (run, edition), end in zip(runs, ends, strict=True)]
