"""Word meaning from a corpus: open a model with `Model.load`, or a service with `Client`, and ask."""

import os

# Each is imported when it is first used, so that a command or a build's worker loads only what it needs.
lazy from wordcompany.client import Client
lazy from wordcompany.errors import (
    BuildError,
    InputError,
    InvalidQueryError,
    ModelFileError,
    ServiceError,
    SettingsError,
    UnknownWordError,
    WordCompanyError,
)
lazy from wordcompany.model import Model
lazy from wordcompany.model_set import ModelSet
lazy from wordcompany.settings import Settings

__all__ = [
    "BuildError",
    "Client",
    "InputError",
    "InvalidQueryError",
    "Model",
    "ModelFileError",
    "ModelSet",
    "ServiceError",
    "Settings",
    "SettingsError",
    "UnknownWordError",
    "WordCompanyError",
]

if not os.path.isdir(os.path.join(__path__[0], "builder")):  # in a clone, builder/ and app/ stand beside this folder
    __path__.append(os.path.dirname(__path__[0]))
