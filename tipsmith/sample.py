"""A small made-up workspace, so that every page has something to show on the first day.

In sample.json a review is its text, its likes, and three answers about its first sentence: the digits of the criteria
ticked, or 0 for no. Reviews with no answers are left for the user to label.
"""

import json
from pathlib import Path

from django.db import transaction
from django.utils.translation import gettext as _

from annotation.campaigns import create_campaign, delete_campaign, possible_annotators
from annotation.criteria import to_mask
from annotation.models import Campaign, Item, Verdict
from annotation.recording import Record, record_answers
from corpus.cutting import add_sentences, new_sentence
from corpus.models import Review, Sentence, Song, digest_of
from corpus.signals import songs_changed
from corpus.text.clauses import cut_at_marks
from corpus.text.cleaning import clean
from ranking.desk import withdraw_all
from retrieval.models import Mark
from workspace.audit import audit
from workspace.errors import Conflict
from workspace.locks import serialise
from workspace.models import Person


def is_loaded() -> bool:
    return Song.objects.filter(is_sample=True).exists()


@transaction.atomic
def load(by: Person) -> None:
    """Needs no model, so there is something to label at once. The tips follow from an ordinary job."""
    serialise("sample")
    if is_loaded():
        raise Conflict("The sample is already loaded.")
    authors = [_author(letter) for letter in "ABC"]
    records, unlabelled, song_ids = [], [], []
    for described in json.loads(Path(__file__).with_suffix(".json").read_bytes()):
        song = Song.objects.create(**described["details"], review_count=len(described["reviews"]), is_sample=True)
        song_ids.append(song.pk)
        for text, likes, answers in described["reviews"]:
            sentence = _add_review(song, text, likes)
            if not answers:
                unlabelled.append(sentence)
            for author, digits in zip(authors, answers.split(), strict=False):
                mask = to_mask(int(digit) for digit in digits.strip("0"))
                records.append(Record(sentence, author, bool(mask), mask))
    labelled = create_campaign(_("Sample: made-up answers"), [], by, kind=Campaign.Kind.IMPORTED, is_sample=True)
    record_answers(labelled, records)
    create_campaign(_("Sample: try labelling"), possible_annotators(), by, sentences=unlabelled, is_sample=True)
    songs_changed.send(Song, song_ids=song_ids, by=by)
    audit(by, "Loaded the sample.")


@transaction.atomic
def remove(by: Person) -> None:
    """Delete the sample and all work on its sentences, wherever they were sent. Work on real songs stays."""
    serialise("sample")
    songs = Song.objects.filter(is_sample=True)
    Item.objects.filter(song__in=songs).delete()
    for campaign in Campaign.objects.filter(is_sample=True):
        if campaign.items.exists():
            Campaign.objects.filter(pk=campaign.pk).update(is_sample=False)
        else:
            delete_campaign(campaign, by)
    Verdict.objects.filter(sentence__song__in=songs).delete()
    Mark.objects.filter(sentence__song__in=songs).delete()
    withdraw_all(songs)
    songs.delete()
    audit(by, "Removed the sample.")


def _author(letter: str) -> Person:
    """Hidden from the list of people, and unable to sign in."""
    name = _("Sample annotator %(letter)s") % {"letter": letter}
    while Person.objects.filter(username=name, is_sample=False).exists():
        name += "*"
    return Person.objects.get_or_create(username=name, defaults={"is_sample": True, "is_active": False})[0]


def _add_review(song: Song, text: str, likes: int) -> Sentence:
    """Store the review, cut at its own punctuation, and return its first sentence."""
    review = Review.objects.create(
        song=song, text=text, digest=digest_of(text), likes=likes, cleaned=clean(text), is_cut=True
    )
    sentences = [new_sentence(review, cut) for cut in cut_at_marks(review.cleaned)]
    add_sentences(sentences)
    return sentences[0]
