"""The manual's example, the schema and the reference page."""

import os
import re
import subprocess
import sys
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from django.core.management import call_command

from ranking.feed import approved_tips
from tests.api.world import Api
from tests.processes import Machine, suite_database
from tipsmith.api.schema import schema_in

MANUAL = (Path(__file__).parents[2] / "docs" / "api.md").read_text()


def test_the_manuals_example_runs_against_a_real_server_worker_and_model(transactional_db, tmp_path):
    [example] = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
    with Machine(tmp_path / "data", **suite_database()).serving() as server:
        variables = os.environ | {"TIPSMITH_URL": server.url, "TIPSMITH_TOKEN": Api("curator").secret}
        done = subprocess.run(
            [sys.executable, "-c", example], env=variables, capture_output=True, text=True, timeout=600
        )
    assert done.stderr == ""
    [tip] = approved_tips()
    assert done.stdout == f"1001 {tip.text}\n"
    assert "打卡" not in tip.text


def test_every_path_in_the_manuals_table_exists():
    table = MANUAL.partition("## Endpoints")[2].strip().partition("\n\n")[0]
    named = {f"/api/v1/{path}" for path in re.findall(r"`([^`?]+)[^`]*`", table)}
    assert len(named) > 20
    assert named - set(schema_in("en")["paths"]) == set()


def test_the_schema_is_valid_and_made_without_a_warning(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", file=tmp_path / "schema.yaml")


def test_the_schema_is_public_and_names_filters_and_roles(client):
    operation = client.get("/api/v1/schema/").json()["paths"]["/api/v1/tips/"]["get"]
    names = {parameter["name"] for parameter in operation["parameters"]}
    assert names == {"state", "song", "song_external_id", "cursor", "limit"}
    assert operation["x-roles"] == ["curator"]


def notes_in(node):
    if isinstance(node, dict):
        for key, value in node.items():
            yield from [value] if key in ("summary", "description") and isinstance(value, str) else notes_in(value)
    elif isinstance(node, list):
        for value in node:
            yield from notes_in(value)


def test_every_note_in_the_schema_has_a_chinese_version():
    assert set(notes_in(schema_in("zh-hans"))) & set(notes_in(schema_in("en"))) == set()


def test_the_reference_page_shows_every_endpoint_and_asks_no_other_host(live_server, new_page):
    page, asked = new_page(live_server.url, locale="zh-CN", viewport={"width": 375, "height": 700}), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto("/api/v1/")
    assert page.inner_text("h1") == "API 文档"
    assert page.locator("main details").count() == sum(map(len, schema_in("en")["paths"].values()))

    page.click("#decide_tip summary")
    assert all(word in page.inner_text("#decide_tip") for word in ("revision", "too_similar", "why.novelty"))
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert Axe().run(page).violations_count == 0
    assert [url for url in asked if not url.startswith(live_server.url)] == []
