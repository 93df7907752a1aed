"""The search page in a real browser."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from annotation.campaigns import create_campaign
from ranking.models import Tip
from retrieval.models import Impression
from tests.factories import make_person
from tests.retrieval.fakes import RAIN, TEARS


@pytest.fixture
def page(page_for, sentences):
    return page_for("curator")


def first(page):
    return page.locator("[data-sentence] .sentence").first


def test_results_come_as_you_type_but_not_for_half_typed_pinyin(page):
    page.goto("/search/")
    asked = []
    page.on("request", lambda request: "/results/" in request.url and asked.append(request.url))
    page.get_by_role("searchbox").focus()
    keyboard = page.context.new_cdp_session(page)
    keyboard.send("Input.imeSetComposition", {"text": "xia'yu", "selectionStart": 6, "selectionEnd": 6})
    keyboard.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "ArrowDown", "windowsVirtualKeyCode": 229})
    page.wait_for_timeout(400)
    assert asked == []
    keyboard.send("Input.insertText", {"text": "下雨"})
    expect(first(page)).to_have_text("窗外下着雨")
    assert len(asked) == 1
    page.get_by_label("Singer").fill("小禾")
    expect(page.get_by_text("Nothing is close").first).to_be_visible()
    page.reload()
    expect(page.get_by_role("searchbox")).to_have_value("下雨")
    expect(page.get_by_label("Singer")).to_have_value("小禾")


def test_the_keyboard_marks_proposes_sends_and_finds_more(page):
    campaign = create_campaign("第一批", [make_person("annotator")], None)
    page.goto("/search/?q=听哭了")
    page.keyboard.press("j")
    page.keyboard.press("t")
    expect(page.get_by_role("link", name="Tip · Proposed")).to_be_visible()
    page.keyboard.press("c")
    expect(page.locator("[data-outcome=send]").first).to_contain_text("第一批")
    assert Tip.objects.get().text == campaign.items.get().sentence.text == TEARS[2]

    page.keyboard.press("n")
    expect(first(page)).not_to_have_text(TEARS[2])
    expect(page.locator("[data-sentence]").first).to_be_focused()
    page.keyboard.press("u")
    expect(first(page)).to_have_text(TEARS[2])

    page.keyboard.press("m")
    expect(page.locator("#results strong")).to_have_text(TEARS[2])
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("听哭了")


def test_marks_are_saved_for_the_team_and_go_on_counting(page, page_for):
    page.goto("/search/?q=下雨")
    page.get_by_role("button", name="Fits").first.click()
    expect(first(page)).to_have_text(RAIN[0])
    page.get_by_text("Save for the team").click()
    page.get_by_label("Name").fill("雨天")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("impression="))

    colleague = page_for("curator")
    colleague.goto("/search/")
    colleague.get_by_role("link", name="雨天").click()
    colleague.get_by_role("button", name="Does not fit").first.click()
    expect(colleague.get_by_role("link", name="Marked")).to_contain_text("2")
    assert dict(Impression.objects.get().marks.values_list("sentence__text", "fits")) == {RAIN[1]: True, RAIN[0]: False}


def test_marks_are_not_lost_to_a_stray_key_in_the_box(page):
    page.goto("/search/?q=下雨")
    page.get_by_role("button", name="Fits").first.click()
    marked = page.get_by_role("link", name="Marked")
    expect(marked).to_contain_text("1")
    page.get_by_role("searchbox").press("x")
    expect(marked).to_contain_text("0")
    page.go_back()
    expect(marked).to_contain_text("1")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_results_pass_axe_at_phone_width(page_for, sentences, scheme):
    page = page_for("curator", color_scheme=scheme, viewport={"width": 375, "height": 700})
    for tab in ("sentences", "songs"):
        page.goto(f"/search/?q=哭&fit={sentences[TEARS[0]].pk}&tab={tab}")
        assert [violation["id"] for violation in Axe().run(page).response["violations"]] == []
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
