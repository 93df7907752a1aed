"""Schemathesis sends what the schema allows, and what it does not, to a workspace that holds real rows."""

import os
from collections import defaultdict

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.db import close_old_connections
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import content_type_conformance, not_a_server_error, response_schema_conformance

from tests.api.test_access import calls_in
from tests.api.world import Api, undone
from tipsmith.wsgi import application
from workspace.models import Person

EXAMPLES = int(os.getenv("FUZZ_EXAMPLES", "6"))
ID_FIELDS = {"sentence", "sentences", "annotators", "version"}


@pytest.fixture
def one_connection():
    """As Django's own test client does: the test's transaction must outlive each request."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def aimed(case, world):
    """Random ids would almost all be 404, so those of a call that succeeds take their place."""
    call = calls_in(world)[case.operation.definition.raw["operationId"]]
    ids = world.ids | call.ids
    case.path_parameters.update({name: ids[name] for name in case.path_parameters if name != "kind"})
    known = {"into": ids["song"], "like": world.sentence.pk, "impression": ids["impression"]}
    known |= {name: value for name, value in (call.body or {}).items() if name in ID_FIELDS}
    for values in (case.body, case.query):
        if isinstance(values, dict):
            values.update({name: known[name] for name in values if name in known})
    return case


@pytest.mark.parametrize("mode", list(schemathesis.GenerationMode), ids=lambda mode: mode.value)
def test_schemathesis_finds_no_server_error_and_no_answer_outside_the_schema(world, one_connection, mode):
    caller = world.people["annotator"]
    Person.objects.filter(pk=caller.pk).update(is_inspector=True, is_curator=True, is_admin=True)
    headers = {"Authorization": f"Bearer {Api(caller).secret}"}
    statuses = defaultdict(set)

    def fuzz(operation):
        @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(operation.as_strategy(generation_mode=mode), st.integers(0, 4))
        def run(case, stray):
            with undone():
                response = (case if stray == 4 else aimed(case, world)).call(headers=headers)
            statuses[operation.label].add(response.status_code)
            checks = [not_a_server_error, content_type_conformance, response_schema_conformance]
            case.validate_response(response, checks=checks)

        run()

    schema = schemathesis.openapi.from_wsgi("/api/v1/schema/", application)
    schema.config.generation.update(with_security_parameters=False)  # or it would spend examples on 401s
    for found in schema.get_all_operations():
        operation = found.ok()
        if mode.is_positive or operation.body or operation.query:
            fuzz(operation)

    assert not any(seen & {401, 429} for seen in statuses.values())
    if mode.is_positive:
        assert sum(min(seen) < 300 for seen in statuses.values()) > 0.8 * len(statuses)
