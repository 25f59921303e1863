"""What the commands share: naming a model, and printing a table."""

from collections.abc import Container, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import click
from pydantic import BaseModel

from wordcompany.console import printable
from wordcompany.model import Model
from wordcompany.output.tabular import cell, fields_of
lazy from wordcompany.builder.demo import demo_path

model_argument = click.argument("model_path", metavar="MODEL.npz")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def model_location(name: str) -> Path:
    """Return a model's path. The name "demo" stands for the demo model, unless a file has it."""
    if name != "demo" or Path(name).is_file():
        return Path(name)
    return demo_path()


def open_model(name: str) -> Model:
    return Model.load(model_location(name))


def facts(answer: BaseModel, but: Container[str] = ()) -> Iterator[tuple[str, Any]]:
    """Yield the fields of an answer, and then those of each group in it, under names such as `settings.window`."""
    groups = {name: value for name, value in fields_of(answer).items() if isinstance(value, BaseModel)}
    yield from ((name, value) for name, value in fields_of(answer).items() if name not in groups and name not in but)
    for group, fields in groups.items():
        yield from ((f"{group}.{name}", value) for name, value in facts(fields))


def print_table(rows: Iterable[Sequence[Any]], align_numbers: bool = True) -> None:
    """Print rows in aligned columns, with numbers set to the right."""
    table = [[(_text(value), align_numbers and isinstance(value, int | float)) for value in row] for row in rows]
    widths = [max(len(text) for text, _ in column) for column in zip(*table, strict=True)]
    for row in table:
        with_widths = zip(row, widths, strict=True)
        cells = (text.rjust(width) if numeric else text.ljust(width) for (text, numeric), width in with_widths)
        click.echo("  ".join(cells).rstrip())


def _text(value: Any) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{printable(key)}: {_text(entry)}" for key, entry in value.items())
    return printable(f"{value:.3f}" if isinstance(value, float) else "" if value is None else str(cell(value)))
