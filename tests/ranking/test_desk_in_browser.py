import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.ranking.fakes import LINES

pytestmark = pytest.mark.django_db(transaction=True)


def test_a_curator_works_through_a_song_by_keyboard(song, page_for):
    page = page_for("curator")
    page.goto(f"/desk/{song.pk}/")
    shown, listed = page.locator(".desk-tip:visible h2"), page.locator(".desk-list ol .grow")

    def press(key):
        with page.expect_response("**/act/"):
            page.keyboard.press(key)
        expect(page.locator(".htmx-request, .htmx-settling")).to_have_count(0)

    press("a")
    expect(shown).to_have_text(LINES[1])
    expect(page.locator(".phone-sheet p")).to_have_text([LINES[0]])
    press("2")
    expect(shown).to_have_text(LINES[10])
    press("u")
    expect(listed).to_have_text(LINES[:10])

    page.keyboard.press("j")
    expect(page.locator(".phone-tip:visible")).to_contain_text(LINES[2])
    page.keyboard.press("e")
    page.keyboard.press("Backspace")
    page.keyboard.type("a1")
    press("Enter")
    press("h")
    expect(listed).to_have_text([LINES[0], f"{LINES[2][:-1]}a1", LINES[1], *LINES[3:10]])
    expect(page.locator(".desk-tip:visible mark")).to_have_text(LINES[2])
    press("m")
    expect(shown).to_have_text(LINES[10])
    assert Axe().run(page).response["violations"] == []


def test_a_decision_that_cannot_be_sent_says_so_and_can_be_sent_again(song, page_for):
    page = page_for("curator")
    page.goto(f"/desk/{song.pk}/")

    page.context.set_offline(True)
    page.keyboard.press("a")
    expect(page.locator("#trouble")).to_contain_text("Not saved.")
    page.context.set_offline(False)
    page.keyboard.press("a")

    expect(page.locator(".phone-sheet p")).to_have_text([LINES[0]])
