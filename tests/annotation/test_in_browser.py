"""Keys, input methods and network faults, in Chromium."""

import pytest
from django.contrib.sessions.models import Session
from django.urls import reverse
from playwright.sync_api import expect

from annotation import answering, campaigns
from annotation.models import Answer, Pass
from tests.annotation.teams import fresh, label_of, make_team

SEND = "**/send/"
expect.set_options(timeout=15_000)


@pytest.fixture
def form(page_for):
    """form(team): the first annotator's page, once it takes keys."""

    def open_form(team):
        page = page_for(team.people[0])
        page.goto(reverse("annotation:label", args=[team.campaign.pk]))
        return ready(page)

    return open_form


def ready(page):
    page.wait_for_selector("#form[data-ready]")
    return page


def press(page, *keys):
    ready(page)
    for key in keys:
        page.keyboard.press(key)


def shows(page, item):
    expect(page.locator(".hero")).to_have_text(item.sentence.text)


def saved(page):
    """The answers in the database, once the browser has nothing left to send."""
    while page.evaluate("localStorage.length"):
        page.wait_for_timeout(20)
    return list(Answer.objects.order_by("pk").values_list("item", "is_tip", "criteria"))


def test_a_campaign_is_labelled_by_keyboard_and_nothing_jumps(form):
    team = make_team(items=3, songs=2)
    items, page = team.items, form(team)
    place = page.locator("[value=no]").bounding_box()

    press(page, "n")
    press(page, "Enter")
    expect(page.locator("#status")).to_contain_text("digit of a criterion")
    press(page, "2", "5", "Enter")
    press(page, "3", "n")
    press(page, "s")
    press(page, "n")
    press(page, "u")
    shows(page, items[4])
    assert page.locator("[value=no]").bounding_box() == place
    press(page, "7", "Enter")
    press(page, "f")

    expect(page.locator("#idle")).to_contain_text("All done")
    assert saved(page) == [
        (items[0].pk, False, 0),
        (items[1].pk, True, 0b10010),
        (items[2].pk, False, 0),
        (items[4].pk, True, 0b1000000),
    ]
    assert list(Pass.objects.order_by("pk").values_list("item", "why")) == [
        (items[3].pk, "skipped"),
        (items[5].pk, "flagged"),
    ]
    expect(page.locator("#progress-text")).to_have_text("4 answered")


def test_the_next_sentence_appears_before_the_server_has_answered(form):
    team, waiting = make_team(), []
    page = form(team)
    page.route(SEND, lambda route: waiting.append(route))

    press(page, "n")
    press(page, "n")

    shows(page, team.items[2])
    assert (len(waiting), Answer.objects.count()) == (1, 0)
    page.unroute(SEND)
    page.reload()
    assert len(saved(page)) == 2
    shows(page, team.items[2])


def test_a_double_click_a_held_key_or_a_burst_of_keys_answers_one_sentence(form):
    team = make_team(items=5)
    page = form(team)

    page.dblclick("[value=no]", delay=150)
    shows(page, team.items[1])
    ready(page).keyboard.down("n")
    for _ in range(3):
        ready(page).keyboard.down("n")
    page.keyboard.up("n")
    shows(page, team.items[2])
    page.evaluate("""for (const key of ["n", "n", "1", "Enter", "s"])
        document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }))""")

    assert [answer[:2] for answer in saved(page)] == [(item.pk, False) for item in team.items[:3]]
    shows(page, team.items[3])
    expect(page.locator("[name=criteria]:checked")).to_have_count(0)


def test_a_second_tab_does_not_overwrite_the_first(form):
    team = make_team()
    page = form(team)
    team.label("y", "y")

    press(page, "n")

    expect(page.locator("#status")).to_contain_text("already answered")
    shows(page, team.items[2])
    assert [is_tip for _, is_tip, _ in saved(page)] == [True, True]


def lose_the_reply(route):
    route.fetch()
    route.abort()


@pytest.mark.parametrize(
    "fault",
    [
        lambda route: route.abort("internetdisconnected"),
        lambda route: route.fulfill(status=500, body="<h1>Broken</h1>"),
        lambda route: route.fulfill(status=200, body="<h1>Sign in to the hotel's network</h1>"),
        lose_the_reply,
    ],
    ids=["network down", "server fails", "someone else answers", "reply lost"],
)
def test_an_answer_that_fails_says_not_saved_stays_and_is_sent_again_once(form, fault):
    team = make_team()
    page = form(team)
    page.route(SEND, fault)

    press(page, "3", "Enter")

    expect(page.locator("#unsaved")).to_contain_text("Not saved")
    shows(page, team.items[0])
    expect(page.locator("[name=criteria][value='3']")).to_be_checked()
    press(page, "n")
    page.unroute(SEND)
    page.keyboard.press("Enter")
    assert saved(page) == [(team.items[0].pk, True, 0b100)]
    shows(page, team.items[1])
    expect(page.locator("#unsaved, #trouble").locator("visible=true")).to_have_count(0)


