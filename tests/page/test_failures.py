"""The explorer when its service fails, asks for a token, or changes its model."""

import shutil

from playwright.sync_api import expect


def test_a_service_that_stops_hangs_or_fails_leaves_a_way_on(page, visit, card, small_models):
    visit(small_models, "/?word=eagle")
    # Time limits are a hundredth as long, while the service hangs.
    page.evaluate("""() => {
        const timeout = AbortSignal.timeout;
        AbortSignal.timeout = (time) => timeout.call(AbortSignal, window.hurried ? time / 100 : time);
    }""")
    held = []
    failures = {
        "cannot be reached": lambda route: route.abort(),
        "took too long": lambda route: held.append(route),
        "Check that it is running": lambda route: route.fulfill(status=502, body="<h1>Bad Gateway</h1>"),
    }
    for message, fail in failures.items():
        page.evaluate("hurried => window.hurried = hurried", message == "took too long")
        page.route("**/models?*", fail)
        card("Top contexts").get_by_role("link", name="hunt", exact=True).click()
        expect(page.get_by_role("alert")).to_contain_text(message)
        expect(page.get_by_label("Word", exact=True)).to_have_value("hunt")
        page.evaluate("window.hurried = false")
        while held:
            held.pop().abort()
        page.unroute("**/models?*")
        page.get_by_role("button", name="Retry").click()
        expect(page.locator("h1")).to_have_text("hunt")
        page.go_back()
        expect(page.locator("h1")).to_have_text("eagle")


def test_one_card_or_download_fails_alone_and_can_be_retried(page, visit, card, save, small_models):
    page.route("**/map?*", lambda route: route.abort(), times=1)
    visit(small_models, "/?word=eagle")
    expect(card("Top contexts")).to_contain_text("harbour")
    card("Map").get_by_role("button", name="Retry").click()
    expect(card("Map")).to_contain_text("eagle")

    visit(small_models, "/?view=terms#eagle,bird")
    page.route("**/taxonomy?*", lambda route: route.abort(), times=1)
    page.get_by_role("button", name=".ttl").click()
    expect(card("Hierarchy").get_by_role("alert")).to_contain_text("cannot be reached")
    assert b"skos:broader" in save(page.get_by_role("button", name="Retry"))[1]


def test_a_link_to_a_model_that_is_gone_says_so(page, visit, small_models):
    visit(small_models, "/?model=gone&word=eagle")
    expect(page.get_by_role("status")).to_contain_text("no model called “gone”, so you see “coast”")
    expect(page.locator("h1")).to_have_text("eagle")


def test_behind_a_token_words_stay_text_and_a_new_model_is_noticed(page, visit, card, save, serve, build):
    markup = "<b>bold</b>"
    old, new = (build(f"{markup} =1+1 a b {word}", tokens="whitespace", examples=1).path for word in ("one", "two c"))
    service = serve(old, WORDCOMPANY_TOKEN="clé-秘密", WORDCOMPANY_RELOAD_SECONDS="0.1")
    visit(service, "/?word=a")
    page.get_by_label("Token").press_sequentially("wrong\n")
    expect(page.get_by_role("alert")).to_contain_text("not accepted")
    page.get_by_label("Token").press_sequentially("clé-秘密\n")
    for name in ("Neighbours", "Map"):
        expect(card(name)).to_contain_text(markup)
    expect(page.locator("main b")).to_have_count(0)
    expect(page.locator("main")).to_contain_text("Thin evidence")
    assert b'"\'=1+1"' in save(card("Neighbours").get_by_role("button", name=".csv"))[1]

    page.get_by_label("Word", exact=True).fill("half typed")
    shutil.copy(new, old)
    expect(page.get_by_role("status")).to_contain_text("new model")
    expect(card("Neighbours")).to_contain_text("two")
    expect(page.get_by_label("Word", exact=True)).to_have_value("half typed")
    expect(page.get_by_label("Word", exact=True)).to_be_focused()

    service.process.terminate()
    service.process.wait()
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
