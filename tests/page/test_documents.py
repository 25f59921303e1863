"""Searching, selecting and comparing documents in the explorer."""

import csv
import io
import re

import pytest
from playwright.sync_api import expect

from wordcompany import builder

HOSTILE = "<b>Red</b> & co"
YEARS = range(1900, 1960, 2)
SHARED = "The farmer sells wheat at the market. Our old canal needs repair. " * 3
OWN = {
    HOSTILE: "A high tariff protects the mill. The bank lends money at interest. " * 6,
    "Blue": "Every school needs a teacher. Willows shade the muddy bank of the river. " * 6,
}


@pytest.fixture(scope="module")
def speeches(serving, tmp_path_factory):
    """A service of thirty speeches, from two parties in turn."""
    folder = tmp_path_factory.mktemp("speeches")
    with (folder / "speeches.csv").open("w", newline="", encoding="utf-8") as file:
        rows = [(year, party, SHARED + OWN[party]) for year, party in zip(YEARS, [*OWN] * 15, strict=True)]
        csv.writer(file).writerows([("year", "party", "text"), *rows])
    options = {"examples": "all", "keep_fields": "year,party", "min_count": 1, "phrases": "none"}
    builder.build([folder / "speeches.csv"], folder / "speeches.npz", **options)
    with serving(folder / "speeches.npz") as client:
        yield client


def add_condition(page, selector, field, comparison, value):
    group = page.get_by_role("group", name=selector, exact=True)
    group.get_by_text("Add a condition").press("Enter")
    group.get_by_label("Field").select_option(field)
    group.get_by_label("Comparison").select_option(label=comparison)
    if field == "year":
        group.get_by_label("Value").fill(value)
    else:
        group.get_by_label("Value").select_option(value)
    group.get_by_role("button", name="Add").press("Enter")
    expect(group.get_by_role("link", name=value)).to_be_visible()


def test_lines_are_aligned_sorted_sampled_and_saved_whole(page, visit, card, save, speeches):
    visit(speeches, "/?view=search")
    page.get_by_label("Words or pattern").fill("bank")
    page.keyboard.press("Enter")
    lines, hits = card("Lines"), page.locator(".aligned .hit")
    expect(lines).to_contain_text("1 to 50 of 180")
    assert len(set(hits.evaluate_all("cells => cells.map(cell => cell.getBoundingClientRect().x)"))) == 1
    lines.get_by_label("Sort by").select_option("right")
    lines.get_by_role("button", name="Arrange").press("Enter")
    expect(page.locator(".aligned .after")).to_have_text([" lends money at interest."] * 50)
    expect(lines.get_by_role("button", name="Arrange")).to_be_focused()
    lines.get_by_role("button", name=HOSTILE).first.press("Enter")
    expect(lines.get_by_role("listitem")).to_contain_text(f"party: {HOSTILE}")
    assert len(list(csv.reader(io.StringIO(save(lines.get_by_role("button", name=".csv"))[1].decode())))) == 1 + 180
    lines.get_by_label("Show").select_option("20")
    lines.get_by_role("button", name="Arrange").click()
    expect(hits).to_have_count(20)
    card("Collocates").get_by_role("row", name="muddy").get_by_role("link", name="90").click()
    expect(lines).to_contain_text("1 to 50 of 90")


def test_a_bad_pattern_is_marked_where_it_goes_wrong(page, visit, speeches):
    visit(speeches, '/?view=search&q=[word="𝒜"] [colour="red"]')
    expect(page.get_by_role("alert").locator("code")).to_have_text('[word="𝒜"] [colour="red"]')
    expect(page.get_by_role("alert").locator("mark")).to_have_text("c")


def test_frequency_is_charted_with_intervals_and_a_group_opens_to_its_lines(page, visit, card, speeches):
    visit(speeches, "/?view=search&q=tariff&by=year/10")
    frequency = card("Frequency")
    expect(frequency.locator(".interval")).to_have_count(6)
    first = speeches.get("/frequency?q=tariff&by=year/10").json()["groups"][0]
    expect(frequency.locator("svg title").first).to_contain_text(f"({first['low']:,.0f} to {first['high']:,.0f})")
    frequency.locator("circle").first.click()
    expect(card("Lines")).to_contain_text(f"of {first['count']}")
    frequency.get_by_label("Group by").select_option("party")
    frequency.get_by_role("button", name="Group").click()
    expect(frequency.locator("tbody td:first-child")).to_have_text([HOSTILE, "Blue"])


def test_a_selection_stays_in_the_url_and_a_card_says_if_it_ignores_it(page, visit, card, speeches):
    visit(speeches, "/?word=bank")
    add_condition(page, "Documents", "party", "is", "Blue")
    add_condition(page, "Documents", "year", "is at least", "1940")
    page.reload()
    expect(page.locator("main")).to_contain_text("Seen 30 times in the selected documents")
    expect(card("Top contexts")).to_contain_text("muddy")
    expect(card("Top contexts")).not_to_contain_text(re.compile("money|whole corpus"))
    expect(card("Sketch")).to_contain_text("From the whole corpus")
    card("Sketch").locator("a.count", has_text="90").first.click()
    expect(card("Sentences")).to_contain_text("of 90")
    page.get_by_role("link", name="Corpus", exact=True).click()
    expect(page.locator("main")).to_contain_text("not only the documents where party is Blue, and year is at least")
    page.get_by_role("link", name="Search", exact=True).click()
    page.get_by_role("link", name="Remove: party is Blue").click()
    expect(page).to_have_url(re.compile(r"\?view=search&where=year%3E%3D1940$"))
    visit(speeches, "/?word=tariff&where=party=Blue")
    expect(page.get_by_role("alert")).to_contain_text("not used in the selected documents")


def test_keywords_and_shifts_open_to_the_lines_of_both_sides(page, visit, card, speeches):
    visit(speeches, "/?view=keywords")
    add_condition(page, "Documents", "party", "is", "Blue")
    expect(card("Typical where party is Blue")).to_contain_text("teacher")
    expect(card("Typical of all the others")).to_contain_text("tariff")
    card("Used differently").get_by_role("link", name="bank", exact=True).click()
    expect(card("Lines where party is not Blue")).to_contain_text("lends money")
    expect(card("Group by group")).to_contain_text("muddy")
    card("Lines where party is Blue").get_by_role("link", name="All 90 lines").click()
    expect(card("Sentences")).to_contain_text("1 to 50 of 90")


def test_the_views_fit_a_phone_or_say_what_to_build_with(page, visit, speeches, http):
    page.set_viewport_size({"width": 360, "height": 700})
    for view in ("search&q=muddy+bank+of+the+river", "keywords&where=party=Blue&word=bank"):
        visit(speeches, f"/?view={view}")
        page.get_by_text("Add a condition").first.click()
        expect(page.get_by_role("alert")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, view
        visit(http, f"/?view={view}")
        expect(page.locator("main .notice")).to_contain_text("--examples all")
