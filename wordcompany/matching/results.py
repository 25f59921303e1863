"""What a matcher says of a word."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol


class Uses(NamedTuple):
    """How often one corpus uses some forms."""

    least: int
    most: int | None
    """None if nothing limits the count, as with a phrase that the model did not look for."""
    rows: tuple[int, ...] = ()
    """The rows that stand for these uses, commonest first."""

    @property
    def exact(self) -> int | None:
        return self.least if self.least == self.most else None


class Match(NamedTuple):
    forms: list[str]
    """The forms that were counted in both corpora. Older models do not list theirs."""
    uses: tuple[Uses, Uses]
    rows_agree: bool
    """Whether the rows on both sides hold the same forms, so that their contexts can be compared."""


class Matcher(Protocol):
    def match(self, words: Sequence[str]) -> list[Match]:
        """Count each word in both corpora. It must be the name of a row in at least one model."""
