"""Gold items: sentences with a known verdict, which every annotator is dealt like any other."""

import random
from collections import Counter

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.blindness import visible
from annotation.campaigns import reload
from annotation.inspection import inspecting, verdict_on
from annotation.models import Answer, Campaign, Item, Verdict
from annotation.settling import rewind
from annotation.verdicts import decided_verdicts
from workspace.audit import audit
from workspace.errors import Refusal
from workspace.models import Person

MOST_AT_ONCE = 500
_IS_GOLD = Exists(Item.objects.filter(sentence=OuterRef("sentence"), state=Item.State.GOLD))


def set_gold(item: Item, version: int, by: Person, is_gold: bool) -> None:
    """Deal a resolved item to every annotator who has not answered it, and offer it to other campaigns. Or stop."""
    with inspecting(item, version):
        verdict = verdict_on(item)
        if is_gold:
            if verdict is None:
                raise Refusal("Give a verdict first.")
            item.state = Item.State.GOLD
            rewind(item.campaign, item.position)
            audit(by, "Made a gold item in the campaign “%(name)s”.", name=item.campaign)
        elif item.state == Item.State.GOLD:
            item.state = Item.State.DECIDED


def gold_on_offer(campaign: Campaign) -> QuerySet[Verdict]:
    """Verdicts that could serve here: gold items elsewhere, then inspectors' verdicts, then imported ones."""
    here = Exists(Item.objects.filter(sentence=OuterRef("sentence"), campaign=campaign))
    vouched_for = _IS_GOLD | ~Q(source=Verdict.Source.UNANIMOUS)
    return decided_verdicts().filter(vouched_for, ~here, sentence__song__is_sample=campaign.is_sample)


@transaction.atomic
def mix_in_gold(campaign: Campaign, count: int, by: Person) -> int:
    """Scatter up to `count` gold items through the queue, and return how many there were."""
    if not 1 <= count <= MOST_AT_ONCE:
        raise Refusal("Mix in 1 to %(most)s gold items at a time.", most=MOST_AT_ONCE)
    reload(campaign)
    queue = list(campaign.items.filter(state=Item.State.OPEN).values_list("song", "position"))
    if not queue:
        raise Refusal("Gold items need other items to hide among, and the queue is empty.")
    # One from a song that the campaign has anyway does not stand out.
    blends_in = Q(sentence__song__in=campaign.items.values("song"))
    best = gold_on_offer(campaign).alias(blends_in=blends_in).order_by(_IS_GOLD.desc(), "-source", "-blends_in", "?")
    offered = best.values_list("sentence", "sentence__song")[:count]
    if not offered:
        raise Refusal(
            "There are no verdicts to use as gold yet. Decide some items and make them gold, or import labels."
        )
    by_song: dict[int, list[tuple[int, int]]] = {}
    for place in queue:
        by_song.setdefault(place[0], []).append(place)
    Item.objects.bulk_create(
        Item(
            campaign=campaign,
            sentence_id=sentence,
            song_id=song,
            position=random.choice(by_song.get(song, queue))[1],
            drawn=Item.Drawn.GOLD,
            state=Item.State.GOLD,
            wanted=0,
        )
        for sentence, song in offered
    )
    rewind(campaign, 0)
    audit(by, "Mixed %(count)s gold items into the campaign “%(name)s”.", count=len(offered), name=campaign)
    return len(offered)


def gold_scores(campaign: Campaign, viewer: Person) -> dict[int, tuple[int, int]]:
    """By person's id, how many of their answers to gold items match the verdict on Q1, and how many they gave."""
    gold = campaign.answers.filter(standing=Answer.Standing.GOLD, blind_code__isnull=False)
    gold = visible(gold, viewer, "item__sentence")
    truth = dict(
        decided_verdicts().filter(sentence__in=gold.values("item__sentence")).values_list("sentence", "is_tip")
    )
    marks = Counter(
        (person, bool(code) == truth[sentence])
        for person, sentence, code in gold.values_list("person", "item__sentence", "blind_code")
        if sentence in truth
    )
    return {person: (marks[person, True], marks[person, True] + marks[person, False]) for person, _ in marks}
