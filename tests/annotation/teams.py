"""A campaign with its people, and short ways to act in it."""

from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone

from annotation import answering, queue
from annotation.agreement import agreement_of
from annotation.campaigns import create_campaign
from annotation.criteria import numbers_in, to_mask
from annotation.models import Campaign, Item, Seat
from annotation.verdicts import current_verdicts
from tests.factories import make_person, make_sentence, make_song
from workspace.models import Person


def reply(said, **more):
    """ "n" is no; "y" is yes with criterion 1; "y25" is yes with criteria 2 and 5."""
    return answering.Reply(said[0] == "y", to_mask(map(int, said[1:] or "1")), **more)


@dataclass
class Team:
    campaign: Campaign
    people: list[Person]
    inspector: Person

    @property
    def items(self):
        return list(self.campaign.items.order_by("pk"))

    @property
    def states(self):
        return [item.state for item in self.items]

    def act(self, who, action, *arguments):
        with queue.seated(self.campaign.pk, self.people[who]) as seat:
            return action(seat, *arguments)

    def take(self, who, size=1):
        return self.act(who, queue.take, size)

    def answer(self, who, item, said, **more):
        return self.act(who, answering.answer, getattr(item, "pk", item), reply(said, **more))

    def revise(self, who, item, said, **more):
        return self.act(who, answering.revise, item.pk, reply(said, **more))

    def label(self, *rows):
        """A row an item, and a word an annotator: "y n -" has the third leave the item alone, and "s" skips it."""
        for item, row in zip(self.items, rows, strict=False):
            for who, said in enumerate(row.split()):
                if said == "s":
                    self.act(who, answering.skip, item.pk)
                elif said != "-":
                    self.answer(who, item, said)
        return self.items

    def work(self, who, said="n", size=1, most=None):
        """Answer whatever is dealt, and return the items' ids."""
        done = []
        while len(done) != most and (hand := self.take(who, size)):
            self.answer(who, hand[0], said)
            done.append(hand[0])
        return done

    def expire(self, who):
        Seat.objects.filter(person=self.people[who]).update(held_until=timezone.now() - timedelta(seconds=1))

    def agreement(self, **options):
        self.campaign.refresh_from_db()
        return agreement_of(self.campaign, self.inspector, **options)


def make_team(items=3, annotators=2, songs=1, roles=(), genres=(), **settings):
    """`items` in each of `songs`. `roles` are the first annotator's other roles."""
    people = [make_person("annotator", *(roles if number == 0 else ())) for number in range(annotators)]
    inspector = make_person("inspector")
    made = [make_song(f"纸船{number}", genre=genres[number] if genres else "") for number in range(songs)]
    sentences = [make_sentence(song, before="下班路上，", after="。真好") for song in made for _ in range(items)]
    return Team(create_campaign("第一轮", people, inspector, sentences=sentences, **settings), people, inspector)


def label_of(item):
    """The sentence's verdict, as (is_tip, criteria), or None."""
    verdict = current_verdicts().filter(sentence=item.sentence_id).first()
    return verdict and (verdict.is_tip, numbers_in(verdict.criteria))


def fresh(item):
    return Item.objects.get(pk=item.pk)
