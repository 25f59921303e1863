"""Records whose fields are described by the docstrings under them."""

import ast
import inspect
import sys
from functools import cache
from itertools import pairwise
from typing import Any

from pydantic import BaseModel, ConfigDict, GetJsonSchemaHandler


class Documented(BaseModel):
    """pydantic can read those docstrings itself, but only on import, where that would slow down every command."""

    model_config = ConfigDict(defer_build=True)

    @classmethod
    def descriptions(cls) -> dict[str, str]:
        """Return the description of each field by its name, inherited ones too."""
        found: dict[str, str] = {}
        for base in reversed(cls.__mro__):
            found |= _docstrings_in(base.__module__).get(base.__name__, {}) if issubclass(base, Documented) else {}
        return found

    @classmethod
    def __get_pydantic_json_schema__(cls, core_schema: Any, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        schema = handler(core_schema)
        properties = handler.resolve_ref_schema(schema).get("properties", {})
        for name, description in cls.descriptions().items():
            if name in properties:
                properties[name].setdefault("description", description)
        return schema


@cache
def _docstrings_in(module: str) -> dict[str, dict[str, str]]:
    """Return the docstrings under a module's fields, by class and then by field."""
    found: dict[str, dict[str, str]] = {}
    for definition in ast.parse(inspect.getsource(sys.modules[module])).body:
        if isinstance(definition, ast.ClassDef):
            for pair in pairwise(definition.body):
                match pair:
                    case ast.AnnAssign(target=ast.Name(id=field)), ast.Expr(value=ast.Constant(value=str(text))):
                        found.setdefault(definition.name, {})[field] = inspect.cleandoc(text)
    return found
