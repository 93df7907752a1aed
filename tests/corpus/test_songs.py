import pytest

from corpus.models import Song
from corpus.songs import find_songs, genre_named
from tests.factories import make_review, make_song
from workspace.models import Job

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("typed", "genre"), [("Rock and roll", "rock"), (" 华语流行 ", "chinese-pop"), ("ROCK", "rock"), ("民谣", "民谣")]
)
def test_the_papers_genres_are_known_in_either_language_and_others_are_kept(typed, genre):
    assert genre_named(typed) == genre


def test_details_can_be_added_later_without_ranking_the_song_again(client_for):
    song = make_song()
    details = {"title": song.title, "singer": song.singer, "genre": "纯音乐", "play_count": 12, "lyrics": "啦啦"}
    client_for("curator").post(f"/songs/{song.pk}/edit/", details)
    assert list(Song.objects.values_list("genre", "play_count", "lyrics")) == [("absolute", 12, "啦啦")]
    assert not Job.objects.exists()


def test_an_id_that_another_song_has_is_refused_and_what_was_typed_stays(client_for):
    make_song(external_id="7")
    details = {"title": "同名", "external_id": "7", "lyrics": "写了很久的歌词"}
    page = client_for("curator").post(f"/songs/{make_song().pk}/edit/", details).text
    assert "Another song already has this id." in page
    assert "写了很久的歌词" in page


def test_songs_are_found_by_every_word_of_title_singer_or_id():
    wanted = make_song("Paper Boat", "小舟", external_id="42")
    make_song("Paper Moon", "阿月")
    assert list(find_songs("paper 小舟")) == list(find_songs("42")) == [wanted]
    assert not find_songs("%")


def test_a_song_shows_its_most_liked_reviews_first(client_for):
    song = make_song()
    for text, likes in [("没有点赞数", None), ("少", 1), ("多", 90)]:
        make_review(song, text, likes)
    page = client_for("curator").get(f"/songs/{song.pk}/").context["page"]
    assert [review.text for review in page] == ["多", "少", "没有点赞数"]
