"""Word meaning from a corpus: open a model with `Model.load` and ask it questions."""

from wordcompany.errors import (
    InputError,
    InvalidQueryError,
    ModelFileError,
    SettingsError,
    UnknownWordError,
    WordCompanyError,
)
from wordcompany.model import Model
from wordcompany.settings import Settings

__all__ = [
    "InputError",
    "InvalidQueryError",
    "Model",
    "ModelFileError",
    "Settings",
    "SettingsError",
    "UnknownWordError",
    "WordCompanyError",
]
