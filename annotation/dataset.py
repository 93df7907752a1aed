"""The paper's Tables 3 and 4, for the team's own labels."""

from collections import Counter
from dataclasses import dataclass, field

from django.db.models import Avg, Count, QuerySet, Sum
from django.db.models.functions import Length

from annotation.blindness import visible
from annotation.criteria import numbers_in
from annotation.models import Verdict
from annotation.verdicts import current_verdicts
from corpus.models import GENRES, Review, genre_label
from workspace.models import Person


@dataclass
class Tally:
    """The verdicts on one genre's songs, or on all. `criteria` counts tips by criterion number, and 0 for none."""

    name: str
    tips: int = 0
    not_tips: int = 0
    undecided: int = 0
    tip_characters: int = 0
    review_length: float | None = None
    criteria: dict[int, float] = field(default_factory=lambda: dict.fromkeys(range(9), 0))

    @property
    def sentences(self) -> int:
        return self.tips + self.not_tips + self.undecided

    @property
    def tip_length(self) -> float | None:
        return self.tip_characters / self.tips if self.tips else None

    def add(self, is_tip: bool | None, mask: int, count: int, characters: int) -> None:
        if is_tip is None:
            self.undecided += count
        elif not is_tip:
            self.not_tips += count
        else:
            self.tips += count
            self.tip_characters += characters
            # The paper gives a tip one criterion. Sharing a tip among several keeps the table's sum at 100.
            numbers = numbers_in(mask) or [0]
            for number in numbers:
                self.criteria[number] += count / len(numbers)


def dataset_verdicts(viewer: Person) -> QuerySet[Verdict]:
    """The verdicts that the viewer may see. The sample's stand in only until there is a real one."""
    verdicts = visible(current_verdicts(), viewer)
    real = verdicts.filter(sentence__song__is_sample=False)
    return real if real.exists() else verdicts


def tally(verdicts: QuerySet[Verdict]) -> tuple[list[Tally], Tally]:
    """By genre, with the paper's five first and unknown last, and in all. Lengths are in characters."""
    genres: dict[str, Tally] = {}
    whole = Tally("")
    groups = verdicts.values_list("sentence__song__genre", "is_tip", "criteria")
    for genre, *group in groups.annotate(Count("pk"), characters=Sum(Length("sentence__text"))):
        genres.setdefault(genre, Tally(genre_label(genre))).add(*group)
        whole.add(*group)
    reviews = Review.objects.filter(pk__in=verdicts.values("sentence__review")).values_list("song__genre")
    sums: Counter[str] = Counter()
    for genre, count, length in reviews.annotate(Count("pk"), length=Avg(Length("text"))):
        genres.setdefault(genre, Tally(genre_label(genre))).review_length = length
        sums.update(reviews=count, characters=round(count * length))
    whole.review_length = sums["characters"] / sums["reviews"] if sums else None
    order = [*GENRES, *sorted(genres.keys() - GENRES.keys() - {""}), ""]
    return [genres[genre] for genre in order if genre in genres], whole
