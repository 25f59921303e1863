import csv
import io
import json
import os
import re
import subprocess
import sys
from http import HTTPStatus

import pytest
import rdflib
from prometheus_client.parser import text_string_to_metric_families
from rdflib.namespace import SKOS

from wordcompany import Client, ServiceError, limits
from wordcompany.app.formats import WRITERS
from wordcompany.declaration import QUERIES


def test_every_route_has_a_schema_and_an_example_that_runs(http):
    paths = http.get("/openapi.json").json()["paths"]
    for query in QUERIES.values():
        operation = paths[query.path][query.verb.lower()]
        assert "$ref" in operation["responses"]["200"]["content"]["application/json"]["schema"]
        example = {each["name"]: each["example"] for each in operation["parameters"] if "example" in each}
        body = (
            query.verb == "POST"
            and operation["requestBody"]["content"]["application/json"]["examples"]["example"]["value"]
        )
        reply = http.request(query.verb, query.path, params=example, json=body or None)
        assert reply.status_code == 200 or "--examples all" in reply.json()["detail"]  # the demo lacks the whole text


def test_docs_load_nothing_from_elsewhere(http):
    links = re.findall(r'(?:src|href)="([^"]+)"', http.get("/docs").text)
    assert len(links) == 4
    assert all(link.startswith("static/") and http.get(link).is_success for link in links)


@pytest.mark.parametrize(
    ("request_", "status", "cause"),
    [
        ({"url": "/similar?word=and/qzxq"}, 404, "never seen"),
        ({"url": "/similar?word=cat&k=10001"}, 422, "k: "),
        ({"url": "/similar?word=" + "x" * 257}, 422, "256"),
        ({"url": "/vector?word=cat&top=10001"}, 422, "top: "),
        ({"url": "/similar?word=cat&colour=red"}, 422, "colour"),
        ({"url": "/similar?word=cat&format=turtle"}, 422, "format"),
        ({"url": "/order-pair"}, 405, "Not Allowed"),
        ({"url": "/order-pair", "content": b"{"}, 422, "not JSON"),
        ({"url": "/order-pair", "json": dict.fromkeys(range(1000))}, 422, "1,000 parameters"),
        ({"url": "/order-pair", "content": b"[]"}, 422, "JSON object"),
        ({"url": "/similar"}, 422, "word"),
        ({"url": "/similar?word=cat&model=other"}, 422, "demo"),
        ({"url": "/nowhere"}, 404, "Not Found"),
        ({"url": "/content/batch", "json": {"words": ["a"] * 10_001}}, 422, "10000"),
        ({"url": "/similar/batch", "json": {"words": ["a"] * 200, "k": 10_000}}, 422, "limit"),
        ({"url": "/order-pair", "content": b'{"word1": "\\ud800", "word2": "a"}'}, 422, "word1"),
        ({"url": "/order-pair", "content": b"[" * 100_000}, 400, "body"),
        ({"url": "/order-pair", "content": b" " * (limits.MAX_BODY_BYTES + 1)}, 413, "4 MiB"),
        ({"url": "/order-pair", "content": [b" " * limits.MAX_BODY_BYTES, b"{}"]}, 413, "4 MiB"),
    ],
)
def test_errors_are_problem_documents(http, request_, status, cause):
    response = http.request(
        "POST" if len(request_) > 1 else "GET", headers={"Content-Type": "application/json"}, **request_
    )
    assert (response.status_code, response.headers["content-type"]) == (status, "application/problem+json")
    assert cause in response.json()["detail"]
    assert response.json()["title"] == HTTPStatus(status).phrase


def test_lists_answer_in_csv_that_holds_no_formula(serve, build):
    http = serve(build("=cmd() a b\n@é a b\n", tokens="whitespace").path)
    assert http.get("/similar?word=a").headers["content-type"] == "application/json"
    for response in (
        http.get("/similar?word=a&format=csv"),
        http.get("/similar?word=a", headers={"Accept": "text/csv"}),
    ):
        rows = list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))
        assert {row["word"] for row in rows} == {"'=cmd()", "'@é", "b"}
    batch = http.post("/similar/batch?format=csv", json={"words": ["=cmd()", "zz"], "k": 1}).content.decode("utf-8-sig")
    assert [(row["word"], bool(row["error"])) for row in csv.DictReader(io.StringIO(batch))] == [
        ("'=cmd()", False),
        ("", True),
    ]


@pytest.mark.parametrize("chosen", ["json", "csv"])
def test_a_batch_that_is_written_in_parts_is_the_same_document(http, demo, chosen):
    accented = next(word for word in demo if not word.isascii())
    words = ["zzzzzz"] * 260 + list(demo.index_to_key[500:750]) + [accented]
    response = http.post("/content/batch", params={"format": chosen}, json={"words": words, "top": 1})
    assert response.content == WRITERS[chosen].write(demo.content_batch(words, top=1))


