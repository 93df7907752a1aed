import pytest
from django.db import transaction
from django.test import Client

from tests.tipsmith.team import ADDRESSES, ANYONE, SIGNED_IN, Team, all_addresses
from workspace.models import AuditEntry

MARKUP = '"><b id=x>'


def test_the_walk_knows_every_address():
    assert sorted(all_addresses()) == sorted(ADDRESSES)


def outcome(client, method, url):
    """Whether the request got in. Whatever it changed is rolled back."""
    with transaction.atomic():
        response = getattr(client, method)(url)
        transaction.set_rollback(True)
    assert response.status_code < 500, url
    if response.status_code == 405:
        return None
    return response.status_code not in (403, 404) and not response.get("Location", "").startswith("/sign-in/?next=")


@pytest.mark.django_db
def test_each_address_admits_its_roles_and_nobody_else(client_for, monkeypatch):
    # SQLite cannot be copied from inside this test's transaction.
    monkeypatch.setattr("workspace.views.backups.back_up", lambda path: path.touch())
    team, wrong = Team(), []
    for name, (allowed, *_) in ADDRESSES.items():
        for role, person in [*team.people.items(), ("stranger", None)]:
            client = client_for(person) if person else Client()
            outcomes = {outcome(client, method, team.url(name)) for method in ("get", "post")} - {None}
            may = allowed == ANYONE or (person is not None and (allowed == SIGNED_IN or role in allowed))
            if (True in outcomes) != may:
                wrong.append((name, role))
    assert wrong == []


@pytest.mark.django_db
def test_no_address_takes_a_post_without_its_csrf_token():
    team = Team()
    client = Client(enforce_csrf_checks=True)
    for name in ADDRESSES:
        client.force_login(team.someone_for(name))
        assert client.post(team.url(name)).status_code == 403, name


@pytest.mark.django_db
def test_what_people_type_stays_text_and_no_page_changes_anything_or_relaxes_the_policy(client_for):
    team, escaped = Team(MARKUP), 0
    entries = AuditEntry.objects.count()
    for name in ADDRESSES:
        response = client_for(team.someone_for(name)).get(team.url(name), follow=True)
        assert "default-src 'self'" in response["Content-Security-Policy"]
        assert "unsafe" not in response["Content-Security-Policy"]
        if response["Content-Type"].startswith("text/html"):
            assert "<b id=x>" not in response.text, name
            escaped += response.text.count("&lt;b id=x&gt;") > 1
    assert escaped > 20
    assert AuditEntry.objects.count() == entries


@pytest.mark.django_db
@pytest.mark.parametrize("rubbish", ["\0", "²", "-1", "9" * 30, "'%_\\"])
def test_rubbish_in_an_address_never_breaks_a_page(client_for, rubbish):
    team = Team()
    names = "page q song campaign state genre like impression likes fit tip last annotator criterion method shelf top"
    for name in ADDRESSES:
        client, path = client_for(team.someone_for(name)), team.url(name).partition("?")[0]
        assert client.get(path, dict.fromkeys(names.split(), rubbish)).status_code < 500, name
