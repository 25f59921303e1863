"""The service's settings. They travel in the environment, which is how every worker gets them."""

import os
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from wordcompany.errors import SettingsError, describe_invalid


class ServiceSettings(BaseModel):
    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True)

    model: str = ""
    """The models' paths, separated as in PATH. With none, the demo is served."""
    token: str = Field(default="", repr=False)
    cors_origins: str = ""
    """The web origins that may call the API, separated by commas."""
    queue: int = Field(default=128, ge=1)
    """How many queries may run or wait in each worker."""
    deadline: float = Field(default=60, gt=0, allow_inf_nan=False)
    """Seconds in which a query must have waited, run and been sent."""
    cache_mb: int = Field(default=32, ge=0)
    reload_seconds: float = Field(default=1, ge=0)
    access_log: bool = True

    @classmethod
    def from_environment(cls) -> Self:
        try:
            return cls.model_validate(
                {name: value for name in cls.model_fields if (value := os.environ.get(variable(name)))}
            )
        except ValidationError as error:
            raise SettingsError(describe_invalid(error, variable)) from None

    @property
    def paths(self) -> list[str]:
        return [path for path in self.model.split(os.pathsep) if path]


def variable(setting: str) -> str:
    return "WORDCOMPANY_" + setting.upper()
