"""Whatever is sent, the reply is one that the OpenAPI document describes, and never a 5xx."""

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from tests.catanbot.hosting.server.serving import HOUSE, OPEN, OPERATOR, refusal, served

CHECKS = [not_a_server_error, status_code_conformance, response_schema_conformance]


@pytest.mark.slow
@pytest.mark.long
def test_a_seeded_run_of_schemathesis(tmp_path):
    with served(tmp_path) as api:
        schema = schemathesis.openapi.from_dict(api.get("/openapi.json").json())
        live, ended = api.table(OPEN, HOUSE), api.table(HOUSE, HOUSE, max_turns=8)
        ended.ending()
        statuses = set()
        for operation in (found.ok() for found in schema.get_all_operations()):
            # These would wait for as long as a game lasts.
            table = ended if operation.path.endswith(("/events", "/record")) else live
            strategies = (operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode)

            @given(next(strategies) | next(strategies) if operation.body else next(strategies))
            @settings(
                max_examples=12 if operation.body else 4,
                derandomize=True,
                deadline=None,
                phases=[Phase.generate],
                suppress_health_check=list(HealthCheck),
            )
            def answers_as_described(table, case):
                if "{game_id}" in case.path and case.method != "DELETE":
                    case.path_parameters["game_id"] = table.id
                case.headers.pop("Authorization", None)
                case.query.pop("wait", None)
                is_operators = case.operation.definition.raw.get("security") == [{"operator": []}]
                headers = OPERATOR if is_operators else table.headers(0 if table is live else None)
                reply = case.call(base_url=api.url, headers=headers, proxies={"no_proxy": "127.0.0.1"})
                case.validate_response(reply, checks=CHECKS)
                statuses.add(reply.status_code)

            answers_as_described(table)
    assert statuses >= {200, 201, 400, 404, 409, 422}


def test_the_document_needs_no_other_host(api):
    assert "://" not in api.get("/openapi.json").text


@pytest.mark.parametrize(
    "body",
    [b"", b"{", b"null", b"[" * 50_000, b'{"text": "\xff"}', rb'{"text": "\ud800"}', b'{"text": 1e999}', b'{"\0": 1}'],
    ids=lambda body: repr(body[:20]),
)
def test_a_malformed_body(api, body):
    reply = api.post("/bots", content=body, headers={"Content-Type": "application/json"})
    assert refusal(reply) == (400, "bad_request")


@pytest.mark.slow
def test_a_body_may_start_with_a_byte_order_mark(api):
    reply = api.post("/bots", content='{"text": "1"}'.encode("utf-8-sig"), headers={"Content-Type": "application/json"})
    assert reply.json()["hash"] == api.post("/bots", json={"text": "1"}).json()["hash"]


@pytest.mark.parametrize("kind", ["text/plain", "application/x-www-form-urlencoded", "multipart/form-data", ";"])
def test_a_content_type_that_needs_no_preflight_is_refused(api, kind):
    reply = api.post("/bots", content=b'{"text": "score: 1"}', headers={"Content-Type": kind})
    assert refusal(reply) == (415, "not_json")


@pytest.mark.parametrize("word", ["%00", "%ff", "%ed%a0%80", "' OR 1=1 --", "%0d%0aX: y", "a" * 5000], ids=len)
def test_an_odd_id_is_only_text(api, word):
    assert [refusal(api.get(f"/{kind}/{word}", headers=OPERATOR)) for kind in ("games", "bots")] == [
        (404, "not_found")
    ] * 2


@pytest.mark.parametrize("query", ["wait=nan", "wait=inf", "wait=61", "view=perhaps", "wait=1e999", "wait=%ff"])
def test_an_odd_query(api, query):
    table = api.table(OPEN, OPEN)
    assert refusal(api.get(f"/games/{table.id}/pending?{query}", headers=table.headers(0))) == (400, "bad_request")


def test_the_frameworks_own_errors_have_the_same_shape(api):
    assert refusal(api.get("/nothing")) == (404, "not_found")
    assert refusal(api.delete("/health")) == (405, "method_not_allowed")
    table = api.table(OPEN, OPEN)
    assert refusal(api.get(f"/games/{table.id}/view", headers={b"Authorization": b"Bearer \xff"}))[0] == 401


@pytest.mark.parametrize("text", [r"\ud800", r"1 # \uD83C!", r"\ud83c\udfb2 \udfb2", r"\\\ud800"])
def test_a_lone_surrogate_is_called_that(api, text):
    reply = api.post("/bots", content=f'{{"text": "{text}"}}', headers={"Content-Type": "application/json"})
    assert "a lone surrogate" in reply.json()["message"]


def test_a_body_that_is_cut_short_is_not_blamed_on_a_whole_character(api):
    reply = api.post("/bots", content=rb'{"text": "\ud83c\udfb2 \\ud800', headers={"Content-Type": "application/json"})
    assert "truncated" in reply.json()["message"]


def test_head_is_get_without_a_body_and_nothing_may_be_cached(api):
    game = f"/games/{api.table(OPEN, OPEN).id}"
    for path, status in {"/health": 200, game: 200, f"{game}/events": 200, f"{game}/view": 401, "/none": 404}.items():
        reply = api.head(path)
        assert (reply.status_code, reply.content, reply.headers["cache-control"]) == (status, b"", "no-store")
    assert api.head(game).headers["content-length"] == str(len(api.get(game).content))


@pytest.mark.parametrize("authorization", ["Bearer", "Basic dXNlcjpwYXNz"])
def test_a_request_without_a_bearer_token_is_a_spectators(api, authorization):
    game, headers = f"/games/{api.table(OPEN, OPEN).id}", {"Authorization": authorization}
    assert api.get(f"{game}/log", headers=headers).status_code == 200
    assert refusal(api.get(f"{game}/view", headers=headers)) == (401, "no_token")
