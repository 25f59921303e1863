"""Nothing that the explorer shows claims more than the model has: no cut list, link, count, score or quotation."""

import csv
import io
import json
import re

from playwright.sync_api import expect


def test_page_and_api_give_one_specificity(visit, card, http):
    visit(http, "/?word=mouse")
    specificity = http.get("/content?word=mouse").json()["specificity"]
    assert specificity > 0.5
    expect(card("Semantic content")).to_contain_text(f"More specific than {specificity:.0%} of words")


def test_a_cut_list_says_how_long_it_is_and_opens(visit, card, save, http):
    visit(http, "/?word=animal")
    total = len(http.get("/hyponyms?word=animal&k=10000").json()["results"])
    narrower = card("Broader and narrower").locator(".list").last
    expect(narrower).to_contain_text(f"5 of {total}")
    narrower.get_by_role("button", name="Show").click()
    expect(narrower.locator("tbody tr")).to_have_count(min(total, 305))
    expect(narrower).to_be_focused()
    assert save(narrower.get_by_role("button", name=".csv"))[1].count(b"\n") == min(total, 305) + 1


def test_every_cut_list_opens_to_as_many_rows_as_it_says(page, visit, small_models):
    for view in ("word=bird", "word1=bird&word2=fish"):
        visit(small_models, f"/?{view}")
        opened = 0
        for each in page.locator(".list").all():
            if extent := re.search(r"(\d+) of (\d+)\s*Show all", each.inner_text()):
                expect(each.locator("tbody tr")).to_have_count(int(extent[1]))
                each.get_by_role("button", name="Show all").click()
                expect(each.locator("tbody tr")).to_have_count(int(extent[2]))
                opened += 1
        assert opened, view


def test_every_link_shows_its_basis_and_pair_takes_a_phrase(page, visit, card, http):
    visit(http, "/?view=terms#beverage%0Abeer%0Atea%0Agreen%20tea")
    links = card("Hierarchy").locator(".tree ul li")
    expect(links.filter(has_text="beer")).to_contain_text("by patterns")
    green_tea = links.filter(has_text="green tea").last
    expect(green_tea).to_contain_text("by head word")
    green_tea.locator(".hint a").first.click()
    expect(card("Which is more general?")).to_contain_text(re.compile("green tea.* a kind of tea.*head word"))
    expect(card("Similarity").locator("tbody tr")).to_have_count(10)
    page.locator("h1").get_by_role("link", name="green tea").click()
    expect(card("Broader").get_by_role("row", name="tea").first).to_contain_text("head word")
    visit(http, "/?view=pair&word1=green+teaa&word2=beer")
    expect(page.get_by_role("alert")).to_contain_text("green teaa")


def test_a_score_is_a_chance_only_if_calibrated_and_suggestions_stand_apart(page, visit, card, small_models):
    def answer_as(calibrated):
        def change(route):
            answer = route.fetch().json() | {"calibrated": calibrated}
            if "edges" in answer:
                answer["suggestions"] = [answer["edges"][0] | {"hyponym_term": "weakling"}]
            route.fulfill(json=answer)

        page.unroute_all()
        page.route(re.compile(r"/(hypernyms|hyponyms|order-pair|taxonomy)\?"), change)

    views = {
        "word=eagle": "Broader and narrower",
        "word1=eagle&word2=bird": "Which is more general?",
        "view=terms#eagle,bird": "Hierarchy",
    }
    for calibrated in (True, False):
        answer_as(calibrated)
        for view, name in views.items():
            visit(small_models, f"/?{view}")
            assert bool(re.search("%|chance", card(name).text_content(), re.IGNORECASE)) == calibrated, view
    expect(page.locator(".tree")).not_to_contain_text("weakling")
    page.get_by_text("1 suggestion").click()
    expect(page.locator(".suggestions")).to_contain_text("weakling under bird?")


def test_a_count_is_a_link_only_if_a_sentence_lies_behind_it(page, visit, card, http, small_models):
    visit(http, "/?word=animal")
    linked = [each.get_attribute("href") for each in card("Sketch").locator("a.count").all()]
    plain = [json.loads(each.get_attribute("data-lines")) for each in card("Sketch").locator("[data-lines]").all()]
    assert linked
    assert plain
    assert all(http.get(href.replace("?view=lines&", "/examples?")).json()["total"] for href in linked)
    assert not any(http.get("/examples", params=query).json()["total"] for query in plain)
    visit(small_models, "/?model=hills&word=glacier")
    expect(page.locator("main")).to_contain_text("60 times")
    expect(page.locator("a.count")).to_have_count(0)


def test_all_sentences_download_at_once_and_json_alters_none(visit, card, save, serve, build):
    sentences = [f'- "Yes," said owl {number}.' for number in range(10_050)]
    visit(serve(build("\n\n".join(sentences), examples="all").path), "/?view=lines&word=owl")
    lines = json.loads(save(card("Sentences").get_by_role("button", name=".json"))[1])
    assert sorted(line["left"] + line["keyword"] + line["right"] for line in lines) == sorted(sentences)
    table = save(card("Sentences").get_by_role("button", name=".csv"))[1].decode("utf-8-sig")
    assert [row[0] for row in csv.reader(io.StringIO(table))] == ["Before", *['\'- "Yes," said '] * len(sentences)]


def test_a_word_says_which_forms_it_counts(page, visit, small_models):
    visit(small_models, "/?word=birds")
    expect(page.locator("main")).to_contain_text("Counts birds (30), bird (12).")
