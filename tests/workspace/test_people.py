import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from tests.factories import PASSWORD, make_person
from workspace import people
from workspace.errors import Refusal
from workspace.models import AuditEntry, Invitation, Person, Token

pytestmark = pytest.mark.django_db
NEW_PASSWORD = "another long password"


def link_in(response):
    return re.search(r'value="http://testserver(/join/[^"]+)"', response.text)[1]


def join(link, name):
    return Client().post(link, {"username": name, "password1": PASSWORD, "password2": PASSWORD})


def sign_in(name, password):
    return Client().post("/sign-in/", {"username": name, "password": password})


def test_an_invitation_gives_its_roles_and_works_once(client_for):
    link = link_in(client_for("admin").post("/people/", {"roles": ["annotator", "curator"]}))
    assert join(link, "小林").status_code == 302
    assert Person.objects.get(username="小林").roles == ["annotator", "curator"]
    assert "has been used or has expired" in join(link, "second").text
    assert not Person.objects.filter(username="second").exists()


def test_an_expired_invitation_is_refused():
    secret = people.invite(["annotator"], None)
    Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert join(f"/join/{secret}/", "late").status_code == 422


def test_a_name_that_differs_only_in_case_is_taken_and_the_link_survives():
    make_person(name="mei")
    link = f"/join/{people.invite(['annotator'], None)}/"
    assert "Someone already has this name" in join(link, "Mei").text
    assert join(link, "mei2").status_code == 302


def test_only_the_newest_first_admin_link_works_and_none_is_made_once_there_is_an_admin():
    stale, fresh = people.invite_first_admin(), people.invite_first_admin()
    assert join(f"/join/{stale}/", "first").status_code == 422
    assert join(f"/join/{fresh}/", "first").status_code == 302
    assert Person.objects.get().roles == ["annotator", "inspector", "curator", "admin"]
    assert people.invite_first_admin() is None


def test_secrets_are_stored_hashed():
    person = make_person("admin")
    secrets = [people.invite(["curator"], person), people.issue_token(person, "player", True, person)]
    stored = str([list(model.objects.values()) for model in (Invitation, Token, AuditEntry)])
    assert not any(secret in stored for secret in secrets)


def test_a_reset_link_sets_a_new_password_and_ends_old_sign_ins(client_for):
    forgetful = client_for("curator")
    link = link_in(client_for("admin").post(f"/people/{forgetful.person.pk}/", {"action": "reset"}))
    Client().post(link, {"new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD})
    assert forgetful.get("/songs/").status_code == 302
    assert sign_in(forgetful.person.username, PASSWORD).status_code == 200
    assert sign_in(forgetful.person.username, NEW_PASSWORD).status_code == 302


def test_deactivating_ends_sign_ins_tokens_and_links_even_after_activating_again(client_for):
    admin, leaver = make_person("admin"), client_for("curator", "admin")
    token = people.issue_token(leaver.person, "script", False, admin)
    invitation = people.invite(["admin"], leaver.person)
    assert leaver.get("/songs/").status_code == 200
    people.deactivate(leaver.person, admin)
    people.activate(leaver.person, admin)
    assert leaver.get("/songs/").status_code == 302
    assert people.token_for(token) is None
    assert join(f"/join/{invitation}/", "back door").status_code == 422


@pytest.mark.parametrize("step_down", [people.deactivate, lambda person, by: people.set_roles(person, ["curator"], by)])
def test_the_last_admin_cannot_step_down(step_down):
    admin = make_person("admin")
    with pytest.raises(Refusal, match="at least one active admin"):
        step_down(admin, admin)
    assert Person.objects.filter(is_admin=True, is_active=True).count() == 1


def test_five_wrong_passwords_lock_that_name_alone():
    make_person(name="target")
    make_person(name="colleague")
    assert [sign_in("target", "guess").status_code for _ in range(5)] == [200, 200, 200, 200, 429]
    assert sign_in("target", PASSWORD).status_code == 429
    assert sign_in("colleague", PASSWORD).status_code == 302


def test_a_script_is_told_of_an_expired_sign_in_rather_than_sent_the_sign_in_page(client):
    response = client.get("/songs/", headers={"HX-Request": "true"})
    assert (response.status_code, response.text) == (401, "Your sign-in has expired.")


def test_a_read_only_token_that_could_read_nothing_is_not_made(client_for):
    admin, curator = client_for("admin"), make_person("curator")
    refused = admin.post("/tokens/", {"name": "player", "person": admin.person.pk, "read_only": "on"})
    assert "must act as a curator" in refused.text
    admin.post("/tokens/", {"name": "player", "person": curator.pk, "read_only": "on"})
    assert [token.person for token in Token.objects.all()] == [curator]


def test_changing_a_password_does_not_undo_a_deactivation_made_meanwhile(client_for, monkeypatch):
    admin, leaver, set_password = make_person("admin"), client_for("curator"), Person.set_password

    def slowly(person, password):
        people.deactivate(leaver.person, admin)
        set_password(person, password)

    monkeypatch.setattr(Person, "set_password", slowly)
    leaver.post("/password/", {"old_password": PASSWORD, "new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD})
    leaver.person.refresh_from_db()
    assert (leaver.person.is_active, leaver.person.check_password(NEW_PASSWORD)) == (False, True)
