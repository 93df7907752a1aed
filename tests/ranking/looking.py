"""Reading a song's desk in tests."""

from ranking.models import Tip
from ranking.proposals import standing_tips


def listed(song):
    return list(standing_tips(song.pk).values_list("text", flat=True))


def tip_of(text):
    return Tip.objects.get(sentence__text=text)
