"""The explorer's comparison of two corpora shows counts as counts, and bounds as bounds."""

import pytest
from playwright.sync_api import expect

from wordcompany import builder

USES = {
    "before": {"survivor": 24, "blorvex": 3, "middle": 6, "east": 6},
    "after": {"survivors": 12, "survivor": 6, "blorvex": 60, "Middle East": 30, "glacier": 9},
}


@pytest.fixture(scope="module")
def two_periods(serving, tmp_path_factory):
    folder = tmp_path_factory.mktemp("periods")
    for name, uses in USES.items():
        text = "".join(f"They spoke of the {form} again.\n" * count for form, count in uses.items())
        (folder / f"{name}.txt").write_text(text + "The river runs fast.\n" * 99, encoding="utf-8")
        builder.build([folder / f"{name}.txt"], folder / f"{name}.npz", reduce="none", patterns=False)
    with serving(*(folder / f"{name}.npz" for name in USES)) as client:
        yield client


def test_how_often_tells_counts_from_bounds_and_claims_nothing_of_chance(page, visit, card, two_periods):
    for word, wordings in {
        "survivor": ["times as common in before", "In before: 24 uses", "In after: 18 uses", "survivor, survivors"],
        "blorvex": ["At least", "In before: at most 4 uses", "is at least"],
        "Middle+East": ["Cannot tell", "In before: not counted"],
        "glacier": ["Only in after"],
    }.items():
        visit(two_periods, f"/?view=compare&word={word}")
        for wording in wordings:
            expect(card("How often")).to_contain_text(wording)
        expect(page.locator("main")).not_to_contain_text("chance", ignore_case=True)
