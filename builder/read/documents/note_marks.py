"""Tells the raised number that points to a note from a power, as in m²."""

import re

_BASE_OF_POWER = re.compile(r"(?<![^\W\d])(?:[^\W\d]|[kdcmnµμ]m|ft|yd|mi|mc)\Z")


def takes_power(text: str) -> bool:
    """Say whether the text ends in a variable or a unit."""
    return bool(_BASE_OF_POWER.search(text[-3:]))
