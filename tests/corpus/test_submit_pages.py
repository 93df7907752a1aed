import gzip
import os

from axe_playwright_python.sync_playwright import Axe
from django.apps import apps
from django.core import serializers
from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect

from corpus.files import limits
from corpus.models import Import, Review, Song
from corpus.uploads import NamelessUploadHandler
from tests.factories import make_song
from workspace import stored

FILE = "用户ID,昵称,地区,评论内容,点赞数\n90210777,夜航的猫,某某省,<b>雨停了</b>,1.2万\n90210778,晚风,某某省,,3\n"


def upload(text=FILE, name="纸船.csv"):
    return SimpleUploadedFile(name, text.encode("gb18030"))


def test_a_song_is_submitted_with_its_details_and_pasted_reviews(client_for, run_jobs):
    client = client_for("curator")
    fields = {"title": "纸船", "play_count": 7, "film_description": "片尾曲", "pasted": "雨停了, 灯亮了\r\n\r\n风起了"}
    page = client.post("/songs/submit/", fields).url
    assert "Queued" in client.get(page).text
    run_jobs("corpus.import")
    assert list(Song.objects.values_list("title", "play_count", "film_description")) == [("纸船", 7, "片尾曲")]
    assert list(Review.objects.order_by("pk").values_list("text", flat=True)) == ["雨停了, 灯亮了", "风起了"]
    assert "Songs: 1, of which 1 new" in client.get(page).text
    assert "reviews added: 2" in client.get("/songs/imports/").text


def test_a_song_may_come_without_reviews_and_get_them_later(client_for, run_jobs):
    client = client_for("curator")
    client.post("/songs/submit/", {"title": "灯塔"})
    song = Song.objects.get()
    client.post(f"/songs/submit/?song={song.pk}", {"file": upload()})
    run_jobs("corpus.import")
    assert list(Review.objects.values_list("song", "likes")) == [(song.pk, 12000)]


def test_a_file_names_its_own_songs_when_no_title_is_typed(client_for, run_jobs):
    client_for("curator").post("/songs/submit/", {"file": upload("歌名,评论\n纸船,雨停了\n灯塔,灯亮了\n")})
    run_jobs("corpus.import")
    assert sorted(Song.objects.values_list("title", flat=True)) == ["灯塔", "纸船"]


def test_an_upload_has_no_name_on_disk_and_is_not_kept_beyond_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 2 * limits.MEGABYTE)
    handler = NamelessUploadHandler()
    handler.new_file("file", "a.csv", "text/csv", None)
    for megabytes in range(5):
        handler.receive_data_chunk(b"a" * limits.MEGABYTE, megabytes * limits.MEGABYTE)
    with handler.file_complete(5 * limits.MEGABYTE) as file:
        on_disk = os.fstat(file.fileno())
    assert (on_disk.st_nlink, on_disk.st_size, file.size) == (0, 3 * limits.MEGABYTE, 5 * limits.MEGABYTE)


def test_the_preview_shows_the_encoding_and_guesses_as_text_and_stores_nothing(client_for):
    html = client_for("curator").post("/songs/submit/preview/", {"file": upload()}).text
    for shown in ["GB18030", "Guessed: 评论内容", "Guessed: 点赞数", "12,000", "&lt;b&gt;雨停了"]:
        assert shown in html
    assert (Import.objects.count(), list(stored.names(""))) == (0, [])


def test_nothing_about_a_commenter_is_stored_even_while_the_job_waits(client_for):
    client_for("curator").post("/songs/submit/?many", {"file": upload()})
    waiting = gzip.decompress(stored.read(Import.objects.get().rows_file)).decode()
    rows = [row for model in apps.get_models() for row in model._base_manager.all()]
    everything = waiting + serializers.serialize("json", rows, ensure_ascii=False)
    assert "雨停了" in everything
    assert [secret for secret in ["9021077", "夜航的猫", "晚风", "某某省"] if secret in everything] == []


def test_a_bad_file_gets_a_message_and_makes_no_song(client_for):
    response = client_for("curator").post("/songs/submit/", {"title": "纸船", "file": upload("song,likes\na,1\n")})
    assert "No column holds reviews" in response.text
    assert (Song.with_strays.count(), Import.objects.count()) == (0, 0)


def test_songs_details_are_uploaded_as_a_table(client_for):
    song = make_song("纸船")
    html = client_for("curator").post("/songs/submit/details/", {"file": upload("歌名,流派\n纸船,民谣\n,摇滚\n")}).text
    song.refresh_from_db()
    assert song.genre == "民谣"
    assert "It names no song." in html


def test_a_curator_corrects_the_preview_imports_and_undoes(page_for, run_jobs):
    page = page_for("curator")
    page.goto("/songs/submit/?many")
    rows = "雨停了，灯也亮了,7,31\n风起了，船也远了,2,45\n".encode()
    page.set_input_files("#id_file", {"name": "纸船.csv", "mimeType": "text/csv", "buffer": rows})
    expect(page.locator("#preview")).to_contain_text("Likes were left unread")
    page.get_by_label("Likes").select_option("3")
    expect(page.locator("#preview td.number")).to_have_text(["31", "45"])
    assert Axe().run(page).response["violations"] == []
    page.click("#send")
    expect(page.locator(".job")).to_contain_text("Queued", timeout=30_000)
    run_jobs("corpus.import")
    expect(page.locator(".figure")).to_have_text(["2", "0", "0", "0"])
    assert sorted(Review.objects.values_list("song__title", "likes")) == [("纸船", 31), ("纸船", 45)]
    assert Axe().run(page).response["violations"] == []
    page.get_by_role("button", name="Undo this import").click()
    expect(page.locator("h1")).to_contain_text("Undone")
    assert not Song.objects.exists()
