import shutil

import pytest
from django.test import Client
from hypothesis import settings as hypothesis_settings
from playwright.sync_api import sync_playwright

from tests.factories import make_person
from workspace.attempts import run_here
from workspace.models import Job

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.fixture
def client_for(db):
    """client_for(person) or client_for("curator", ...): a signed-in test client, with the person as `.person`."""

    def sign_in(*who):
        client = Client()
        client.person = make_person(*who) if not who or isinstance(who[0], str) else who[0]
        client.force_login(client.person)
        return client

    return sign_in


@pytest.fixture
def run_jobs(db):
    """run_jobs() or run_jobs("corpus.cut", ...): do the waiting jobs here, and fail the test if one fails."""

    def run(*kinds, may_fail=False):
        wanted = Job.objects.filter(kind__in=kinds) if kinds else Job.objects.all()
        run_here(wanted)
        assert may_fail or [job.error_message for job in wanted.filter(state=Job.State.FAILED)] == []

    return run


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        # The system's Chromium if there is one, otherwise the one that `make test` has Playwright install.
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield chromium
        chromium.close()


@pytest.fixture
def new_page(browser):
    """new_page(base_url, **context_options). A script error or a blocked inline style or script fails the test."""
    contexts, faults = [], []

    def open_page(base_url, **options):
        contexts.append(browser.new_context(base_url=base_url, **{"locale": "en"} | options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page_for(live_server, client_for, new_page):
    """page_for(person or role names, **context_options): a signed-in browser page, with the person as `.person`."""

    def sign_in(*who, **options):
        client = client_for(*who)
        page = new_page(live_server.url, **options)
        session = {"name": "sessionid", "value": client.cookies["sessionid"].value, "url": live_server.url}
        page.context.add_cookies([session])
        page.person = client.person
        return page

    return sign_in
