"""Declares the tables that count the matches of lexical patterns."""

import numpy as np

from wordcompany.storage.members.kinds import Member, TableMembers, strings


class PatternMembers(TableMembers):
    """In a table of matches, a column is the other word's row times the number of patterns, plus the pattern."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.patterns = strings(f"{name}.patterns")


IS_A = PatternMembers("is_a")
COORDINATION = PatternMembers("coordination")

SUPPORT = TableMembers("is_a_support")
"""For X and Y, this sums how often each of their is-a matches is right. A repeated sentence counts once."""
SUPPORT_STEPS = 50  # a match that is always right would count this many
SUPPORT_IS_ESTIMATED = Member("is_a_support.estimated", np.bool_, (1,))
"""A model has this member only if its matches were not weighed one by one, so that its scores are not calibrated."""