def test_an_answer_outlives_an_expired_sign_in(form, client_for, live_server):
    team = make_team()
    page = form(team)
    Session.objects.all().delete()

    press(page, "n")

    expect(page.locator("#trouble")).to_contain_text("sign-in has expired")
    session = client_for(team.people[0]).cookies["sessionid"].value
    page.context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
    page.keyboard.press("Enter")
    assert saved(page) == [(team.items[0].pk, False, 0)]


def test_an_answer_to_a_paused_campaign_can_be_discarded(form):
    team = make_team()
    page = form(team)
    campaigns.set_state(team.campaign, "paused", team.inspector)

    press(page, "n")
    page.click("#discard")

    expect(page.locator("#idle")).to_contain_text("paused")
    assert saved(page) == []


def test_keys_that_compose_chinese_do_nothing_and_shortcuts_work_with_the_input_method_on(form):
    team = make_team(kind="pilot")
    page = form(team)
    chromium = page.context.new_cdp_session(page)

    def through_input_method(code, key="Process"):
        chromium.send(
            "Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": key, "code": code, "windowsVirtualKeyCode": 229}
        )

    through_input_method("Digit6")
    page.keyboard.press("Enter")
    expect(page.locator("[name=reason]")).to_be_focused()
    chromium.send("Input.insertText", {"text": "有"})
    chromium.send("Input.imeSetComposition", {"text": "huamian", "selectionStart": 7, "selectionEnd": 7})
    for code, key in [("Digit1", "1"), ("KeyN", "n"), ("Enter", "Enter")]:
        through_input_method(code, key)
    chromium.send("Input.insertText", {"text": "画面"})
    through_input_method("Enter", "Enter")  # as Safari reports it, after the composition has ended
    shows(page, team.items[0])
    page.keyboard.press("Enter")
    ready(page)
    through_input_method("KeyN")
    page.keyboard.type("n1")
    page.keyboard.press("Enter")

    saved(page)
    assert list(Answer.objects.order_by("pk").values_list("is_tip", "criteria", "reason")) == [
        (True, 0b100000, "有画面"),
        (False, 0, "n1"),
    ]


def test_an_answer_is_revised_from_the_list(page_for):
    team = make_team()
    item, *_ = team.label("y2")
    page = page_for(team.people[0])
    page.goto(reverse("annotation:my_answers", args=[team.campaign.pk]))

    page.get_by_role("link", name="Revise").click()
    press(page, "2", "4", "Enter")

    expect(page.locator(".rows")).to_contain_text("4 Background knowledge")
    assert saved(page) == [(item.pk, True, 0b1000)]


def test_an_inspector_works_the_queue_by_keyboard(page_for):
    team = make_team(items=4)
    first, second, contested, flagged = team.label("y n", "n y", "y n")
    team.act(0, answering.flag, flagged.pk)
    page = page_for(team.inspector)
    page.goto(reverse("annotation:inspection"))

    press(page, "6", "r")
    page.keyboard.type("note")
    page.keyboard.press("Enter")
    shows(page, second)
    press(page, "n")
    shows(page, contested)
    press(page, "u")
    shows(page, second)
    press(page, "j")
    shows(page, contested)
    team.revise(0, contested, "y8")
    press(page, "n")
    expect(page.get_by_role("alert").filter(has_text="Someone changed")).to_be_visible()
    press(page, "n")
    shows(page, flagged)
    press(page, "e")
    page.fill("#pieces", "下班路上")
    page.keyboard.press("Control+Enter")
    shows(page, second)

    assert [label_of(item) for item in (first, second, contested)] == [(True, [6]), None, (False, [])]
    assert (first.verdicts.get().note, fresh(flagged).state, team.items[-1].sentence.text) == (
        "note",
        "excluded",
        "下班路上",
    )


def test_kappa_updates_while_annotators_work(page_for):
    team = make_team()
    page = page_for(team.inspector)
    page.goto(reverse("annotation:agreement", args=[team.campaign.pk]))
    expect(page.locator("#kappa")).to_have_text("Undefined")

    team.label("y y", "n n", "y n")

    expect(page.locator("#kappa")).to_have_text("0.33")
