"""Audits: annotators judge the model's tips without knowing their rank, as in the paper's section 5.1."""

import random
from collections.abc import Collection
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, Q

from annotation.campaigns import create_campaign
from annotation.models import Answer, Campaign, Item
from annotation.stats.ratings import YES
from corpus.encoder.folder import Card
from corpus.models import Sentence
from ranking.engine.evaluation import DEPTH
from ranking.models import STYLE, Audit, Run, Tip
from ranking.proposals import selection_from
from ranking.retraining import key_of
from workspace import versions
from workspace.errors import Refusal
from workspace.models import Person

AGREEING = 2  # annotators who must both say yes
MOST_SONGS = 30


@dataclass(frozen=True)
class Outcome:
    tips: int
    judged: int
    precision: list[float | None]  # at 1, 2, ... in percent of the judged tips ranked that high


@transaction.atomic
def start_audit(name: str, annotators: Collection[Person], songs: int, by: Person) -> Audit:
    """Audit the model in use on up to `songs` random songs, taking songs that it did not train on first."""
    if len(set(annotators)) < AGREEING:
        raise Refusal("An audit needs at least two annotators, since a tip counts only if two agree.")
    if not 1 <= songs <= MOST_SONGS:
        raise Refusal("An audit takes 1 to %(most)s songs.", most=MOST_SONGS)
    version = versions.current(STYLE)
    trained_on = set(Card.read(versions.folder_of(version)).songs)
    runs = Run.objects.filter(version=version, song__is_sample=False, song__in=Tip.objects.values("song"))
    named = list(runs.select_related("song").only("song__external_id", "song__title", "song__singer"))
    named.sort(key=lambda run: (key_of(run.song) in trained_on, random.random()))
    lists = [ids for run in runs.filter(pk__in=[run.pk for run in named[:songs]]) if (ids := _own_picks(run))]
    if not lists:
        raise Refusal("The model in use has proposed no tips yet. Submit a song, or wait until ranking is done.")
    sentences = list(Sentence.objects.filter(pk__in=[pk for ids in lists for pk in ids]))
    random.shuffle(sentences)
    campaign = create_campaign(name, annotators, by, sentences=sentences, kind=Campaign.Kind.AUDIT, answers=AGREEING)
    return Audit.objects.create(campaign=campaign, version=version, lists=lists)


def outcome_of(audit: Audit) -> Outcome:
    """Counts first answers alone, not verdicts or edits made after seeing others', and only on complete items."""
    independent = Q(answers__standing=Answer.Standing.COUNTED, answers__blind_code__isnull=False)
    items = audit.campaign.items.annotate(
        given=Count("answers", filter=independent),
        yes=Count("answers", filter=independent & Q(answers__blind_code__gte=YES)),
    )
    complete = items.filter(given__gte=AGREEING).exclude(state=Item.State.OPEN)
    accepted = {sentence: yes >= AGREEING for sentence, yes in complete.values_list("sentence", "yes")}
    precision: list[float | None] = []
    for k in range(1, DEPTH + 1):
        judged = [accepted[pk] for ids in audit.lists for pk in ids[:k] if pk in accepted]
        precision.append(100 * sum(judged) / len(judged) if judged else None)
    return Outcome(sum(map(len, audit.lists)), len(accepted), precision)


def _own_picks(run: Run) -> list[int]:
    """The model's list as it would be without any curator or verdict, which would otherwise flatter it."""
    return [run.pool[pick.index]["sentence"] for pick in selection_from(run).pick(DEPTH)]
