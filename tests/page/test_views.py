"""What each view of the explorer shows and saves."""

import csv
import io
import json
import re
from urllib.parse import parse_qsl, quote

from playwright.sync_api import expect


def rows_of(saved):
    assert saved.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(saved.decode("utf-8-sig"))))


def test_search_by_keyboard_follow_a_link_and_come_back_to_the_same_place(page, visit, card, http):
    visit(http, "/")
    starters = page.locator(".chips a").all_inner_texts()
    assert len(starters) > 10
    assert not re.search(r"\d", "".join(starters))
    page.get_by_label("Word", exact=True).press_sequentially("ca")
    expect(page.locator("datalist option").first).to_have_attribute("value", re.compile("^ca"))
    page.keyboard.type("ts\n")
    expect(page.locator("main")).to_contain_text("“cats” opened “cat”")
    expect(card("Map").locator(".map a")).to_have_count(25)
    broader = card("Broader and narrower").get_by_role("link", name="animal", exact=True)
    broader.scroll_into_view_if_needed()
    scrolled = page.evaluate("scrollY")
    broader.press("Enter")
    expect(page.locator("h1")).to_have_text("animal")
    assert page.url.endswith("?word=animal")
    assert page.evaluate("scrollY") == 0 < scrolled
    page.go_back()
    expect(page.locator("h1")).to_have_text("cat")
    assert page.evaluate("scrollY") == scrolled


def test_the_meaning_leads_and_the_formula_is_a_click_away(page, visit, card, http):
    visit(http, "/?word=with")
    expect(card("Semantic content")).to_contain_text("Very general")
    visit(http, "/?word=beverage")
    assert not re.search(r"\b(nats|ppmi|cosine|logdice|row)\b", page.locator("main").inner_text(), re.IGNORECASE)
    card("Semantic content").get_by_text("How it is worked out").click()
    divergence = http.get("/content?word=beverage").json()["kl_divergence"]
    expect(page.get_by_text(f"{divergence:.2f} nats")).to_be_visible()


def test_a_missing_word_says_why_and_what_to_do(page, visit, card, small_models):
    visit(small_models, "/?word=harbourr")
    expect(page.get_by_role("alert")).to_contain_text(re.compile("never seen.*build a model"))
    page.get_by_role("link", name="harbour").click()
    expect(card("Top contexts")).to_contain_text("eagle")


def test_a_verdict_is_worded_by_its_strength(page, visit, card, http):
    visit(http, "/?view=pair&word1=beer&word2=beverage")
    expect(card("Evidence")).to_contain_text("Y such as X")
    page.get_by_text("Each measure’s verdict").click()
    expect(page.get_by_role("row", name="self_information")).to_contain_text("disagrees")
    order = http.post("/order-pair", json={"word1": "beer", "word2": "beverage"}).json()
    for chance, wording in ((0.95, "beer is a kind"), (0.6, "beer may be a kind"), (0.05, "No good sign")):
        answer = order | {"score": chance, "is_a_probability": chance, "confidence": 1, "note": "a note of the API"}
        answer["calibrated"] = True
        page.route("**/order-pair*", lambda route, _, answer=answer: route.fulfill(json=answer))
        page.get_by_role("button", name="Compare").click()
        expect(card("Which is more general?")).to_contain_text(re.compile(f"{wording}.*A note of the API"))


def test_a_pasted_list_is_arranged_whatever_else_it_holds(page, visit, card, small_models):
    unknown = [f"qq{letter}" for letter in "abcdef"]
    visit(small_models, "/?view=terms")
    page.get_by_role("textbox").fill("\n".join(['"Eagles"', "birdd\t“café”", "x" * 300, *unknown]))
    page.get_by_role("button", name="Arrange").click()
    page.get_by_text("8 terms could not be placed").click()
    page.get_by_role("listitem").filter(has_text="birdd").get_by_role("link", name="bird", exact=True).click()
    expect(card("Hierarchy").locator("ul ul li")).to_contain_text("Eagles")
    expect(card("Hierarchy")).to_contain_text("café")
    expect(page.get_by_role("textbox")).to_have_value(re.compile("^Eagles\nbird\ncafé\n"))
    visit(small_models, "/?view=terms&threshold=x#eagle%2Cbird%2C%E0%A4%")
    expect(card("Hierarchy").locator("ul ul li")).to_contain_text("eagle")


def test_downloads_hold_what_is_shown_under_names_that_differ(visit, card, save, small_models):
    visit(small_models, "/?view=pair&word1=eagle&word2=fish")
    contexts = card("Distinguishing contexts")
    files = dict(map(save, contexts.get_by_role("button", name=".csv").all()))
    assert list(files) == ["coast-eagle-fish-more-with-eagle.csv", "coast-eagle-fish-more-with-fish.csv"]
    for table, saved in zip(contexts.locator("table").all(), files.values(), strict=True):
        shown = [row.split("\t") for row in table.locator("tr").all_inner_texts()]
        assert [(row[0], row[2]) for row in rows_of(saved)] == [(row[0], row[2]) for row in shown]

    asked = {"terms": ["eagle", "bird", "café"], "threshold": 0.3}
    visit(small_models, f"/?model=hills&view=terms&threshold=0.3#{quote(','.join(asked['terms']))}")
    (name, table), (_, turtle), (_, whole) = map(save, card("Hierarchy").get_by_role("button").all())
    assert re.fullmatch(r"hills-taxonomy-\w+-3-terms-0.3.csv", name)
    assert "café" in [row[0] for row in rows_of(table)]
    assert table == small_models.post("/taxonomy?model=hills&format=csv", json=asked).content
    assert turtle == small_models.post("/taxonomy?model=hills&format=turtle", json=asked).content
    assert json.loads(whole) == small_models.post("/taxonomy?model=hills", json=asked).json()


