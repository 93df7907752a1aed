import pytest

from annotation.campaigns import create_campaign, send_sentences
from annotation.models import Answer, Campaign, Item
from annotation.recording import Record, record_answers
from annotation.verdicts import current_verdicts, training_verdicts
from corpus.models import Review, Sentence, Song
from ranking import desk
from ranking.models import Tip
from tests.factories import make_person, make_sentence, make_song
from tipsmith import sample
from workspace.models import Role

pytestmark = pytest.mark.django_db


def test_one_click_gives_every_role_work_and_nothing_to_train_on(client_for):
    client = client_for(*Role.values)
    client.post("/sample/load/")
    assert list(Song.objects.values_list("is_sample", flat=True)) == [True] * 3
    assert {"open", "split", "criteria", "agreed"} <= set(Item.objects.values_list("state", flat=True))
    assert current_verdicts().exists()
    assert not training_verdicts().exists()
    assert client.post("/sample/load/").status_code == 409


def test_removing_the_sample_takes_work_on_it_along_and_leaves_work_on_real_songs():
    person = make_person(*Role.values)
    sample.load(person)
    borrowed, real = Sentence.objects.last(), make_sentence(make_song())
    desk.decide(desk.propose(borrowed, person), Tip.State.APPROVED, person)
    own = create_campaign("Ours", [person], person)
    record_answers(own, [Record(borrowed, person, False), Record(real, person, False)])
    practice = Campaign.objects.get(name="Sample: try labelling")
    send_sentences(practice, [real])

    sample.remove(person)

    assert list(Review.objects.all()) == [real.review]
    assert [answer.item.sentence for answer in Answer.objects.all()] == [real]
    assert set(Campaign.objects.all()) == {own, practice}
    assert not Tip.objects.exists()
    sample.load(person)
    assert sample.is_loaded()


@pytest.mark.parametrize(
    ("role", "page"), [("annotator", "/label/"), ("inspector", "/inspect/"), ("curator", "/desk/")]
)
def test_each_role_lands_on_its_own_work(client_for, role, page):
    make_song()
    assert client_for(role).get("/").url == page
