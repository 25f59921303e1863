"""The examples of /docs run, and teach, on a model that is not the demo."""

from playwright.sync_api import expect


def answers_to_examples(service):
    answers = {}
    for path, verbs in service.get("/openapi.json").json()["paths"].items():
        for verb, operation in verbs.items():
            given = {each["name"]: each["example"] for each in operation.get("parameters", []) if "example" in each}
            bodies = operation.get("requestBody", {}).get("content", {}).get("application/json", {}).get("examples", {})
            body = next((example["value"] for example in bodies.values()), None)
            answers[path] = service.request(verb, path, params=given, json=body)
    return answers


def test_every_example_runs_and_finds_something(small_models):
    answers = answers_to_examples(small_models)
    for path in ("/keywords", "/shifts"):  # this model's one document has no other to be set against
        assert "none is left to compare" in answers.pop(path).json()["detail"]
    for path, answer in answers.items():
        assert answer.is_success, (path, answer.text)
        assert "never seen" not in answer.text, path
    findings = {"/hypernyms": "results", "/hyponyms": "results", "/order-pair": "evidence", "/taxonomy": "edges"}
    findings |= {"/similar": "neighbours", "/infer": "clues", "/similarity": "shared_contexts", "/words": "words"}
    for path, field in findings.items():
        assert answers[path].json()[field], path


def test_behind_a_token_the_examples_fit_the_model_once_it_is_given(page, serve, build):
    service = serve(build("private words stay private").path, WORDCOMPANY_TOKEN="clé")
    for headers in ({}, {"Authorization": "Bearer wrong"}):
        assert '"private"' not in service.get("/openapi.json", headers=headers).text
    page.goto(f"{service.base_url}/docs")
    page.get_by_role("button", name="Authorize", exact=True).click()
    page.locator(".auth-container input").fill("clé")
    with page.expect_event("load"):
        page.get_by_role("button", name="Apply credentials").click()
    page.locator('[data-path="/similar"]').click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("private")
    expect(page.locator(".btn.authorize.locked")).to_be_visible()
    assert '"private"' not in service.get("/openapi.json").text

    service.headers = {"Authorization": "Bearer clé".encode()}
    answers = answers_to_examples(service).items()
    refused = {path for path, answer in answers if not answer.is_success and "--examples all" not in answer.text}
    assert refused == {"/antonyms", "/antonymy"}  # a model without patterns answers these for no word