def test_the_model_the_pair_and_what_was_typed_are_kept(page, visit, card, small_models):
    visit(small_models, "/?view=terms")
    page.get_by_role("textbox").fill("not yet sent")
    page.emulate_media(color_scheme="dark")
    page.get_by_label("Model").press("ArrowDown")
    expect(page.get_by_role("link", name="Corpus")).to_have_attribute("href", "?model=hills&view=corpus")
    expect(page.locator("main")).to_have_attribute("aria-busy", "false")
    expect(page.get_by_label("Model")).to_be_focused()
    page.get_by_role("link", name="wordcompany").click()
    expect(page.locator("h1")).to_contain_text("company it keeps")
    expect(page.get_by_label("Model")).to_have_value("hills")
    page.get_by_role("link", name="Terms", exact=True).click()
    expect(page.get_by_role("textbox")).to_have_value("not yet sent")

    visit(small_models, "/?view=compare&model1=hills&model2=coast&word=eagle")
    page.get_by_role("link", name="Corpus", exact=True).click()
    expect(card("Zipf plot")).to_be_visible()
    page.get_by_role("link", name="Compare").click()
    expect(card("hills")).to_contain_text("glacier")
    page.get_by_role("link", name="Compare").click()
    expect(page.locator("h1")).to_have_text("hills and coast")


def test_a_link_in_a_corpus_card_opens_that_corpus(page, visit, card, small_models):
    visit(small_models, "/?view=compare&word=eagle")
    card("hills").get_by_role("link", name="glacier").last.click()
    expect(page.locator("h1")).to_have_text("glacier")
    expect(page.get_by_label("Model")).to_have_value("hills")


def test_every_view_fits_a_phone_in_the_dark(page, visit, small_models):
    page.set_viewport_size({"width": 360, "height": 700})
    page.emulate_media(color_scheme="dark")
    views = ["", "word=eagle", "word1=eagle&word2=bird", "view=terms", "view=corpus", "view=lines&word=eagle"]
    for view in [*views, "view=compare", "view=compare&word=eagle"]:
        visit(small_models, f"/?{view}")
        expect(page.locator("h1")).to_be_visible()
        expect(page.get_by_role("alert")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, view
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 24, 27)")


def test_every_count_opens_to_as_many_lines(page, visit, card, small_models):
    links = {}
    for view in ("word=eagle", "word1=eagle&word2=bird", "view=terms#eagle,bird,animal"):
        visit(small_models, f"/?{view}")
        links |= {each.get_attribute("href"): each.inner_text() for each in page.locator("a.count").all()}
    asked = {href: dict(parse_qsl(href.removeprefix("?view=lines&"))) for href in links}
    assert {"context", "relation", "hypernym"} <= {name for query in asked.values() for name in query}
    for href, label in links.items():
        assert small_models.get("/examples", params=asked[href]).json()["total"] == int(label.split()[0]), href


def test_lines_are_quoted_in_pages_or_the_page_says_how_to_get_them(page, visit, card, save, small_models):
    visit(small_models, "/?word=harbour")
    card("Top contexts").get_by_role("row", name="eagle").get_by_role("link", name="60").click()
    lines = card("Sentences").get_by_role("listitem")
    expect(lines).to_have_count(50)
    assert lines.first.inner_text().split("\n")[0] == "The eagle hunts over the harbour."
    expect(lines.first.locator("mark")).to_have_text("eagle")
    page.get_by_role("link", name="Next").click()
    expect(lines).to_have_count(10)
    name, saved = save(card("Sentences").get_by_role("button", name=".csv"))
    assert name == "coast-harbour-eagle-lines.csv"
    assert rows_of(saved)[1:] == [["The eagle hunts over the ", "harbour", ".", "coast.txt", ""]] * 60
    visit(small_models, "/?model=hills&view=lines&word=glacier")
    expect(page.locator("main")).to_contain_text(re.compile("60 times.*--examples all"))


def test_terms_starts_from_the_key_terms_and_takes_a_threshold(page, visit, card, save, small_models):
    visit(small_models, "/?view=terms")
    terms = [each["term"] for each in small_models.get("/terms").json()["results"]]
    assert [row[0] for row in rows_of(save(card("Key terms").get_by_role("button", name=".csv"))[1])[1:]] == terms
    links = card("Hierarchy").locator("ul ul li")
    expect(links).to_have_count(len(small_models.post("/taxonomy", json={"k": 100}).json()["edges"]))
    expect(card("Hierarchy")).to_contain_text("sea birds")
    page.get_by_label("Score that a link needs").select_option("0.9")
    page.get_by_role("button", name="Arrange").click()
    expect(card("Hierarchy")).to_contain_text(re.compile(r"of (90%|0\.90) or more"))


def test_a_word_that_one_corpus_lacks_is_a_finding(visit, card, small_models):
    visit(small_models, "/?view=compare&word=glacier")
    expect(card("How often")).to_contain_text("Only in hills")
    expect(card("coast")).to_contain_text("never seen")


def test_a_form_says_which_reading_it_opened_and_endings_have_a_key(page, visit, small_models):
    visit(small_models, "/?model=tagged&word=Hunt")
    expect(page.get_by_text("_n noun")).to_be_visible()
    page.get_by_text("“Hunt” opened “hunt_n”").get_by_role("link", name="hunt_v").click()
    expect(page.locator("h1")).to_have_text("hunt_v")
