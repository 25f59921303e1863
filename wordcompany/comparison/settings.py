"""The settings in which two models differ, where that may pass for a difference between their corpora."""

from wordcompany.declaration import Result
from wordcompany.settings import Settings, option_name

# These say how the input was laid out, follow from the corpus's size, or change no count and no neighbour.
_HARMLESS = {
    "format",
    "encoding",
    "text_field",
    "columns",
    "skip_broken",
    "examples",
    "keep_fields",
    "metadata",
    "preset",
    "dimensions",
    "seed",
    "credit",
}


class DifferingSetting(Result):
    setting: str
    value1: str
    value2: str


def differing_settings(first: Settings, second: Settings) -> list[DifferingSetting]:
    ours, theirs = (settings.model_dump(exclude=_HARMLESS) for settings in (first, second))
    return [
        DifferingSetting(setting=name, value1=str(value), value2=str(theirs[name]))
        for name, value in ours.items()
        if value != theirs[name]
    ]


def settings_note(differing: list[DifferingSetting]) -> str:
    """Return a sentence that warns of the differing settings, or an empty string if there are none."""
    listed = ", ".join(f"{option_name(each.setting)} {each.value1} and {each.value2}" for each in differing)
    return listed and f"The models' settings differ ({listed}), which may pass for a difference between the corpora."