def test_a_lookup_that_turns_out_costly_is_answered_all_the_same(http, demo):
    answer = http.get("/similar?word=king&word=woman&minus=man&k=1&k=3&space=sparse")
    assert answer.text == demo.most_similar(["king", "woman"], ["man"], 3, space="sparse").model_dump_json()


def test_a_taxonomy_in_skos(http):
    turtle = http.post("/taxonomy?format=turtle", json={"terms": ["Cats", "animal", "county"]}).text
    graph = rdflib.Graph().parse(data=turtle, format="turtle")
    [(narrower, broader)] = graph.subject_objects(SKOS.broader)
    assert [str(graph.value(concept, SKOS.prefLabel)) for concept in (narrower, broader)] == ["Cats", "animal"]


def test_cors_is_off_unless_origins_are_named(http, serve):
    origin = {"Origin": "https://example.org"}
    assert "access-control-allow-origin" not in http.get("/model", headers=origin).headers
    opened = serve("--cors-origins", "https://example.org")
    assert opened.get("/model", headers=origin).headers["access-control-allow-origin"] == "https://example.org"
    assert "access-control-allow-origin" not in opened.get("/model", headers={"Origin": "https://example.com"}).headers


def test_a_token_guards_everything_about_the_model(serve, build):
    http = serve(
        "--root-path",
        "/m",
        program=("uvicorn", "wordcompany.app.main:app"),
        WORDCOMPANY_MODEL=str(build("private words").path),
        WORDCOMPANY_TOKEN="secret",
    )
    with Client(str(http.base_url), token="secret") as client:
        assert len(client) == 2
    assert [http.get(path).status_code for path in ("/model", "/metrics", "/health", "/")] == [401, 401, 200, 200]
    assert [http.get(f"{http.base_url}/{path}").status_code for path in ("/model", "/health")] == [401, 200]
    assert '"private"' not in http.get("/openapi.json").text
    with Client(str(http.base_url), token="wrong") as client, pytest.raises(ServiceError, match="token"):
        client.info()


def test_metrics_and_logs_cover_all_workers(serve, wait_for):
    http = serve("--workers", 2)
    wait_for(lambda: http.log.read_text().count("startup complete") == 2)
    for _ in range(30):
        http.get("/content?word=secretword", headers={"Connection": "close"})

    def counted():
        samples = [
            sample for family in text_string_to_metric_families(http.get("/metrics").text) for sample in family.samples
        ]
        return sum(s.value for s in samples if s.labels == {"route": "/content", "status": "404"})

    assert wait_for(lambda: counted() == 30)
    events = [json.loads(line) for line in http.log.read_text().splitlines()]
    assert any(event.get("route") == "/content" for event in events)
    assert "secretword" not in http.log.read_text()


def test_several_models_and_their_differences(serve, build, topical_text):
    shifted = topical_text(seed=2).replace("t0w0 ", "swap ").replace("t1w0 ", "t0w0 ").replace("swap ", "t1w0 ")
    paths = [build(text).path for text in (topical_text(6000), topical_text(seed=1), shifted)]
    http, (whole, half, other) = serve(*paths), (path.stem for path in paths)
    assert [model["name"] for model in http.get("/models").json()["models"]] == [whole, half, other]
    assert http.get("/model", params={"model": half}).json()["corpus"]["tokens"] == 30_000
    alike = http.get("/compare/words").json()
    assert alike["median_difference"] == 0
    assert alike["words"][0]["difference"] < 0.05
    assert {each["word"] for each in http.get("/compare/words", params={"model2": other, "k": 2}).json()["words"]} == {
        "t0w0",
        "t1w0",
    }
    usages = http.get("/compare", params={"word": "t0w0", "model2": other}).json()["usages"]
    assert [usage["contexts"][0]["context"][:2] for usage in usages] == ["t0", "t1"]


def test_schemathesis_finds_no_failure_and_no_answer_outside_the_schema(http, tmp_path):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    command = [os.path.join(os.path.dirname(sys.executable), "schemathesis"), "run", f"{http.base_url}/openapi.json"]
    options = [
        "--url",
        str(http.base_url),
        "--checks",
        checks,
        "--seed",
        "0",
        "--max-examples",
        "10",
        "--phases",
        "examples,fuzzing",
    ]
    done = subprocess.run(command + options, capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 0, done.stdout[-4000:]


def test_a_bare_list_as_the_body_is_told_what_to_send(http):
    response = http.post("/taxonomy", json=["cat", "animal"])
    assert response.status_code == 422
    assert "a JSON object that names its parameters" in response.json()["detail"]
