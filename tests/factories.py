"""Rows for tests. All text is made up."""

from itertools import count

from django.db import transaction
from django.db.models import F

from corpus.cutting import add_sentences, new_sentence
from corpus.models import Review, Song, digest_of
from corpus.text.clauses import Cut
from workspace.models import Person

PASSWORD = "a long test password"
_numbers = count(1)


def make_person(*roles, name=None):
    person = Person(username=name or f"person{next(_numbers)}", **{f"is_{role}": True for role in roles})
    person.set_password(PASSWORD)
    person.save()
    return person


def make_song(title="纸船", singer="示例歌手", **details):
    return Song.objects.create(title=title, singer=singer, **details)


def make_review(song, text, likes=0, **fields):
    Song.objects.filter(pk=song.pk).update(review_count=F("review_count") + 1)
    return Review.objects.create(song=song, text=text, digest=digest_of(text), likes=likes, **fields)


def make_sentence(song, text=None, likes=0, before="", after="", **fields):
    """A sentence and the review around it, without any model."""
    text = text or f"第{next(_numbers)}盏路灯亮起来了"
    whole = before + text + after
    review = make_review(song, whole, likes, cleaned=whole, is_cut=True)
    sentence = new_sentence(review, Cut(len(before), len(before) + len(text), text))
    for name, value in fields.items():
        setattr(sentence, name, value)
    with transaction.atomic():
        add_sentences([sentence])
    return sentence
