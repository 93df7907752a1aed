import csv
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.factories import PASSWORD
from tests.processes import Machine, suite_database
from tests.ranking.fakes import LINES

SLOW = 180_000  # the first job may have to download and compile the models
NOISE = ["今天也来打卡[大哭][大哭]", "@某人 快来听", "求个赞吧谢谢大家", "https://example.com/ad 加我"]


def join(page, link, name):
    page.goto(link)
    page.locator("#id_username").fill(name)
    page.locator("#id_password1").fill(PASSWORD)
    page.locator("#id_password2").fill(PASSWORD)
    page.get_by_role("button", name="Start").click()
    expect(page.locator("header")).to_contain_text(name)
    return page


def invite(admin, role):
    admin.goto("/people/")
    admin.locator("#invite").get_by_label("Annotator").uncheck()
    admin.locator("#invite").get_by_label(role).check()
    admin.get_by_role("button", name="Make an invitation link").click()
    return admin.locator("#secret").input_value()


def label(page, keys):
    page.goto("/")
    seen = []
    for count, presses in enumerate(keys, 1):
        seen.append(page.locator("#stage .sentence").inner_text())
        # The form ignores a key pressed before anyone could have read the sentence.
        page.wait_for_selector("#form[data-ready]")
        for key in presses.split():
            page.keyboard.press(key)
        expect(page.locator("#progress-text")).to_contain_text(f"{count} answered")
    expect(page.locator("#idle")).to_contain_text("All done")
    return seen


@pytest.mark.django_db(transaction=True)
def test_from_a_file_of_reviews_to_approved_tips_and_verdicts(tmp_path, new_page):
    reviews = tmp_path / "reviews.csv"
    rows = [f"纸船,{text}[爱心],{likes}" for likes, text in enumerate(NOISE + LINES)]
    reviews.write_text("\n".join(["歌曲名,评论内容,点赞数", *rows]), encoding="gb18030")

    with Machine(tmp_path / "data", **suite_database()).serving() as server:
        admin = join(new_page(server.url), re.search(r"http://\S+/join/\S+", server.log.read_text())[0], "admin")
        curator, inspector, first, second = (
            join(new_page(server.url), invite(admin, role), f"{role} {number}")
            for number, role in enumerate(["Curator", "Inspector", "Annotator", "Annotator"])
        )

        curator.get_by_role("link", name="Submit songs").click()
        curator.locator("#id_file").set_input_files(reviews)
        expect(curator.locator("#preview")).to_contain_text("今天也来打卡")
        curator.locator("#send").click()
        curator.locator("main a[href^='/desk/']").first.click(timeout=SLOW)
        tip = curator.locator(".desk-tip:visible")
        approved = tip.locator("h2").inner_text(timeout=SLOW)
        assert approved in LINES
        expect(tip.locator("blockquote mark")).to_have_text(approved)
        curator.keyboard.press("a")
        expect(tip.locator("h2")).not_to_have_text(approved)
        rejected = tip.locator("h2").inner_text()
        curator.keyboard.press("1")
        expect(curator.locator(".desk-list ol")).not_to_contain_text(rejected)
        curator.get_by_text("Download").click()
        with curator.expect_download() as download:
            curator.get_by_role("link", name="CSV").click()
        table = list(csv.DictReader(Path(download.value.path()).read_text("utf-8-sig").splitlines()))
        assert [(row["song"], row["text"]) for row in table] == [("纸船", approved)]

        inspector.goto("/campaigns/new/")
        inspector.get_by_label("Campaign name").fill("First round")
        inspector.get_by_label("admin").uncheck()
        inspector.locator("[name=method][value=random]").check()
        inspector.locator("[name=size]").fill("4")
        inspector.get_by_role("button", name="Start the campaign").click()
        expect(inspector.locator(".job:not([data-state=done])")).to_have_count(0, timeout=SLOW)

        seen = label(first, ["5 Enter", "5 Enter", "n", "n"])
        assert label(second, ["5 Enter", "n", "n", "n"]) == seen

        inspector.get_by_role("link", name="Agreement").click()
        # Three of four pairs agree and 3 of 8 answers are yes: (0.75 - 34/64) / (1 - 34/64).
        expect(inspector.locator("#kappa")).to_contain_text("0.47")
        inspector.goto("/")
        expect(inspector.locator("#bench .sentence")).to_have_text(seen[1])
        expect(inspector.locator("#bench")).to_contain_text("Annotator 2")
        inspector.wait_for_selector("#form[data-ready]")
        inspector.keyboard.press("n")
        expect(inspector.locator("#bench")).to_contain_text("Nothing is waiting")

        admin.goto("/jobs/?state=failed")
        expect(admin.locator(".job")).to_have_count(0)
