"""What the reader types or chooses is read as meant, and kept."""

import re

from playwright.sync_api import expect


def test_a_pasted_cell_keeps_its_commas(page, visit, card, small_models):
    visit(small_models, "/?view=terms")
    for pasted in ("qq, zz\r\neagle", "eagle\tqq, zz", "qq, zz\n", '"qq, zz", eagle', "qq, zz"):
        page.get_by_role("textbox").fill(pasted)
        with page.expect_request("**/taxonomy?*") as sent:
            page.get_by_role("button", name="Arrange").click()
        assert ("qq, zz" in sent.value.post_data_json["terms"]) == (pasted != "qq, zz"), pasted
        expect(page.locator("main")).to_have_attribute("aria-busy", "false")
    page.get_by_role("link", name="Read it as one").click()
    expect(card("Hierarchy")).to_contain_text("“qq, zz”")


def test_unsent_edits_survive_a_correction_a_reload_and_a_slow_answer(page, visit, card, small_models):
    visit(small_models, "/?view=terms#eagle%0Abirdd")
    box = page.get_by_role("textbox")
    box.fill("eagle\nbirdd\ntrout")
    card("Hierarchy").get_by_role("link", name="bird", exact=True).click()
    expect(card("Hierarchy").locator(".tree ul li")).to_contain_text("eagle")
    expect(box).to_have_value("eagle\nbird\ntrout")
    page.reload()
    expect(box).to_have_value("eagle\nbird\ntrout")

    held = []
    page.route("**/taxonomy?*", lambda route: held.append(route), times=1)
    with page.expect_request("**/taxonomy?*"):
        page.get_by_role("button", name="Arrange").click()
    box.fill("typed while waiting")
    held[0].continue_()
    expect(card("Hierarchy")).to_contain_text("trout")
    expect(box).to_have_value("typed while waiting")


def test_editing_the_key_terms_starts_from_the_same_tree(page, visit, card, http):
    def tree():
        return sorted(text.split("\n")[0] for text in card("Hierarchy").locator(".tree li").all_inner_texts())

    visit(http, "/?view=terms&k=200")
    before = tree()
    page.get_by_role("textbox").fill("unsent")
    page.get_by_role("link", name="Edit this list").click()
    expect(card("Key terms")).to_have_count(0)
    assert tree() == before != []
    expect(page.get_by_role("textbox")).to_have_value(re.compile("\nunsent$"))


def test_the_chosen_model_survives_a_visit_to_the_sentences_of_another(page, visit, card, serve, build):
    texts = ("eagles fish\n\n" * often + "eagles soar\n\n" * (100 - often) for often in (10, 90))
    chosen, other = (build(text, examples="all").path for text in texts)
    visit(serve(chosen, other), f"/?model={chosen.stem}&view=compare&word=eagles")
    card(other.stem).get_by_role("link", name="90").click()
    expect(card("Sentences")).to_contain_text("eagles fish")
    expect(card("Sentences")).to_contain_text("of 90")
    page.get_by_role("link", name="Corpus", exact=True).click()
    expect(page.locator("h1")).to_have_text(chosen.stem)


def test_the_keyboard_reaches_every_card_in_a_few_steps(page, visit, card, http):
    visit(http, "/?word=mouse")
    page.get_by_label("Word", exact=True).focus()
    tabs = 0
    while page.evaluate("document.activeElement.textContent") != "Sketch":
        page.keyboard.press("Tab")
        assert (tabs := tabs + 1) < 15
    page.keyboard.press("Enter")
    expect(card("Sketch")).to_be_focused()
    expect(card("Sketch")).to_be_in_viewport()
    card("Neighbours").focus()
    for name in ("Map", "Top contexts"):
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        expect(card(name)).to_be_focused()
    assert page.url.endswith("?word=mouse")
